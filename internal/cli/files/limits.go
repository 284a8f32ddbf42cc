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
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// ErrLimitsUnknown is in the error of Limits if the files do not show which rule admits a resource.
var ErrLimitsUnknown = errors.New("limits are not checked")

// Limits returns those that a config gives a resource, in a Kubernetes namespace that is empty if it is not known.
func (s *Set) Limits(config *Config, r *Resource, namespace string, names []pulsar.Name) (limits.Limits, error) {
	if !slices.ContainsFunc(config.Allow, func(rule api.AllowRule) bool { return rule.Limits != nil }) {
		return nil, nil
	}
	rules := config.rules()
	if namespace == "" && slices.ContainsFunc(config.Allow, func(rule api.AllowRule) bool { return rule.NamespaceSelector != nil }) {
		return nil, fmt.Errorf("%s: %w for resources with no metadata.namespace, since a rule has a namespaceSelector; give --namespace", rules.Config, ErrLimitsUnknown)
	}
	return rules.Admit(s.request(r, namespace, names))
}

// IsGuest reports whether the files show that a config admits a resource only as the guest of a shared topic.
func (s *Set) IsGuest(config *Config, r *Resource, namespace string) bool {
	request := s.request(r, namespace, []pulsar.Name{r.Name})
	_, err := config.rules().Match(request)
	return namespace != "" && reason.Of(err) == api.ReasonNotAllowed && config.rules().AdmitsGuest(request)
}

func (c *Config) rules() allow.Rules {
	return allow.Rules{Config: fmt.Sprintf("%s %q", c.Document.Kind, c.Document.Name), List: c.Allow}
}

func (s *Set) request(r *Resource, namespace string, names []pulsar.Name) allow.Request {
	// {namespace} may stand for any that is not known.
	return allow.Request{Kind: kinds.All.Of(r.Object), Namespace: cmp.Or(namespace, "*"), Names: names, Labels: func() (labels.Set, error) {
		set, found := s.labels[namespace]
		if !found {
			return nil, fmt.Errorf("%w, since a rule needs the labels of the Kubernetes namespace %s; add its manifest to the files", ErrLimitsUnknown, namespace)
		}
		return labels.Merge(set, labels.Set{corev1.LabelMetadataName: namespace}), nil
	}}
}
