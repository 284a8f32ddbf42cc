package converge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// applied asks for the value in force, wherever it is set.
const applied = "?applied=true"

// A comparison holds the policies of one namespace or topic against its spec.
type comparison struct {
	Options
	session *Session
	table   policy.Table
	target  pulsar.Name
	spec    policy.Spec
	// mayDrop lets a list of clusters lose one.
	mayDrop bool

	wanted, found policy.Values
}

// plan reads what the spec declares or owns, and no more: any other read may need rights that the role lacks.
func (c *comparison) plan(ctx context.Context, exists bool) (Plan, error) {
	plan := Plan{Exists: exists}
	c.spec.Secrets = c.Secrets
	var invalid map[string]error
	c.wanted, invalid = c.table.Wanted(c.spec)
	c.found = policy.Values{}

	for _, row := range c.table {
		concerned := c.wanted[row.Name] != "" || c.Owned.Has(row.Name)
		var err error
		switch {
		case c.Held[row.Name] != nil:
			err = c.Held[row.Name]
		case invalid[row.Name] != nil:
			err = reason.New(v1alpha1.ReasonInvalidSpec, "%w", invalid[row.Name])
		case !concerned && !c.Observer:
		case !exists:
			c.found[row.Name] = ""
		default:
			switch err = c.read(ctx, row); {
			case err == nil:
			case errors.Is(err, errDormant):
				if !concerned {
					plan.Hidden = err
					continue
				}
			case pulsar.Status(err) == http.StatusInternalServerError:
				// Another policy may be the cause, and changing that one the cure.
			case !c.session.unavailable(row, err) && !pulsar.IsForbidden(err):
				return Plan{Exists: true}, err
			case !concerned && c.session.unavailable(row, err):
				continue
			case c.wanted[row.Name] == "" && !pulsar.IsForbidden(err):
				// A broker that has no such policy has nothing to un-set.
				c.found[row.Name], err = "", nil
			}
		}
		if err == nil && exists {
			err = c.guardClusters(ctx, row)
		}
		if err != nil {
			delete(c.found, row.Name)
			plan.Problems = append(plan.Problems, err)
		}
	}

	var changes []policy.Change
	changes, plan.Owned = c.table.Plan(c.wanted, c.Owned, c.found)
	if !exists {
		// What the role may turn out unable to read is claimed later, or it could never be released.
		plan.Owned = slices.DeleteFunc(plan.Owned, func(entry string) bool { row := c.table.Row(entry); return row != nil && row.Superuser })
		// A non-persistent topic comes back with its old policies.
		plan.Owned = append(plan.Owned, c.Owned...)
	}
	for _, change := range changes {
		plan.Changes = append(plan.Changes, c.change(change))
	}
	return plan, nil
}

func (c *comparison) read(ctx context.Context, row *policy.Row) error {
	v, err := c.session.policy(ctx, row, c.target, "")
	if err != nil {
		return fmt.Errorf("%s: %w", row.Label(), c.session.explain(row, c.target, err))
	}
	c.found[row.Name] = v
	return nil
}

func (c *comparison) show(into policy.Spec) {
	c.table.ShowDeclared(c.wanted, c.found, into)
	if c.Observer {
		undeclared := maps.Clone(c.found)
		maps.DeleteFunc(undeclared, func(row string, v policy.Value) bool { return v == c.wanted[row] })
		c.table.ShowAll(undeclared, into)
	}
}

// policy reads one policy. While polling, it is served from memory as long as nothing that covers it has changed.
func (s *Session) policy(ctx context.Context, row *policy.Row, target pulsar.Name, query string) (policy.Value, error) {
	path := row.ReadPath(target) + query
	read := func() ([]byte, error) { return s.Read(ctx, path) }
	// What this pass read earlier may be older than the stamps that it would be kept under.
	_, again := s.seen[path]
	var body []byte
	var err error
	switch {
	case row.Name == policy.PropertiesRow && target.Topic != "":
		body, err = s.topicProperties(ctx, target, path)
	case again || !s.polling || row.InDocument() || row.Local:
		body, err = read()
	case target.Topic == "":
		body, err = s.Snapshot.keep(path, read, s.Snapshot.current(ctx).digest())
	case query == applied:
		p := s.Snapshot.current(ctx)
		body, err = s.Snapshot.keep(path, read, p.token(), p.digest())
	default:
		body, err = s.Snapshot.keep(path, read, s.Snapshot.current(ctx).token())
	}
	if row.AbsentIs404 {
		err = pulsar.IgnoreNotFound(err)
	}
	if target.Topic != "" && pulsar.IsNotFound(err) && !s.atLeast("4.2") {
		return "", errDormant
	}
	if err != nil {
		return "", err
	}
	v, err := row.Decode(body)
	if err != nil {
		return "", reason.New(v1alpha1.ReasonBrokerError, "%w", err)
	}
	return v, nil
}

// policies reads the rows that the broker offers to this role.
func (s *Session) policies(ctx context.Context, rows policy.Table, target pulsar.Name, query string) (policy.Values, error) {
	values := policy.Values{}
	for _, row := range rows {
		v, err := s.policy(ctx, row, target, query)
		if err != nil && !s.unavailable(row, err) {
			return nil, fmt.Errorf("%s: %w", row.Label(), err)
		}
		values[row.Name] = v
	}
	return values, nil
}

func (c *comparison) change(change policy.Change) Change {
	found, wanted := change.Describe()
	return Change{Field: change.Row.Label(), Found: found, Wanted: wanted, Policy: &change, Apply: func(ctx context.Context) error {
		write := func() error { return c.write(ctx, change) }
		var err error
		if c.target.Topic == "" {
			err = c.session.WriteDocument(ctx, c.target, change.Row.WholeDocument, write)
		} else {
			err = write()
		}
		if pulsar.Status(err) == http.StatusPreconditionFailed {
			if clash := c.clash(ctx, change); clash != nil {
				return reason.New(v1alpha1.ReasonRefused, "%w", clash)
			}
		}
		return c.session.explain(change.Row, c.target, err)
	}}
}

func (c *comparison) write(ctx context.Context, change policy.Change) error {
	s, path := c.session, change.Row.ReadPath(c.target)
	if change.Row.Misaddressed && change.Wanted != "" && strings.ContainsAny(c.target.Topic, "+%") {
		return reason.New(v1alpha1.ReasonRefused, "Pulsar would set it on another topic, since this one's name has + or %%; set it on the namespace")
	}
	if change.Row.Local && !s.atLeast("4.2") {
		if err := s.keepBundles(ctx, c.target); err != nil {
			return err
		}
	}
	delete(s.seen, path+applied)
	for _, call := range change.Calls(c.target, s.seen[path]) {
		if _, err := s.Do(ctx, call); err != nil {
			return err
		}
	}
	return s.Confirm(ctx, path, func(body []byte) bool {
		v, err := change.Row.Decode(body)
		return err == nil && change.DoneAt(v) && (Exists(body) || !change.Row.InDocument())
	})
}

// clash finds the retention or quota, perhaps inherited, for which the broker refused a change.
func (c *comparison) clash(ctx context.Context, change policy.Change) error {
	namespace := c.target.InNamespace()
	own, _ := c.session.policies(ctx, c.table.Clashing(change.Row), c.target, "")
	inherited, _ := c.session.policies(ctx, policy.Namespace.Clashing(change.Row), namespace, "")
	return change.Explain(own, inherited, namespace.String())
}
