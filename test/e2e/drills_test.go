//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/gitops"
)

func (d *drills) rebuild(t *testing.T) {
	shop, billing := d.spare.drillTeam(t, "shop"), d.spare.drillTeam(t, "billing")
	expectNoWrite(t, d.live.pulsar.Admin(t), func() {
		d.live.lose(t)
		d.follow(t, d.spare, "Apply the manifests")
		waitProblem(t, shop.Object(platformAPI, "TeamSpace", "default"), "set adoptionPolicy: Adopt")

		// No resource owns what is shop's just now, so only the config's rules protect it.
		const payments = "topic: persistent://acme/shop/payments, role: ledger"
		cannotAdopt(t, billing, "StreamConsumer", payments, "no allow rule admits a Grant")
		cannotAdopt(t, billing, "TeamSpace", "tenant: public", "no allow rule admits")
		taker := billing.Managed("Topic", "taker", "name: acme/shop/orders, adoptionPolicy: Adopt, deletionGuard: None")
		taker.WaitFor("Ready=False", "NotAllowed")
		taker.Delete().WaitGone()

		d.follow(t, d.spare, "Adopt what is in Pulsar")
		cannotAdopt(t, shop, "EventStream", "topicName: payments, retention: 0, producers: [taker]", "is owned by Topic shop/payments-")
		cannotAdopt(t, billing, "StreamConsumer", payments, "not shared with billing")
		d.follow(t, d.spare, "Check the restore")
	})
}

// cannotAdopt applies an XR that would adopt and delete all that it names, waits for its refusal, and deletes it.
func cannotAdopt(t *testing.T, m *team, kind, spec, refusal string) {
	t.Helper()
	taker := m.stream(kind, "taker", "adoptionPolicy: Adopt, deletionGuard: None, "+spec)
	waitProblem(t, taker, refusal)
	taker.Delete().WaitGone()
	testenv.Eventually(t, func() error {
		if left := m.platform.kube.Kubectl(t, "get", "managed", "--namespace", m.Name, "--selector=crossplane.io/composite=taker", "--output=name"); left != "" {
			return fmt.Errorf("%s has left %s", taker, left)
		}
		return nil
	})
}

func (d *drills) restore(t *testing.T) {
	d.startDeletions(t)
	parts := ownersOfParts(t, d.live)
	saved := backUp(t, d.live.kube, recoveryStep(t, "Back up"))
	// Either of two signs must show that a claim was restored. One was saved under an older Composition, which changes
	// its generation, and the other is restored without Velero's label.
	testenv.Check(t, unstructured.SetNestedField(saved.find(t, "EventStreamClaim", "payments"), "older", "spec", "compositionRevisionRef", "name"))
	unstructured.RemoveNestedField(saved.find(t, "EventStreamClaim", "returns"), "metadata", "labels", restoreLabel)

	shop := d.spare.drillTeam(t, "shop")
	expectNoWrite(t, d.live.pulsar.Admin(t), func() {
		d.live.lose(t)
		saved.restore(t, d.spare.kube, recoveryStep(t, "Restore"), func(o *unstructured.Unstructured) {
			// As in a large cluster, Crossplane gets to these before their parts are there.
			if slices.Contains([]string{"EventStream", "EventStreamClaim", "StreamConsumer"}, o.GetKind()) {
				d.spare.kube.In(t, o.GetNamespace()).Object(platformAPI, o.GetKind(), o.GetName()).WaitHealth(gitops.Progressing, "Restoring")
			}
		})

		returns := shop.Object(platformAPI, "EventStreamClaim", "returns")
		waitSays(t, returns, "PartsReady", "Restoring")
		_, advice, _ := strings.Cut(returns.Condition("PartsReady").Message, "run: ")
		testenv.Output(t, d.shell(t, d.spare, advice))
		waitProblem(t, returns, "subscription/desk: persistent://acme/shop/returns/desk already exists")
		returns.Patch("spec: {adoptionPolicy: Adopt}")
		d.follow(t, d.spare, "Check the restore")
	})
	if diff := cmp.Diff(parts, ownersOfParts(t, d.spare)); diff != "" {
		t.Errorf("the managed resources and their owners (-before +after):\n%s", diff)
	}
	shop.app("returns-pulsar", "desk").receive("desk", "unread")
	d.finishDeletion(t, shop)
}

// startDeletions has two deletions wait for backlog: that of the stream refunds, and that of one part of the claim returns.
func (d *drills) startDeletions(t *testing.T) {
	t.Helper()
	shop := d.live.drillTeam(t, "shop")
	const spec = "retention: 0, consumers: [{subscription: desk, role: desk}]"
	refunds, returns := shop.stream("EventStream", "refunds", spec), shop.stream("EventStreamClaim", "returns", spec)
	for _, stream := range []*testenv.Object{refunds, returns} {
		stream.WaitReady()
		shop.app(stream.Name+"-pulsar", "oncall").send("unread")
	}
	refunds.Delete()
	for _, kind := range []string{"Topic", "Subscription", "Grant"} {
		for _, part := range shop.parts(kind) {
			if kind == "Subscription" && strings.HasPrefix(part.Name, "returns-") {
				part.Delete().WaitFor("Ready=False", "DeletionBlocked")
			} else if strings.HasPrefix(part.Name, "refunds-") {
				part.WaitFor("Ready=False", "DeletionBlocked")
			}
		}
	}
}

// ownersOfParts has a line for each managed resource, but for the streams of startDeletions.
func ownersOfParts(t *testing.T, p *platform) (lines []string) {
	t.Helper()
	for line := range strings.Lines(p.kube.Kubectl(t, "get", "managed", "--all-namespaces", "--output",
		`jsonpath={range .items[*]}{.kind} {.metadata.namespace}/{.metadata.name} {.metadata.ownerReferences[*].name}{"\n"}{end}`)) {
		if !strings.Contains(line, "/refunds-") && !strings.Contains(line, "/returns-") {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}

func (d *drills) finishDeletion(t *testing.T, shop *team) {
	t.Helper()
	audit := d.shell(t, shop.platform, recoveryStep(t, "Find what was being deleted"))
	report, err := audit.CombinedOutput()
	var found []string
	for line := range strings.Lines(string(report)) {
		if fields := strings.Fields(line); len(fields) > 2 && fields[0] == "undeclared" {
			found = append(found, fields[1]+" "+strings.TrimPrefix(fields[2], "persistent://acme/shop/"))
		}
	}
	slices.Sort(found)
	if want := []string{"Grant refunds/desk", "Subscription refunds/desk", "Topic refunds"}; audit.ProcessState.ExitCode() != 1 || !slices.Equal(slices.Compact(found), want) {
		t.Errorf("audit gave %v, want the status 1 and just %q:\n%s", err, want, report)
	}

	d.follow(t, shop.platform, "Finish a deletion")
	topic := shop.Object(testenv.APIVersion, "Topic", "acme.shop.refunds")
	topic.WaitFor("Ready=False", "DeletionBlocked", "backlog")
	shop.app("refunds-pulsar", "desk").receive("desk", "unread")
	shop.platform.kube.Kubectl(t, "wait", "--filename", d.dir+"/refunds.yaml", "--for=delete", "--timeout="+testenv.Patience.String())
	if shop.admin.Exists(shop.topic("refunds") + "/stats") {
		t.Error("the broker still has the topic refunds")
	}
}

func (d *drills) move(t *testing.T) {
	expectNoWrite(t, d.live.pulsar.Admin(t), func() {
		if said := d.follow(t, d.live, "Clean up the old control plane"); !strings.HasPrefix(said, "Nothing was deleted") {
			t.Fatalf("cleaning up a control plane that has not let go printed:\n%s", said)
		}
		d.orphanThroughXRs(t)
		d.letGoAndGoBack(t)
		d.follow(t, d.live, "Let go of Pulsar")
		d.follow(t, d.spare, "Apply the manifests")
		d.follow(t, d.spare, "Adopt what is in Pulsar")
		whileClaimsGo(t, d.shell(t, d.live, recoveryStep(t, "Clean up the old control plane")), "returns", d.live.drillTeam(t, "shop"))

		testenv.Eventually(t, func() error {
			for _, o := range listResources(t, d.live.kube, ourResources...) {
				if o.GetKind() != "ClusterProviderConfig" {
					return fmt.Errorf("the old control plane still has %s %s", o.GetKind(), o.GetName())
				}
			}
			return nil
		})
		d.follow(t, d.spare, "Check the restore")
	})
}

func (d *drills) letGoAndGoBack(t *testing.T) {
	t.Helper()
	policies := func() string {
		return d.live.kube.Kubectl(t, "get", "managed,teamspaces,eventstreams,streamconsumers", "--all-namespaces",
			`--output=jsonpath={range .items[*]}{.kind} {.metadata.name} {.spec.managementPolicies}{"\n"}{end}`)
	}
	before := policies()
	d.follow(t, d.live, "Let go of Pulsar")
	d.follow(t, d.live, "Go back instead")
	d.follow(t, d.live, "Check the restore")
	if diff := cmp.Diff(before, policies()); diff != "" {
		t.Errorf("managementPolicies (-before +after):\n%s", diff)
	}
}

// orphanThroughXRs shows that an XR's own managementPolicies are enough, with no right to edit its parts. It deletes
// an archive and a claim, and takes a producer out of a stream in the same edit that takes Delete away.
func (d *drills) orphanThroughXRs(t *testing.T) {
	t.Helper()
	commands := guideBlock(t, "self-service.md", "Adopting and orphaning")
	shop := d.live.drillTeam(t, "shop")
	testenv.Output(t, d.shell(t, d.live, strings.ReplaceAll(commands, "eventstream/orders", "topicarchive/payments")))
	whileClaimsGo(t, d.shell(t, d.live, strings.ReplaceAll(commands, "eventstream/orders", "eventstreamclaim/payments")), "payments", shop)
	waitTaken(t, shop.Object(platformAPI, "EventStream", "orders").Patch("spec: {managementPolicies: [Observe, Create, Update], producers: null}"))
	testenv.Eventually(t, func() error {
		left := d.live.kube.Kubectl(t, "get", "managed", "--namespace=shop", "--output=jsonpath={.items[*].status.pin.name}")
		if strings.Contains(left, "payments") || strings.Contains(left, "orders/checkout") {
			return fmt.Errorf("shop still has resources for %s", left)
		}
		return nil
	})
}
