package policy

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// A wire type is a policy as the broker's JSON has it. Every write replaces the whole object, and the broker's defaults
// for omitted members are often dangerous, so each wire type has all of its members and its codec fills them in.

func plain[T any]() codec[T, T] {
	return codec[T, T]{to: func(v T) (T, error) { return v, nil }, from: func(v T) T { return v }}
}

func duration(unit Unit) codec[api.Duration, int64] {
	return codec[api.Duration, int64]{
		Notes: Notes{Unit: unit.name},
		to:    func(d api.Duration) (int64, error) { return ParseDuration(d, unit) },
		from:  func(n int64) api.Duration { return *FormatDuration(n, unit) },
	}
}

func size(unit Unit) codec[api.Size, int64] {
	return codec[api.Size, int64]{
		Notes: Notes{Unit: unit.name},
		to:    func(s api.Size) (int64, error) { return ParseSize(s, unit) },
		from:  func(n int64) api.Size { return *FormatSize(n, unit) },
	}
}

func count(unit string) codec[api.Limit, int64] {
	return codec[api.Limit, int64]{
		Notes: Notes{Unit: unit},
		to:    func(l api.Limit) (int64, error) { return int64(l), nil },
		from:  func(n int64) api.Limit { return api.Limit(max(n, Unlimited)) },
	}
}

// zeroIsUnlimited is for policies where the broker spells "no limit" as 0, and refuses -1.
func zeroIsUnlimited[S any](c codec[S, int64], meaning string) codec[S, int64] {
	to := c.to
	c.Zero, c.Unlimited, c.zeroIsUnlimited = meaning, "sent as 0", true
	c.to = func(s S) (int64, error) {
		n, err := to(s)
		return max(n, 0), err
	}
	return c
}

func threshold[S any](c codec[S, int64]) codec[S, int64] {
	c.Zero, c.Unlimited = "at once", "never"
	return c
}

var (
	limit            = zeroIsUnlimited(count("count"), "no limit")
	snapshotInterval = zeroIsUnlimited(count("seconds"), "no timed snapshots")
	rateNotes        = Notes{Zero: "no limit", Unlimited: "no limit", zeroIsUnlimited: true}
)

func byteRate(member string, s *api.Size) (int64, error) {
	if s == nil {
		return Unlimited, nil
	}
	n, err := ParseSize(*s, Bytes)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", member, err)
	}
	return n, nil
}

type dispatchWire struct {
	Messages api.Limit  `json:"dispatchThrottlingRateInMsg"`
	Bytes    int64      `json:"dispatchThrottlingRateInByte"`
	Period   api.Period `json:"ratePeriodInSecond"`
	Relative bool       `json:"relativeToPublishRate"`
}

var dispatchRate = codec[api.DispatchRate, dispatchWire]{
	Notes: rateNotes,
	to: func(r api.DispatchRate) (dispatchWire, error) {
		bytes, err := byteRate("dispatchThrottlingRateInByte", r.DispatchThrottlingRateInByte)
		return dispatchWire{ptr.Deref(r.DispatchThrottlingRateInMsg, Unlimited), bytes, ptr.Deref(r.RatePeriodInSecond, 1), r.RelativeToPublishRate}, err
	},
	from: func(w dispatchWire) api.DispatchRate {
		return api.DispatchRate{
			DispatchThrottlingRateInMsg: &w.Messages, DispatchThrottlingRateInByte: FormatSize(w.Bytes, Bytes),
			RatePeriodInSecond: &w.Period, RelativeToPublishRate: w.Relative,
		}
	},
}

type publishWire struct {
	Messages api.Limit `json:"publishThrottlingRateInMsg"`
	Bytes    int64     `json:"publishThrottlingRateInByte"`
}

var publishRate = codec[api.PublishRate, publishWire]{
	Notes: rateNotes,
	to: func(r api.PublishRate) (publishWire, error) {
		bytes, err := byteRate("publishThrottlingRateInByte", r.PublishThrottlingRateInByte)
		return publishWire{ptr.Deref(r.PublishThrottlingRateInMsg, Unlimited), bytes}, err
	},
	from: func(w publishWire) api.PublishRate {
		return api.PublishRate{PublishThrottlingRateInMsg: &w.Messages, PublishThrottlingRateInByte: FormatSize(w.Bytes, Bytes)}
	},
}

type subscribeWire struct {
	Attempts api.Limit  `json:"subscribeThrottlingRatePerConsumer"`
	Period   api.Period `json:"ratePeriodInSecond"`
}

var subscribeRate = codec[api.SubscribeRate, subscribeWire]{
	Notes: rateNotes,
	to: func(r api.SubscribeRate) (subscribeWire, error) {
		return subscribeWire{ptr.Deref(r.SubscribeThrottlingRatePerConsumer, Unlimited), ptr.Deref(r.RatePeriodInSecond, 30)}, nil
	},
	from: func(w subscribeWire) api.SubscribeRate {
		return api.SubscribeRate{SubscribeThrottlingRatePerConsumer: &w.Attempts, RatePeriodInSecond: &w.Period}
	},
}

type persistenceWire struct {
	Ensemble       int32   `json:"bookkeeperEnsemble"`
	WriteQuorum    int32   `json:"bookkeeperWriteQuorum"`
	AckQuorum      int32   `json:"bookkeeperAckQuorum"`
	MarkDeleteRate float64 `json:"managedLedgerMaxMarkDeleteRate"`
}

var persistence = codec[api.PersistencePolicies, persistenceWire]{
	Notes: Notes{zeroMember: markDeleteRate},
	to: func(p api.PersistencePolicies) (persistenceWire, error) {
		rate, err := strconv.ParseFloat(cmp.Or(p.ManagedLedgerMaxMarkDeleteRate, "0"), 64)
		if err != nil || strings.ContainsAny(p.ManagedLedgerMaxMarkDeleteRate, "nN") { // Inf and NaN have no JSON.
			return persistenceWire{}, errors.New(`managedLedgerMaxMarkDeleteRate must be a quoted decimal, such as "1.5"`)
		}
		return persistenceWire{p.BookkeeperEnsemble, p.BookkeeperWriteQuorum, p.BookkeeperAckQuorum, rate}, nil
	},
	from: func(w persistenceWire) api.PersistencePolicies {
		return api.PersistencePolicies{
			BookkeeperEnsemble: w.Ensemble, BookkeeperWriteQuorum: w.WriteQuorum, BookkeeperAckQuorum: w.AckQuorum,
			ManagedLedgerMaxMarkDeleteRate: strconv.FormatFloat(w.MarkDeleteRate, 'f', -1, 64),
		}
	},
}

type delayedWire struct {
	Active   bool  `json:"active"`
	Tick     int64 `json:"tickTime"`
	MaxDelay int64 `json:"maxDeliveryDelayInMillis"`
}

var delayedDelivery = codec[api.DelayedDelivery, delayedWire]{
	Notes: Notes{zeroMember: maxDelay},
	to: func(d api.DelayedDelivery) (delayedWire, error) {
		return delayedWire{ptr.Deref(d.Active, true), ptr.Deref(d.TickTimeMillis, 1000), max(d.MaxDeliveryDelayInMillis, 0)}, nil
	},
	from: func(w delayedWire) api.DelayedDelivery {
		return api.DelayedDelivery{Active: &w.Active, TickTimeMillis: &w.Tick, MaxDeliveryDelayInMillis: w.MaxDelay}
	},
}

type inactiveWire struct {
	Mode    string `json:"inactiveTopicDeleteMode"`
	Seconds int32  `json:"maxInactiveDurationSeconds"`
	Delete  bool   `json:"deleteWhileInactive"`
}

var keepIdle = inactiveWire{Mode: "delete_when_no_subscriptions", Seconds: 60}

// KeepIdle is the inactive-topic policy that keeps the broker from deleting a topic.
var KeepIdle = encode(keepIdle)

// DeletesIdle reports whether an inactive-topic policy lets the broker delete a topic.
func DeletesIdle(v Value) bool { return decode[inactiveWire](v).Delete }

var inactiveTopics = codec[api.InactiveTopicPolicies, inactiveWire]{
	to: func(p api.InactiveTopicPolicies) (inactiveWire, error) {
		return inactiveWire{
			cmp.Or(p.InactiveTopicDeleteMode, keepIdle.Mode),
			ptr.Deref(p.MaxInactiveDurationInSeconds, keepIdle.Seconds),
			ptr.Deref(p.DeleteWhileInactive, false),
		}, nil
	},
	from: func(w inactiveWire) api.InactiveTopicPolicies {
		return api.InactiveTopicPolicies{InactiveTopicDeleteMode: w.Mode, MaxInactiveDurationInSeconds: &w.Seconds, DeleteWhileInactive: &w.Delete}
	},
}

type autoCreationWire struct {
	Allow      bool   `json:"allowAutoTopicCreation"`
	Type       string `json:"topicType,omitempty"`
	Partitions int32  `json:"defaultNumPartitions,omitempty"`
}

var topicAutoCreation = codec[api.TopicAutoCreationConfig, autoCreationWire]{
	to: func(c api.TopicAutoCreationConfig) (autoCreationWire, error) {
		if c.Allow {
			c.Type = cmp.Or(c.Type, "non-partitioned")
		}
		return autoCreationWire(c), nil
	},
	from: func(w autoCreationWire) api.TopicAutoCreationConfig { return api.TopicAutoCreationConfig(w) },
}

type filtersWire struct {
	Names string `json:"entryFilterNames"`
}

var entryFilters = Row{
	Name: "entryFilters", Fields: []string{"entryFilters"},
	want: func(s Spec) (Value, error) { return filters(strings.Join(s.EntryFilters, ",")), nil },
	normalise: func(data []byte) (Value, error) {
		v, err := through[filtersWire](data)
		return filters(decode[filtersWire](v).Names), err
	},
	show: func(v Value, s Spec) { s.EntryFilters = strings.Split(decode[filtersWire](v).Names, ",") },
}

func filters(names string) Value {
	if names == "" {
		return ""
	}
	return encode(filtersWire{strings.ReplaceAll(names, " ", "")})
}

// ShadowTopics returns the topics that a topic's policies name.
func ShadowTopics(p *api.TopicPolicies) ([]pulsar.Name, error) {
	names := make([]pulsar.Name, len(p.ShadowTopics))
	for i, text := range p.ShadowTopics {
		var err error
		if names[i], err = pulsar.ParseTopic(text); err != nil {
			return nil, fmt.Errorf("shadowTopics: %w", err)
		}
	}
	return names, nil
}

var shadowTopics = func() Row {
	row := set("shadowTopics", func(s Spec) *[]string { return &s.topic.ShadowTopics })
	want := row.want
	row.want = func(s Spec) (Value, error) {
		names, err := ShadowTopics(s.topic)
		if len(names) == 0 {
			return "", err
		}
		var full api.TopicPolicies
		for _, name := range names {
			full.ShadowTopics = append(full.ShadowTopics, name.String())
		}
		return want(OfTopic(&full))
	}
	return row
}()
