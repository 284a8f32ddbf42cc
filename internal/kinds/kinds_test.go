package kinds

import (
	"reflect"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

func TestTheListHasEveryManagedKindOfTheSchemeOnce(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	var registered, listed []string
	for name, typ := range scheme.KnownTypes(v1alpha1.SchemeGroupVersion) {
		if _, managed := reflect.New(typ).Interface().(v1alpha1.Resource); managed {
			registered = append(registered, name)
		}
	}
	for i, kind := range All {
		listed = append(listed, kind.Name)
		object, err := scheme.New(v1alpha1.SchemeGroupVersion.WithKind(kind.Name))
		if err != nil {
			t.Fatal(err)
		}
		mg := object.(v1alpha1.Resource)
		if All.Of(mg) != kind || kind.Parse == nil || kind.Bind(converge.NewSubject(mg, All, nil)) == nil {
			t.Errorf("%s is incomplete, or its Identity names another kind", kind.Name)
		}
		if parent := mg.Identity().Parent.Kind; (parent == "") != (kind.IsShort == nil) || parent != "" && All[:i].Named(parent) == nil {
			t.Errorf("%s has the parent %q, which needs IsShort and must come earlier in the list", kind.Name, parent)
		}
	}
	if slices.Sort(listed); !slices.Equal(listed, converge.Sorted(registered)) {
		t.Errorf("the list has %v, and the scheme %v", listed, converge.Sorted(registered))
	}
}
