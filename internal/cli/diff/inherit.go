package diff

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// inheritance holds what namespaces and topics fall back on, beside what the broker has now.
type inheritance struct {
	broker func() (policy.Values, error)

	mu sync.Mutex
	// planned has the values that the files would give each namespace. One that they un-set is empty.
	planned map[pulsar.Name]policy.Values
}

// brokerDefaults returns nothing to a role that may not read them.
func brokerDefaults(ctx context.Context, r pulsar.Reader) (policy.Values, error) {
	settings, err := pulsar.Get[map[string]string](ctx, r, pulsar.Path("brokers", "configuration", "runtime"))
	if err != nil && !pulsar.IsRefusal(err) {
		return nil, fmt.Errorf("reading the broker's defaults: %w", err)
	}
	return policy.BrokerDefaults(settings), nil
}

// record keeps the changes of a namespace for its topics.
func (h *inheritance) record(name pulsar.Name, changes []converge.Change) {
	if name != name.InNamespace() {
		return
	}
	values := policy.Values{}
	for _, change := range changes {
		if change.Policy != nil {
			values[change.Policy.Row.Name] = change.Policy.Wanted
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.planned[name] = values
}

func (h *inheritance) plannedValue(topic pulsar.Name, row *policy.Row) (v policy.Value, changes bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	v, changes = h.planned[topic.InNamespace()][row.Name]
	return v, changes
}

// read returns what is set at one level, which may not exist yet.
func (c *comparison) read(ctx context.Context, row *policy.Row, target pulsar.Name) (policy.Value, error) {
	body, err := c.session.Read(ctx, row.ReadPath(target))
	if err != nil {
		return "", pulsar.IgnoreNotFound(err)
	}
	return row.Decode(body)
}

// inherited returns what the resource falls back on for a risky row: now, and once the files are applied.
func (c *comparison) inherited(ctx context.Context, row *policy.Row) (now, then policy.Value, err error) {
	if c.name.Topic != "" {
		if now, err = c.read(ctx, policy.Namespace.Row(row.Name), c.name.InNamespace()); err != nil {
			return "", "", fmt.Errorf("%s of %s: %w", row.Label(), c.name.InNamespace(), err)
		}
		var changes bool
		if then, changes = c.run.plannedValue(c.name, row); !changes {
			then = now
		}
	}
	defaults, err := c.run.broker()
	return cmp.Or(now, defaults[row.Name]), cmp.Or(then, defaults[row.Name]), err
}

// weigh adds to a change what it replaces or falls back on, and whether it could lose messages.
func (c *comparison) weigh(ctx context.Context, change *policy.Change, shown *Change) error {
	if change == nil || !change.Row.Risky() {
		return nil
	}
	before, after := change.Found, change.Wanted
	if before == "" || after == "" {
		now, then, err := c.inherited(ctx, change.Row)
		if err != nil {
			return err
		}
		before, after = cmp.Or(before, now), cmp.Or(after, then)
		if change.Found == "" && before != "" {
			shown.Inherited = change.Row.Describe(before)
		} else if change.Wanted == "" && after != "" {
			shown.Inherited = change.Row.Describe(after)
		}
	}
	shown.Risk = change.Row.Risk(before, after)
	return nil
}
