package function

import (
	"cmp"
	"context"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// unexported lists the sinks, sources or functions in a namespace.
func (k kind) unexported(ctx context.Context, site *converge.Site) (all []converge.Unexported, err error) {
	if !site.IsNamespace() {
		return nil, nil
	}
	locals, err := pulsar.Get[[]string](ctx, site.Direct, strings.TrimSuffix(k.path(site.Name), "/"))
	if noWorker(err) {
		return nil, nil
	}
	name := site.Name
	for _, name.Local = range converge.Sorted(locals) {
		all = append(all, converge.Unexported{Name: name})
	}
	return all, err
}

// noWorker reports whether a call failed because the broker runs no functions worker, or none that this role may ask.
func noWorker(err error) bool {
	return pulsar.IsNotFound(err) || pulsar.IsForbidden(err) || pulsar.IsUnauthenticated(err) ||
		err != nil && strings.Contains(err.Error(), "Function Worker is not enabled")
}

// makes returns the subscriptions through which a sink or a function reads its inputs.
func (e *component) makes(ctx context.Context) (made []converge.Thing, err error) {
	// A spec that adopts a component need not repeat its inputs or the name of its subscription.
	config, err := e.read(ctx)
	if noWorker(err) {
		config = declare(ctx, e.Subject, e.view).wanted
	} else if err != nil {
		return nil, err
	}
	subscription := cmp.Or(config.Text("subName"), config.Text("sourceSubscriptionName"), e.Name.String())
	inputs := config.Child(inputSpecs)
	for _, input := range inputs.Keys() {
		name, err := pulsar.ParseTopic(fullName(input))
		if m := patternSyntax.FindStringSubmatch(fullName(input)); m != nil && inputs.Child(input).True("regexPattern") {
			name, err = pulsar.ParseNamespace(m[1])
		}
		if name.Local = subscription; err == nil {
			made = append(made, converge.Thing{Kind: v1alpha1.SubscriptionKind, Name: name})
		}
	}
	return made, nil
}
