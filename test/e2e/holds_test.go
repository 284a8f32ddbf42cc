//go:build e2e

package e2e

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func (p *platform) holdsAreShownAndReleased(t *testing.T) {
	team := p.newTeamWithSpace(t)
	space := team.Object(platformAPI, "TeamSpace", "default").Patch("spec: {tier: medium, changeGuard: Always, deletionDelay: 1h}")
	team.admin.WaitFor("namespaces/"+team.space+"/retention", "{retentionTimeInMinutes: 10080}")
	const spec = "changeGuard: Messages, deletionDelay: 1h, producers: [checkout], consumers: [{subscription: billing, role: billing}], "
	stream := team.stream("EventStream", "orders", spec+"retention: 3d").WaitReady()
	team.app("orders-pulsar", "checkout").send("kept")
	for _, kind := range []string{"Namespace", "Topic", "Grant", "Subscription"} {
		for _, part := range team.parts(kind) {
			part.WaitField("spec.forProvider.deletionDelay", "1h")
		}
	}

	for _, c := range []struct {
		xr                              *testenv.Object
		edit, line, path, before, after string
	}{
		{stream, "retention: 0", "acceptLoss: {retentionTime: 0}", team.topic("orders"), "4320", "0"},
		{space, "tier: small", "acceptLoss: {retentionTime: 1d}", "namespaces/" + team.space, "10080", "1440"},
	} {
		waitProblem(t, c.xr.Patch("spec: {"+c.edit+"}"), c.line)
		if reason := c.xr.Condition("PartsReady").Reason; reason != "ChangeHeld" {
			t.Errorf("%s has the reason %s, want ChangeHeld", c.xr, reason)
		}
		team.admin.Expect(c.path+"/retention", "{retentionTimeInMinutes: "+c.before+"}")
		c.xr.Patch("spec: {" + c.line + "}")
		team.admin.WaitFor(c.path+"/retention", "{retentionTimeInMinutes: "+c.after+"}")
		c.xr.WaitReady()
	}
	_, err := team.TryApply(manifest("EventStream", "bad", "acceptLoss: {retention: 1h}"))
	wantError(t, "an unknown key of acceptLoss", err, "acceptLoss.retention")

	// A stream that is deleted by mistake and applied again takes over from its own parts.
	old := team.parts("Topic")[0]
	stream.Delete().WaitGone()
	old.WaitFor("Ready=False", "deletionDelay")
	team.stream("EventStream", "orders", spec+"retention: 0").WaitReady()
	old.WaitGone()
	team.app("orders-pulsar", "billing").receive("billing", "kept")
}
