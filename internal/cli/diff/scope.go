package diff

import (
	"context"
	"errors"
	"fmt"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// A scope is the converge.Scope of a resource among files.
type scope struct {
	*comparison
	options converge.Options
}

var errNoSecret = errors.New("is not among the files, so it is not compared")

func (s scope) Options() converge.Options { return s.options }

func (s scope) Resolve(_ context.Context, link api.Link) (pulsar.Name, error) {
	return s.run.resolve(s.mg, link)
}

func (s scope) ResolveAll(_ context.Context, links api.Links) ([]pulsar.Name, error) {
	return s.run.resolveAll(s.mg, links)
}

func (s scope) Secret(_ context.Context, field string, ref xpv2.LocalSecretKeySelector) (string, error) {
	value, found := s.run.secret(s.mg.GetNamespace(), ref)
	if !found {
		err := fmt.Errorf("%s: the key %s of the Secret %s %w", field, ref.Key, ref.Name, errNoSecret)
		s.Notes = append(s.Notes, err.Error())
		return "", err
	}
	return value, nil
}

// Only an instance's error can echo a secret, and diff shows none.
func (scope) Redact(...string)    {}
func (scope) Clean(string) string { return "" }
