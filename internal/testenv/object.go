package testenv

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// An Object refers to a Kubernetes object. Every method asks the API server anew.
type Object struct {
	Name string

	apiVersion, kind string
	in               *Namespace
}

func (o *Object) String() string { return o.kind + " " + o.in.Name + "/" + o.Name }

func (o *Object) stub() *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(o.apiVersion)
	u.SetKind(o.kind)
	u.SetNamespace(o.in.Name)
	u.SetName(o.Name)
	return u
}

func (o *Object) read() (*unstructured.Unstructured, error) {
	u := o.stub()
	return u, o.in.kube.Client.Get(context.Background(), client.ObjectKeyFromObject(u), u)
}

// Get reads the object.
func (o *Object) Get() *unstructured.Unstructured {
	o.in.t.Helper()
	u, err := o.read()
	Check(o.in.t, err)
	return u
}

// IsManaged reports whether the object is a managed resource.
func (o *Object) IsManaged() bool {
	return o.apiVersion == APIVersion && !strings.Contains(o.kind, "ProviderConfig")
}

// Exists reports whether the API server has the object.
func (o *Object) Exists() bool {
	o.in.t.Helper()
	_, err := o.read()
	if apierrors.IsNotFound(err) {
		return false
	}
	Check(o.in.t, err)
	return true
}

// Field reads a path such as status.atProvider.name or metadata.annotations[a/b].
// A string comes as it is, any other value as JSON, and an absent one as "".
func (o *Object) Field(path string) string {
	o.in.t.Helper()
	value, err := fieldpath.Pave(o.Get().Object).GetValue(path)
	if fieldpath.IsNotFound(err) {
		return ""
	}
	Check(o.in.t, err)
	if text, ok := value.(string); ok {
		return text
	}
	text, err := json.Marshal(value)
	Check(o.in.t, err)
	return string(text)
}

// WaitField waits until the Field at path Matches want.
func (o *Object) WaitField(path, want string) {
	o.in.t.Helper()
	want = strings.ReplaceAll(want, "$NS", o.in.Name)
	Eventually(o.in.t, func() error { return mismatch(o.String()+": "+path, o.Field(path), want) })
}

// Patch sends a merge patch, written in YAML. A null removes a field.
func (o *Object) Patch(patch string) *Object {
	o.in.t.Helper()
	Check(o.in.t, o.TryPatch(patch))
	return o
}

// TryPatch is Patch, but returns the API server's refusal.
func (o *Object) TryPatch(patch string) error {
	o.in.t.Helper()
	return o.in.kube.Client.Patch(context.Background(), o.stub(),
		client.RawPatch(types.MergePatchType, o.in.toJSON(patch)), client.FieldValidation("Strict"))
}

// Edit patches spec.forProvider with a mapping such as "messageTTL: 1h, partitions: null".
func (o *Object) Edit(forProvider string) *Object {
	o.in.t.Helper()
	return o.Patch("{spec: {forProvider: {" + forProvider + "}}}")
}

// Delete asks for the object's deletion, and does not wait.
func (o *Object) Delete() *Object {
	o.in.t.Helper()
	Check(o.in.t, o.in.kube.Client.Delete(context.Background(), o.stub()))
	return o
}

// DeleteAsRead is Delete for an object that may be getting its first finalizer just now. The API server would
// accept that finalizer and still delete at once, unless the delete names a version.
func (o *Object) DeleteAsRead() {
	o.in.t.Helper()
	Eventually(o.in.t, func() error {
		return o.in.kube.Client.Delete(context.Background(), o.stub(), client.Preconditions{ResourceVersion: new(o.Get().GetResourceVersion())})
	})
}

// WaitGone waits until the object no longer exists.
func (o *Object) WaitGone() {
	o.in.t.Helper()
	Eventually(o.in.t, func() error {
		u, err := o.read()
		if err != nil {
			return client.IgnoreNotFound(err)
		}
		return fmt.Errorf("%s still exists, with finalizers %v and%s", o, u.GetFinalizers(), describe(conditions(u)))
	})
}

// Condition reads a condition, which is zero if the object lacks it.
func (o *Object) Condition(conditionType string) metav1.Condition {
	o.in.t.Helper()
	if c := meta.FindStatusCondition(conditions(o.Get()), conditionType); c != nil {
		return *c
	}
	return metav1.Condition{}
}

// WaitFor waits for a condition at the object's current generation. want is a
// type and a status, such as "Ready=False". Each of texts must be the reason, or
// a part of the message. Waiting for Ready also tests the health checks of Argo CD and Flux on the object.
func (o *Object) WaitFor(want string, texts ...string) metav1.Condition {
	o.in.t.Helper()
	var found metav1.Condition
	Eventually(o.in.t, func() error {
		u, err := o.read()
		if err != nil {
			return err
		}
		for _, found = range conditions(u) {
			if found.Type+"="+string(found.Status) == want && found.ObservedGeneration == u.GetGeneration() && says(found.Reason, found.Message, texts) {
				o.checkHealth(u, found)
				return nil
			}
		}
		return fmt.Errorf("%s is not %s %q at generation %d, but has%s", o, want, texts, u.GetGeneration(), describe(conditions(u)))
	})
	return found
}

// WaitReady waits until a managed resource is Ready and Synced.
func (o *Object) WaitReady() *Object {
	o.in.t.Helper()
	o.WaitFor("Ready=True")
	o.WaitFor("Synced=True")
	return o
}

// Reconcile has the provider pass over a managed resource n more times, and
// waits for that. Each pass costs the API server a status and an event.
func (o *Object) Reconcile(n int) *Object {
	o.in.t.Helper()
	for range n {
		token := UniqueName()
		o.Patch("metadata: {annotations: {crossplane.io/reconcile-requested-at: " + token + "}}")
		o.WaitField("status.lastHandledReconcileAt", token)
	}
	return o
}

// Events lists the events about objects of this kind and name.
func (o *Object) Events() []corev1.Event {
	o.in.t.Helper()
	var events corev1.EventList
	Check(o.in.t, o.in.kube.Client.List(context.Background(), &events, client.InNamespace(o.in.Name),
		client.MatchingFields{"involvedObject.kind": o.kind, "involvedObject.name": o.Name}))
	return events.Items
}

// WaitEvent waits for an event of which each of texts is the reason, or a part of the message.
func (o *Object) WaitEvent(texts ...string) corev1.Event {
	o.in.t.Helper()
	var found corev1.Event
	Eventually(o.in.t, func() error {
		var seen strings.Builder
		for _, found = range o.Events() {
			if says(found.Reason, found.Message, texts) {
				return nil
			}
			fmt.Fprintf(&seen, "\n  %s %s: %s", found.Type, found.Reason, found.Message)
		}
		return fmt.Errorf("%s has no event with %q among:%s", o, texts, &seen)
	})
	return found
}

func says(reason, message string, texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return text != reason && !strings.Contains(message, text) })
}

func conditions(u *unstructured.Unstructured) []metav1.Condition {
	var list []metav1.Condition
	_ = fieldpath.Pave(u.Object).GetValueInto("status.conditions", &list) // No status is no conditions.
	return list
}

func describe(conditions []metav1.Condition) string {
	var b strings.Builder
	fmt.Fprintf(&b, " %d conditions", len(conditions))
	for _, c := range conditions {
		fmt.Fprintf(&b, "\n  %s=%s %s at generation %d: %s", c.Type, c.Status, c.Reason, c.ObservedGeneration, c.Message)
	}
	return b.String()
}
