package ownership

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

const orders, here = "persistent://acme/shop/orders", "east"

// topic makes a Topic for orders. Each word of traits gives it one.
func topic(name string, created int64, traits string) v1alpha1.Resource {
	mg := &v1alpha1.Topic{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), CreationTimestamp: metav1.Unix(created, 0)}}
	mg.Spec.ForProvider.Name, mg.Spec.ManagementPolicies = orders, xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	pin := &v1alpha1.Pin{Name: orders, Cluster: here}
	for trait := range strings.FieldsSeq(traits) {
		switch trait {
		case "annotated":
			Annotate(mg, pin)
		case "owner":
			pin.Owner = true
			fallthrough
		case "lost":
			Annotate(mg, pin)
			mg.SetPin(pin)
		case "moved":
			pin.Cluster = "old"
		case "deleted":
			mg.DeletionTimestamp = new(metav1.Unix(100, 0))
		case "observer":
			mg.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
		case "strict":
			mg.Spec.ForProvider.AdoptionPolicy = v1alpha1.AdoptionFail
		case "elsewhere":
			mg.Spec.ForProvider.Name = "persistent://acme/bank/orders"
		case "forged":
			mg.Labels = map[string]string{"forged": ""}
		default:
			panic(trait)
		}
	}
	return mg
}

func claim() Claim {
	name, _ := pulsar.ParseTopic(orders)
	return Claim{Kind: kinds.All.Named(v1alpha1.TopicKind), Name: name, Cluster: here, Credible: func(mg v1alpha1.Resource) bool { return mg.GetLabels() == nil }}
}

func TestTheBetterClaimOwnsTheName(t *testing.T) {
	for _, c := range []struct{ older, newer, want string }{
		{"", "owner", "newer"},
		{"annotated", "owner", "newer"},
		{"annotated", "annotated", "older"},
		{"annotated forged", "", "newer"},
		{"annotated", "moved owner", "newer"},
		{"moved owner", "owner", "newer"},
		{"moved annotated", "", "newer"},
		{"owner", "owner", "older"},
		{"owner deleted", "owner", "newer"},
		{"owner deleted", "annotated", "older"},
		{"lost deleted", "", "newer"},
		{"annotated observer", "", "newer"},
	} {
		older, newer := topic("older", 1, c.older), topic("newer", 2, c.newer)
		if got := claim().Owner(newer, []v1alpha1.Resource{older, newer}).GetName(); got != c.want {
			t.Errorf("of an older one that is %q and a newer one that is %q, the %s owns the name", c.older, c.newer, got)
		}
	}
}

func TestOnlyWhatWasNotOwnedIsAdopted(t *testing.T) {
	for traits, want := range map[string]string{
		"": "true", "lost": "true", "moved owner": "true", "owner strict": "false", "annotated strict": "false", "observer strict": "false",
		"strict": "falseAlreadyExists", "moved owner strict": "falseAlreadyExists",
	} {
		adopts, err := claim().Adopts(topic("orders", 1, traits))
		if got := fmt.Sprint(adopts) + string(reason.Of(err)); got != want {
			t.Errorf("%q: got %s, want %s", traits, got, want)
		}
	}
}

func TestADeletedResourceHandsOverOrLeavesItsTopicAlone(t *testing.T) {
	for _, c := range []struct {
		deleted string
		others  []string
		stays   bool
		// successor is an index into others, or -1.
		successor int
	}{
		{"owner", nil, false, -1},
		{"owner", []string{"", ""}, true, 0},
		{"owner", []string{"deleted", "observer", "elsewhere", "strict"}, true, 3},
		{"owner", []string{"observer"}, false, -1},
		{"owner", []string{"owner", ""}, true, -1},
		{"annotated", []string{"owner"}, true, -1},
		{"annotated", []string{"owner deleted", ""}, true, -1},
		{"owner", []string{"owner deleted", ""}, true, 1},
		{"owner", []string{"lost deleted"}, false, -1},
	} {
		var others []v1alpha1.Resource
		for i, traits := range c.others {
			others = append(others, topic(fmt.Sprint(i), int64(i), traits))
		}
		stays, successor, err := claim().Release(topic("deleted", 50, c.deleted+" deleted"), others, others, func(v1alpha1.Resource) (bool, error) { return true, nil })
		if got := slices.Index(others, successor); err != nil || stays != c.stays || got != c.successor {
			t.Errorf("%q among %q: the topic stays: %t, successor %d, %v", c.deleted, c.others, stays, got, err)
		}
	}
}

func TestDeletionWaitsForASuccessorThatIsStuck(t *testing.T) {
	stuck := errors.New("stuck")
	_, _, err := claim().Release(topic("old", 1, "owner deleted"), nil, []v1alpha1.Resource{topic("new", 2, "")}, func(v1alpha1.Resource) (bool, error) { return false, stuck })
	if !errors.Is(err, stuck) {
		t.Errorf("got %v", err)
	}
}

func TestALargeRecordIsWholeInStatusAndSmallInTheAnnotation(t *testing.T) {
	owned := policy.Owned{"messageTTL"}
	for i := range 500 {
		owned = append(owned, fmt.Sprintf("properties/%0253d", i))
	}
	mg, pin := topic("orders", 1, ""), claim().Pin(true, owned)
	Annotate(mg, pin)
	mg.SetPin(pin)
	if got := mg.GetAnnotations()[v1alpha1.AnnotationOwnedFields]; got != `["messageTTL"]` {
		t.Errorf("the annotation is %.100s", got)
	}
	if got, err := converge.OwnedFields(mg); err != nil || !slices.Equal(got, owned) {
		t.Errorf("the record has %d of %d entries: %v", len(got), len(owned), err)
	}
}
