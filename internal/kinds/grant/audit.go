package grant

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

func audit(ctx context.Context, a *converge.Audit) error {
	if a.Name.Namespace == "" || !a.Asks(converge.CheckUndeclared) {
		return nil
	}
	all, err := readPermissions(ctx, a.Shared, a.Name)
	if err != nil {
		return err
	}
	report := func(on pulsar.Name, topic, remark string) {
		for _, role := range slices.Sorted(maps.Keys(all.on(topic))) {
			name := on
			name.Local = role
			if actions := all.actions(topic, role); len(actions) > 0 {
				a.ReportUndeclared(v1alpha1.GrantKind, name, converge.List(actions)+remark)
			}
		}
	}
	report(a.Name, entryOf(a.Name).topic, "")
	if a.Name.Topic != "" {
		return nil
	}
	for _, topic := range strays(a.Topics, all.Auth.Topics) {
		// A Grant covers its topic's partitions, and the name that a migration gave the topic.
		whole, _, _ := pulsar.CutPartition(topic)
		on := a.Name
		on.Domain, on.Topic = pulsar.Persistent, path.Base(whole)
		if strings.HasPrefix(topic, pulsar.NonPersistent) {
			on.Domain = pulsar.NonPersistent
		}
		report(on, topic, " on "+topic+", which is not among the topics")
	}
	return nil
}
