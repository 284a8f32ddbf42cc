//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/pulsar-client-go/pulsar"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// A flow is a producer that sends numbered messages until its test ends.
type flow struct {
	sent atomic.Int64
}

func numbered(n int64) string { return fmt.Sprintf(`{"id": "%d"}`, n) }

// startFlow fails the test if the broker refuses a message.
func startFlow(a app) *flow {
	a.t.Helper()
	producer, err := a.client.CreateProducer(pulsar.ProducerOptions{Topic: a.topic, DisableBatching: true, SendTimeout: testenv.Patience})
	testenv.Check(a.t, err)
	f := &flow{}
	var sending sync.WaitGroup
	sending.Go(func() {
		for pace := time.Tick(200 * time.Millisecond); a.t.Context().Err() == nil; <-pace {
			if _, err := producer.Send(context.Background(), &pulsar.ProducerMessage{Payload: []byte(numbered(f.sent.Load()))}); err != nil {
				a.t.Errorf("%s did not take message %d: %v", a.topic, f.sent.Load(), err)
				return
			}
			f.sent.Add(1)
		}
	})
	a.t.Cleanup(sending.Wait)
	return f
}

// A subscriber connects only now and then, so that in between its messages depend on the subscription's backlog.
type subscriber struct {
	flow                             *flow
	team, secret, role, subscription string
	received                         map[string]bool
}

// catchUp connects with a control plane's Secret, and receives every message up to one that is sent from now on.
func (s *subscriber) catchUp(t *testing.T, on *platform) {
	t.Helper()
	s.catchUpWith(t, on.drillTeam(t, s.team).app(s.secret, s.role))
}

func (s *subscriber) catchUpWith(t *testing.T, a app) {
	t.Helper()
	consumer, err := a.trySubscribe(s.subscription)
	testenv.Check(t, err)
	defer consumer.Close()
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	count := s.flow.sent.Load() + 2
	for n := range count {
		for !s.received[numbered(n)] {
			message, err := consumer.Receive(ctx)
			if err != nil {
				t.Fatalf("the subscription %s never got message %d of %d: %v", s.subscription, n, count, err)
			}
			s.received[string(message.Payload())] = true
			testenv.Check(t, consumer.Ack(message))
		}
	}
	t.Logf("The subscription %s has had all of %d messages.", s.subscription, count)
}

// expectNoWrite fails if any provider asks the broker for a change while f runs.
func expectNoWrite(t *testing.T, admin testenv.Admin, f func()) {
	t.Helper()
	before := len(admin.Writes(""))
	if before == 0 {
		t.Fatal("the broker's log lacks the writes that made the streams")
	}
	f()
	if writes := admin.Writes("")[before:]; len(writes) > 0 {
		t.Errorf("the provider wrote to Pulsar: %+v", writes)
	}
}
