package export

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// A group is a tenant or a namespace, with the topics in it that are selected. It becomes one file.
type group struct {
	name pulsar.Name
	// selected is false for a namespace of which only some topics are.
	selected bool
	topics   []pulsar.Name
}

// find lists what the patterns select, in order. It lists only what it must, since listing tenants takes a superuser.
func (e *Exporter) find(ctx context.Context, patterns []Pattern) ([]group, error) {
	reached := map[pulsar.Name]bool{}
	for _, p := range patterns {
		tenants, err := e.children(ctx, p, pulsar.Name{})
		if err != nil {
			return nil, fmt.Errorf("listing tenants for %s: %w", p.text, err)
		}
		for _, tenant := range tenants {
			namespaces, err := e.children(ctx, p, tenant)
			if pulsar.IsNotFound(err) {
				continue
			} else if err != nil {
				return nil, fmt.Errorf("listing the namespaces of %s: %w", tenant, err)
			}
			reached[tenant] = true
			for _, namespace := range namespaces {
				reached[namespace] = true
			}
		}
	}

	selected := func(n pulsar.Name) bool {
		return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.selects(n) })
	}
	names := slices.SortedFunc(maps.Keys(reached), byName)
	groups := make([]group, len(names))
	err := e.each(ctx, len(names), func(ctx context.Context, i int) error {
		groups[i] = group{name: names[i], selected: selected(names[i])}
		if names[i].Namespace == "" {
			return nil
		}
		topics, err := e.topics(ctx, names[i])
		groups[i].topics = slices.DeleteFunc(topics, func(n pulsar.Name) bool { return !selected(n) })
		return e.tolerate(names[i], err)
	})
	if err != nil {
		return nil, err
	}
	for _, p := range patterns {
		if !slices.ContainsFunc(groups, func(g group) bool { return p.selects(g.name) || slices.ContainsFunc(g.topics, p.selects) }) {
			return nil, fmt.Errorf("nothing matches %s", p.text)
		}
	}
	return groups, nil
}

func byName(a, b pulsar.Name) int {
	return slices.Compare([]string{a.Tenant, a.Namespace, a.Topic, a.Domain}, []string{b.Tenant, b.Namespace, b.Topic, b.Domain})
}

// children returns the tenants, or the namespaces of a tenant, that a pattern reaches.
func (e *Exporter) children(ctx context.Context, p Pattern, parent pulsar.Name) ([]pulsar.Name, error) {
	parse, list := pulsar.ParseTenant, pulsar.Path("tenants")
	if parent.Tenant != "" {
		parse, list = pulsar.ParseNamespace, pulsar.Path("namespaces", parent.Tenant)
	}
	var texts []string
	if name, only := p.literal(0); only && parent.Tenant == "" {
		texts = []string{name}
	} else {
		var err error
		if texts, err = pulsar.Get[[]string](ctx, e.Broker, list); err != nil {
			return nil, err
		}
	}
	var names []pulsar.Name
	for _, text := range texts {
		if name, err := parse(text); err != nil {
			e.Output.warn(fmt.Sprintf("%q is left out: %v", text, err))
		} else if p.reaches(name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// topics lists the topics in a namespace that a manifest can name.
func (e *Exporter) topics(ctx context.Context, namespace pulsar.Name) ([]pulsar.Name, error) {
	texts, err := e.Broker.Topics(ctx, namespace)
	if err != nil {
		return nil, fmt.Errorf("listing topics: %w", err)
	}
	var names []pulsar.Name
	for _, text := range texts {
		if name, err := pulsar.ParseTopic(text); err != nil {
			e.warn(namespace, "left out: %v", err)
		} else {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, byName)
	return names, nil
}
