// Package app plays the applications that use a broker, with Pulsar's real messaging client.
// It is apart from testenv so that only the tests that need that client compile it.
package app

import (
	"context"

	"github.com/apache/pulsar-client-go/pulsar"
	"github.com/apache/pulsar-client-go/pulsar/log"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// An App is connected to a broker until its T ends. A topic is tenant/namespace/topic, with an optional scheme.
type App struct {
	t      testenv.T
	client pulsar.Client
}

// Connect connects to a broker that needs no credentials.
func Connect(t testenv.T, broker *testenv.Pulsar) App {
	t.Helper()
	return connect(t, broker, nil)
}

// ConnectAs connects to a secure broker with a token for a role.
func ConnectAs(t testenv.T, broker *testenv.Pulsar, role string) App {
	t.Helper()
	return connect(t, broker, pulsar.NewAuthenticationToken(broker.Token(t, role)))
}

func connect(t testenv.T, broker *testenv.Pulsar, credentials pulsar.Authentication) App {
	t.Helper()
	client, err := pulsar.NewClient(pulsar.ClientOptions{
		URL: broker.ServiceURL, Authentication: credentials, OperationTimeout: testenv.Patience, Logger: log.DefaultNopLogger(),
	})
	testenv.Check(t, err)
	t.Cleanup(client.Close)
	return App{t: t, client: client}
}

// Producer connects a producer.
func (a App) Producer(topic string) pulsar.Producer {
	a.t.Helper()
	producer, err := a.client.CreateProducer(pulsar.ProducerOptions{Topic: topic, DisableBatching: true})
	testenv.Check(a.t, err)
	a.t.Cleanup(producer.Close)
	return producer
}

// TryProducer connects a producer and disconnects it, and returns the broker's refusal, if any.
func (a App) TryProducer(topic string) error {
	producer, err := a.client.CreateProducer(pulsar.ProducerOptions{Topic: topic})
	if err == nil {
		producer.Close()
	}
	return err
}

// Publish stores n messages, and disconnects.
func (a App) Publish(topic string, n int) {
	a.t.Helper()
	producer := a.Producer(topic)
	defer producer.Close()
	for range n {
		_, err := producer.Send(context.Background(), &pulsar.ProducerMessage{Payload: []byte("m")})
		testenv.Check(a.t, err)
	}
}

// Consumer connects a consumer. A new subscription starts at the earliest message.
func (a App) Consumer(topic, subscription string) pulsar.Consumer {
	a.t.Helper()
	consumer, err := a.client.Subscribe(pulsar.ConsumerOptions{
		Topic: topic, SubscriptionName: subscription,
		SubscriptionInitialPosition: pulsar.SubscriptionPositionEarliest, AckWithResponse: true,
	})
	testenv.Check(a.t, err)
	a.t.Cleanup(consumer.Close)
	return consumer
}

// TryConsumer connects a consumer and disconnects it, and returns the broker's refusal, if any.
func (a App) TryConsumer(topic, subscription string) error {
	consumer, err := a.client.Subscribe(pulsar.ConsumerOptions{
		Topic: topic, SubscriptionName: subscription, Type: pulsar.Shared, SubscriptionInitialPosition: pulsar.SubscriptionPositionEarliest,
	})
	if err == nil {
		consumer.Close()
	}
	return err
}

// Drain receives and acknowledges n messages, and disconnects.
func (a App) Drain(topic, subscription string, n int) {
	a.t.Helper()
	a.receive(topic, subscription, n, pulsar.Consumer.Ack)
}

// Peek receives n messages and disconnects. It acknowledges none, so the subscription keeps them all.
func (a App) Peek(topic, subscription string, n int) {
	a.t.Helper()
	a.receive(topic, subscription, n, func(pulsar.Consumer, pulsar.Message) error { return nil })
}

func (a App) receive(topic, subscription string, n int, handle func(pulsar.Consumer, pulsar.Message) error) {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), testenv.Patience)
	defer cancel()
	consumer := a.Consumer(topic, subscription)
	defer consumer.Close()
	for i := range n {
		message, err := consumer.Receive(ctx)
		if err != nil {
			a.t.Fatalf("subscription %s of %s gave %d of %d messages: %v", subscription, topic, i, n, err)
		}
		testenv.Check(a.t, handle(consumer, message))
	}
}

// Stored counts the messages that a new reader gets from a topic, compacted ones included.
func (a App) Stored(topic string) (n int) {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), testenv.Patience)
	defer cancel()
	partitions, err := a.client.TopicPartitions(topic)
	testenv.Check(a.t, err)
	for _, partition := range partitions {
		reader, err := a.client.CreateReader(pulsar.ReaderOptions{Topic: partition, StartMessageID: pulsar.EarliestMessageID(), ReadCompacted: true})
		testenv.Check(a.t, err)
		for ; reader.HasNext(); n++ {
			_, err := reader.Next(ctx)
			testenv.Check(a.t, err)
		}
		reader.Close()
	}
	return n
}

// ExpectStored checks that a topic has Stored n messages.
func (a App) ExpectStored(topic string, n int) {
	a.t.Helper()
	if got := a.Stored(topic); got != n {
		a.t.Errorf("%s gave a reader %d messages, want %d", topic, got, n)
	}
}
