package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	ttlRow    = "messageTTL"
	expiryRow = "subscriptionExpirationTime"
	eviction  = "consumer_backlog_eviction"
)

// risks has, for each row that can lose messages, how going from one value in force to another does.
// An empty before is not known, and counts as the value that loses nothing.
var risks = map[string]func(before, after Value) string{
	retentionRow:   shorterRetention,
	ttlRow:         shorterLife(Seconds, "unacknowledged messages older than %s are dropped"),
	expiryRow:      shorterLife(Minutes, "subscriptions unused for %s are deleted, with their backlog"),
	sizeQuotaRow:   evicts,
	timeQuotaRow:   evicts,
	InactiveRow:    deletesSooner,
	ReplicationRow: dropsClusters,
}

// Risky reports whether a change of the policy can lose messages at all.
func (r *Row) Risky() bool { return risks[r.Name] != nil }

// Risk says how messages could be lost when the value in force, set or inherited, goes from before to after.
// It returns "" if none could. An empty Value is a default of the broker's that is not known.
func (r *Row) Risk(before, after Value) string {
	switch {
	case !r.Risky() || before == after:
		return ""
	case after == "":
		return "the broker's default takes over, which only a superuser can read"
	}
	return risks[r.Name](before, after)
}

// tighter compares two limits for which 0 and -1 are "none".
func tighter(before, after int64) bool { return after > 0 && (before <= 0 || after < before) }

func shorterLife(unit Unit, format string) func(before, after Value) string {
	return func(before, after Value) string {
		if !tighter(decode[int64](before), decode[int64](after)) {
			return ""
		}
		return fmt.Sprintf(format, FormatDuration(decode[int64](after), unit).Text)
	}
}

func shorterRetention(before, after Value) string {
	was, now := decode[retentionWire](cmp.Or(before, encode(retentionWire{Unlimited, Unlimited}))), decode[retentionWire](after)
	switch {
	case was.Minutes == 0 || was.Mebibytes == 0:
		return ""
	case now.Minutes == 0 || now.Mebibytes == 0:
		return "acknowledged messages are no longer kept"
	}
	var bounds []string
	if tighter(was.Minutes, now.Minutes) {
		bounds = append(bounds, "older than "+FormatDuration(now.Minutes, Minutes).Text)
	}
	if tighter(was.Mebibytes, now.Mebibytes) {
		bounds = append(bounds, "beyond "+FormatSize(now.Mebibytes, Mebibytes).Text)
	}
	if bounds == nil {
		return ""
	}
	return "acknowledged messages " + strings.Join(bounds, " or ") + " are deleted"
}

func evicts(before, after Value) string {
	was, now := decode[quotaWire](before), decode[quotaWire](after)
	if was.Policy != eviction {
		was = quotaWire{}
	}
	switch {
	case now.Policy != eviction:
	case tighter(was.Bytes, now.Bytes):
		return "backlog beyond " + FormatSize(now.Bytes, Bytes).Text + " is evicted"
	case tighter(was.Seconds, now.Seconds):
		return "backlog older than " + FormatDuration(now.Seconds, Seconds).Text + " is evicted"
	}
	return ""
}

func deletesSooner(before, after Value) string {
	was, now := decode[inactiveWire](before), decode[inactiveWire](after)
	widens := was.Mode == keepIdle.Mode && now.Mode != keepIdle.Mode
	if !now.Delete || was.Delete && now.Seconds >= was.Seconds && !widens {
		return ""
	}
	return fmt.Sprintf("a topic that is idle for %d seconds is deleted", now.Seconds)
}

func dropsClusters(before, after Value) string {
	kept := after.List()
	dropped := slices.DeleteFunc(before.List(), func(cluster string) bool { return slices.Contains(kept, cluster) })
	if len(dropped) == 0 {
		return ""
	}
	return "the copies on " + strings.Join(dropped, ", ") + " can be deleted"
}

// BrokerDefaults returns the values of the risky rows that a broker's runtime configuration stands for.
func BrokerDefaults(settings map[string]string) Values {
	if len(settings) == 0 {
		return nil
	}
	// A setting that is not set is empty, or missing in some versions, and then has no effect.
	number := func(name string) int64 {
		n, _ := strconv.ParseInt(settings[name], 10, 64)
		return n
	}
	quota := quotaWire{number("backlogQuotaDefaultLimitBytes"), number("backlogQuotaDefaultLimitSecond"), settings["backlogQuotaDefaultRetentionPolicy"]}
	if gibibytes, _ := strconv.ParseFloat(settings["backlogQuotaDefaultLimitGB"], 64); gibibytes > 0 {
		quota.Bytes = int64(gibibytes * (1 << 30))
	}
	return Values{
		retentionRow: encode(retentionWire{number("defaultRetentionTimeInMinutes"), number("defaultRetentionSizeInMB")}),
		ttlRow:       encode(number("ttlDurationDefaultInSeconds")),
		expiryRow:    encode(number("subscriptionExpirationTimeMinutes")),
		sizeQuotaRow: encode(quota.only(quotaBytes)),
		timeQuotaRow: encode(quota.only(quotaSeconds)),
		InactiveRow: encode(inactiveWire{
			Mode:    settings["brokerDeleteInactiveTopicsMode"],
			Seconds: int32(cmp.Or(number("brokerDeleteInactiveTopicsMaxInactiveDurationSeconds"), number("brokerDeleteInactiveTopicsFrequencySeconds"))),
			Delete:  settings["brokerDeleteInactiveTopicsEnabled"] == "true",
		}),
	}
}
