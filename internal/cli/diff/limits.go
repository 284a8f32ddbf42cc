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

// checkTotals counts the topics of the files that exist, and then gives out the room that is left in the files' order.
func checkTotals(comparisons []*comparison) {
	usage, sizes := map[string]limits.Usage{}, map[*comparison]int32{}
	for _, c := range comparisons {
		if mg, ok := c.resource.Object.(limits.Counted); ok && c.Deletion == nil && !converge.IsObserver(mg) {
			sizes[c], _ = mg.GetSize()
			usage[c.kubernetesNamespace()] = usage[c.kubernetesNamespace()].With(0, sizes[c])
		}
	}
	for _, c := range comparisons {
		if c.room.wanted == 0 {
			continue
		}
		others := usage[c.kubernetesNamespace()].With(sizes[c], 0)
		if err := c.room.limits.CheckTotals(others, sizes[c], c.room.wanted); err != nil {
			c.fail(err)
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
