package diff

import (
	"cmp"
	"context"
	"errors"
	"slices"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/allow"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/files"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/limits"
)

// A room is what a comparison has found out about limits.
type room struct {
	limits limits.Limits
	// unknown says why the files do not show them.
	unknown error
	// wanted is the size that the resource would reserve in the totals, or 0.
	wanted int32
}

func (c *comparison) kubernetesNamespace() string {
	return cmp.Or(c.resource.Object.GetNamespace(), c.run.Namespace)
}

// findLimits gives a subject its limits, if its config is among the files. It fails only for malformed ones.
func (c *comparison) findLimits(s *converge.Subject, names []pulsar.Name) (err error) {
	if c.config == nil {
		return nil
	}
	c.room.limits, err = c.run.files.Limits(c.config, c.resource, c.kubernetesNamespace(), names)
	s.Limit(c.room.limits)
	s.Reserve = func(_ context.Context, size int32) error {
		c.room.wanted = size // Comparisons run at once, so checkTotals decides later.
		return nil
	}
	switch {
	case errors.Is(err, files.ErrLimitsUnknown):
		c.room.unknown = err
	case converge.Reason(err) == api.ReasonNotAllowed:
		c.Notes = append(c.Notes, "its limits are not checked: "+err.Error())
	default:
		return err
	}
	return nil
}

// adopts reports whether the base shows that a resource does not own its external resource yet.
func (c *comparison) adopts() bool {
	earlier := cmp.Or(c.predecessor, c.resource.Base)
	return len(c.run.base.Resources) > 0 && (earlier == nil || converge.IsObserver(earlier.Object))
}

// checkTotals counts the topics that are owned, and then gives out the room that is left in the files' order.
func checkTotals(comparisons []*comparison) {
	usage, sizes, waiting := map[string]limits.Usage{}, map[*comparison]int32{}, map[string]string{}
	for _, c := range comparisons {
		mg, counted := c.resource.Object.(limits.Counted)
		// A removed Topic keeps its room for as long as its deletion waits.
		if !counted || converge.IsObserver(mg) || c.Deletion != nil && (c.Deletion.Risk == "" || c.goes) {
			continue
		}
		size, _ := mg.GetSize()
		if c.Deletion == nil && c.room.limits.HasTotals() && c.adopts() {
			c.room.wanted = max(c.room.wanted, size)
			continue
		}
		if c.Deletion != nil {
			waiting[c.kubernetesNamespace()] = c.Name
		}
		sizes[c], usage[c.kubernetesNamespace()] = size, usage[c.kubernetesNamespace()].With(0, size)
	}
	for _, c := range comparisons {
		if c.room.wanted == 0 {
			continue
		}
		others := usage[c.kubernetesNamespace()].With(sizes[c], 0)
		if err := c.room.limits.CheckTotals(others, sizes[c], c.room.wanted); err != nil {
			if c.fail(err); waiting[c.kubernetesNamespace()] != "" {
				c.Notes = append(c.Notes, "the removed Topic "+waiting[c.kubernetesNamespace()]+" counts in the total while its deletion waits")
			}
		} else {
			usage[c.kubernetesNamespace()] = others.With(0, c.room.wanted)
		}
	}
}

// uncheckedLimits returns a warning for each reason why some limits are not known.
func uncheckedLimits(comparisons []*comparison) (warnings []string) {
	for _, c := range comparisons {
		if err := c.room.unknown; err != nil && !slices.Contains(warnings, err.Error()) {
			warnings = append(warnings, err.Error())
		}
	}
	return warnings
}

// malformedConfigs returns an entry for each config that its allow rules would keep from being Ready.
func (r *run) malformedConfigs() (entries []Entry) {
	for _, config := range r.files.Configs {
		d := config.Document
		if err := allow.Check(config.Allow); err != nil && r.PicksConfig(manifest.Config{Kind: d.Kind, Name: d.Name}, d.Namespace) {
			entry := newEntry(d)
			entry.fail(err)
			entries = append(entries, entry)
		}
	}
	return entries
}
