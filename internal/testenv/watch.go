package testenv

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
)

// StayReady fails the test if a managed resource is not Ready and Synced now, or at any moment until stop is called
// or the test ends. WaitReady would miss a resource that stops being Ready and recovers.
func (o *Object) StayReady() (stop func()) {
	o.in.t.Helper()
	return o.Always(func(u *unstructured.Unstructured) error {
		have := conditions(u)
		// The end of a test pauses its resources, which may come before the end of the watch.
		paused := u.GetAnnotations()["crossplane.io/paused"] == "true"
		if meta.IsStatusConditionTrue(have, "Ready") && (paused || meta.IsStatusConditionTrue(have, "Synced")) {
			return nil
		}
		return fmt.Errorf("it did not stay Ready, but had%s", describe(have))
	})
}

// Always passes check the object as it is now, and every later version of it, until stop is called or the test
// ends. The first error fails the test, and so does the object's deletion.
func (o *Object) Always(check func(*unstructured.Unstructured) error) (stop func()) {
	t := o.in.t
	t.Helper()
	first, changes := o.watch()
	failure := check(first)
	var seen atomic.Value
	seen.Store(first.GetResourceVersion())
	ended := spawn(func() {
		for change := range changes.ResultChan() {
			u, ok := change.Object.(*unstructured.Unstructured)
			switch {
			case failure != nil:
			case !ok || change.Type != watch.Modified:
				failure = fmt.Errorf("its watch reported %s %v", change.Type, change.Object)
			default:
				failure = check(u)
			}
			if ok {
				seen.Store(u.GetResourceVersion())
			}
		}
	})
	stop = sync.OnceFunc(func() {
		t.Helper()
		defer func() {
			changes.Stop()
			if <-ended; failure != nil {
				t.Errorf("%s: %v", o, failure)
			}
		}()
		// The watch may lag behind what the test has already seen.
		Eventually(t, func() error {
			return mismatch(o.String()+": the watched version", seen.Load().(string), o.Get().GetResourceVersion())
		})
	})
	t.Cleanup(stop)
	return stop
}

// watch returns the object, and its changes from then on.
func (o *Object) watch() (*unstructured.Unstructured, watch.Interface) {
	t, kube, kind := o.in.t, o.in.kube, o.stub().GroupVersionKind()
	t.Helper()
	mapping, err := kube.Client.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	Check(t, err)
	config := rest.CopyConfig(kube.Config)
	config.Timeout = 0
	objects := dynamic.NewForConfigOrDie(config).Resource(mapping.Resource).Namespace(o.in.Name)
	byName := "metadata.name=" + o.Name

	// A watch starts from the list's version, since the object's own may be older than the server remembers.
	list, err := objects.List(context.Background(), metav1.ListOptions{FieldSelector: byName})
	Check(t, err)
	if len(list.Items) == 0 {
		t.Fatalf("%s does not exist", o)
	}
	changes, err := watchtools.NewRetryWatcherWithContext(context.Background(), list.GetResourceVersion(), &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.FieldSelector = byName
			return objects.Watch(ctx, options)
		},
	})
	Check(t, err)
	return &list.Items[0], changes
}
