package policy

import (
	"cmp"
	"fmt"
	"slices"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// A clause is one field of acceptLoss that a risky change needs.
type clause struct {
	// text is the field and its value, in YAML.
	text string
	// met reports whether acceptLoss means that value, however it is written.
	met func(api.AcceptLoss) bool
}

type clauses []clause

// or returns a clause that is also met when other is true.
func (t clause) or(other func(api.AcceptLoss) bool) clause {
	return clause{t.text, func(a api.AcceptLoss) bool { return t.met(a) || other(a) }}
}

func (r *Row) clauses(before, after Value) clauses {
	if r.Cut(before, after).Of == 0 {
		return nil
	}
	return risks[r.Name].clauses(before, cmp.Or(after, risks[r.Name].stock))
}

// Acceptance returns the members of acceptLoss that release a change of the value in force, such as "messageTTL: 1h".
func (r *Row) Acceptance(before, after Value) []string {
	var members []string
	for _, t := range r.clauses(before, after) {
		members = append(members, t.text)
	}
	return members
}

// Accepted reports whether acceptLoss, which may be nil, covers all that a change of the value in force can lose.
func (r *Row) Accepted(before, after Value, accept *api.AcceptLoss) bool {
	return !slices.ContainsFunc(r.clauses(before, after), func(t clause) bool { return accept == nil || !t.met(*accept) })
}

// equals is the clause of a duration or a size, which is compared in the broker's unit.
func equals[S any](field string, c codec[S, int64], n int64, at func(api.AcceptLoss) *S) clause {
	return clause{field + ": " + unquoted(c.from(n)), func(a api.AcceptLoss) bool {
		if at(a) == nil {
			return false
		}
		given, err := c.to(*at(a))
		return err == nil && given == n
	}}
}

func unquoted[S any](value S) string { return decode[api.Literal](encode(value)).Text }

func ttlClauses(_, after Value) clauses {
	return clauses{equals(ttlRow, zeroIsUnlimited(duration(Seconds), ""), decode[int64](after), func(a api.AcceptLoss) *api.Duration { return a.MessageTTL })}
}

func expiryClauses(_, after Value) clauses {
	return clauses{equals(expiryRow, zeroIsUnlimited(duration(Minutes), ""), decode[int64](after), func(a api.AcceptLoss) *api.Duration { return a.SubscriptionExpirationTime })}
}

// retentionClauses asks only for the sides that tighten.
func retentionClauses(before, after Value) clauses {
	now := decode[Retention](after)
	if now.off() {
		now = Retention{}
	}
	time := equals("retentionTime", duration(Minutes), now.Minutes, func(a api.AcceptLoss) *api.Duration { return a.RetentionTime })
	size := equals("retentionSize", size(Mebibytes), now.Mebibytes, func(a api.AcceptLoss) *api.Size { return a.RetentionSize })
	switch cut := shorterRetention(before, after); {
	case now.off():
		return clauses{time.or(size.met)}
	case cut.Bytes == 0:
		return clauses{time}
	case cut.Age == 0:
		return clauses{size}
	}
	return clauses{time, size}
}

func sizeQuotaClauses(before, after Value) clauses {
	return quotaClauses(before, after, sizeQuotaRow, size(Bytes), quotaBytes, func(a api.AcceptLoss) *api.Size { return a.BacklogQuotaLimitSize })
}

func timeQuotaClauses(before, after Value) clauses {
	return quotaClauses(before, after, timeQuotaRow, duration(Seconds), quotaSeconds, func(a api.AcceptLoss) *api.Duration { return a.BacklogQuotaLimitTime })
}

// quotaClauses asks for the limit. Where only the action changes, the action will do.
func quotaClauses[S any](before, after Value, field string, c codec[S, int64], limit func(*quotaWire) *int64, at func(api.AcceptLoss) *S) clauses {
	was, now := decode[quotaWire](before), decode[quotaWire](after)
	return clauses{equals(field, c, *limit(&now), at).or(func(a api.AcceptLoss) bool {
		return at(a) == nil && before != "" && *limit(&was) == *limit(&now) && a.BacklogQuotaRetentionPolicy == now.Policy
	})}
}

func inactiveClauses(_, after Value) clauses {
	now := decode[inactiveWire](after)
	// A policy that was set by hand can hold what the field refuses.
	now.Mode, now.Seconds = cmp.Or(now.Mode, keepIdle.Mode), max(now.Seconds, 0)
	return clauses{{
		fmt.Sprintf("%s: {deleteWhileInactive: true, inactiveTopicDeleteMode: %s, maxInactiveDurationInSeconds: %d}", InactiveRow, now.Mode, now.Seconds),
		func(a api.AcceptLoss) bool {
			if a.InactiveTopicPolicies == nil {
				return false
			}
			given, err := inactiveTopics.to(*a.InactiveTopicPolicies)
			return err == nil && given == now
		},
	}}
}

// clusterClauses keeps the quotes of JSON, since YAML reads a cluster named no or 1 as something else.
func clusterClauses(field string, at func(api.AcceptLoss) []string) func(_, after Value) clauses {
	return func(_, after Value) clauses {
		return clauses{{field + ": " + string(after), func(a api.AcceptLoss) bool {
			return slices.Equal(slices.Compact(slices.Sorted(slices.Values(at(a)))), after.List())
		}}}
	}
}
