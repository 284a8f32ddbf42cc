package converge

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Change returns the Change that writes one policy.
func (c *Comparison) Change(change policy.Change) Change {
	found, wanted := change.Describe()
	return Change{Field: change.Row.Label(), Found: found, Wanted: wanted, Policy: &change, Apply: func(ctx context.Context, w *Writer) (err error) {
		write := func() error { return c.write(ctx, w, change) }
		switch {
		case c.Name.Topic != "":
			err = write()
		case change.Row.WholeDocument:
			// The broker stores the whole document as it last saw it, so it must first see the write before this one.
			err = w.lockedAfter(ctx, c.Name, propagation, write)
		default:
			err = w.Locked(ctx, c.Name, write)
		}
		if pulsar.Status(err) == http.StatusPreconditionFailed {
			if clash := c.clash(ctx, change); clash != nil {
				return reason.New(v1alpha1.ReasonRefused, "%w", clashError{clash})
			}
		}
		return c.Explain(change.Row, c.Name, err)
	}}
}

func (c *Comparison) write(ctx context.Context, w *Writer, change policy.Change) error {
	path := change.Row.ReadPath(c.Name)
	if change.Row.Misaddressed && change.Wanted != "" && strings.ContainsAny(c.Name.Topic, "+%") {
		return reason.New(v1alpha1.ReasonRefused, "Pulsar would set it on another topic, since this one's name has + or %%; set it on the namespace")
	}
	if change.Row.Local && !c.Release.AtLeast("4.2") {
		// With the first local policy, Pulsar 3.0 and 4.0 store a single bundle unless a lookup has stored the real ones.
		if _, err := w.Read(ctx, "/lookup/v2/topic/persistent/"+pulsar.Escape(c.Name.Tenant)+"/"+pulsar.Escape(c.Name.Namespace)+"/any/bundle"); err != nil {
			return fmt.Errorf("a call to /lookup must come first, or this version of Pulsar would reset the bundles: %w", err)
		}
	}
	current, _ := c.Cache.Seen(path)
	c.Cache.Forget(path + Applied)
	for _, call := range change.Calls(c.Name, current) {
		if _, err := w.Do(ctx, call); err != nil {
			return err
		}
	}
	return w.Confirm(ctx, path, func(body []byte) bool {
		v, err := change.Row.Decode(body)
		return err == nil && change.DoneAt(v) && (Exists(body) || !change.Row.InDocument())
	})
}

type clashError struct{ error }

// clash finds the retention or quota, perhaps inherited, for which the broker refused a change.
func (c *Comparison) clash(ctx context.Context, change policy.Change) error {
	namespace := c.Name.InNamespace()
	own, _ := c.Policies(ctx, c.Table.Clashing(change.Row), c.Name, "")
	inherited, _ := c.Policies(ctx, policy.Namespace.Clashing(change.Row), namespace, "")
	return change.Explain(own, inherited, namespace.String())
}
