//go:build e2e

package e2e

import "testing"

func (p *platform) closingANameShutsOutNoOtherStream(t *testing.T) {
	team := p.newTeamWithSpace(t)
	lists := "namespaces/" + team.space + "/permissions/subscription"
	returns := team.stream("EventStream", "returns", "producers: [web], consumers: [{subscription: billing, role: refunds}]").WaitReady()
	const billing = "{subscription: billing, role: invoices, private: true}"
	orders := team.stream("EventStream", "orders", "consumers: ["+billing+", {subscription: audit, role: audit}]").WaitReady()

	team.admin.Expect(lists, "{billing: [invoices, refunds], audit: null}")
	team.app("returns-pulsar", "web").send("hello")
	team.app("returns-pulsar", "refunds").receive("billing", "hello")
	waitSays(t, returns, "PartsReady", "Available", "billing admits only invoices, refunds", "orders")
	for _, role := range []string{"audit", "refunds"} {
		_, err := team.app("orders-pulsar", role).trySubscribe("billing")
		wantError(t, role+" attaching to a private subscription", err, refused)
	}

	// The one list would now let this role into the other's subscription.
	orders.Patch("spec: {consumers: [" + billing + ", {subscription: audit, role: refunds}]}")
	waitProblem(t, orders, "billing cannot be closed to the role refunds")

	// An odd role stays text in the parts' YAML, and the provider refuses it.
	orders.Patch("spec: {consumers: [" + billing + `, {subscription: audit, role: "a\nb\u2028crossplane.io/paused: 'true'"}]}`)
	waitProblem(t, orders, "grant/a")
	// A right on every topic of the team lets a role in too.
	team.example("teamspace").Patch("spec: {roles: [refunds]}").WaitReady()
	orders.Patch("spec: {consumers: [" + billing + "]}")
	waitProblem(t, orders, "billing cannot be closed to the role refunds")

	orders.Patch("spec: {consumers: [{subscription: billing, role: invoices}]}")
	team.admin.WaitFor(lists, "{billing: null}")
}
