package converge_test

import "testing"

func TestTenantIsCreatedRepairedAndDeleted(t *testing.T) {
	t.Parallel()
	f := empty(t)
	path := "tenants/" + f.Name
	tenant := f.Managed("Tenant", f.Name, "adminRoles: [b, a]").WaitReady()
	f.Expect(path, "{adminRoles: [a, b], allowedClusters: [standalone, north, west]}")
	tenant.WaitField("status.atProvider", "{name: $NS, adminRoles: [a, b]}")
	f.expectAtRest(tenant)
	tenant.WaitField("spec.forProvider.adminRoles[0]", "b")

	f.Post(path, `{"adminRoles": ["c"], "allowedClusters": ["standalone"]}`)
	tenant.WaitEvent(driftEvent, "adminRoles")
	f.WaitFor(path, "{adminRoles: [a, b], allowedClusters: [standalone]}")

	tenant.Edit("adminRoles: null, allowedClusters: [standalone, west]").WaitReady()
	f.Expect(path, "{adminRoles: [], allowedClusters: [standalone, west]}")

	tenant.Delete().WaitGone()
	f.expectExists(path, false)
}

func TestAdoptedTenantKeepsWhatIsNotDeclared(t *testing.T) {
	t.Parallel()
	f := empty(t)
	f.CreateTenant(f.Name, "by-hand")
	f.Managed("Tenant", f.Name, "allowedClusters: [standalone, west]").WaitReady().WaitEvent(adoptionEvent)
	f.Expect("tenants/"+f.Name, "{adminRoles: [by-hand], allowedClusters: [standalone, west]}")
}

func TestUnknownClusterIsNamed(t *testing.T) {
	t.Parallel()
	f := empty(t)
	f.Managed("Tenant", f.Name, "allowedClusters: [atlantis]").WaitFor("Ready=False", "Refused", "allowedClusters")
}
