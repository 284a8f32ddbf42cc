package files

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/allow"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
	"github.com/provider-pulsar/provider-pulsar/internal/limits"
)

// ErrLimitsUnknown is in the error of Limits if the files do not show which rule admits a resource.
var ErrLimitsUnknown = errors.New("limits are not checked")

// Limits returns those that a config gives a resource, in a Kubernetes namespace that is empty if it is not known.
func (s *Set) Limits(config *Config, r *Resource, namespace string, names []pulsar.Name) (limits.Limits, error) {
	if !slices.ContainsFunc(config.Allow, func(rule api.AllowRule) bool { return rule.Limits != nil }) {
		return nil, nil
	}
	rules := allow.Rules{Config: fmt.Sprintf("%s %q", config.Document.Kind, config.Document.Name), List: config.Allow}
	if namespace == "" && slices.ContainsFunc(config.Allow, func(rule api.AllowRule) bool { return rule.NamespaceSelector != nil }) {
		return nil, fmt.Errorf("%s: %w for resources with no metadata.namespace, since a rule has a namespaceSelector; give --namespace", rules.Config, ErrLimitsUnknown)
	}
	// {namespace} may stand for any that is not known.
	return rules.Admit(allow.Request{Kind: kinds.All.Of(r.Object), Namespace: cmp.Or(namespace, "*"), Names: names, Labels: func() (labels.Set, error) {
		set, found := s.labels[namespace]
		if !found {
			return nil, fmt.Errorf("%w, since a rule needs the labels of the Kubernetes namespace %s; add its manifest to the files", ErrLimitsUnknown, namespace)
		}
		return labels.Merge(set, labels.Set{corev1.LabelMetadataName: namespace}), nil
	}})
}
