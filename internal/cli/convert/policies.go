package convert

import (
	"strings"
	"time"

	"github.com/xhit/go-str2duration/v2"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// sharedPolicies sets the policies that namespaces and topics share to the values that the operator stored.
func (s *source) sharedPolicies(p *api.SharedPolicies) {
	s.duration("messageTTL", &p.MessageTTL, policy.Seconds)
	s.retention(p)
	s.backlogQuota(p)
	s.limit("maxConsumersPerSubscription", &p.MaxConsumersPerSubscription)
	s.limit("maxSubscriptionsPerTopic", &p.MaxSubscriptionsPerTopic)
	s.limit("maxUnAckedMessagesPerConsumer", &p.MaxUnAckedMessagesPerConsumer)
	s.limit("maxUnAckedMessagesPerSubscription", &p.MaxUnAckedMessagesPerSubscription)
	s.limit("deduplicationSnapshotInterval", &p.DeduplicationSnapshotInterval)
	s.inactiveTopics(&p.InactiveTopicPolicies)
	if q := p.PersistencePolicies; q != nil && min(q.BookkeeperEnsemble, q.BookkeeperWriteQuorum, q.BookkeeperAckQuorum) == 0 {
		refuse(s, "persistencePolicies", &p.PersistencePolicies, "the broker refused it without all three quorums")
	}
	if p.OffloadPolicies != nil {
		s.readPriority(&p.OffloadPolicies.ManagedLedgerOffloadedReadPriority)
	}
	for _, r := range []*api.DispatchRate{p.DispatchRate, p.SubscriptionDispatchRate, p.ReplicatorDispatchRate} {
		if r != nil {
			drop(s, "relativeToPublishRate", &r.RelativeToPublishRate, neverHad)
		}
	}
	p.ReplicationClusters = distinct(p.ReplicationClusters)
}

// drop leaves a field out, if it is set, and says why.
func drop[T comparable](s *source, field string, at *T, why string) {
	var unset T
	if *at != unset {
		s.warn(field, "left out, since %s", why)
		*at = unset
	}
}

const stopped = "the operator stops at a failure and may not have stored other fields, so read diff before you apply"

// refuse is drop for a field on which the operator failed.
func refuse[T any](s *source, field string, at **T, why string) { drop(s, field, at, why+"; "+stopped) }

// readPriority translates the spelling that the broker stores, and drops the one that the broker ignores.
func (s *source) readPriority(at *string) {
	if *at == strings.ToUpper(*at) {
		*at = policy.ReadPriority(*at)
		return
	}
	drop(s, "offloadPolicies.managedLedgerOffloadedReadPriority", at, "the broker ignored it in this spelling")
}

func (s *source) limit(field string, at **api.Limit) {
	if ptr.Deref(*at, 0) < 0 {
		refuse(s, field, at, "the broker refused a negative limit")
	}
}

func isUnlimited(d *api.Duration) bool { return d != nil && d.Text == "-1" }

// duration cuts a duration down to a unit, as the operator did, and returns that count. An absent one is unlimited.
func (s *source) duration(field string, at **api.Duration, unit policy.Unit) int64 {
	if *at == nil || isUnlimited(*at) {
		return policy.Unlimited
	}
	written := (*at).Text
	exact, err := str2duration.ParseDuration(written)
	if err != nil || exact < 0 {
		s.fail(field, "%q must be -1, or a duration with the units s, m, h, d or w, such as 7d", written)
		return policy.Unlimited
	}
	stored := int64(exact / time.Second)
	if unit == policy.Minutes {
		stored /= 60
	}
	if ours, err := policy.ParseDuration(**at, unit); err != nil || ours != stored {
		*at = policy.FormatDuration(stored, unit)
		s.warn(field, "the operator stored %s as %s; kept", written, (*at).Text)
	}
	return stored
}

// quantity parses a size as the operator did. An absent one is unlimited.
func (s *source) quantity(field string, size *api.Size) *resource.Quantity {
	if size != nil {
		q, err := resource.ParseQuantity(size.Text)
		if err == nil && q.CmpInt64(policy.Unlimited) >= 0 {
			return &q
		}
		s.fail(field, "%q must be -1, or a Kubernetes quantity, such as 10Gi", size.Text)
	}
	return resource.NewQuantity(policy.Unlimited, resource.DecimalSI)
}

// bytes returns a size that the operator sent in bytes, and rewrites the forms that only it reads, such as 1e9.
func (s *source) bytes(field string, at **api.Size) int64 {
	stored := s.quantity(field, *at).Value()
	s.keepSize(field, at, stored, policy.Bytes)
	return stored
}

func (s *source) keepSize(field string, at **api.Size, stored int64, unit policy.Unit) {
	if *at == nil {
		return
	}
	written := **at
	if ours, err := policy.ParseSize(written, unit); err != nil || ours != stored {
		*at = policy.FormatSize(stored, unit)
		s.warn(field, "the operator stored %s as %s; kept", written.Text, (*at).Text)
	}
}

func (s *source) retention(p *api.SharedPolicies) {
	before := len(s.warnings)
	minutes := s.duration("retentionTime", &p.RetentionTime, policy.Minutes)
	// The operator counted millions of bytes, where the broker counts MiB.
	mebibytes := int64(policy.Unlimited)
	if q := s.quantity("retentionSize", p.RetentionSize); q.Sign() >= 0 {
		mebibytes = q.ScaledValue(resource.Mega)
	}
	s.keepSize("retentionSize", &p.RetentionSize, mebibytes, policy.Mebibytes)
	if (minutes == 0) != (mebibytes == 0) {
		s.warnings = s.warnings[:before]
		const why = "the operator sent 0 on one side of retention alone, which the broker refused"
		refuse(s, "retentionTime", &p.RetentionTime, why)
		refuse(s, "retentionSize", &p.RetentionSize, why)
	}
}

// backlogQuota keeps the one limit that the operator sent.
func (s *source) backlogQuota(p *api.SharedPolicies) {
	const size, age = "backlogQuotaLimitSize", "backlogQuotaLimitTime"
	const zero = "the operator stored 0, a quota that is always exceeded and that the provider cannot declare; set a limit, or -1 for none"
	if p.BacklogQuotaRetentionPolicy == "" {
		const why = "the operator could not store it without backlogQuotaRetentionPolicy"
		refuse(s, size, &p.BacklogQuotaLimitSize, why)
		refuse(s, age, &p.BacklogQuotaLimitTime, why)
	}
	if p.BacklogQuotaType == "message_age" {
		drop(s, size, &p.BacklogQuotaLimitSize, "the operator did not store it beside backlogQuotaType: message_age")
		if s.duration(age, &p.BacklogQuotaLimitTime, policy.Seconds) <= 0 {
			drop(s, age, &p.BacklogQuotaLimitTime, zero)
		}
	} else {
		drop(s, age, &p.BacklogQuotaLimitTime, "the operator did not store it without backlogQuotaType: message_age")
		if s.bytes(size, &p.BacklogQuotaLimitSize) == 0 {
			drop(s, size, &p.BacklogQuotaLimitSize, zero)
		}
	}
	if p.BacklogQuotaLimitSize == nil && p.BacklogQuotaLimitTime == nil {
		if p.BacklogQuotaRetentionPolicy != "" {
			s.warn("backlogQuotaRetentionPolicy", "left out, since it has no limit")
		}
		p.BacklogQuotaRetentionPolicy, p.BacklogQuotaType = "", ""
	}
}

func (s *source) inactiveTopics(at **api.InactiveTopicPolicies) {
	p := *at
	if p == nil {
		return
	}
	deletes := ptr.Deref(p.DeleteWhileInactive, false)
	if deletes && p.InactiveTopicDeleteMode == "" {
		drop(s, "inactiveTopicPolicies", at, "deleteWhileInactive: true needs an inactiveTopicDeleteMode")
	} else if p.MaxInactiveDurationInSeconds == nil {
		p.MaxInactiveDurationInSeconds = new(int32(0))
		if deletes {
			s.warn("inactiveTopicPolicies.maxInactiveDurationInSeconds", "the operator stored 0 where it is omitted, which deletes an idle topic at once; kept")
		}
	}
}
