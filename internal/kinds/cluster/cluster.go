// Package cluster converges the entries through which brokers know other clusters.
// The provider and the command line share it.
package cluster

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/converge/document"
)

// credentials returns the references by the broker's names for what they fill.
func credentials(spec *v1alpha1.ClusterParameters) map[string]*xpv2.LocalSecretKeySelector {
	return map[string]*xpv2.LocalSecretKeySelector{
		"authenticationParameters":           spec.AuthenticationParametersSecretRef,
		"brokerClientTlsTrustStorePassword":  spec.BrokerClientTLSTrustStorePasswordSecretRef,
		"brokerClientTlsKeyStorePassword":    spec.BrokerClientTLSKeyStorePasswordSecretRef,
		"brokerClientSslFactoryPluginParams": spec.BrokerClientSSLFactoryPluginParamsSecretRef,
	}
}

var rules = func() document.Table {
	table := document.Table{
		"brokerClientTlsEnabled":             {Unset: `false`},
		"tlsAllowInsecureConnection":         {Unset: `false`},
		"brokerClientTlsEnabledWithKeyStore": {Unset: `false`},
	}
	for field := range credentials(&v1alpha1.ClusterParameters{}) {
		table[field] = document.Rule{Private: true}
	}
	return table
}()

// An Entry is one cluster's. It does without the admin library: a write replaces the whole entry, and the
// library's struct has 9 of its 24 settings, so an update would erase the others.
type Entry struct {
	converge.Subject
	cluster *v1alpha1.Cluster
}

// New returns the Entry of a Cluster.
func New(s converge.Subject, mg *v1alpha1.Cluster) *Entry { return &Entry{s, mg} }

func (e *Entry) path() string { return pulsar.Path("clusters", e.Name.Local) }

// wanted returns the declared settings. A credential whose Secret is missing keeps its value.
func (e *Entry) wanted(ctx context.Context, found document.Object) (wanted document.Object, missing []error) {
	spec := &e.cluster.Spec.ForProvider
	wanted = document.From(spec.ClusterData)
	refs := credentials(spec)
	for _, field := range slices.Sorted(maps.Keys(refs)) {
		e.Redact(found.Text(field))
		if refs[field] == nil {
			continue
		}
		if value, err := e.Secret(ctx, field+"SecretRef", *refs[field]); err == nil {
			wanted.Set(document.JSON(strings.TrimSpace(value)), field)
		} else {
			wanted.Set(found.Get(field), field)
			missing = append(missing, err)
		}
	}
	return wanted, missing
}

// Observe compares it with the spec, and fills status.atProvider.
func (e *Entry) Observe(ctx context.Context) (converge.Plan, error) {
	found, err := pulsar.Require[document.Object](ctx, e.Session, e.path())
	if pulsar.IgnoreNotFound(err) != nil {
		return converge.Plan{}, err
	}
	o := e.Options()
	wanted, missing := e.wanted(ctx, found)
	c := rules.Compare(wanted, o.Owned, found)
	if err != nil {
		e.cluster.Status.AtProvider = v1alpha1.ClusterObservation{}
		return c.Creation(), nil
	}

	shown := c.Declared
	if o.Observer {
		shown = c.All
	}
	data, err := document.Into[v1alpha1.ClusterData](shown)
	e.cluster.Status.AtProvider = v1alpha1.ClusterObservation{Name: e.Name.String(), ClusterData: data}
	plan := c.Plan(e)
	plan.Problems = append(plan.Problems, missing...)
	return plan, err
}

// Create adds it to the broker.
func (e *Entry) Create(ctx context.Context) error {
	wanted, missing := e.wanted(ctx, nil)
	if len(missing) > 0 {
		return errors.Join(missing...)
	}
	if err := pulsar.Send(ctx, e.Session.Client, http.MethodPut, e.path(), wanted); err != nil {
		return err
	}
	return e.Session.Confirm(ctx, e.path(), converge.Exists)
}

// Write implements document.Store.
func (e *Entry) Write(ctx context.Context, next document.Object) error {
	return pulsar.Send(ctx, e.Session.Client, http.MethodPost, e.path(), next)
}

// Confirm implements document.Store.
func (e *Entry) Confirm(ctx context.Context, stored func(document.Object) bool) error {
	return e.Session.Confirm(ctx, e.path(), func(body []byte) bool { return stored(document.Parse(body)) })
}
