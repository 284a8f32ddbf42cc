package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

const (
	ttlRow    = "messageTTL"
	expiryRow = "subscriptionExpirationTime"
	eviction  = "consumer_backlog_eviction"
)

// An Exposure says which of a topic's messages a policy acts on.
type Exposure int

// Exposures.
const (
	// Stored is every message, acknowledged or not.
	Stored Exposure = iota + 1
	// Unacknowledged is the backlog of subscriptions and replicators. Compaction is spared.
	Unacknowledged
	// Backlog is that of compaction too.
	Backlog
	// Unattended is the backlog of the subscriptions that have no consumer and are not replicated.
	Unattended
	// Unsubscribed is every message of a topic with no producer and no subscription.
	Unsubscribed
	// CaughtUp is every message of a topic with no producer and no backlog.
	CaughtUp
	// Copies is the messages on other clusters, and those on their way there.
	Copies
)

// A Cut is what a change of a policy stops keeping. The zero Cut is that of a change that is not risky.
type Cut struct {
	Of Exposure
	// Age and Bytes spare the newest of those messages, unless they are 0. A message must be within both.
	Age   time.Duration
	Bytes int64
	// Clusters are those whose Copies go.
	Clusters []string

	sentence string
}

// A risk is all that is particular to a policy that can lose messages.
type risk struct {
	// cut compares two values in force. An empty before is not known, and counts as the value that loses nothing.
	cut func(before, after Value) Cut
	// clauses says how acceptLoss names the value after.
	clauses func(before, after Value) clauses
	// Where the broker's default cannot be read, worst is the value that is measured, and stock the one to accept.
	worst, stock Value
}

var risks = map[string]risk{
	retentionRow: {shorterRetention, retentionClauses, encode(Retention{}), encode(Retention{})},
	ttlRow:       {shorterTTL, ttlClauses, "1", "0"},
	expiryRow:    {earlierExpiry, expiryClauses, "1", "0"},
	sizeQuotaRow: {evictsBySize, sizeQuotaClauses, encode(quotaWire{0, Unlimited, eviction}), stockQuota},
	timeQuotaRow: {evictsByAge, timeQuotaClauses, encode(quotaWire{Unlimited, 1, eviction}), stockQuota},
	InactiveRow: {
		deletesSooner, inactiveClauses,
		encode(inactiveWire{"delete_when_subscriptions_caught_up", 0, true}), encode(inactiveWire{keepIdle.Mode, 60, true}),
	},
	ReplicationRow: {cut: dropsClusters, clauses: clusterClauses(ReplicationRow, func(a api.AcceptLoss) []string { return a.ReplicationClusters })},
	AllowedRow:     {cut: dropsClusters, clauses: clusterClauses(AllowedRow, func(a api.AcceptLoss) []string { return a.AllowedClusters })},
}

var stockQuota = encode(quotaWire{Unlimited, Unlimited, "producer_request_hold"})

// Risky reports whether a change of the policy can lose messages at all.
func (r *Row) Risky() bool { return risks[r.Name].cut != nil }

// Cut returns what is no longer kept when the value in force, set or inherited, goes from before to after.
// An empty Value is a default of the broker's that is not known, and so may be the worst.
func (r *Row) Cut(before, after Value) Cut {
	if !r.Risky() || before == after {
		return Cut{}
	}
	return risks[r.Name].cut(before, cmp.Or(after, risks[r.Name].worst))
}

// Risk says in words what Cut returns, or returns "" if no message could be lost.
func (r *Row) Risk(before, after Value) string {
	cut := r.Cut(before, after)
	if cut.Of != 0 && after == "" {
		return "the broker's default takes over, which only a superuser can read"
	}
	return cut.sentence
}

// tighter compares two limits for which 0 and -1 are "none".
func tighter(before, after int64) bool { return after > 0 && (before <= 0 || after < before) }

// age converts a limit. One that a Duration cannot hold is older than any message.
func age(n int64, unit Unit) time.Duration {
	const twoCenturies = 200 * 365 * 24 * time.Hour
	return time.Duration(min(n*unit.size, twoCenturies.Milliseconds())) * time.Millisecond
}

func shorterTTL(before, after Value) Cut {
	ttl := decode[int64](after)
	if !tighter(decode[int64](before), ttl) {
		return Cut{}
	}
	return Cut{Of: Unacknowledged, Age: age(ttl, Seconds), sentence: "unacknowledged messages older than " + FormatDuration(ttl, Seconds).Text + " are dropped"}
}

// earlierExpiry has no Age, since no call shows how long a subscription has been unused.
func earlierExpiry(before, after Value) Cut {
	expiry := decode[int64](after)
	if !tighter(decode[int64](before), expiry) {
		return Cut{}
	}
	return Cut{Of: Unattended, sentence: "subscriptions unused for " + FormatDuration(expiry, Minutes).Text + " are deleted, with their backlog"}
}

func (w Retention) off() bool { return w.Minutes == 0 || w.Mebibytes == 0 }

func shorterRetention(before, after Value) Cut {
	was, now := decode[Retention](cmp.Or(before, encode(Retention{Unlimited, Unlimited}))), decode[Retention](after)
	switch {
	case was.off():
		return Cut{}
	case now.off():
		return Cut{Of: Stored, sentence: "acknowledged messages are no longer kept"}
	}
	var cut Cut
	var bounds []string
	if tighter(was.Minutes, now.Minutes) {
		cut.Age = age(now.Minutes, Minutes)
		bounds = append(bounds, "older than "+FormatDuration(now.Minutes, Minutes).Text)
	}
	if tighter(was.Mebibytes, now.Mebibytes) {
		cut.Bytes = min(now.Mebibytes, Mebibytes.max) * Mebibytes.size
		bounds = append(bounds, "beyond "+FormatSize(now.Mebibytes, Mebibytes).Text)
	}
	if bounds != nil {
		cut.Of, cut.sentence = Stored, "acknowledged messages "+strings.Join(bounds, " or ")+" are deleted"
	}
	return cut
}

// evicting returns the limits beyond which a quota drops messages.
func evicting(v Value) quotaWire {
	if quota := decode[quotaWire](v); quota.Policy == eviction {
		return quota
	}
	return quotaWire{Bytes: Unlimited, Seconds: Unlimited}
}

// evictsBySize differs from the other limits in that 0 is one: such a quota is always exceeded.
func evictsBySize(before, after Value) Cut {
	was, now := evicting(before).Bytes, evicting(after).Bytes
	if now < 0 || was >= 0 && now >= was {
		return Cut{}
	}
	return Cut{Of: Backlog, Bytes: now, sentence: "backlog beyond " + FormatSize(now, Bytes).Text + " is evicted"}
}

func evictsByAge(before, after Value) Cut {
	now := evicting(after).Seconds
	if !tighter(evicting(before).Seconds, now) {
		return Cut{}
	}
	return Cut{Of: Backlog, Age: age(now, Seconds), sentence: "backlog older than " + FormatDuration(now, Seconds).Text + " is evicted"}
}

func deletesSooner(before, after Value) Cut {
	was, now := decode[inactiveWire](before), decode[inactiveWire](after)
	widens := was.Mode == keepIdle.Mode && now.Mode != keepIdle.Mode
	if !now.Delete || was.Delete && now.Seconds >= was.Seconds && !widens {
		return Cut{}
	}
	cut := Cut{Of: CaughtUp, sentence: fmt.Sprintf("a topic that is idle for %d seconds is deleted", now.Seconds)}
	if now.Mode == keepIdle.Mode {
		cut.Of = Unsubscribed
	}
	return cut
}

func dropsClusters(before, after Value) Cut {
	kept := after.List()
	dropped := slices.DeleteFunc(before.List(), func(cluster string) bool { return slices.Contains(kept, cluster) })
	if len(dropped) == 0 {
		return Cut{}
	}
	return Cut{Of: Copies, Clusters: dropped, sentence: "the copies on " + strings.Join(dropped, ", ") + " can be deleted"}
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
		retentionRow: encode(Retention{number("defaultRetentionTimeInMinutes"), number("defaultRetentionSizeInMB")}),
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
