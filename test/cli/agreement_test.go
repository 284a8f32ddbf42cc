package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/diff"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// A pair is the old and the new manifests of random pull requests, by the names of their resources.
type pair struct {
	dice
	old, next map[string]string
	// loaded has the topics that get a subscription with backlog.
	loaded []string
}

// fields rolls a value for each field. An empty one leaves the field out.
func (d dice) fields(choices map[string][]string) map[string]string {
	values := map[string]string{}
	for _, field := range slices.Sorted(maps.Keys(choices)) {
		if value := d.oneOf(choices[field]...); value != "" {
			values[field] = value
		}
	}
	return values
}

func flow(fields ...map[string]string) string {
	all, members := map[string]string{}, []string{}
	for _, some := range fields {
		maps.Copy(all, some)
	}
	for _, field := range slices.Sorted(maps.Keys(all)) {
		members = append(members, field+": "+all[field])
	}
	return strings.Join(members, ", ")
}

// guard rolls a changeGuard, and sometimes accepts the values that would be in force.
func (d dice) guard(inForce ...map[string]string) string {
	accepted := map[string]string{"retentionTime": "0"}
	for _, values := range inForce {
		maps.Copy(accepted, values)
	}
	maps.DeleteFunc(accepted, func(field, _ string) bool { return !strings.HasPrefix(field, "retention") && field != "messageTTL" })
	return "changeGuard: " + d.oneOf("None", "Messages", "Messages", "Always") + ", " + d.oneOf("", "", "acceptLoss: {"+flow(accepted)+"}, ")
}

func avro(fields string) string {
	return `schemaInfo: {type: AVRO, schema: '{"type":"record","name":"R","fields":[` + fields + `]}'}, `
}

// add rolls one namespace with its topics and a grant.
func (p *pair) add(name string) {
	shared := map[string][]string{"retentionTime": {"", "", "0", "1h", "-1"}, "messageTTL": {"", "", "1h", "1d"}, "maxConsumersPerSubscription": {"", "5", "6"}}
	inherited := p.fields(shared)
	p.old[name] = manifest("Namespace", name, "tenant: $T, "+flow(p.fields(shared)))
	p.next[name] = manifest("Namespace", name, "tenant: $T, "+p.guard(inherited)+p.oneOf("", "subscriptionExpirationTime: 1d, ")+flow(inherited))

	in := func(topic string) string { return fmt.Sprintf("name: $T/%s/%s, ", name, topic) }
	busy, own := name+"-busy", p.fields(shared)
	p.loaded = append(p.loaded, name+"/busy")
	p.old[busy] = manifest("Topic", busy, in("busy")+flow(p.fields(shared)))
	busy += p.oneOf("", "", "-renamed")
	p.next[busy] = manifest("Topic", busy, in("busy")+p.guard(inherited, own)+flow(own))

	const id, quota = `{"name":"id","type":"long"}`, "backlogQuotaRetentionPolicy: producer_exception, backlogQuotaLimitSize: "
	typed := name + "-typed"
	p.old[typed] = manifest("Topic", typed, in("typed")+avro(id)+"partitions: 2, "+p.oneOf("", "retentionSize: 1Gi", quota+"2Gi"))
	p.next[typed] = manifest("Topic", typed, in("typed")+p.guard()+avro(p.oneOf(id, id+`,{"name":"n","type":"long","default":0}`, `{"name":"id","type":"boolean"}`))+
		"partitions: "+p.oneOf("1", "2", "2", "3")+p.oneOf("", ", retentionSize: 1Gi", ", retentionSize: 4Gi")+p.oneOf("", ", "+quota+"2Gi"))

	spare := name + "-spare"
	p.old[spare] = manifest("Topic", spare, in("spare")+p.oneOf("", "", "deletionGuard: Clients"), p.oneOf("", "", "managementPolicies: [Observe, Create, Update]"))
	if p.IntN(3) > 0 {
		p.loaded = append(p.loaded, name+"/spare")
	}

	for _, side := range []map[string]string{p.old, p.next} {
		if actions := p.oneOf("", "produce", "produce, consume"); actions != "" {
			side[name+"-app"] = manifest("Grant", name+"-app", fmt.Sprintf("namespace: $T/%s, role: app, actions: [%s]", name, actions))
		}
	}
}

func joined(tenant string, manifests map[string]string) string {
	return stream(tenant, slices.Sorted(maps.Values(manifests))...)
}

// endpoints has the last part of the path that each field is written at.
var endpoints = map[string]string{
	"retentionTime and retentionSize": "retention", "backlogQuotaLimitSize": "backlogQuota", "schemaInfo": "schema", "actions": "",
}

var writePath = regexp.MustCompile(`^/admin/v2/\w+/|persistent://|/permissions|\?.*`)

// written returns what the provider's writes have changed, and what the broker has refused, as "acme/shop/orders/retention".
func written(admin testenv.Admin, tenant string, since int) (made, refused map[string]bool) {
	made, refused = map[string]bool{}, map[string]bool{}
	for _, write := range admin.Writes(tenant)[since:] {
		into := made
		if write.Status >= 400 {
			into = refused
		}
		into[writePath.ReplaceAllString(write.Path, "")] = true
	}
	return made, refused
}

func TestTheProviderDoesExactlyWhatDiffSaid(t *testing.T) {
	t.Parallel()
	ns, admin := stack.Kubernetes.NewNamespace(t), stack.Pulsar.Admin(t)
	tenant := ns.Name
	admin.CreateTenant(tenant)
	p := &pair{dice: dice{rand.New(rand.NewPCG(*seed, 2))}, old: map[string]string{}, next: map[string]string{}}
	for i := range 10 {
		p.add(fmt.Sprint("n", i))
	}
	objects := map[string]*testenv.Object{}
	for _, o := range ns.ApplyAll(joined(tenant, p.old)) {
		objects[o.Name] = o
	}
	for _, o := range objects {
		o.WaitReady()
	}
	for _, topic := range p.loaded {
		admin.Put("persistent/"+tenant+"/"+topic+"/subscription/billing", "")
		admin.Publish(tenant+"/"+topic, 2)
	}
	plan := func() (report diff.Report) {
		got := review(t, joined(tenant, p.old), joined(tenant, p.next), "--output", "json")
		testenv.Check(t, json.Unmarshal([]byte(got.stdout), &report))
		return report
	}
	said := plan()
	since := len(admin.Writes(tenant))
	p.merge(t, ns, objects, said)

	wantMade, wantRefused, left, seen := map[string]bool{}, map[string]bool{}, []string{}, map[string]int{}
	for _, e := range said.Resources {
		o, thing := objects[e.Name], writePath.ReplaceAllString(e.PulsarName, "")
		var unready []string
		for _, c := range e.Changes {
			endpoint, special := endpoints[c.Field]
			if !special {
				endpoint = c.Field
			}
			path, outcome := strings.TrimSuffix(thing+"/"+endpoint, "/"), "made"
			switch {
			case c.Waits != "":
				outcome, unready = "waits", append(unready, regexp.QuoteMeta(c.Field)+": going from [^;]* (to apply its own spec|is held)")
			case c.Held != "":
				outcome, unready = "held", append(unready, regexp.QuoteMeta(c.Field)+": going from [^;]* is held")
			case c.Refused:
				outcome, wantRefused[path], unready = "refused", true, append(unready, ".")
			case c.Danger == "" || c.Field == "actions":
				wantMade[path] = true
			default:
				continue // A guard is in the spec alone.
			}
			if seen[outcome]++; outcome != "made" {
				left = append(left, e.Name+" "+c.Field+" "+c.Wanted)
			}
			if c.Accepted {
				seen["accepted"]++
			}
		}
		switch {
		case e.Deletion != nil && e.Deletion.Held != "":
			seen["blocked"]++
			o.WaitFor("Ready=False", e.Deletion.Held)
		case e.Deletion != nil:
			if o.WaitGone(); e.Deletion.Risk != "" {
				seen["deleted"]++
				wantMade[thing] = true
			}
		case len(unready)+len(e.Errors) == 0:
			o.WaitReady()
		default:
			testenv.Eventually(t, func() error {
				ready := o.Condition("Ready")
				for _, pattern := range append(unready, ".") {
					if ready.Status != "False" || !regexp.MustCompile(pattern).MatchString(ready.Message) {
						return fmt.Errorf("%s says %q, and diff said %+v", o, ready.Message, e)
					}
				}
				return nil
			})
		}
	}
	testenv.Eventually(t, func() error {
		made, refused := written(admin, tenant, since)
		// The broker may refuse a change until another of the same resource is made.
		maps.DeleteFunc(refused, func(path string, _ bool) bool { return wantMade[path] })
		if difference := cmp.Diff(wantMade, made) + cmp.Diff(wantRefused, refused); difference != "" {
			return fmt.Errorf("the writes differ from what diff said (-said +done):\n%s", difference)
		}
		return nil
	})

	stillLeft := []string{}
	for _, e := range plan().Resources {
		for _, c := range e.Changes {
			if c.Danger == "" || c.Field == "actions" {
				stillLeft = append(stillLeft, e.Name+" "+c.Field+" "+c.Wanted)
			}
		}
	}
	if difference := cmp.Diff(left, stillLeft); difference != "" {
		t.Errorf("what is left to change differs from what diff said:\n%s", difference)
	}
	if t.Log(seen); len(seen) < 7 {
		t.Errorf("the pairs do not bring about every outcome: %v", seen)
	}
}

// merge applies the new manifests and prunes the others. The Namespaces are paused until the provider has seen each
// topic's edit, since on a busy machine that could take longer than the provider waits for related edits.
func (p *pair) merge(t *testing.T, ns *testenv.Namespace, objects map[string]*testenv.Object, said diff.Report) {
	pause := func(value string) {
		for _, e := range said.Resources {
			if e.Kind == "Namespace" {
				objects[e.Name].Patch("metadata: {annotations: {crossplane.io/paused: " + value + "}}")
			}
		}
	}
	pause(`"true"`)
	applied := ns.ApplyAll(joined(ns.Name, p.next))
	for name, o := range objects {
		if p.next[name] == "" {
			o.Delete()
		}
	}
	for _, o := range applied {
		objects[o.Name] = o
		testenv.Eventually(t, func() error {
			ready, u := o.Condition("Ready"), o.Get()
			if u.GetKind() == "Topic" && (ready.ObservedGeneration != u.GetGeneration() || ready.Reason == "Conflict") {
				return fmt.Errorf("%s is not reconciled: %v", o, ready)
			}
			return nil
		})
	}
	pause("null")
}
