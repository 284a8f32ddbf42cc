package converge_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/pulsar-client-go/pulsar"
	"github.com/apache/pulsar-client-go/pulsar/log"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

type application struct {
	pulsar.Client

	logFile string
}

// client connects as an application does, and returns the name of the topic orders too.
func (f fixture) client() (app application, orders string) {
	f.t.Helper()
	file, err := os.Create(filepath.Join(f.t.TempDir(), "client.log"))
	testenv.Check(f.t, err)
	client, err := pulsar.NewClient(pulsar.ClientOptions{
		URL: stack.Pulsar.ServiceURL, OperationTimeout: testenv.Patience,
		Logger: log.NewLoggerWithSlog(slog.New(slog.NewTextHandler(file, nil))),
	})
	testenv.Check(f.t, err)
	f.t.Cleanup(func() {
		client.Close()
		testenv.Check(f.t, file.Close())
	})
	return application{Client: client, logFile: file.Name()}, "persistent://" + f.Name + "/shop/orders"
}

func TestMaxProducersAndConsumersTurnClientsAway(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	topic := f.topic("maxProducers: 1, maxConsumers: 1").WaitReady()
	client, orders := f.client()
	produce := func() error {
		_, err := client.CreateProducer(pulsar.ProducerOptions{Topic: orders})
		return err
	}
	consume := func() error {
		_, err := client.Subscribe(pulsar.ConsumerOptions{Topic: orders, SubscriptionName: "billing", Type: pulsar.Shared})
		return err
	}
	testenv.Check(t, produce())
	testenv.Check(t, consume())
	expectRefusal(t, "a second producer", produce(), "max producers limit")
	expectRefusal(t, "a second consumer", consume(), "max consumers limit")

	topic.Edit("maxProducers: null, maxConsumers: -1").WaitReady()
	testenv.Eventually(t, produce)
	testenv.Eventually(t, consume)
}

func TestMaxMessageSizeRefusesALargerMessage(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.topic("maxMessageSize: 1Ki").WaitReady()
	client, orders := f.client()
	consumer, err := client.Subscribe(pulsar.ConsumerOptions{Topic: orders, SubscriptionName: "billing"})
	testenv.Check(t, err)
	producer, err := client.CreateProducer(pulsar.ProducerOptions{Topic: orders, DisableBatching: true})
	testenv.Check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()

	_, err = producer.Send(ctx, &pulsar.ProducerMessage{Payload: []byte("small")})
	testenv.Check(t, err)
	message, err := consumer.Receive(ctx)
	testenv.Check(t, err)
	if string(message.Payload()) != "small" {
		t.Errorf("received %q", message.Payload())
	}

	// The client only logs the broker's refusal, and leaves the send to time out.
	large := &pulsar.ProducerMessage{Payload: []byte(strings.Repeat("x", 2048))}
	producer.SendAsync(ctx, large, func(pulsar.MessageID, *pulsar.ProducerMessage, error) {})
	testenv.Eventually(t, func() error {
		if log := testenv.ReadFile(t, client.logFile); !strings.Contains(log, "Exceed maximum message size") {
			return fmt.Errorf("the client was not refused:\n%s", log)
		}
		return nil
	})
	f.Expect(f.orders+"/internalStats", "{entriesAddedCounter: 1}")
}

func TestEnforcedSchemaAdmitsOnlyItsOwnProducers(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.topic("schemaValidationEnforced: true, schemaInfo: " + avro(orderV1)).WaitReady()
	client, orders := f.client()
	produce := func(schema pulsar.Schema) error {
		_, err := client.CreateProducer(pulsar.ProducerOptions{Topic: orders, Schema: schema})
		return err
	}
	expectRefusal(t, "a producer with no schema", produce(nil), "IncompatibleSchema")
	expectRefusal(t, "a producer with another schema", produce(pulsar.NewAvroSchema(incompatible, nil)), "IncompatibleSchema")
	testenv.Check(t, produce(pulsar.NewAvroSchema(orderV1, nil)))
}

func TestNamespaceWithoutAutoCreationRefusesAnUnknownTopic(t *testing.T) {
	t.Parallel()
	f := withTenant(t)
	f.namespace("topicAutoCreationConfig: {allow: false}").WaitReady()
	client, orders := f.client()
	_, err := client.CreateProducer(pulsar.ProducerOptions{Topic: orders})
	expectRefusal(t, "a producer of an unknown topic", err, "TopicNotFound")

	f.topic("messageTTL: 1h").WaitReady()
	_, err = client.CreateProducer(pulsar.ProducerOptions{Topic: orders})
	testenv.Check(t, err)
}
