// Package function implements the kinds that the functions worker runs: Sink, Source and Function.
package function

import (
	"context"
	"errors"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/converge/document"
)

// A kind says what is particular to sinks, sources or functions.
type kind struct {
	// noun is the kind in the worker's paths and forms.
	noun string
	// configs is the setting that configsFrom fills.
	configs string
	// code lists the settings that can give the code.
	code  []string
	rules document.Table
}

// A view gives the shared code one way to read a Sink, a Source or a Function.
type view struct {
	kind
	common    *v1alpha1.Component
	inputRefs v1alpha1.InputRefs

	settings  document.Object
	values    map[string]extv1.JSON
	resources *v1alpha1.Resources
	// output is the setting that outputRef fills.
	output    string
	outputRef *xpv2.NamespacedReference
	// show sets status.atProvider.
	show func(state v1alpha1.ComponentState, settings document.Object) error
}

// The three kinds.
var (
	Sink     = newKind(v1alpha1.SinkKind, viewSink)
	Source   = newKind(v1alpha1.SourceKind, viewSource)
	Function = newKind(v1alpha1.FunctionKind, viewFunction)
)

func newKind[M v1alpha1.Resource](name string, viewOf func(M) view) *converge.Kind {
	return &converge.Kind{
		Name:    name,
		Parse:   pulsar.ParseFunction,
		IsShort: converge.HasNoSlash,
		Mentions: func(ctx context.Context, s *converge.Subject) ([]pulsar.Name, error) {
			d := declare(ctx, s, viewOf(s.Resource.(M)))
			return d.mentions, errors.Join(d.problems...)
		},
		Bind: func(s *converge.Subject) converge.External {
			return &component{Subject: s, view: viewOf(s.Resource.(M))}
		},
		Unexported: kind{noun: strings.ToLower(name)}.unexported,
		Makes: func(ctx context.Context, s *converge.Subject) ([]converge.Thing, error) {
			return (&component{Subject: s, view: viewOf(s.Resource.(M))}).makes(ctx)
		},
	}
}

func viewSink(mg *v1alpha1.Sink) view {
	p := &mg.Spec.ForProvider
	return view{
		kind:   kind{noun: "sink", configs: "configs", code: []string{"archive"}, rules: sinkRules},
		common: &p.Component, inputRefs: p.InputRefs,
		settings: document.From(p.SinkConfig), values: p.Configs, resources: p.Resources,
		show: func(state v1alpha1.ComponentState, settings document.Object) error {
			config, err := document.Into[v1alpha1.SinkConfig](settings)
			mg.Status.AtProvider = v1alpha1.SinkObservation{ComponentState: state, SinkConfig: config}
			return err
		},
	}
}

func viewSource(mg *v1alpha1.Source) view {
	p := &mg.Spec.ForProvider
	return view{
		kind:   kind{noun: "source", configs: "configs", code: []string{"archive"}, rules: sourceRules},
		common: &p.Component, output: "topicName", outputRef: p.TopicNameRef,
		settings: document.From(p.SourceConfig), values: p.Configs, resources: p.Resources,
		show: func(state v1alpha1.ComponentState, settings document.Object) error {
			config, err := document.Into[v1alpha1.SourceConfig](settings)
			mg.Status.AtProvider = v1alpha1.SourceObservation{ComponentState: state, SourceConfig: config}
			return err
		},
	}
}

func viewFunction(mg *v1alpha1.Function) view {
	p := &mg.Spec.ForProvider
	return view{
		kind:   kind{noun: "function", configs: "userConfig", code: []string{"jar", "py", "go"}, rules: functionRules},
		common: &p.Component, inputRefs: p.InputRefs, output: "output", outputRef: p.OutputRef,
		settings: document.From(p.FunctionConfig), values: p.UserConfig, resources: p.Resources,
		show: func(state v1alpha1.ComponentState, settings document.Object) error {
			config, err := document.Into[v1alpha1.FunctionConfig](settings)
			mg.Status.AtProvider = v1alpha1.FunctionObservation{ComponentState: state, FunctionConfig: config}
			return err
		},
	}
}
