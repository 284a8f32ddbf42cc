package export

import (
	"errors"
	"maps"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// policies are those in the spec of a resource that is being exported.
type policies struct {
	table policy.Table
	spec  policy.Spec
	clear func()
	// plan compares the spec as it is now with what was read.
	plan func() (converge.Plan, error)
}

// keep rewrites the spec to hold these values alone.
func (p policies) keep(values policy.Values) {
	p.clear()
	for _, row := range p.table {
		row.Show(values[row.Name], p.spec)
	}
}

// exact finishes a resource without the policies that applying it would change, or that the API server would
// refuse. A broker holds much that no spec can say, such as two quotas with different actions.
func (e *Exporter) exact(mg api.Resource, name pulsar.Name, p policies) ([]manifest.Object, error) {
	values, unfit := p.table.Wanted(p.spec)
	plan, err := p.plan()
	if err != nil {
		return nil, err
	}
	for _, change := range plan.Changes {
		if change.Policy != nil {
			unfit[change.Policy.Row.Name] = errors.New("no spec says exactly what the broker holds")
		}
	}
	if len(unfit) == 0 && e.check(mg, name) == nil {
		return []manifest.Object{mg}, nil
	}

	for row, value := range values {
		if p.keep(policy.Values{row: value}); unfit[row] == nil {
			unfit[row] = e.check(mg, name)
		}
	}
	maps.DeleteFunc(values, func(row string, _ policy.Value) bool { return unfit[row] != nil })
	for _, row := range p.table {
		if why := unfit[row.Name]; why != nil {
			e.warn(name, "%s is left out, and stays as it is: %v", row.Label(), why)
		}
	}
	p.keep(values)
	return e.finish(mg, name), nil
}
