package safety

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const ownShopOnly = `[{pulsarNamespaces: ["{namespace}/shop"]}]`

// annotated applies a managed resource that has annotations from the start.
func (m team) annotated(annotations, kind, name, forProvider string, spec ...string) *testenv.Object {
	m.t.Helper()
	return m.Apply(withAnnotations(annotations, testenv.Manifest(kind, name, forProvider, spec...)))
}

func withAnnotations(annotations, manifest string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {annotations: {"+annotations+"}, ", 1)
}

// pin is the annotations of a resource that has owned a topic and its maxProducers.
func pin(topic string) string {
	return fmt.Sprintf(`%[1]s/pinned-name: "persistent://%s", %[1]s/pinned-cluster: "%[3]s", %[1]s/owned-fields: '["maxProducers"]'`, testenv.Group, topic, broker.URL)
}

func TestAllowIsCheckedBeforeAnyCall(t *testing.T) {
	t.Parallel()
	m, other := newTeam(t), newTeam(t)
	config := m.sharedConfig(`[{pulsarNamespaces: ["{namespace}/shop"], kinds: [Topic, Grant, Subscription, Tenant]}]`)
	m.wantWorks("orders", viaShared)

	theirs := other.Name + "/shop"
	outsider := m.Managed("Topic", "outside", "namespace: "+theirs, viaShared)
	for _, o := range []*testenv.Object{
		outsider,
		m.Managed("Topic", "full-name", "name: persistent://"+theirs+"/x", viaShared),
		m.Managed("Topic", "observer", "namespace: "+theirs, viaShared, "managementPolicies: [Observe]"),
		m.Managed("Topic", "shadowed", "namespace: $NS/shop, shadowTopics: [persistent://"+theirs+"/x]", viaShared),
		m.Managed("Topic", "shadowed-by-property", "namespace: $NS/shop, properties: {PULSAR.SHADOW_SOURCE: persistent://"+theirs+"/x}", viaShared),
		m.Managed("Grant", "on-namespace", "namespace: "+theirs+", role: me, actions: [consume]", viaShared),
		m.Managed("Grant", "on-topic", "topic: "+theirs+"/x, role: me, actions: [consume]", viaShared),
		m.Managed("Subscription", "tap", "topic: "+theirs+"/x", viaShared),
		m.Managed("Tenant", "tenant", "name: "+other.Name, viaShared),
		m.Managed("Namespace", "shop", "tenant: $NS, messageTTL: 1h", viaShared),
	} {
		o.WaitFor("Ready=False", "NotAllowed", "no allow rule")
	}
	m.wantNoCalls(other.Name)
	m.wantNoCalls(m.path("shadowed"))
	m.admin.Expect("namespaces/"+m.Name+"/shop/messageTTL", "")
	m.Object(testenv.APIVersion, "Topic", "full-name").Delete().WaitGone()

	config.Patch(`spec: {allow: [{pulsarNamespaces: ["*/shop"], kinds: [Topic]}]}`)
	outsider.WaitReady()
	if !m.admin.Exists(other.path("outside") + "/partitions") {
		t.Error("the topic was not created once it was allowed")
	}
}

func TestWithdrawnRuleStopsEditsAndDeletion(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	config := m.sharedConfig(ownShopOnly)
	topic := m.wantWorks("orders", viaShared)

	config.Patch("spec: {allow: []}")
	topic.WaitFor("Ready=False", "NotAllowed")
	topic.Edit("maxProducers: 4").WaitFor("Ready=False", "NotAllowed")
	topic.Delete().WaitFor("Synced=False", "no allow rule")
	m.admin.Expect(m.path("orders")+"/maxProducers", "3")

	config.Patch("spec: {allow: [{}]}")
	topic.WaitGone()
	m.wantTopics("[]")
}

func TestMalformedRuleAdmitsNothingAndIsReported(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	config := m.sharedConfig(`[{kinds: [Grant]}, {pulsarNamespaces: ["*/[shop"]}]`)
	config.WaitFor("Ready=False", "ConfigUnusable", "allow[1].pulsarNamespaces")
	m.topic("orders", viaShared).WaitFor("Ready=False", "NotAllowed")
	config.Patch("spec: {allow: [{namespaceSelector: {matchExpressions: [{key: team, operator: In}]}}]}")
	config.WaitFor("Ready=False", "ConfigUnusable", "allow[0].namespaceSelector")
	m.wantNoCalls(m.Name)
}

func TestSelectorOnLabelsFailsClosedUntilNamespacesMayBeRead(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	config := m.sharedConfig("[{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}}]")
	topic := m.wantWorks("orders", viaShared)

	// With no labels to go by, this rule would admit everyone.
	config.Patch("spec: {allow: [{namespaceSelector: {matchExpressions: [{key: banned, operator: DoesNotExist}]}}]}")
	topic.WaitFor("Ready=False", "NotAllowed", "cluster/rbac.yaml")
	m.ApplyAll(testenv.ReadFile(t, testenv.Path(t, "cluster", "rbac.yaml")))
	topic.WaitReady()

	namespace := m.Object("v1", "Namespace", m.Name).Patch(`metadata: {labels: {banned: "yes"}}`)
	topic.WaitFor("Ready=False", "NotAllowed", "no allow rule")
	namespace.Patch("metadata: {labels: {banned: null}}")
	topic.WaitReady()
}

func TestForgedNamesDoNotGetPastAllow(t *testing.T) {
	t.Parallel()
	m, victim := newTeam(t), newTeam(t)
	m.sharedConfig(ownShopOnly)
	theirs := victim.Name + "/shop/orders"
	m.admin.Put(victim.path("orders"), "")
	m.admin.Post(victim.path("orders")+"/maxProducers", "7")

	for _, o := range []*testenv.Object{
		m.annotated("crossplane.io/external-name: "+theirs, "Topic", "external", "deletionGuard: None", viaShared),
		m.annotated("crossplane.io/external-name: "+theirs, "Topic", "external-beside", "namespace: $NS/shop, deletionGuard: None", viaShared),
		m.annotated(pin(theirs), "Topic", "pinned", "name: "+theirs+", deletionGuard: None", viaShared),
		m.annotated(pin(theirs), "Topic", "pinned-beside", "namespace: $NS/shop, deletionGuard: None", viaShared),
		m.annotated(pin(theirs), "Topic", "orders", "namespaceRef: {name: missing}, deletionGuard: None", viaShared),
		m.topic("repinned", viaShared).WaitReady().Patch("metadata: {annotations: {" + pin(theirs) + "}}"),
	} {
		o.WaitFor("Ready=False")
		// Deletion goes by the pin, and only for a resource that has the finalizer.
		o.Patch("metadata: {finalizers: [finalizer.managedresource.crossplane.io]}").Delete()
		testenv.Eventually(t, func() error {
			topic := &v1alpha1.Topic{}
			err := kube.Client.Get(t.Context(), client.ObjectKey{Namespace: m.Name, Name: o.Name}, topic)
			if err != nil || topic.GetCondition("Synced").ObservedGeneration == topic.Generation {
				return client.IgnoreNotFound(err)
			}
			return fmt.Errorf("the deletion of %s is neither done nor refused", o)
		})
	}
	m.wantNoCalls(victim.Name)
	m.admin.Expect(victim.path("orders")+"/maxProducers", "7")
}

func TestReferenceToAnotherNamespaceDoesNotGetPastAllow(t *testing.T) {
	t.Parallel()
	m, victim := newTeam(t), newTeam(t)
	m.sharedConfig(ownShopOnly)
	victim.Managed("Namespace", "shop", "tenant: $NS").Patch("metadata: {labels: {shared: shop}}").WaitReady()
	victim.topic("orders").WaitReady()

	for _, o := range []*testenv.Object{
		m.Managed("Topic", "intruder", "namespaceRef: {name: shop, namespace: "+victim.Name+"}", viaShared),
		m.Managed("Topic", "intruder-by-label", "namespaceSelector: {matchLabels: {shared: shop}, namespace: "+victim.Name+"}", viaShared),
		m.Managed("Subscription", "intruder", "topicRef: {name: orders, namespace: "+victim.Name+"}", viaShared),
		m.Managed("Grant", "intruder", "topicRef: {name: orders, namespace: "+victim.Name+"}, role: intruder, actions: [consume]", viaShared),
	} {
		o.WaitFor("Ready=False", "NotAllowed")
	}
	m.wantNoCalls("intruder")
}

func TestForgedPinReservesNoNameThatAllowRefuses(t *testing.T) {
	t.Parallel()
	m, victim := newTeam(t), newTeam(t)
	m.sharedConfig(ownShopOnly)
	theirs := victim.Name + "/shop/orders"
	m.annotated(pin(theirs), "Topic", "refused", "name: "+theirs, viaShared).WaitFor("Ready=False", "NotAllowed")
	m.annotated(pin(theirs), "Topic", "without-config", "name: "+theirs, viaOwn).WaitFor("Ready=False", "ConfigUnusable")
	m.annotated(pin(theirs)+`, crossplane.io/paused: "true"`, "Topic", "paused", "name: "+theirs, viaShared).WaitFor("Synced=False", "ReconcilePaused")

	victim.wantWorks("orders", "")
}

func TestNamespacedConfigReadsNothingOutsideItsNamespace(t *testing.T) {
	t.Parallel()
	m, victim := newTeam(t), newTeam(t)
	victim.ownConfig().WaitFor("Ready=True")

	for field, spec := range map[string]string{
		"secretRef.namespace":   "credentials: {token: {secretRef: {namespace: " + victim.Name + ", name: pulsar, key: token}}}",
		"caSecretRef.namespace": "tls: {caSecretRef: {namespace: " + victim.Name + ", name: pulsar, key: ca.crt}}",
		"token.file":            `credentials: {token: {file: "` + t.TempDir() + `/token"}}`,
	} {
		if _, err := m.TryApply(configManifest("ProviderConfig", "own", broker.URL, spec)); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v, want a refusal", field, err)
		}
	}
	m.topic("orders", viaOwn).WaitFor("Ready=False", "ConfigUnusable", "does not exist")
	m.config("same-name", broker.URL, withToken).WaitFor("Ready=False", "SecretMissing")
	m.config("by-path", broker.URL, `credentials: {token: {secretRef: {name: "`+victim.Name+`/pulsar", key: token}}}`).WaitFor("Ready=False", "SecretMissing")
}

func TestOneConfigsRightsAreNotLentToAnother(t *testing.T) {
	t.Parallel()
	m, victim := newTeam(t), newTeam(t)
	victim.wantWorks("orders", "").Reconcile(2)

	// The same URL, so the same cluster, whose state the provider has in memory.
	m.login(broker.Token(t, m.Name))
	m.config("own", broker.URL, withToken)
	spy := m.Managed("Topic", "spy", "name: "+victim.Name+"/shop/orders", viaOwn, "managementPolicies: [Observe]")
	spy.WaitFor("Ready=False", "Forbidden")
	if got := spy.Field("status.atProvider.maxProducers"); got != "" {
		t.Errorf("it shows maxProducers %s", got)
	}
}

func TestConfigThatPosesAsTheClusterDisplacesNoOwner(t *testing.T) {
	t.Parallel()
	m, victim := newTeam(t), newTeam(t)
	// Its server says that the topic exists, and that all else is empty.
	impostor := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/partitions") {
			fmt.Fprint(w, `{"partitions": 0}`)
		}
	})
	older := m.Managed("Topic", "older", "name: "+victim.Name+"/shop/orders", viaOwn)
	owner := victim.topic("orders").WaitReady()

	m.config("own", impostor.URL, `clusterID: "`+broker.URL+`"`)
	older.WaitFor("Ready=False", "Conflict")
	owner.Edit("maxProducers: 3").WaitReady()
	m.admin.Expect(victim.path("orders")+"/maxProducers", "3")
}
