package monitoring

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestRulesAreValid(t *testing.T) {
	testenv.Check(t, Promtool(t, nil, "check", "rules", "--lint-fatal", "rules.yaml"))
}

func TestEveryAlertFiresAndStaysQuiet(t *testing.T) {
	cases := []byte(testenv.ReadFile(t, "testdata/alerts.yaml"))
	testenv.Check(t, Promtool(t, cases, "test", "rules", "input.yaml"))

	var file struct {
		Tests []struct {
			Checks []struct {
				Alertname string
				Firing    []struct{} `json:"exp_alerts"`
			} `json:"alert_rule_test"`
		}
	}
	testenv.Check(t, yaml.Unmarshal(cases, &file))
	fires, quiet := map[string]bool{}, map[string]bool{}
	for _, test := range file.Tests {
		for _, c := range test.Checks {
			if len(c.Firing) > 0 {
				fires[c.Alertname] = true
			} else {
				quiet[c.Alertname] = true
			}
		}
	}
	for _, alert := range Alerts(t) {
		if !fires[alert.Name] || !quiet[alert.Name] {
			t.Errorf("%s needs a case where it fires, and one where it does not", alert.Name)
		}
	}
}

func TestEveryAlertIsDocumented(t *testing.T) {
	page := testenv.ReadFile(t, testenv.Path(t, "docs", "monitoring.md"))
	for _, alert := range Alerts(t) {
		if !strings.Contains(page, "\n| `"+alert.Name+"` |") {
			t.Errorf("docs/monitoring.md has no row for %s", alert.Name)
		}
	}
}

func TestMisspeltMetricOrLabelIsNotServed(t *testing.T) {
	scrape := Scraped("broker", "# TYPE a_b gauge\na_b{topic=\"x\"} 1\n", "")
	testenv.Check(t, scrape.Serves(Query{Expr: `sum by (job, topic) (max_over_time(a_b{topic!~"c_d"}[5m]))`, Text: "{{topic}}"}))
	for _, q := range []Query{
		{Expr: "1"}, {Expr: "a_b > a_c"}, {Expr: `a_b{topik="x"}`}, {Expr: "sum by (job, topik) (a_b)"},
		{Expr: "a_b", Text: "{{topik}}"}, {Expr: "a_b", Text: "{{ $labels.topik }}"},
	} {
		if scrape.Serves(q) == nil {
			t.Errorf("%v passes", q)
		}
	}
}
