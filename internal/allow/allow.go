// Package allow matches a resource against the allow rules of a ClusterProviderConfig. It does no I/O, so the
// provider and the command line share it.
package allow

import (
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
	"github.com/provider-pulsar/provider-pulsar/internal/limits"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Rules are the allow rules of a config.
type Rules struct {
	// Config names the config in messages.
	Config string
	List   []v1alpha1.AllowRule
}

// A Request is what a resource asks a config to admit.
type Request struct {
	Kind *converge.Kind
	// Namespace is the resource's Kubernetes namespace.
	Namespace string
	// Names has the resource's own Pulsar name, and then the others in its spec.
	Names []pulsar.Name
	// Labels returns those of the Kubernetes namespace. It is called only if they decide.
	Labels func() (labels.Set, error)
}

// Match returns the index of the first rule that admits a request. A malformed rule admits nothing.
func (rs Rules) Match(r Request) (int, error) {
	// Reading labels takes a right that the provider may lack. Unless the order decides the limits, they come last.
	ordered := slices.ContainsFunc(rs.List, func(rule v1alpha1.AllowRule) bool { return rule.Limits != nil })
	for _, mayRead := range []bool{ordered, true} {
		for i, rule := range rs.List {
			if ok, err := r.admittedBy(rule, mayRead); err != nil {
				return 0, fmt.Errorf("%s: allow: %w", rs.Config, err)
			} else if ok {
				return i, nil
			}
		}
	}
	return 0, reason.New(v1alpha1.ReasonNotAllowed, "%s: no allow rule admits a %s from Kubernetes namespace %q that names %q", rs.Config, r.Kind.Name, r.Namespace, r.Names)
}

// Admit is Match, and returns the limits of that rule. It adds those of the first rule that admits the resource's own
// name, so that naming a second topic is no way to a rule with fewer limits. Malformed limits admit nothing.
func (rs Rules) Admit(r Request) (all limits.Limits, _ error) {
	whole, err := rs.Match(r)
	own := whole
	if err == nil && len(r.Names) > 1 {
		r.Names = r.Names[:1]
		own, err = rs.Match(r)
	}
	if err != nil {
		return nil, err
	}
	for _, i := range slices.Compact([]int{own, whole}) {
		if spec := rs.List[i].Limits; spec != nil {
			set, err := limits.Parse(spec, fmt.Sprintf("%s, allow[%d].limits", rs.Config, i))
			if err != nil {
				return nil, reason.New(v1alpha1.ReasonConfigUnusable, "%s: allow[%d].limits.%w", rs.Config, i, err)
			}
			all = append(all, set)
		}
	}
	return all, nil
}

// AdmitsGuest reports whether a rule with sharedTopics lets a resource be a guest on the topic that its own name is on,
// should that be shared with it.
func (rs Rules) AdmitsGuest(r Request) bool {
	if r.Kind.Guests == nil || r.Names[0].Topic == "" {
		return false
	}
	r.Names = nil
	return slices.ContainsFunc(rs.List, func(rule v1alpha1.AllowRule) bool {
		if !rule.SharedTopics {
			return false
		}
		ok, _ := r.admittedBy(rule, true) // Labels that cannot be read admit nothing.
		return ok
	})
}

// Check reports the first malformed rule.
func Check(rules []v1alpha1.AllowRule) error {
	for i, rule := range rules {
		if _, err := metav1.LabelSelectorAsSelector(rule.NamespaceSelector); err != nil {
			return reason.New(v1alpha1.ReasonConfigUnusable, "allow[%d].namespaceSelector: %w", i, err)
		}
		for _, glob := range rule.PulsarNamespaces {
			if _, err := path.Match(glob, ""); err != nil {
				return reason.New(v1alpha1.ReasonConfigUnusable, "allow[%d].pulsarNamespaces: %q is no glob, such as acme/shop-*", i, glob)
			}
		}
		if rule.Limits != nil {
			if _, err := limits.Parse(rule.Limits, ""); err != nil {
				return reason.New(v1alpha1.ReasonConfigUnusable, "allow[%d].limits.%w", i, err)
			}
		}
	}
	return nil
}

// admittedBy passes over a rule that needs labels, unless it may read them.
func (r Request) admittedBy(rule v1alpha1.AllowRule, mayRead bool) (bool, error) {
	if !r.kindAdmittedBy(rule) || !r.namesAdmittedBy(rule) {
		return false, nil
	}
	if rule.NamespaceSelector == nil {
		return true, nil
	}
	switch selector, malformed := metav1.LabelSelectorAsSelector(rule.NamespaceSelector); {
	case malformed != nil:
		return false, nil
	case !needsLabels(selector):
		return selector.Matches(labels.Set{corev1.LabelMetadataName: r.Namespace}), nil
	case !mayRead:
		return false, nil
	default:
		set, err := r.Labels()
		return err == nil && selector.Matches(set), err
	}
}

func (r Request) kindAdmittedBy(rule v1alpha1.AllowRule) bool {
	if inNoNamespace := r.Kind.IsShort == nil; inNoNamespace && rule.PulsarNamespaces != nil {
		return false
	}
	return rule.Kinds == nil || slices.Contains(rule.Kinds, r.Kind.Name)
}

func (r Request) namesAdmittedBy(rule v1alpha1.AllowRule) bool {
	if rule.PulsarNamespaces == nil {
		return true
	}
	for _, name := range r.Names {
		matches := func(glob string) bool {
			ok, _ := path.Match(strings.ReplaceAll(glob, "{namespace}", r.Namespace), name.Tenant+"/"+name.Namespace)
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
