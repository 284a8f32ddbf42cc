package config

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Allow returns an error unless one rule admits the resource's kind, its Kubernetes namespace and all the names.
// A malformed rule admits nothing, and the config's status reports it.
func (c *Config) Allow(ctx context.Context, mg v1alpha1.Resource, names ...pulsar.Name) error {
	kind, namespace := mg.Identity().Kind, mg.GetNamespace()
	var byLabel []labels.Selector
	for _, rule := range c.spec.Allow {
		if !admitsKind(rule, kinds.All.Of(mg)) || !admitsNames(rule, namespace, names) {
			continue
		}
		if rule.NamespaceSelector == nil {
			return nil
		}
		selector, err := metav1.LabelSelectorAsSelector(rule.NamespaceSelector)
		switch {
		case err != nil:
		case needsLabels(selector):
			byLabel = append(byLabel, selector)
		case selector.Matches(labels.Set{corev1.LabelMetadataName: namespace}):
			return nil
		}
	}
	// These come last, since reading labels takes a right that the provider may lack.
	for _, selector := range byLabel {
		set, err := c.configs.namespaces.labels(ctx, namespace)
		if err != nil {
			return fmt.Errorf("%s: allow: %w", describe(c.key), err)
		}
		if selector.Matches(set) {
			return nil
		}
	}
	return reason.New(v1alpha1.ReasonNotAllowed, "%s: no allow rule admits a %s from Kubernetes namespace %q that names %q", describe(c.key), kind, namespace, names)
}

func admitsKind(rule v1alpha1.AllowRule, kind *converge.Kind) bool {
	if inNoNamespace := kind.IsShort == nil; inNoNamespace && rule.PulsarNamespaces != nil {
		return false
	}
	return rule.Kinds == nil || slices.Contains(rule.Kinds, kind.Name)
}

func admitsNames(rule v1alpha1.AllowRule, namespace string, names []pulsar.Name) bool {
	if rule.PulsarNamespaces == nil {
		return true
	}
	for _, name := range names {
		matches := func(glob string) bool {
			ok, _ := path.Match(strings.ReplaceAll(glob, "{namespace}", namespace), name.Tenant+"/"+name.Namespace)
			return ok
		}
		if name.Namespace == "" || !slices.ContainsFunc(rule.PulsarNamespaces, matches) {
			return false
		}
	}
	return true
}

func needsLabels(selector labels.Selector) bool {
	requirements, _ := selector.Requirements()
	return slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return r.Key() != corev1.LabelMetadataName })
}

// checkRules reports the first malformed rule.
func checkRules(rules []v1alpha1.AllowRule) error {
	for i, rule := range rules {
		if _, err := metav1.LabelSelectorAsSelector(rule.NamespaceSelector); err != nil {
			return reason.New(v1alpha1.ReasonConfigUnusable, "allow[%d].namespaceSelector: %w", i, err)
		}
		for _, glob := range rule.PulsarNamespaces {
			if _, err := path.Match(glob, ""); err != nil {
				return reason.New(v1alpha1.ReasonConfigUnusable, "allow[%d].pulsarNamespaces: %q is no glob, such as acme/shop-*", i, glob)
			}
		}
	}
	return nil
}
