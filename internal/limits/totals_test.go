package limits

import (
	"fmt"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

func TestUsageCountsEachOwnedTopicOnceAtItsLargestSize(t *testing.T) {
	const (
		config = "spec: {providerConfigRef: {kind: ClusterProviderConfig, name: teams}}, "
		owns   = "status: {pin: {name: a, cluster: east, owner: true}, "
		three  = "atProvider: {partitions: 3}}"
		going  = "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'"
	)
	for what, c := range map[string]struct {
		topics []string
		want   Usage
	}{
		"partitioned":         {[]string{owns + three}, Usage{1, 3}},
		"not partitioned":     {[]string{owns + "atProvider: {partitions: 0}}"}, Usage{1, 1}},
		"being created":       {[]string{owns + "reservedPartitions: 4}"}, Usage{1, 4}},
		"being grown":         {[]string{owns + "reservedPartitions: 8, " + three}, Usage{1, 8}},
		"asking for more":     {[]string{"spec: {forProvider: {partitions: 9}}, " + owns + three}, Usage{1, 3}},
		"waiting":             {[]string{"spec: {forProvider: {partitions: 9}}", owns + "}"}, Usage{}},
		"being handed over":   {[]string{owns + three, owns + "reservedPartitions: 3}"}, Usage{1, 3}},
		"being deleted":       {[]string{going + ", finalizers: [x]}, " + owns + three}, Usage{1, 3}},
		"deleted":             {[]string{going + "}, " + owns + three}, Usage{}},
		"observed":            {[]string{"status: {pin: {name: a, cluster: east}, " + three}, Usage{}},
		"its own":             {[]string{"status: {pin: {name: own, cluster: east, owner: true}, " + three}, Usage{}},
		"on another cluster":  {[]string{"status: {pin: {name: a, cluster: west, owner: true}, " + three}, Usage{}},
		"on the config's old": {[]string{config + "status: {pin: {name: a, cluster: old, owner: true}, " + three}, Usage{1, 3}},
		"two":                 {[]string{owns + three, "status: {pin: {name: b, cluster: east, owner: true}, " + three}, Usage{2, 6}},
	} {
		var neighbours []resource.Managed
		for _, text := range c.topics {
			neighbours = append(neighbours, fromYAML[api.Topic](t, text))
		}
		if got := UsageBeside(fromYAML[api.Topic](t, config), "own", "east", neighbours); got != c.want {
			t.Errorf("%s: got %v, want %v", what, got, c.want)
		}
	}
}

func TestATotalRefusesOnlyWhatAddsToIt(t *testing.T) {
	ls := parse(t, "total: {topics: 3, partitions: 10}")
	for _, c := range []struct {
		others   Usage
		from, to int32
		want     string
	}{
		{Usage{2, 6}, 0, 4, ""},
		{Usage{2, 6}, 0, 5, "total.partitions"},
		{Usage{3, 3}, 0, 1, "total.topics"},
		{Usage{2, 6}, 2, 4, ""},
		{Usage{2, 6}, 2, 5, "total.partitions"},
		// After a total was lowered, a topic can grow within the other one, and a missing one can come back.
		{Usage{5, 5}, 1, 5, ""},
		{Usage{5, 50}, 4, 4, ""},
	} {
		expect(t, fmt.Sprint(c), ls.CheckTotals(c.others, c.from, c.to), c.want)
	}
}
