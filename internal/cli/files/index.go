package files

import (
	"iter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// A key finds the objects of a kind in a Kubernetes namespace: all of them, or those with one name, controller or label.
type key struct {
	kind, namespace string
	// by is empty, byName, byController or the key of a label.
	by, value string
}

// No label or Kubernetes namespace has these names.
const (
	byName       = "(name)"
	byController = "(controller)"
	everywhere   = "*"
)

// An index lets an object that gives no Kubernetes namespace be in any, as it is until it is applied.
type index[T any] map[key][]T

func (x index[T]) add(k key, object T) {
	x[k] = append(x[k], object)
	k.namespace = everywhere
	x[k] = append(x[k], object)
}

// lists returns the objects that a key finds, without copying them.
func (x index[T]) lists(k key) (own, anywhere []T) {
	if k.namespace == "" {
		return x.get(k), nil
	}
	own = x[k]
	k.namespace = ""
	return own, x[k]
}

// get returns the objects of all Kubernetes namespaces.
func (x index[T]) get(k key) []T {
	k.namespace = everywhere
	return x[k]
}

func (x index[T]) count(k key) int {
	own, anywhere := x.lists(k)
	return len(own) + len(anywhere)
}

func (x index[T]) all(k key) iter.Seq[T] {
	return func(yield func(T) bool) {
		own, anywhere := x.lists(k)
		for _, list := range [][]T{own, anywhere} {
			for _, object := range list {
				if !yield(object) {
					return
				}
			}
		}
	}
}

func (x index[T]) first(k key) (none T) {
	for object := range x.all(k) {
		return object
	}
	return none
}

// next returns the first object that is not used, and forgets those before it, so that asking again and again stays linear.
func (x index[T]) next(k key, used func(T) bool) (none T) {
	namespaces := []string{k.namespace, ""}
	if k.namespace == "" {
		namespaces = []string{everywhere}
	}
	for _, k.namespace = range namespaces {
		for ; len(x[k]) > 0; x[k] = x[k][1:] {
			if !used(x[k][0]) {
				return x[k][0]
			}
		}
	}
	return none
}

// selectableBy returns the keys under which a selector looks for a resource.
func selectableBy(mg api.Resource) []key {
	return keysOf(mg.Identity().Kind, mg.GetNamespace(), mg.GetLabels(), metav1.GetControllerOfNoCopy(mg))
}

func keysOf(kind, namespace string, labels map[string]string, controller *metav1.OwnerReference) []key {
	keys := []key{{kind: kind, namespace: namespace}}
	for label, value := range labels {
		keys = append(keys, key{kind, namespace, label, value})
	}
	if controller != nil {
		keys = append(keys, key{kind, namespace, byController, string(controller.UID)})
	}
	return keys
}
