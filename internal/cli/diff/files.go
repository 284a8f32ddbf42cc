package diff

import (
	"encoding/json"
	"fmt"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
)

// A resource is a managed resource in a file.
type resource struct {
	api.Resource
	document manifest.Document
}

func (r resource) config() manifest.Config { return manifest.Config(*r.GetProviderConfigReference()) }

// files stand in for the API server: references and Secrets are looked up in them.
type files struct {
	resources []resource
	byKind    map[string][]resource
	secrets   []corev1.Secret
	configs   []config
}

type config struct {
	manifest.Config
	namespace, clusterName string
}

// add takes in a document, if it is a managed resource, a config or a Secret.
func (f *files) add(document manifest.Document) error {
	if document.APIVersion == "v1" && document.Kind == "Secret" {
		var secret corev1.Secret
		err := manifest.Unmarshal(document.JSON, &secret)
		f.secrets = append(f.secrets, secret)
		return err
	}
	if document.GroupVersionKind().Group != api.Group {
		return nil
	}
	object, err := document.Decode()
	if err != nil {
		return err
	}
	name := manifest.Config{Kind: document.Kind, Name: document.Name}
	switch o := object.(type) {
	case api.Resource:
		// A resource from kubectl get has a status, with what the provider remembers of it. One that does not decode says nothing.
		var stored struct {
			Status json.RawMessage `json:"status"`
		}
		if manifest.Unmarshal(document.JSON, &stored) == nil && stored.Status != nil {
			_ = manifest.Unmarshal(fmt.Appendf(nil, `{"status":%s}`, stored.Status), o)
			o.ManagedStatus().ObservedGeneration = 0 // The spec may have been edited since.
		}
		f.resources = append(f.resources, resource{o, document})
		f.byKind[document.Kind] = append(f.byKind[document.Kind], resource{o, document})
	case *api.ProviderConfig:
		f.configs = append(f.configs, config{name, o.Namespace, o.Spec.ClusterName})
	case *api.ClusterProviderConfig:
		f.configs = append(f.configs, config{name, "", o.Spec.ClusterName})
	}
	return nil
}

// clusterName returns that of a resource's config, if it is among the files.
func (f *files) clusterName(r resource) string {
	for _, c := range f.configs {
		if c.Config == r.config() && sameNamespace(c.namespace, r.GetNamespace()) {
			return c.clusterName
		}
	}
	return ""
}

// sameNamespace lets an object that gives no Kubernetes namespace be in any, as it is until it is applied.
func sameNamespace(a, b string) bool { return a == b || a == "" || b == "" }

func (f *files) secret(namespace string, ref xpv2.LocalSecretKeySelector) (value string, found bool) {
	for _, secret := range f.secrets {
		if secret.Name == ref.Name && sameNamespace(secret.Namespace, namespace) {
			if value, found = secret.StringData[ref.Key]; found {
				return value, true
			}
			data, found := secret.Data[ref.Key]
			return string(data), found
		}
	}
	return "", false
}
