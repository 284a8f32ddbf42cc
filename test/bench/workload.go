package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	tenant       = "bench"
	perNamespace = 100
	// clients is how many calls the benchmark itself sends at once.
	clients = 8
	// fields declares five policies, in words that the provider and the operator both accept.
	fields = `"messageTTL": "1h", "retentionTime": "2h", "retentionSize": "1Gi", "maxProducers": 10, "maxConsumers": 20, "deduplication": true`
)

// writes are the admin calls that make one topic with those fields.
var writes = []struct{ method, path, body string }{
	{http.MethodPut, "", "{}"},
	{http.MethodPost, "/messageTTL?messageTTL=3600", ""},
	{http.MethodPost, "/retention", `{"retentionTimeInMinutes": 120, "retentionSizeInMB": 1024}`},
	{http.MethodPost, "/maxProducers", "10"},
	{http.MethodPost, "/maxConsumers", "20"},
	{http.MethodPost, "/deduplicationEnabled", "true"},
}

// A workload is a number of topics.
type workload int

func (w workload) namespaces() int { return int(w) / perNamespace }

// spread returns the ith of n topics that lie evenly over the workload.
func (w workload) spread(i, n int) topic { return topic(i * int(w) / n) }

// each calls f for every topic, from several clients.
func (w workload) each(t testenv.T, f func(topic) error) {
	var group errgroup.Group
	group.SetLimit(clients)
	for i := range topic(w) {
		group.Go(func() error { return f(i) })
	}
	testenv.Check(t, group.Wait())
}

// A topic is its number in the workload.
type topic int

func (i topic) name() string      { return fmt.Sprintf("topic-%05d", i) }
func (i topic) namespace() string { return fmt.Sprintf("%s/ns-%03d", tenant, i/perNamespace) }
func (i topic) path() string      { return "persistent/" + i.namespace() + "/" + i.name() }

// startBroker starts a warm broker that has the workload's namespaces and none of its topics.
func (w workload) startBroker(t testenv.T) *testenv.Pulsar {
	broker := testenv.StartPulsar(t, testenv.PulsarOptions{JVM: []string{"-Xms3g", "-Xmx3g"}})
	admin := broker.Admin(t)
	for i := range w.namespaces() {
		admin.CreateNamespace(w.spread(i, w.namespaces()).namespace())
	}
	admin.CreateNamespace("warm/up")
	workload(perNamespace).each(t, func(i topic) error { return write(broker, "persistent/warm/up/"+i.name()) })
	return broker
}

// floor times the workload's writes from a bare client, on a broker of its own.
func (w workload) floor(parent testenv.T) time.Duration {
	t := newScope(parent)
	defer t.close()
	broker := w.startBroker(t)
	start := time.Now()
	w.each(t, func(i topic) error { return write(broker, i.path()) })
	return time.Since(start)
}

var bare = &http.Client{Timeout: testenv.Patience, Transport: &http.Transport{MaxIdleConnsPerHost: clients, DisableCompression: true}}

func write(broker *testenv.Pulsar, path string) error {
	for _, w := range writes {
		request, err := http.NewRequest(w.method, broker.URL+"/admin/v2/"+path+w.path, strings.NewReader(w.body))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		response, err := bare.Do(request)
		if err != nil {
			return err
		}
		reply, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil {
			return err
		}
		if response.StatusCode/100 != 2 {
			return fmt.Errorf("%s %s: %s %.300s", w.method, request.URL, response.Status, reply)
		}
	}
	return nil
}

// verify checks some topics on the broker, so that Ready is not taken on trust.
func (w workload) verify(admin testenv.Admin) {
	const samples = 10
	for i := range samples {
		path := w.spread(i, samples).path()
		admin.Expect(path+"/messageTTL", "3600")
		admin.Expect(path+"/retention", "{retentionTimeInMinutes: 120}")
		admin.Expect(path+"/maxProducers", "10")
		admin.Expect(path+"/maxConsumers", "20")
		admin.Expect(path+"/deduplicationEnabled", "true")
	}
}
