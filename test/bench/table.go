package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// results are the figures of a run.
type results struct {
	floor, untilReady     time.Duration
	floorLoad, createLoad float64

	creation, firstPass, editing, settling, resting  step
	createAPIWrites, restartAPIWrites, restAPIWrites int

	earlyEdits, edits []time.Duration
	untilRepair       time.Duration
	unrepaired        int
	peak              uint64

	exportTime time.Duration
	exportPeak uint64
}

// none is the cell of a figure that a subject does not have.
const none = "-"

type cell struct{ label, value string }

func (r *run) column() []cell {
	f := fmt.Sprintf
	own := func(value string) string {
		if r.subject != provider {
			return none
		}
		return value
	}
	repair := f("%s, %.2f polls", seconds(r.untilRepair), r.untilRepair.Seconds()/poll.Seconds())
	if r.unrepaired > 0 {
		repair = f("%d unrepaired after %s", r.unrepaired, seconds(r.untilRepair))
	}
	exported := none
	if r.exportTime > 0 {
		exported = f("%s / %d MiB", seconds(r.exportTime), r.exportPeak/mebibyte)
	}
	made := r.creation
	return []cell{
		{"Floor", seconds(r.floor)},
		{"Create: start to all Ready", seconds(r.untilReady)},
		{"Create: times the floor", f("%.2f", r.untilReady.Seconds()/r.floor.Seconds())},
		{"Create: admin reads / writes", f("%d / %d", made.reads, made.writes)},
		{"Create: API-server writes", f("%d", r.createAPIWrites)},
		{"Create: CPU s, own / broker / API server", f("%.1f / %.1f / %.1f", made.cpu.subject, made.cpu.broker, made.cpu.apiServer)},
		{"Load average before / after create", f("%.1f / %.1f", r.floorLoad, r.createLoad)},
		{"Restart: first pass, a full read", own(seconds(r.firstPass.took()))},
		{"Restart: admin reads in it", f("%d", r.firstPass.reads)},
		{"Restart: edit during it, median / worst", own(spread(r.earlyEdits))},
		{"Restart: until rest", own(seconds(r.settling.took()))},
		{f("Restart and %d edits: admin / API-server writes", 2*samples), f("%d / %d", r.firstPass.writes+r.editing.writes+r.settling.writes, r.restartAPIWrites)},
		{"Edit: until Ready, median / worst", spread(r.edits)},
		{"Edit: admin writes each", f("%g", float64(r.editing.writes)/samples)},
		{"Poll at rest: admin reads", f("%d", r.resting.reads)},
		{"Poll at rest: admin reads a namespace", f("%.2f", float64(r.resting.reads)/float64(r.workload.namespaces()))},
		{"Poll at rest: admin / API-server writes", f("%d / %d", r.resting.writes, r.restAPIWrites)},
		{"Poll at rest: CPU s", f("%.2f", r.resting.cpu.subject)},
		{f("Drift: last of %d repaired", samples), repair},
		{"Peak memory", f("%d MiB", r.peak/mebibyte)},
		{"Export: time / peak memory", exported},
	}
}

// table returns Markdown with a column for each run.
func table(runs ...*run) string {
	rows := [][]string{{"Topics"}, {"---"}}
	for _, c := range runs[0].column() {
		rows = append(rows, []string{c.label})
	}
	for _, r := range runs {
		for i, c := range append([]cell{{value: r.title()}, {value: "---"}}, r.column()...) {
			rows[i] = append(rows[i], c.value)
		}
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, row := range rows {
		fmt.Fprintf(w, "| %s\t|\n", strings.Join(row, "\t| "))
	}
	_ = w.Flush() // A Builder cannot fail.
	return text.String()
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }

func spread(samples []time.Duration) string {
	sorted := slices.Sorted(slices.Values(samples))
	return fmt.Sprintf("%d / %d ms", sorted[len(sorted)/2].Milliseconds(), sorted[len(sorted)-1].Milliseconds())
}
