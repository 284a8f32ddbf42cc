// Package export writes manifests for what a Pulsar cluster holds.
package export

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/cache"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// An Exporter reads a cluster. It never writes to it.
type Exporter struct {
	Broker pulsar.Direct
	// Kinds are those to export.
	Kinds      converge.Kinds
	Management manifest.Management
	// Namespace is the Kubernetes namespace of the manifests, or empty.
	Namespace   string
	Concurrency int
	Output      *Output

	release pulsar.Release
	// reading has a slot for each topic that is being read. More would wait within the deadline of their calls.
	reading chan struct{}
	failed  atomic.Int32
	// silent counts the reads in a row that got no answer.
	silent atomic.Int32
	// incomplete has the namespaces in which something could not be read.
	incomplete sync.Map
}

// Run exports what the patterns select, a few namespaces at a time. What cannot be read does not hold back the rest.
func (e *Exporter) Run(ctx context.Context, patterns []Pattern) error {
	groups, err := e.find(ctx, patterns)
	if err != nil {
		return err
	}
	version, _ := e.Broker.Version(ctx) // If this fails, so will a later call, which can say for what.
	e.release = pulsar.Release(version)
	e.reading = make(chan struct{}, e.Concurrency)
	for _, g := range groups {
		e.Output.total += len(g.topics)
	}
	for batch := range slices.Chunk(groups, e.Concurrency) {
		objects := make([][]manifest.Object, len(batch))
		err := e.each(ctx, len(batch), func(ctx context.Context, i int) (err error) {
			objects[i], err = e.group(ctx, batch[i])
			return err
		})
		for i := 0; i < len(batch) && err == nil; i++ {
			err = e.write(batch[i], objects[i])
		}
		if err != nil {
			return err
		}
	}
	if n := e.failed.Load(); n > 0 {
		return fmt.Errorf("the export is incomplete: %d of the things above could not be read or written", n)
	}
	return nil
}

// write never replaces a file with a part of its namespace: a GitOps tool would prune the rest.
func (e *Exporter) write(g group, objects []manifest.Object) error {
	if len(objects) == 0 {
		return nil
	}
	if _, failed := e.incomplete.Load(g.name); (failed || !g.selected) && e.Output.has(g.name) {
		e.failed.Add(1)
		e.warn(g.name, "%s is not replaced, since this export has only a part of the namespace", e.Output.file(g.name))
		return nil
	}
	return e.Output.write(g.name, objects)
}

func (e *Exporter) group(ctx context.Context, g group) ([]manifest.Object, error) {
	// Each group has a cache of its own, so that memory does not grow with the cluster.
	reads := cache.ForOneRun()
	parts := make([][]manifest.Object, 1+len(g.topics))
	if g.selected {
		var err error
		if parts[0], err = e.export(ctx, reads, g.name, g.topics); err != nil {
			return nil, e.tolerate(g.name, err)
		}
	}
	err := e.each(ctx, len(g.topics), func(ctx context.Context, i int) (err error) {
		e.reading <- struct{}{}
		defer func() { <-e.reading }()
		defer e.Output.advance()
		parts[1+i], err = e.export(ctx, reads, g.topics[i], nil)
		return e.tolerate(g.topics[i], err)
	})
	return slices.Concat(parts...), err
}

// export asks each kind for its manifests of one tenant, namespace or topic.
func (e *Exporter) export(ctx context.Context, reads *cache.Cache, name pulsar.Name, topics []pulsar.Name) (objects []manifest.Object, err error) {
	x := &converge.Export{
		Name: name, Topics: topics, Check: e.check, Shared: reads.Reader("", e.Broker, name),
		Broker: converge.Broker{Cache: reads.Reader("", e.Broker, name), Direct: e.Broker, Release: e.release},
	}
	x.Shared.StartPolling()
	for _, kind := range e.Kinds {
		if kind.Export != nil && err == nil {
			err = kind.Export(ctx, x)
		}
	}
	for _, warning := range x.Warnings {
		e.Output.warn(warning)
	}
	if x.Incomplete {
		e.incomplete.Store(name.InNamespace(), true)
	}
	for _, mg := range x.Resources {
		objects = append(objects, mg)
	}
	return objects, err
}

func (e *Exporter) check(mg api.Resource, name pulsar.Name) error {
	e.Management.Apply(mg)
	mg.SetName(manifest.NameOf(name))
	mg.SetNamespace(e.Namespace)
	return manifest.Check(mg)
}

// maxSilent tells one slow topic from a broker that has gone.
const maxSilent = 3

// tolerate reports an error that concerns one thing alone, and returns any other. What was deleted meanwhile is no error.
func (e *Exporter) tolerate(name pulsar.Name, err error) error {
	switch {
	case pulsar.IgnoreNotFound(err) == nil:
		e.silent.Store(0)
	case pulsar.IsUnauthenticated(err), converge.Hopeless(err) && e.silent.Add(1) > maxSilent:
		return fmt.Errorf("%s: %w", name, err)
	default:
		e.failed.Add(1)
		e.incomplete.Store(name.InNamespace(), true)
		e.warn(name, "could not be read: %v", err)
	}
	return nil
}

func (e *Exporter) each(ctx context.Context, n int, f func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(e.Concurrency)
	for i := range n {
		group.Go(func() error { return f(ctx, i) })
	}
	return group.Wait()
}

func (e *Exporter) warn(name pulsar.Name, format string, args ...any) {
	e.Output.warn(fmt.Sprintf("%s: %s", name, fmt.Sprintf(format, args...)))
}
