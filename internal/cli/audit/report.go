package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/printable"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// A Summary counts what an audit has read and found.
type Summary struct {
	Topics    int `json:"topics"`
	Findings  int `json:"findings"`
	Unchecked int `json:"unchecked"`
	Errors    int `json:"errors"`
}

func (s Summary) String() string {
	return fmt.Sprintf("Topics: %d. Findings: %d. Not fully checked: %d.", s.Topics, s.Findings, s.Unchecked)
}

// Unchecked is a name on which some check was not made.
type Unchecked struct {
	Name string `json:"pulsarName"`
	Why  string `json:"why"`
}

// A Report prints findings as a table, or as one JSON object.
type Report struct {
	Summary Summary

	out io.Writer
	// table is nil for JSON.
	table *tabwriter.Writer
	// unchecked has names by the reason.
	unchecked map[string][]string
}

// NewReport returns a Report that prints to out.
func NewReport(out io.Writer, asJSON bool) *Report {
	r := &Report{out: out, unchecked: map[string][]string{}}
	if !asJSON {
		r.table = tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	}
	return r
}

// alignedRows is how many rows the table holds back in order to align them.
const alignedRows = 1000

func (r *Report) add(results []result) error {
	show := r.printRow
	if r.table == nil {
		show = r.printObject
	}
	for _, result := range results {
		if result.unchecked != "" {
			r.unchecked[result.unchecked] = append(r.unchecked[result.unchecked], result.name.String())
			r.Summary.Unchecked++
		}
		for _, finding := range result.findings {
			r.Summary.Findings++
			if err := show(finding); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Report) printRow(f converge.Finding) error {
	var row string
	if r.Summary.Findings == 1 {
		row = "FINDING\tKIND\tNAME\tDETAIL\n"
	}
	detail := cmp.Or(f.Detail, "-")
	if f.Field != "" {
		detail = f.Field + ": " + detail
	}
	_, err := fmt.Fprintf(r.table, "%s%s\t%s\t%s\t%s\n", row, f.Check, f.Kind, printable.Line(f.Name), printable.Line(detail))
	if err == nil && r.Summary.Findings%alignedRows == 0 {
		err = r.table.Flush()
	}
	return err
}

const opening = `{"findings": [`

func (r *Report) printObject(f converge.Finding) error {
	before := ","
	if r.Summary.Findings == 1 {
		before = opening
	}
	data, err := json.Marshal(f)
	if err == nil {
		_, err = fmt.Fprintf(r.out, "%s\n  %s", before, data)
	}
	return err
}

func (r *Report) end() error {
	if r.table != nil {
		return r.table.Flush()
	}
	before, unchecked := "\n", []Unchecked{}
	if r.Summary.Findings == 0 {
		before = opening
	}
	for _, why := range slices.Sorted(maps.Keys(r.unchecked)) {
		for _, name := range r.unchecked[why] {
			unchecked = append(unchecked, Unchecked{name, why})
		}
	}
	list, err1 := json.MarshalIndent(unchecked, "", "  ")
	summary, err2 := json.Marshal(r.Summary)
	_, err3 := fmt.Fprintf(r.out, "%s],\n\"unchecked\": %s,\n\"summary\": %s}\n", before, list, summary)
	return cmp.Or(err1, err2, err3)
}
