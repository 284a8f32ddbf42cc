package converge

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

func TestOnlyATeamsHoldOnTheClusterEnds(t *testing.T) {
	shop := pulsar.Name{Tenant: "acme", Namespace: "shop"}
	for _, c := range []struct {
		// holder and waiter are Kubernetes namespaces, or empty for a ClusterProviderConfig.
		holder, waiter string
		goesOn         bool
	}{{"", "", false}, {"", "a", false}, {"a", "a", false}, {"a", "", true}, {"a", "b", true}} {
		synctest.Test(t, func(t *testing.T) {
			cluster := &Locks{}
			take := func(team string) func() {
				locks := cluster
				if team != "" {
					locks = cluster.OfTeam(team)
				}
				release, err := locks.lockDocument(t.Context(), shop, 0)
				if err != nil {
					t.Error(err)
				}
				return release
			}
			release, done := take(c.holder), make(chan struct{}, 1)
			go func() {
				take(c.waiter)()
				done <- struct{}{}
			}()
			time.Sleep(loan - time.Millisecond)
			if len(done) > 0 {
				t.Errorf("%q did not wait for the write of %q", c.waiter, c.holder)
			}
			time.Sleep(time.Hour)
			if got := len(done) > 0; got != c.goesOn {
				t.Errorf("%q goes on while %q hangs: %t", c.waiter, c.holder, got)
			}
			release()
			<-done
			take("")()
		})
	}
}
