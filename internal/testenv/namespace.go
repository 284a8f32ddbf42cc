package testenv

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	yamlstream "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// UniqueName is a new name that Kubernetes and Pulsar both accept.
func UniqueName() string { return "t" + strings.ToLower(rand.Text()[:9]) }

// A Namespace is a Kubernetes namespace as one test uses it. In the YAML that it
// and its Objects take, $NS stands for its name, and a tab for two spaces.
type Namespace struct {
	Name string

	t    T
	kube *Kubernetes
}

// NewNamespace creates a namespace, whose unique name also suits a Pulsar tenant.
func (k *Kubernetes) NewNamespace(t T) *Namespace {
	t.Helper()
	n := k.In(t, UniqueName())
	n.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: $NS}}`)
	return n
}

// In gives t the use of a namespace that exists.
func (k *Kubernetes) In(t T, namespace string) *Namespace {
	return &Namespace{Name: namespace, t: t, kube: k}
}

// Object refers to an object of any kind, which need not exist.
func (n *Namespace) Object(apiVersion, kind, name string) *Object {
	return &Object{Name: name, apiVersion: apiVersion, kind: kind, in: n}
}

// Manifest is the YAML of a managed resource. forProvider is a YAML mapping
// without its braces, such as "tenant: acme, messageTTL: 7d"; so is each
// further part of the spec.
func Manifest(kind, name, forProvider string, spec ...string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %q}, spec: {forProvider: {%s}, %s}}",
		APIVersion, kind, name, forProvider, strings.Join(spec, ", "))
}

// Managed applies a Manifest. To edit the resource, call it again.
func (n *Namespace) Managed(kind, name, forProvider string, spec ...string) *Object {
	n.t.Helper()
	return n.Apply(Manifest(kind, name, forProvider, spec...))
}

// Secret applies a Secret.
func (n *Namespace) Secret(name string, data map[string]string) *Object {
	n.t.Helper()
	values, err := json.Marshal(data)
	Check(n.t, err)
	return n.Apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %q}, stringData: %s}", name, values))
}

// Apply applies one manifest.
func (n *Namespace) Apply(manifest string) *Object {
	n.t.Helper()
	o, err := n.TryApply(manifest)
	Check(n.t, err)
	return o
}

// ApplyAll applies every document of a YAML stream.
func (n *Namespace) ApplyAll(manifests string) []*Object {
	n.t.Helper()
	var objects []*Object
	for documents := yamlstream.NewYAMLReader(bufio.NewReader(strings.NewReader(manifests))); ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects
		}
		Check(n.t, err)
		if string(n.toJSON(string(document))) != "null" {
			objects = append(objects, n.Apply(string(document)))
		}
	}
}

// TryApply applies one manifest, server-side and strictly, and returns the API
// server's refusal, if any. A manifest that names no namespace goes to this one.
// A managed resource is paused when the test ends, so that its polls stop.
func (n *Namespace) TryApply(manifest string) (*Object, error) {
	n.t.Helper()
	body := n.toJSON(manifest)
	u := &unstructured.Unstructured{}
	Check(n.t, u.UnmarshalJSON(body))
	if u.GetNamespace() == "" {
		u.SetNamespace(n.Name)
	}
	o := n.kube.In(n.t, u.GetNamespace()).Object(u.GetAPIVersion(), u.GetKind(), u.GetName())
	err := n.kube.Client.Patch(context.Background(), u, client.RawPatch(types.ApplyPatchType, body),
		client.FieldOwner("test"), client.ForceOwnership, client.FieldValidation("Strict"))
	if err == nil && o.IsManaged() && u.GetGeneration() == 1 {
		n.t.Cleanup(func() {
			Check(n.t, client.IgnoreNotFound(o.TryPatch(`metadata: {annotations: {crossplane.io/paused: "true"}}`)))
		})
	}
	return o, err
}

func (n *Namespace) toJSON(text string) []byte {
	n.t.Helper()
	body, err := yaml.YAMLToJSONStrict([]byte(strings.NewReplacer("$NS", n.Name, "\t", "  ").Replace(text)))
	if err != nil {
		n.t.Fatalf("%v in:\n%s", err, text)
	}
	return body
}
