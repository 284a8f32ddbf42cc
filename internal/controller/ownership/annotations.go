package ownership

import (
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// maxAnnotation keeps the record of owned fields from using up the 256 KiB that all annotations share.
// kubectl apply needs that room for its own copy of the manifest.
const maxAnnotation = 32 << 10

// Annotate copies a pin into annotations, which unlike status are in every backup.
func Annotate(o metav1.Object, pin *v1alpha1.Pin) {
	owned := pin.OwnedFields
	if !FitsAnnotation(pin) {
		// Status has the whole record, and declared keys are owned again at the first reconcile.
		all, _ := policy.ParseOwned(owned)
		owned = slices.DeleteFunc(all, func(entry string) bool { return strings.Contains(entry, "/") }).String()
	}
	meta.AddAnnotations(o, map[string]string{
		v1alpha1.AnnotationPinnedName: pin.Name, v1alpha1.AnnotationPinnedCluster: pin.Cluster, v1alpha1.AnnotationOwnedFields: owned,
	})
	if owned == "" {
		meta.RemoveAnnotations(o, v1alpha1.AnnotationOwnedFields)
	}
}

// FitsAnnotation reports whether Annotate copies the whole record of owned fields.
func FitsAnnotation(pin *v1alpha1.Pin) bool { return len(pin.OwnedFields) <= maxAnnotation }
