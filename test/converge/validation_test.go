package converge_test

import (
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func expectRefusal(t *testing.T, input string, err error, says ...string) {
	t.Helper()
	for _, text := range says {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%s: got %v, want a refusal with %q", input, err, text)
		}
	}
}

func TestBadInputIsRefusedAtApply(t *testing.T) {
	t.Parallel()
	f := empty(t)
	const (
		units    = "ms, s, m, h, d or w"
		suffixes = "k, M, G, T, Ki, Mi, Gi or Ti"
		hold     = ", backlogQuotaRetentionPolicy: producer_request_hold"
	)
	for _, c := range []struct{ kinds, fields, field, advice string }{
		{"Namespace Topic", "retentionTime: -1s", "retentionTime", units},
		{"Namespace Topic", "retentionTime: 7 days", "retentionTime", units},
		{"Namespace Topic", "retentionTime: 3600", "retentionTime", units},
		{"Namespace Topic", `messageTTL: "3600"`, "messageTTL", units},
		{"Namespace Topic", `messageTTL: ""`, "messageTTL", units},
		{"Namespace Topic", "messageTTL: 1.5", "messageTTL", "string"},
		{"Namespace Topic", "retentionSize: 10GB", "retentionSize", suffixes},
		{"Namespace Topic", "retentionSize: 100m", "retentionSize", suffixes},
		{"Namespace Topic", "retentionSize: -2", "retentionSize", suffixes},
		{"Namespace Topic", "maxConsumersPerSubscription: -2", "maxConsumersPerSubscription", "-1"},
		{"Namespace Topic", "maxConsumersPerSubscription: 2147483648", "maxConsumersPerSubscription", "2147483647"},
		{"Namespace Topic", "backlogQuotaLimitSize: 1Gi", "backlogQuotaRetentionPolicy", "producer_exception"},
		{"Namespace Topic", "backlogQuotaLimitSize: 0" + hold, "backlogQuotaLimitSize", "use -1"},
		{"Namespace Topic", "backlogQuotaLimitTime: 1h, backlogQuotaType: destination_storage" + hold, "backlogQuotaType", "leave backlogQuotaType out"},
		{"Namespace Topic", "dispatchRate: {ratePeriodInSecond: 0}", "ratePeriodInSecond", "1"},
		{"Namespace Topic", "persistencePolicies: {bookkeeperEnsemble: 3}", "bookkeeperWriteQuorum", "Required"},
		{"Namespace Topic", "persistencePolicies: {bookkeeperEnsemble: 1, bookkeeperWriteQuorum: 2, bookkeeperAckQuorum: 1}", "persistencePolicies", ">="},
		{"Namespace Topic", "inactiveTopicPolicies: {deleteWhileInactive: true}", "inactiveTopicPolicies", "maxInactiveDurationInSeconds"},
		{"Namespace Topic", "schemaCompatibilityStrategy: Backward", "schemaCompatibilityStrategy", "BACKWARD"},
		{"Namespace Topic", "replicationClusters: []", "replicationClusters", "at least 1"},
		{"Namespace Topic", "messageTtl: 1h", "messageTtl", "not declared"},
		{"Namespace Topic", "name: short", "name", "acme/shop"},
		{"Tenant", `name: "a b"`, "name", "letters, digits"},
		{"Tenant", `name: ".."`, "name", "letters, digits"},
		{"Namespace", "name: a/b/c", "name", "tenant/namespace"},
		{"Namespace", "tenant: a, tenantRef: {name: a}", "tenantRef", "only one"},
		{"Namespace", "validateProducerName: true", "validateProducerName", "Pulsar has no"},
		{"Namespace", "topicAutoCreationConfig: {allow: true, type: partitioned}", "topicAutoCreationConfig", "needs partitions"},
		{"Topic", "name: a/b", "name", "acme/shop/orders"},
		{"Topic", "name: a/b/..", "name", "acme/shop/orders"},
		{"Topic", "name: a/b/c-partition-0", "name", "use partitions"},
		{"Topic", `name: "persistent://a/b/c", persistent: false`, "persistent", "contradicts"},
		{"Topic", "name: a/b/c, persistent: false, properties: {a: b}", "properties", "persistent topic"},
		{"Topic", "partitions: -1", "partitions", "0"},
		{"Topic", "schemaInfo: {type: THRIFT}", "schemaInfo.type", "Pulsar has no THRIFT"},
		{"Topic", "schemaInfo: {type: AVRO}", "schemaInfo", "need schema"},
	} {
		for kind := range strings.FieldsSeq(c.kinds) {
			_, err := f.TryApply(testenv.Manifest(kind, "bad", c.fields))
			expectRefusal(t, kind+" "+c.fields, err, c.field, c.advice)
		}
	}
}

func TestBadConfigIsRefusedAtApply(t *testing.T) {
	t.Parallel()
	f := empty(t)
	url := `webServiceURL: "` + stack.Pulsar.URL + `"`
	for _, c := range []struct{ kind, spec, field, advice string }{
		{"ProviderConfig", `webServiceURL: "` + stack.Pulsar.ServiceURL + `"`, "webServiceURL", "http or https"},
		{"ProviderConfig", url + ", credentials: {}", "credentials", "one of token"},
		{"ClusterProviderConfig", url, "allow", "Required"},
	} {
		_, err := f.TryApply("{apiVersion: " + testenv.APIVersion + ", kind: " + c.kind + ", metadata: {name: $NS}, spec: {" + c.spec + "}}")
		expectRefusal(t, c.kind+" "+c.spec, err, c.field, c.advice)
	}
}

func TestNameParentAndPersistenceAreImmutable(t *testing.T) {
	t.Parallel()
	f := empty(t)
	for _, c := range []struct{ kind, fields, edit, field string }{
		{"Tenant", "name: $NS", "name: other", "name"},
		{"Namespace", "name: $NS/a", "name: $NS/b", "name"},
		{"Namespace", "tenant: $NS", "tenant: other", "tenant"},
		{"Topic", "name: $NS/a/b", "name: $NS/a/c", "name"},
		{"Topic", "namespace: $NS/a", "namespace: $NS/b", "namespace"},
		{"Topic", "namespace: $NS/a", "persistent: false", "persistent"},
	} {
		err := f.Managed(c.kind, testenv.UniqueName(), c.fields).TryPatch("spec: {forProvider: {" + c.edit + "}}")
		expectRefusal(t, c.kind+" "+c.edit, err, c.field+" is immutable")
	}
}
