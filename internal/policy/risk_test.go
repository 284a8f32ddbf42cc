package policy

import "testing"

func TestRiskNamesWhatAChangeCouldLose(t *testing.T) {
	keep := func(minutes, mebibytes int64) Value { return encode(Retention{minutes, mebibytes}) }
	quota := func(bytes, seconds int64, action string) Value { return encode(quotaWire{bytes, seconds, action}) }
	idle := func(seconds int32, mode string) Value { return encode(inactiveWire{mode, seconds, true}) }
	const hold, caughtUp = "producer_request_hold", "delete_when_subscriptions_caught_up"

	for _, c := range []struct {
		row           string
		before, after Value
		want          string
	}{
		{retentionRow, keep(120, 10), keep(60, 5), "acknowledged messages older than 1h or beyond 5Mi are deleted"},
		{retentionRow, keep(60, -1), keep(120, 2048), "acknowledged messages beyond 2Gi are deleted"},
		{retentionRow, keep(60, 5), keep(0, 0), "acknowledged messages are no longer kept"},
		{retentionRow, "", keep(60, -1), "acknowledged messages older than 1h are deleted"},
		{retentionRow, keep(60, 5), keep(-1, 5), ""},
		{retentionRow, keep(0, 0), keep(1, 1), ""},
		{ttlRow, "0", "60", "unacknowledged messages older than 1m are dropped"},
		{ttlRow, "60", "59", "unacknowledged messages older than 59s are dropped"},
		{ttlRow, "60", "", "the broker's default takes over, which only a superuser can read"},
		{ttlRow, "60", "61", ""},
		{ttlRow, "60", "0", ""},
		{expiryRow, "0", "60", "subscriptions unused for 1h are deleted, with their backlog"},
		{sizeQuotaRow, quota(1024, -1, hold), quota(2048, -1, eviction), "backlog beyond 2Ki is evicted"},
		{sizeQuotaRow, quota(1024, -1, eviction), quota(2048, -1, eviction), ""},
		{sizeQuotaRow, quota(2048, -1, eviction), quota(1024, -1, hold), ""},
		{sizeQuotaRow, quota(1024, -1, hold), quota(-1, -1, eviction), ""},
		{timeQuotaRow, quota(-1, 120, eviction), quota(-1, 60, eviction), "backlog older than 1m is evicted"},
		{InactiveRow, KeepIdle, idle(90, keepIdle.Mode), "a topic that is idle for 90 seconds is deleted"},
		{InactiveRow, idle(60, keepIdle.Mode), idle(90, caughtUp), "a topic that is idle for 90 seconds is deleted"},
		{InactiveRow, idle(60, caughtUp), idle(90, keepIdle.Mode), ""},
		{InactiveRow, idle(60, caughtUp), KeepIdle, ""},
		{ReplicationRow, `["east","west"]`, `["east","north"]`, "the copies on west can be deleted"},
		{ReplicationRow, `["east"]`, `["east","west"]`, ""},
		{"maxProducers", "5", "", ""},
	} {
		if got := Topic.Row(c.row).Risk(c.before, c.after); got != c.want {
			t.Errorf("%s from %s to %s: got %q, want %q", c.row, c.before, c.after, got, c.want)
		}
	}
}

func TestBrokerDefaultsAreReadInTheRowsOwnForm(t *testing.T) {
	defaults := BrokerDefaults(map[string]string{
		"defaultRetentionTimeInMinutes": "60", "defaultRetentionSizeInMB": "-1", "ttlDurationDefaultInSeconds": "30",
		"backlogQuotaDefaultLimitGB": "1.5", "backlogQuotaDefaultLimitBytes": "-1", "backlogQuotaDefaultRetentionPolicy": eviction,
		"brokerDeleteInactiveTopicsEnabled": "true", "brokerDeleteInactiveTopicsMode": keepIdle.Mode,
		"brokerDeleteInactiveTopicsFrequencySeconds": "60", "brokerDeleteInactiveTopicsMaxInactiveDurationSeconds": "",
	})
	for row, want := range map[string]Value{
		retentionRow: encode(Retention{60, -1}),
		ttlRow:       "30",
		sizeQuotaRow: encode(quotaWire{3 << 29, -1, eviction}),
		InactiveRow:  encode(inactiveWire{keepIdle.Mode, 60, true}),
	} {
		if defaults[row] != want {
			t.Errorf("%s is %s, want %s", row, defaults[row], want)
		}
	}
}
