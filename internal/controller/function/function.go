// Package function has the kinds that the functions worker runs.
package function

import (
	"context"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/lifecycle"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds/function"
)

// The three kinds.
var (
	Sink     = newKind[*v1alpha1.Sink](v1alpha1.SinkKind)
	Source   = newKind[*v1alpha1.Source](v1alpha1.SourceKind)
	Function = newKind[*v1alpha1.Function](v1alpha1.FunctionKind)
)

func newKind[M v1alpha1.Resource](name string) lifecycle.Kind[M] {
	return lifecycle.Kind[M]{
		Name: name,
		Mentions: func(ctx context.Context, p *lifecycle.Pass, mg M) ([]pulsar.Name, error) {
			return function.Mentions(ctx, p, mg)
		},
		Connect: func(p *lifecycle.Pass, mg M) lifecycle.External { return function.New(p.Subject(), mg) },
	}
}
