package replication_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const forever = `{"retentionTimeInMinutes":-1,"retentionSizeInMB":-1}`

// pair gives a test the tenant $NS on both clusters, and on east a name of its own for west.
func pair(t *testing.T) (ns *testenv.Namespace, near, far testenv.Admin, other string) {
	t.Parallel()
	ns, near, far = stack.Kubernetes.NewNamespace(t), east.Admin(t), west.Admin(t)
	other = ns.Name + "-west"
	near.Put("clusters/"+other, `{"serviceUrl": "`+west.URL+`", "brokerServiceUrl": "`+west.ServiceURL+`",
		"authenticationPlugin": "org.apache.pulsar.client.impl.auth.AuthenticationToken",
		"authenticationParameters": "token:`+west.Token(t, testenv.Superuser)+`"}`)
	near.Put("tenants/"+ns.Name, `{"allowedClusters": ["east", "`+other+`"]}`)
	far.CreateNamespace(ns.Name + "/shop")
	return ns, near, far, other
}

func TestATopicThatOnlyItsNamespaceReplicatesKeepsTheOtherClustersPolicies(t *testing.T) {
	ns, near, _, other := pair(t)
	namespace, path := "namespaces/"+ns.Name+"/shop", "persistent/"+ns.Name+"/shop/orders"
	near.Put(namespace, "")
	topic := ns.Managed("Topic", "orders", "namespace: $NS/shop, replicationClusters: [east]").WaitReady()
	near.Post(namespace+"/replication", `["east", "`+other+`"]`)
	near.Post(path+"/retention?isGlobal=true", forever)
	near.WaitFor(path+"/retention?isGlobal=true", forever)

	topic.Delete().WaitFor("Ready=False", "DeletionBlocked", "namespace", other)
	topic.Edit("deletionGuard: None").WaitFor("Ready=False", "DeletionBlocked", "global", "retention")
	near.Expect(path+"/retention?isGlobal=true", forever)

	near.Delete(path + "/retention?isGlobal=true")
	topic.WaitGone()
}

func TestANamespaceThatAllowsAnotherClusterStays(t *testing.T) {
	if !testenv.PulsarAtLeast(4) {
		return // Pulsar 3.0 has no such list.
	}
	ns, near, _, other := pair(t)
	path := "namespaces/" + ns.Name + "/shop"
	near.Put(path, "")
	near.Post(path+"/allowedClusters", `["east", "`+other+`"]`)
	cluster := ns.Managed("Cluster", "west", "name: $NS-west, serviceUrl: "+west.URL+", brokerServiceUrl: "+west.ServiceURL).WaitReady()
	namespace := ns.Managed("Namespace", "shop", "tenant: $NS").WaitReady()

	namespace.Delete().WaitFor("Ready=False", "DeletionBlocked", "allowedClusters", other)
	cluster.Delete().WaitFor("Ready=False", "DeletionBlocked", ns.Name+"/shop")

	namespace.Edit("allowedClusters: [east], allowClusterRemoval: true").WaitGone()
	cluster.WaitGone()
}

func TestAProxyThatFollowsRedirectsDeletesNoNamespaceOfAPeer(t *testing.T) {
	ns, near, far, other := pair(t)
	path, token := "namespaces/"+ns.Name+"/shop", west.Token(t, testenv.Superuser)
	near.Put(path, `{"replication_clusters": ["`+other+`"]}`)
	near.Post("clusters/east/peers", `["`+other+`"]`)

	// Pulsar's proxy follows a broker's redirect by itself.
	proxy := testenv.StartProxy(t, east)
	proxy.InjectAll(func(w http.ResponseWriter, r *http.Request, broker http.Handler) {
		r.Header.Del("Accept-Encoding")
		first := httptest.NewRecorder()
		broker.ServeHTTP(first, r)
		reply := first.Result()
		if reply.StatusCode == http.StatusTemporaryRedirect {
			next, _ := http.NewRequest(r.Method, west.URL+r.URL.RequestURI(), nil)
			next.Header.Set("Authorization", "Bearer "+token)
			var err error
			if reply, err = http.DefaultClient.Do(next); err != nil {
				testenv.HangUp(w, r, broker)
			}
		}
		defer reply.Body.Close()
		w.WriteHeader(reply.StatusCode)
		_, _ = io.Copy(w, reply.Body)
	})
	ns.Secret("east", map[string]string{"token": east.Token(t, testenv.Superuser)})
	ns.Apply(`{apiVersion: ` + testenv.APIVersion + `, kind: ProviderConfig, metadata: {name: proxy},
		spec: {webServiceURL: "` + proxy.URL + `", credentials: {token: {secretRef: {name: east, key: token}}}}}`)

	namespace := ns.Managed("Namespace", "shop", "tenant: $NS", "providerConfigRef: {kind: ProviderConfig, name: proxy}").WaitReady()
	namespace.Delete().WaitFor("Ready=False", "DeletionBlocked", "served by "+other)
	if !far.Exists(path) {
		t.Error("west's namespace was deleted")
	}
}

func TestAGlobalListOrAFailureDomainHoldsACluster(t *testing.T) {
	ns, near, _, other := pair(t)
	path, domain := "persistent/"+ns.Name+"/shop/orders", "clusters/"+other+"/failureDomains/rack"
	namespace, both := "namespaces/"+ns.Name+"/shop", `["east", "`+other+`"]`
	near.Put(namespace, "")
	near.Put(path, "")
	// The broker takes a global list only while the namespace is replicated.
	near.Post(namespace+"/replication", both)
	near.Post(path+"/replication?isGlobal=true", both)
	near.Post(namespace+"/replication", `["east"]`)
	near.Post(domain, `{"brokers": ["a:8080"]}`)
	cluster := ns.Managed("Cluster", "west", "name: $NS-west, serviceUrl: "+west.URL+", brokerServiceUrl: "+west.ServiceURL).WaitReady()

	cluster.Delete().WaitFor("Ready=False", "DeletionBlocked", "failure domain", "rack")
	near.Delete(domain)
	cluster.WaitFor("Ready=False", "DeletionBlocked", "shop/orders")
	near.Delete(path + "/replication?isGlobal=true")
	cluster.WaitGone()
}
