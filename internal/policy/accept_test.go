package policy

import (
	"cmp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

func TestAcceptLossCoversOneValueHoweverItIsWritten(t *testing.T) {
	keep := func(minutes, mebibytes int64) Value { return encode(Retention{minutes, mebibytes}) }
	quota := func(bytes, seconds int64, action string) Value { return encode(quotaWire{bytes, seconds, action}) }
	idle := func(mode, seconds string) string {
		return "inactiveTopicPolicies: {deleteWhileInactive: true, inactiveTopicDeleteMode: " + mode + ", maxInactiveDurationInSeconds: " + seconds + "}"
	}
	const hold, evict = "producer_request_hold", "backlogQuotaRetentionPolicy: " + eviction

	tested := map[string]bool{}
	for _, c := range []struct {
		row           string
		before, after Value
		line          string
		also, not     []string
	}{
		{ttlRow, "0", "3600", "messageTTL: 1h", []string{"messageTTL: 60m"}, []string{"messageTTL: 59m", "messageTTL: 2h", "retentionTime: 1h", "messageTTL: 99999d"}},
		{ttlRow, "60", "", "messageTTL: 0", []string{"messageTTL: -1"}, []string{"messageTTL: 1s"}},
		{expiryRow, "0", "2", "subscriptionExpirationTime: 2m", []string{"subscriptionExpirationTime: 90s"}, []string{"messageTTL: 2m"}},
		{retentionRow, keep(120, 10), keep(60, 10), "retentionTime: 1h", []string{"retentionTime: 1h, retentionSize: 10Mi"}, []string{"retentionSize: 10Mi", "retentionTime: 0"}},
		{retentionRow, keep(60, -1), keep(120, 1024), "retentionSize: 1Gi", []string{"retentionSize: 1024Mi"}, []string{"retentionSize: 1G"}},
		{retentionRow, keep(120, 10), keep(60, 5), "retentionTime: 1h, retentionSize: 5Mi", nil, []string{"retentionTime: 1h", "retentionSize: 5Mi"}},
		{retentionRow, keep(60, 5), keep(0, 0), "retentionTime: 0", []string{"retentionSize: 0", "retentionTime: 0s"}, []string{"retentionTime: 1h", "retentionTime: -1"}},
		{retentionRow, keep(60, 5), "", "retentionTime: 0", []string{"retentionSize: 0"}, nil},
		{sizeQuotaRow, stockQuota, quota(1024, -1, eviction), "backlogQuotaLimitSize: 1Ki", []string{"backlogQuotaLimitSize: 1024, " + evict}, []string{evict}},
		{sizeQuotaRow, quota(1024, -1, hold), quota(1024, -1, eviction), "backlogQuotaLimitSize: 1Ki", []string{evict}, []string{"backlogQuotaLimitSize: 2Ki, " + evict}},
		{sizeQuotaRow, quota(1024, -1, hold), quota(0, -1, eviction), "backlogQuotaLimitSize: 0", nil, nil},
		{sizeQuotaRow, quota(1024, -1, hold), "", "backlogQuotaLimitSize: -1", nil, []string{"backlogQuotaLimitSize: 0"}},
		{timeQuotaRow, stockQuota, quota(-1, 90, eviction), "backlogQuotaLimitTime: 1m30s", []string{"backlogQuotaLimitTime: 90s"}, nil},
		{InactiveRow, KeepIdle, encode(inactiveWire{keepIdle.Mode, 5, true}), idle(keepIdle.Mode, "5"), nil, []string{idle(keepIdle.Mode, "6"), "inactiveTopicPolicies: {}"}},
		{InactiveRow, KeepIdle, "", idle(keepIdle.Mode, "60"), nil, nil},
		{ReplicationRow, `["a","no","west"]`, `["a","no"]`, `replicationClusters: ["a","no"]`, []string{`replicationClusters: ["no", a]`}, []string{"replicationClusters: [a]"}},
		{AllowedRow, `["a","west"]`, `["a"]`, `allowedClusters: ["a"]`, nil, []string{"replicationClusters: [a]"}},
	} {
		row := cmp.Or(Topic.Row(c.row), Namespace.Row(c.row))
		tested[c.row] = true
		accepted := func(members string) bool {
			var accept api.AcceptLoss
			if err := yaml.UnmarshalStrict([]byte("{"+members+"}"), &accept); err != nil {
				t.Fatal(err)
			}
			return row.Accepted(c.before, c.after, &accept)
		}
		if got := strings.Join(row.Acceptance(c.before, c.after), ", "); got != c.line {
			t.Errorf("%s to %s asks for %q, want %q", c.row, c.after, got, c.line)
		}
		for _, members := range append(c.also, c.line) {
			if !accepted(members) {
				t.Errorf("%s to %s is not accepted by %q", c.row, c.after, members)
			}
		}
		for _, members := range append(c.not, "") {
			if accepted(members) {
				t.Errorf("%s to %s is accepted by %q", c.row, c.after, members)
			}
		}
	}
	for row := range risks {
		if !tested[row] {
			t.Errorf("%s has no case", row)
		}
	}
}

func TestAnUnreadableDefaultIsNoRiskWhereNothingIsKept(t *testing.T) {
	if risk := Topic.Row(retentionRow).Risk(encode(Retention{}), ""); risk != "" {
		t.Errorf("got %q", risk)
	}
}
