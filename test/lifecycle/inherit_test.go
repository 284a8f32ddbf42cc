package lifecycle

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func (s *scene) setGlobal(policy, value string) {
	s.t.Helper()
	s.admin.Post(s.ordersPath+"/"+policy+"?isGlobal=true", value)
	s.admin.WaitFor(s.ordersPath+"/"+policy+"?isGlobal=true", value)
}

func TestGlobalPoliciesAreInForce(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath, "")
	s.admin.Post(s.shopPath+"/maxProducersPerTopic", "5")
	s.setGlobal("maxProducers", "7")
	s.setGlobal("inactiveTopicPolicies", deletesIdle)

	topic := s.Managed("Topic", "orders", inShop+", reportEffectivePolicies: true").WaitReady()
	topic.WaitField("status.atProvider.effective.maxProducers", "{value: 7, source: global}")
	s.admin.Expect(s.ordersPath+"/inactiveTopicPolicies", "deleteWhileInactive: false")
}

func TestDiffWeighsAChangeAgainstTheGlobalPolicy(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath, "")
	s.setGlobal("retention", `{"retentionTimeInMinutes":-1,"retentionSizeInMB":-1}`)

	diff := exec.Command(testenv.Build(t, "./cmd/pulsar-crossplane"), "diff", "--url", stack.Pulsar.URL, "-")
	diff.Stdin = strings.NewReader("---\n" + testenv.Manifest("Topic", "orders", "name: "+s.orders+", retentionTime: 1m"))
	out, _ := diff.CombinedOutput() // Its status is 1 for any change.
	if !strings.Contains(string(out), "inherited -1 and -1 -> 1m") || !strings.Contains(string(out), "COULD LOSE MESSAGES") {
		t.Errorf("diff printed:\n%s", out)
	}
}

func TestTopicsAreProtectedWhenTheBrokerComesToDeleteIdleOnes(t *testing.T) {
	t.Parallel()
	broker := testenv.StartPulsar(t, testenv.PulsarOptions{Secure: true, Conf: testenv.Conf{"brokerDeleteInactiveTopicsMaxInactiveDurationSeconds": "86400"}})
	admin, ns := broker.Admin(t), stack.Kubernetes.NewNamespace(t)
	admin.CreateTenant("acme", "owner")
	admin.CreateNamespace("acme/shop")
	roles := []string{testenv.Superuser, "owner"}
	declare := func(role, name, fields string) *testenv.Object {
		return ns.Managed("Topic", role+name, "namespace: acme/shop, "+fields, "providerConfigRef: {kind: ProviderConfig, name: "+role+"}")
	}
	for _, role := range roles {
		ns.Secret(role, map[string]string{"token": broker.Token(t, role)})
		ns.Apply(fmt.Sprintf("{apiVersion: %s, kind: ProviderConfig, metadata: {name: %s}, spec: {webServiceURL: %q, credentials: {token: {secretRef: {name: %[2]s, key: token}}}}}",
			testenv.APIVersion, role, broker.URL))
		declare(role, "", "").WaitReady()
		admin.Expect("persistent/acme/shop/"+role+"/inactiveTopicPolicies", "")
	}

	testenv.Eventually(t, func() error {
		// Ten polls of the namespace with no read of a topic show that the topics are served from memory.
		reads := admin.Requests(testenv.ProviderAgent, "acme/shop")
		if len(reads) < 80 || slices.ContainsFunc(reads[len(reads)-80:], func(r testenv.AdminRequest) bool {
			return strings.Contains(r.Path, "/owner") || strings.Contains(r.Path, "shop/admin")
		}) {
			return errors.New("the topics are still being read")
		}
		return nil
	})
	admin.Post("brokers/configuration/brokerDeleteInactiveTopicsEnabled/true", "")
	for _, role := range roles {
		admin.WaitFor("persistent/acme/shop/"+role+"/inactiveTopicPolicies", "deleteWhileInactive: false")
	}
}

func TestABrokerWithoutSystemTopicsHasNoTopicPolicies(t *testing.T) {
	s := newScene(t)
	broker := testenv.StartPulsar(t, testenv.PulsarOptions{Conf: testenv.Conf{"systemTopicEnabled": "false", "brokerDeleteInactiveTopicsEnabled": "true"}})
	s.config("proxy", broker.URL)
	s.admin = broker.Admin(t)
	s.admin.CreateNamespace(s.shop)

	topic := s.Managed("Topic", "orders", inShop+", partitions: 2", viaProxy).WaitReady()
	s.expectQuiet(topic)
	topic.Edit("maxProducers: 3").WaitFor("Ready=False", "TopicPoliciesDisabled", "maxProducers")
	topic.Edit("maxProducers: null").WaitReady()
	topic.Delete().WaitGone()
	s.expectTopic("orders", false)
}

func TestTopicsNeedNoSettingsOfTheBroker(t *testing.T) {
	s := newScene(t)
	s.proxy().Inject(func(r *http.Request) testenv.Fault {
		if strings.Contains(r.URL.Path, "/brokers/configuration") {
			return testenv.Page(http.StatusNotFound)
		}
		return nil
	})
	topic := s.Managed("Topic", "orders", inShop+", messageTTL: 1h", viaProxy).WaitReady()
	topic.Edit("messageTTL: null").WaitReady()
	s.admin.Expect(s.ordersPath+"/messageTTL", "")
	s.admin.Expect(s.ordersPath+"/inactiveTopicPolicies", "")
}
