//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

var (
	// Every query selects by job, so a metric is a name before a brace.
	selector = regexp.MustCompile(`(\w+)\{([^}]*)\}`)
	matcher  = regexp.MustCompile(`(\w+)(?:=~?|!=|!~)"`)
	grouping = regexp.MustCompile(`by \(([^)]*)\)`)
)

// queries are the PromQL expressions of the alerts and the dashboard.
func queries(t *testing.T) []string {
	t.Helper()
	type query struct{ Expr string }
	var all []string
	for _, file := range []string{"alerts.yaml", "dashboard.json"} {
		var document struct {
			Spec   struct{ Groups []struct{ Rules []query } }
			Panels []struct{ Targets []query }
		}
		testenv.Check(t, yaml.Unmarshal([]byte(testenv.ReadFile(t, testenv.Path(t, "cluster", file))), &document))
		var found []query
		for _, group := range document.Spec.Groups {
			found = append(found, group.Rules...)
		}
		for _, panel := range document.Panels {
			found = append(found, panel.Targets...)
		}
		if len(found) == 0 {
			t.Fatalf("%s has no query", file)
		}
		for _, q := range found {
			all = append(all, q.Expr)
		}
	}
	return all
}

// served checks that a metrics page has every metric of a query, with the labels that the query uses.
func served(page, query string) error {
	selectors := selector.FindAllStringSubmatch(query, -1)
	if selectors == nil {
		return fmt.Errorf("no metric is selected by job in %s", query)
	}
	for _, s := range selectors {
		series := regexp.MustCompile(`(?m)^` + s[1] + `[{ ].*`).FindString(page)
		if series == "" {
			return fmt.Errorf("%s is not served", s[1])
		}
		var labels []string
		for _, m := range matcher.FindAllStringSubmatch(s[2], -1) {
			labels = append(labels, m[1])
		}
		for _, g := range grouping.FindAllStringSubmatch(query, -1) {
			labels = append(labels, strings.Split(g[1], ", ")...)
		}
		for _, label := range labels {
			if label != "job" && !strings.Contains(series, "{"+label+"=") && !strings.Contains(series, ","+label+"=") {
				return fmt.Errorf("%s has no label %s", series, label)
			}
		}
	}
	return nil
}

func (p *platform) monitoringUsesServedMetrics(t *testing.T) {
	// A series exists only once its event has happened: so drift, and block a deletion.
	team := p.newTeamWithSpace(t)
	stream := team.stream("EventStream", "orders", "retention: 1h, consumers: [{subscription: billing, role: billing}]").WaitReady()
	team.admin.Post(team.topic("orders")+"/retention", `{"retentionTimeInMinutes": 5, "retentionSizeInMB": -1}`)
	testenv.Eventually(t, func() error {
		if p.provider.Metric(t, "provider_pulsar_drift_repairs_total", `kind="Topic"`) == 0 {
			return errors.New("no drift repair is counted")
		}
		return nil
	})
	team.app("orders-pulsar", "shop-oncall").send("unread")
	stream.Delete().WaitEvent("DeletionBlocked")

	for _, query := range queries(t) {
		testenv.Eventually(t, func() error { return served(p.provider.Metrics(t), query) })
	}
	if strings.Contains(p.provider.Metrics(t), team.Name) {
		t.Errorf("a metric has a label with the name %s", team.Name)
	}
}
