package lifecycle

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const stringSchema = `{"type": "STRING", "schema": "", "properties": {}}`

func TestANonPersistentTopicGoesWithoutTheSchemaThatItShares(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath, "")
	s.admin.Post("schemas/"+s.orders+"/schema", stringSchema)
	s.Managed("Topic", "orders", inShop+", persistent: false, deletionGuard: None").WaitReady().Delete().WaitGone()

	s.admin.Expect("schemas/"+s.orders+"/schema", "{type: STRING, version: 0}")
	if s.admin.Exists("non-persistent/" + s.orders + "/partitions") {
		t.Error("the non-persistent topic still exists")
	}
}

func TestASharedSchemaHoldsATopicUntilItsTwinIsDeletedToo(t *testing.T) {
	for _, first := range []int{0, 1} {
		t.Run([]string{"persistent", "non-persistent"}[first], func(t *testing.T) {
			s := newScene(t)
			const orders = inShop + ", name: orders, partitions: 2, deletionGuard: None"
			twins := []*testenv.Object{
				s.Managed("Topic", "stored", orders).WaitReady(),
				s.Managed("Topic", "live", orders+", persistent: false").WaitReady(),
			}
			s.admin.Post("schemas/"+s.orders+"/schema", stringSchema)

			waitBlocked(twins[first].Delete(), "schema", "persistent://"+s.orders)
			s.admin.Expect("schemas/"+s.orders+"/schema", "{type: STRING, version: 0}")

			twins[1-first].Delete().WaitGone()
			twins[first].WaitGone()
			s.expectTopic("orders", false)
		})
	}
}

func TestPulsarsOwnNamespaceAndTopicsStay(t *testing.T) {
	s := newScene(t)
	const hidden, own = "persistent/pulsar/system/kept", "persistent/pulsar/system/resource-usage"
	s.admin.Put(hidden, "")
	s.admin.Put(own, "")
	s.admin.Publish("pulsar/system/kept", 2)

	topic := s.Managed("Topic", "usage", "name: pulsar/system/resource-usage, deletionGuard: None").WaitReady()
	waitBlocked(topic.Delete(), "Pulsar's own")
	waitBlocked(s.Managed("Namespace", "system", "name: pulsar/system").WaitReady().Delete(), "Pulsar's own")
	s.admin.Expect(hidden+"/internalStats", "numberOfEntries: 2")
	s.admin.Expect(own+"/partitions", "partitions: 0")
}

func TestANamespaceNamesATopicThatOnlyLooksLikePulsarsOwn(t *testing.T) {
	s := newScene(t)
	s.admin.Put("persistent/"+s.shop+"/__transaction_report", "")
	waitBlocked(s.Managed("Namespace", "shop", "tenant: $NS").WaitReady().Delete(), "still has topics", "__transaction_report")
}

func TestAHalfDeletedNamespaceIsNotReadyAndCanBeDeleted(t *testing.T) {
	s := newScene(t)
	path := "namespaces/" + s.Name + "/old"
	s.admin.Put(path, `{"deleted": true}`)
	namespace := s.Managed("Namespace", "old", "tenant: $NS")
	namespace.WaitFor("Ready=False", "DeletionIncomplete")
	namespace.Delete().WaitGone()
	if s.admin.Exists(path) {
		t.Error("the namespace still exists")
	}
}

// staleReply takes the broker's reply, lets f outdate it, and delivers it late.
func staleReply(f func()) testenv.Fault {
	return func(w http.ResponseWriter, r *http.Request, broker http.Handler) {
		reply := httptest.NewRecorder()
		r.Header.Del("Accept-Encoding")
		broker.ServeHTTP(reply, r)
		f()
		time.Sleep(3 * time.Second) // The fault.
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	}
}

func TestWhatIsPublishedDuringASlowCheckHoldsADeletion(t *testing.T) {
	for _, c := range []struct {
		kind, slow string
		// nth says which read of that path is slow.
		nth int64
	}{
		{"Topic", "/internalStats", 1}, {"Topic", "/stats", 1}, {"Topic", "/stats", 2}, {"Subscription", "/stats", 2},
	} {
		t.Run(fmt.Sprint(c.kind, c.slow, c.nth), func(t *testing.T) {
			s := newScene(t)
			proxy := s.proxy()
			s.admin.Put(s.ordersPath, "")
			s.admin.Put(s.ordersPath+"/subscription/billing", "")
			name, fields := "orders", inShop
			if c.kind == "Subscription" {
				name, fields = "billing", onOrders
			}
			// With no polls, every read that follows belongs to the deletion.
			o := s.Managed(c.kind, name, fields, viaProxy).WaitReady()
			o.Patch(pause).WaitFor("Synced=False", "ReconcilePaused")
			var reads atomic.Int64
			proxy.Inject(func(r *http.Request) testenv.Fault {
				if !strings.HasSuffix(r.URL.Path, c.slow) {
					return nil
				}
				switch n := reads.Add(1); {
				case n < c.nth:
					// A check that is quick is not made again.
					return testenv.Delay(1200 * time.Millisecond)
				case n == c.nth:
					return staleReply(func() { s.admin.Publish(s.orders, 3) })
				}
				return nil
			})
			waitBlocked(o.Delete().Patch(resume), "backlog")
			s.app().Drain(s.orders, "billing", 3)
			o.WaitGone()
		})
	}
}

func TestASharedSchemaStaysWhileTheTwinsDeletionCanBeTakenBack(t *testing.T) {
	s := newScene(t)
	const orders = inShop + ", name: orders, partitions: 2, deletionGuard: None"
	stored := s.Managed("Topic", "stored", orders).WaitReady()
	live := s.Managed("Topic", "live", orders+", persistent: false, deletionDelay: 1h").WaitReady()
	s.admin.Post("schemas/"+s.orders+"/schema", stringSchema)

	waitBlocked(live.Delete(), "deletionDelay")
	waitBlocked(stored.Delete(), "schema")
	s.admin.Expect("schemas/"+s.orders+"/schema", "{type: STRING, version: 0}")
}
