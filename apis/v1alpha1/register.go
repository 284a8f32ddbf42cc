// Package v1alpha1 holds the provider's managed resources and configs.
//
// +kubebuilder:object:generate=true
// +groupName=pulsar.m.crossplane.io
// +versionName=v1alpha1
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Group is the API group of every kind.
const Group = "pulsar.m.crossplane.io"

// SchemeGroupVersion is the group and version of every kind.
var SchemeGroupVersion = schema.GroupVersion{Group: Group, Version: "v1alpha1"}

var types []runtime.Object

func register(objects ...runtime.Object) { types = append(types, objects...) }

// AddToScheme adds every kind to a scheme.
func AddToScheme(s *runtime.Scheme) error {
	s.AddKnownTypes(SchemeGroupVersion, types...)
	metav1.AddToGroupVersion(s, SchemeGroupVersion)
	return nil
}
