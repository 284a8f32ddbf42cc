package safety

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestAwkwardNamesStayNames(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.ownConfig()
	// Each name below leads to one of these if it is sent as it is written.
	m.admin.Put(m.path("a"), "")
	m.admin.Put(m.path("a%20b"), "")
	m.admin.Put(m.path("a")+"/subscription/a", "")

	names := []string{"a+b", "a?force=true", "a#b", "a;b", "a%2Fb", "%61", "a%20b", "%2E%2E", "a&b=c", "ü"}
	var resources []*testenv.Object
	topics, subscriptions, grants := []string{"$SHOP/a", "$SHOP/a b"}, []string{"a"}, map[string][]string{}
	for i, name := range names {
		resources = append(resources,
			m.Managed("Topic", fmt.Sprint("topic-", i), fmt.Sprintf("namespace: $NS/shop, name: %q, maxProducers: 3", name), viaOwn),
			m.Managed("Subscription", fmt.Sprint("subscription-", i), fmt.Sprintf("topic: $NS/shop/a, name: %q", name), viaOwn),
			m.Managed("Grant", fmt.Sprint("grant-", i), fmt.Sprintf("namespace: $NS/shop, role: %q, actions: [consume]", name), viaOwn))
		topics, subscriptions, grants[name] = append(topics, "$SHOP/"+name), append(subscriptions, name), []string{"consume"}
	}
	for _, o := range resources {
		o.WaitReady()
	}
	permissions := "namespaces/" + m.Name + "/shop/permissions"
	m.wantTopics(toJSON(t, topics))
	m.admin.Expect(m.path("a")+"/subscriptions", toJSON(t, subscriptions))
	m.admin.Expect(permissions, toJSON(t, grants))
	m.admin.Expect(m.path("a")+"/maxProducers", "")
	m.admin.Expect(m.path("a%20b")+"/maxProducers", "")

	for _, o := range resources {
		o.Delete()
	}
	for _, o := range resources {
		o.WaitGone()
	}
	m.wantTopics(toJSON(t, topics[:2]))
	m.admin.Expect(m.path("a")+"/subscriptions", "[a]")
	if left := strings.TrimSpace(m.admin.Get(permissions)); left != "{}" {
		t.Errorf("grants are left: %s", left)
	}
}

func TestNamesThatWouldLeaveTheirPathAreRefused(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	for i, c := range []struct{ kind, forProvider, externalName string }{
		{"Topic", `namespace: $NS/shop, name: ".."`, ""},
		{"Topic", `name: "$NS/shop/a/subscription/b"`, ""},
		{"Topic", `name: "$NS/../clusters"`, ""},
		{"Topic", `namespace: "$NS/shop?x"`, ""},
		{"Topic", `namespace: $NS/shop, name: "a\r\nb"`, ""},
		{"Topic", `namespace: $NS/shop, name: __change_events`, ""},
		{"Topic", `namespace: $NS/shop`, ".."},
		{"Topic", `namespace: $NS/shop`, "../bank/a"},
		{"Topic", ``, "$NS/shop/../../a"},
		{"Namespace", `tenant: $NS`, "shop?force=true"},
		{"Namespace", `name: "$NS/shop/retention"`, ""},
		{"Namespace", `name: "$NS/shop%2Fretention"`, ""},
		{"Tenant", ``, "../namespaces/$NS/shop"},
		{"Subscription", `topic: $NS/shop/a, name: "../../b"`, ""},
		{"Subscription", `topic: $NS/shop/a`, "b/../.."},
		{"Grant", `namespace: $NS/shop, role: "..", actions: [consume]`, ""},
		{"Grant", `namespace: $NS/shop, role: "a/../../retention", actions: [consume]`, ""},
	} {
		annotations := ""
		if c.externalName != "" {
			annotations = fmt.Sprintf("crossplane.io/external-name: %q", c.externalName)
		}
		o, err := m.TryApply(withAnnotations(annotations, testenv.Manifest(c.kind, fmt.Sprint("case-", i), c.forProvider)))
		if err != nil {
			if !strings.Contains(err.Error(), "spec.forProvider") {
				t.Errorf("%v: the refusal names no field: %v", c, err)
			}
		} else if got := o.WaitFor("Ready=False"); !slices.Contains([]string{"InvalidSpec", "NameMismatch"}, got.Reason) {
			t.Errorf("%v: got %s: %s", c, got.Reason, got.Message)
		}
	}
	m.wantNoCalls(m.Name)
}

func TestSizesUpToTheLimitsWorkAndLargerOnesAreRefused(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	properties := func(n, size int) string {
		values := map[string]string{}
		for i := range n {
			values[fmt.Sprint("key-", i)] = strings.Repeat("v", size)
		}
		return "properties: " + toJSON(t, values)
	}
	schema := func(size int) string {
		const empty = `{"type":"record","name":"Order","doc":"","fields":[]}`
		return "schemaInfo: {type: AVRO, schema: '" + strings.Replace(empty, `""`, `"`+strings.Repeat("d", size-len(empty))+`"`, 1) + "'}"
	}

	name := strings.Repeat("n", 512)
	m.Managed("Topic", "properties", "namespace: $NS/shop, name: "+name+", "+properties(500, 100)).WaitReady()
	m.Managed("Topic", "schema", "namespace: $NS/shop, "+schema(512<<10)).WaitReady()
	m.admin.Expect(m.path(name)+"/properties", "{key-499: "+strings.Repeat("v", 100)+"}")
	if stored := m.admin.Get("schemas/" + m.Name + "/shop/schema/schema"); len(stored) < 512<<10 {
		t.Errorf("the broker has a schema of %d bytes", len(stored))
	}

	m.Managed("Topic", "long-name", "namespace: $NS/shop, name: n"+name).WaitFor("Ready=False", "InvalidSpec", "name", "512")
	for want, forProvider := range map[string]string{"properties: Too many": properties(501, 1), "schemaInfo.schema: Too long": schema(512<<10 + 1)} {
		if _, err := m.TryApply(testenv.Manifest("Topic", "too-large", "namespace: $NS/shop, "+forProvider)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want %q", err, want)
		}
	}
}

func toJSON[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	testenv.Check(t, err)
	return string(text)
}
