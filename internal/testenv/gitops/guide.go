package gitops

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	providerGroup = "pulsar.m.crossplane.io"
	platformGroup = "platform.pulsar.crossplane.io"
)

// guide is the table of reasons in docs/gitops.md. Tests take their expectations from it, and not from the product.
type guide map[string]Health

func loadGuide(root fs.FS) (guide, error) {
	page, err := fs.ReadFile(root, "docs/gitops.md")
	if err != nil {
		return nil, err
	}
	reasons := guide{}
	for _, row := range regexp.MustCompile("(?m)^\\| (`.*`) \\| (Progressing|Degraded) \\|").FindAllSubmatch(page, -1) {
		for reason := range strings.SplitSeq(strings.ReplaceAll(string(row[1]), "`", ""), ", ") {
			if reasons[reason] != "" {
				return nil, fmt.Errorf("docs/gitops.md classifies %s twice", reason)
			}
			reasons[reason] = Health(row[2])
		}
	}
	return reasons, nil
}

// Promised returns the verdict that the guide gives for a reason.
func (c *Checks) Promised(reason string) (Health, error) {
	if health, found := c.guide[reason]; found {
		return health, nil
	}
	return "", fmt.Errorf("docs/gitops.md does not say whether the reason %q is Progressing or Degraded", reason)
}

// ExpectPromised fails unless both tools say what the guide promises of an object whose Ready condition is of its
// current generation. It ignores the kinds of other projects.
func (c *Checks) ExpectPromised(u *unstructured.Unstructured) (err error) {
	group, ready, parts := u.GroupVersionKind().Group, condition(u, "Ready"), condition(u, "PartsReady")
	lastError, _, _ := unstructured.NestedString(u.Object, "status", "atProvider", "lastError")
	taken, has, _ := unstructured.NestedInt64(u.Object, "status", "readyGeneration")
	want := Progressing
	switch synced := condition(u, "Synced"); {
	case group != providerGroup && group != platformGroup:
		return nil
	case u.GetDeletionTimestamp() != nil, parts.Reason == "Restoring":
	case parts.Reason == "FatalError", group == platformGroup && synced.Reason == "ReconcileError" && synced.ObservedGeneration == u.GetGeneration():
		want = Degraded
	case ready.Status == metav1.ConditionTrue && has && taken != u.GetGeneration() && u.GetKind() != "XEventStream":
		// Crossplane has stamped an older verdict with this generation.
	case ready.Status == metav1.ConditionTrue:
		want = Healthy
	case strings.HasSuffix(u.GetKind(), "ProviderConfig"):
		want = Degraded
	case group == providerGroup && (ready.Reason != "NotRunning" || lastError != ""):
		want, err = c.Promised(ready.Reason)
	case parts.Status == metav1.ConditionFalse:
		want, err = c.Promised(parts.Reason)
	}
	switch {
	case err != nil:
		return err
	case ready.Status != metav1.ConditionTrue && WithoutChecks(u) == status.CurrentStatus:
		return fmt.Errorf("it is not Ready, for the reason %s, but kstatus takes it for Current", ready.Reason)
	}
	return c.Expect(u, want)
}

func condition(u *unstructured.Unstructured, conditionType string) metav1.Condition {
	var list []metav1.Condition
	_ = fieldpath.Pave(u.Object).GetValueInto("status.conditions", &list) // No status is no conditions.
	if c := meta.FindStatusCondition(list, conditionType); c != nil {
		return *c
	}
	return metav1.Condition{}
}
