// Package monitoring reads the shipped alerts and dashboard, and tries them with promtool.
package monitoring

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// A Query is the expression of an alert or a panel.
type Query struct {
	// Name is the alert's, or the panel's title.
	Name, Expr string
	// Text is what is shown with a result, and may name its labels.
	Text string
}

func read[T any](t testenv.T, file string) (document T) {
	t.Helper()
	testenv.Check(t, yaml.Unmarshal([]byte(testenv.ReadFile(t, testenv.Path(t, "cluster", file))), &document))
	return document
}

// Alerts lists the rules of alerts.yaml.
func Alerts(t testenv.T) (all []Query) {
	t.Helper()
	type rule struct {
		Alert, Expr string
		Annotations struct{ Summary, Description string }
	}
	type spec struct{ Groups []struct{ Rules []rule } }
	for _, group := range read[struct{ Spec spec }](t, "alerts.yaml").Spec.Groups {
		for _, r := range group.Rules {
			all = append(all, Query{r.Alert, r.Expr, r.Annotations.Summary + r.Annotations.Description})
		}
	}
	if len(all) == 0 {
		t.Fatalf("alerts.yaml has no rule")
	}
	return all
}

// Panels lists the queries of dashboard.json, with its variables filled in.
func Panels(t testenv.T) (all []Query) {
	t.Helper()
	type panel struct {
		Title   string
		Targets []struct{ Expr, LegendFormat string }
	}
	variables := strings.NewReplacer("$job", "provider-pulsar", "$__rate_interval", "5m")
	for _, p := range read[struct{ Panels []panel }](t, "dashboard.json").Panels {
		for _, target := range p.Targets {
			all = append(all, Query{p.Title, variables.Replace(target.Expr), target.LegendFormat})
		}
	}
	if len(all) == 0 {
		t.Fatalf("dashboard.json has no query")
	}
	return all
}

// A Scrape is the series of some metrics pages.
type Scrape []series

type series struct{ name, labels, value string }

var sample = regexp.MustCompile(`(?m)^(\w+)(?:\{(.*)\})? (\S+)`)

// Scraped returns the series of a page that contain part, with the labels that Prometheus adds.
func Scraped(job, page, part string) (s Scrape) {
	for _, m := range sample.FindAllStringSubmatch(page, -1) {
		if strings.Contains(m[0], part) {
			s = append(s, series{m[1], fmt.Sprintf(`job=%q,instance="test",%s`, job, m[2]), m[3]})
		}
	}
	return s
}

var (
	// A name with an underscore is a metric's, unless it is called.
	selector = regexp.MustCompile(`([a-z]+(?:_[a-z]+)+)(\(|\{[^}]*\})?`)
	matcher  = regexp.MustCompile(`(\w+)(?:=~?|!=|!~)"`)
	grouping = regexp.MustCompile(`by \(([^)]*)\)`)
	shown    = regexp.MustCompile(`(?:\{\{|\$labels\.)(\w+)`)
)

func captures(pattern *regexp.Regexp, text string) (all []string) {
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		all = append(all, strings.Split(m[1], ", ")...)
	}
	return all
}

// Serves checks that there is every metric of a query, with the labels that the query selects, groups or shows.
func (s Scrape) Serves(q Query) error {
	err := fmt.Errorf("%s selects no metric", q.Name)
	for _, m := range selector.FindAllStringSubmatch(q.Expr, -1) {
		if m[2] == "(" {
			continue
		}
		at := slices.IndexFunc(s, func(one series) bool { return one.name == m[1] })
		if at < 0 {
			return fmt.Errorf("%s: %s is not served", q.Name, m[1])
		}
		for _, label := range slices.Concat(captures(matcher, m[2]), captures(grouping, q.Expr), captures(shown, q.Text)) {
			if !slices.Contains(captures(matcher, s[at].labels), label) {
				return fmt.Errorf("%s: %s has no label %s, only %s", q.Name, m[1], label, s[at].labels)
			}
		}
		err = nil
	}
	return err
}

// Gives checks what expressions return once the series have stood still for longer than any alert on a topic waits.
// want has the labels of each expression's results, in PromQL's form. Their values do not count.
func (s Scrape) Gives(t testenv.T, want map[string][]string) error {
	t.Helper()
	type input struct {
		Series string `json:"series"`
		Values string `json:"values"`
	}
	type result struct {
		Labels string `json:"labels"`
		Value  int    `json:"value"`
	}
	type check struct {
		Expr    string   `json:"expr"`
		At      string   `json:"eval_time"`
		Results []result `json:"exp_samples"`
	}
	type unitTest struct {
		Interval string  `json:"interval"`
		Input    []input `json:"input_series"`
		Checks   []check `json:"promql_expr_test"`
	}
	test := unitTest{Interval: "1m"}
	var used []string
	for _, q := range slices.Concat(Alerts(t), Panels(t)) {
		used = append(used, captures(selector, q.Expr)...)
	}
	for _, one := range s {
		if slices.Contains(used, one.name) {
			test.Input = append(test.Input, input{one.name + "{" + one.labels + "}", one.value + "+0x40"})
		}
	}
	if len(test.Input) == 0 {
		return errors.New("no series that is used has been scraped")
	}
	for expr, results := range want {
		c := check{Expr: "group without () (" + expr + ")", At: "40m"}
		for _, labels := range results {
			c.Results = append(c.Results, result{labels, 1})
		}
		test.Checks = append(test.Checks, c)
	}
	file, err := yaml.Marshal(struct {
		Rules []string   `json:"rule_files"`
		Tests []unitTest `json:"tests"`
	}{[]string{"rules.yaml"}, []unitTest{test}})
	testenv.Check(t, err)
	return Promtool(t, file, "test", "rules", "input.yaml")
}
