package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/watch"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// resources are the workload's topics in Kubernetes.
type resources struct {
	t       testenv.T
	subject *subject
	client  dynamic.ResourceInterface

	mu    sync.Mutex
	ready map[string]readiness
}

// A readiness is when a generation was first seen to be Ready.
type readiness struct {
	generation int64
	at         time.Time
}

// apply creates the resources, and from then on watches them.
func apply(t testenv.T, kube *testenv.Kubernetes, s *subject, w workload) *resources {
	config := rest.CopyConfig(kube.Config)
	config.Timeout = 0 // It would end the watch.
	client, err := dynamic.NewForConfig(config)
	testenv.Check(t, err)
	rs := &resources{t: t, subject: s, client: client.Resource(s.topics).Namespace(kubeNamespace), ready: map[string]readiness{}}

	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	w.each(t, func(i topic) error {
		manifest := fmt.Sprintf(`{"apiVersion": %q, "kind": %q, "metadata": {"name": %q}, "spec": %s}`,
			s.topics.GroupVersion(), s.kind, i.name(), fmt.Sprintf(s.spec, i.namespace()+"/"+i.name(), fields))
		_, err := rs.client.Patch(ctx, i.name(), types.ApplyPatchType, []byte(manifest), metav1.PatchOptions{FieldManager: "bench"})
		return err
	})

	list, err := rs.client.List(ctx, metav1.ListOptions{Limit: 1})
	testenv.Check(t, err)
	watcher, err := watch.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &cache.ListWatch{WatchFuncWithContext: rs.client.Watch})
	testenv.Check(t, err)
	go func() {
		for event := range watcher.ResultChan() {
			if u, ok := event.Object.(*unstructured.Unstructured); ok {
				rs.note(u)
			} else {
				t.Errorf("the watch failed: %v", event.Object)
			}
		}
	}()
	return rs
}

func (rs *resources) note(u *unstructured.Unstructured) {
	var conditions []metav1.Condition
	_ = fieldpath.Pave(u.Object).GetValueInto("status.conditions", &conditions) // No status is no conditions.
	c := meta.FindStatusCondition(conditions, "Ready")
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if c != nil && c.Status == metav1.ConditionTrue && c.ObservedGeneration > rs.ready[u.GetName()].generation {
		rs.ready[u.GetName()] = readiness{c.ObservedGeneration, time.Now()}
	}
}

// allReady waits until every topic has been Ready, and returns when the last was.
func (rs *resources) allReady(w workload) (last time.Time) {
	testenv.Within(rs.t, time.Hour, func() error {
		rs.mu.Lock()
		defer rs.mu.Unlock()
		if len(rs.ready) < int(w) {
			return fmt.Errorf("%d of %d topics are Ready", len(rs.ready), w)
		}
		for _, r := range rs.ready {
			if r.at.After(last) {
				last = r.at
			}
		}
		return nil
	})
	return last
}

// edit changes one field of a topic, and returns the time from sending that until the topic is Ready.
func (rs *resources) edit(i topic, field string) (took time.Duration) {
	start := time.Now()
	u, err := rs.client.Patch(context.Background(), i.name(), types.MergePatchType, fmt.Appendf(nil, rs.subject.edit, field), metav1.PatchOptions{})
	testenv.Check(rs.t, err)
	testenv.Eventually(rs.t, func() error {
		rs.mu.Lock()
		defer rs.mu.Unlock()
		r := rs.ready[i.name()]
		if took = r.at.Sub(start); r.generation < u.GetGeneration() || took < 0 {
			return fmt.Errorf("%s is not Ready after an edit", i.name())
		}
		return nil
	})
	return took
}
