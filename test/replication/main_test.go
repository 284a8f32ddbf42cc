// Package replication_test checks Clusters and geo-replication between two real clusters,
// each of which accepts only its own tokens.
package replication_test

import (
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

var (
	// The default config reaches east.
	stack      *testenv.Stack
	east, west *testenv.Pulsar
)

func TestMain(m *testing.M) {
	testenv.Main(m, func(t testenv.T) {
		east = testenv.StartPulsar(t, testenv.PulsarOptions{Cluster: "east", Secure: true})
		west = testenv.StartPulsar(t, testenv.PulsarOptions{Cluster: "west", Secure: true})
		stack = testenv.StartStack(t, east)
	})
}

// example returns the example for one cluster, with the addresses and tokens of the real ones.
func example(t *testing.T, of *testenv.Pulsar) string {
	text := testenv.ReadFile(t, testenv.Path(t, "examples", "replication", of.Cluster+".yaml"))
	for _, p := range []*testenv.Pulsar{east, west} {
		text = strings.NewReplacer(
			"http://pulsar."+p.Cluster+".example.com:8080", p.URL,
			"pulsar://pulsar."+p.Cluster+".example.com:6650", p.ServiceURL,
			"replace-with-a-superuser-token-of-"+p.Cluster, p.Token(t, testenv.Superuser),
		).Replace(text)
	}
	return text
}

// remote declares, on east, a Cluster of a unique name that has west's address.
func remote(ns *testenv.Namespace, name, more string) *testenv.Object {
	return ns.Managed("Cluster", name, "name: $NS-"+name+", serviceUrl: "+west.URL+", brokerServiceUrl: "+west.ServiceURL+", "+more)
}
