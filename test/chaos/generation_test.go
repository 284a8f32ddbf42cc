package chaos

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// A setting is what one level, a namespace or a topic, says about a policy that can lose messages.
type setting int

const (
	unset setting = iota
	keeps
	// drops is tight enough that the broker drops this run's messages within a second or two.
	drops
)

// The policies that can lose messages.
const (
	timeToLive = iota
	sizeQuota
	ageQuota
	retentionTime
	idleDeletion
	policyCount
)

// spelled has each policy's fields for the settings keeps and drops.
var spelled = [policyCount][3]string{
	timeToLive:    {keeps: "messageTTL: 7d", drops: "messageTTL: 1s"},
	sizeQuota:     {keeps: "backlogQuotaLimitSize: 1Gi", drops: "backlogQuotaLimitSize: 50"},
	ageQuota:      {keeps: "backlogQuotaLimitTime: 1d", drops: "backlogQuotaLimitTime: 1s"},
	retentionTime: {keeps: "retentionTime: 7d", drops: "retentionTime: 0, retentionSize: 0"},
	idleDeletion: {
		keeps: "inactiveTopicPolicies: {deleteWhileInactive: false}",
		drops: "inactiveTopicPolicies: {deleteWhileInactive: true, maxInactiveDurationInSeconds: 1, inactiveTopicDeleteMode: delete_when_subscriptions_caught_up}",
	},
}

// A level is one manifest's setting of each policy.
type level [policyCount]setting

func (l level) spec() string {
	var fields []string
	for policy, s := range l {
		if s != unset {
			fields = append(fields, spelled[policy][s])
		}
	}
	if l[sizeQuota] != unset || l[ageQuota] != unset {
		fields = append(fields, "backlogQuotaRetentionPolicy: consumer_backlog_eviction")
	}
	return strings.Join(fields, ", ")
}

// drops reports whether a policy drops the messages of a topic with this level, in a namespace with that one.
func (l level) drops(policy int, namespace level) bool {
	switch {
	case l[policy] != unset:
		return l[policy] == drops
	case namespace[policy] != unset:
		return namespace[policy] == drops
	}
	// A stock broker retains nothing.
	return policy == retentionTime
}

// A loss says which of a topic's messages its manifests give up.
type loss struct{ backlog, acknowledged bool }

func (l level) loss(namespace level) loss {
	return loss{
		backlog:      slices.ContainsFunc([]int{timeToLive, sizeQuota, ageQuota}, func(policy int) bool { return l.drops(policy, namespace) }),
		acknowledged: l.drops(retentionTime, namespace),
	}
}

func (l loss) or(other loss) loss {
	return loss{l.backlog || other.backlog, l.acknowledged || other.acknowledged}
}

// edited sets, changes or removes about half of a namespace's policies.
func (l level) edited(random *rand.Rand) level {
	for policy := range l {
		if random.IntN(2) == 0 {
			l[policy] = setting(random.IntN(3))
		}
	}
	return l
}

// editedUnder is a topic's level for the next apply. It mostly declares just what shields it from its namespace, so
// that the order of the two writes decides. One policy in every odds is left to drop its messages.
func editedUnder(namespace level, random *rand.Rand, odds int) (l level) {
	for policy := range l {
		l[policy] = []setting{unset, unset, keeps}[random.IntN(3)]
		switch careless := random.IntN(odds) == 0; {
		case policy == idleDeletion:
			// The provider shields a declared topic from this one unasked.
		case careless:
			l[policy] = []setting{unset, drops}[random.IntN(2)]
		case l.drops(policy, namespace):
			l[policy] = keeps
		}
	}
	return l
}
