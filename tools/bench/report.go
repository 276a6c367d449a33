package main

import (
	"fmt"
	"io"
	"math"
	"text/tabwriter"
)

// target is a ratio that must reach a bound, and may have a further one to aim for.
type target struct {
	title     string
	ratio     float64
	atMost    bool
	must, aim float64
}

func targets(r results) []target {
	speedUp := func(work row) float64 { return r.seconds(work, peer) / r.seconds(work, ours) }
	furtherResource := (r.seconds(thousandRow, peer) - r.seconds(oneRow, peer)) / float64(thousandRow.cronJobs-oneRow.cronJobs)
	return []target{
		{title: "Synth 1: our time / an empty app's", ratio: r.seconds(oneRow, ours) / r.seconds(emptyRow, ours), atMost: true, must: 1.1},
		{title: "Synth 100: the peer's time / ours", ratio: speedUp(hundredRow), must: 1.7, aim: 2},
		{title: "Synth 1,000: the peer's time / ours", ratio: speedUp(thousandRow), must: 3.5, aim: 5},
		{title: "Synth 1,000: our memory / the peer's", ratio: r.bytes(thousandRow, ours) / r.bytes(thousandRow, peer), atMost: true, must: 0.4},
		{title: "1,000 different: the peer's time / ours", ratio: speedUp(linkedRow), must: 3.5, aim: 5},
		{title: "With an aspect: the peer's time / ours", ratio: speedUp(aspectRow), must: 3.5, aim: 5},
		{title: "With overrides: the peer's time / ours", ratio: speedUp(overridesRow), must: 3.5, aim: 5},
		{title: "Synth 10,000: our time / ours for 1,000", ratio: r.seconds(tenThousandRow, ours) / r.seconds(thousandRow, ours), atMost: true, must: 12},
		{title: "First build: the peer's time / ours", ratio: speedUp(buildRow), must: 3, aim: 5},
		{title: "First build: the peer's five workload kinds / examples/shop", ratio: r.seconds(buildRow, peer) / r.seconds(shopRow, ours), must: 3},
		{title: "The peer's time for each further CronJob / Validate and ToTerraform", ratio: furtherResource / r.seconds(plainRow, ours), must: 100},
	}
}

// verdict says how the ratio stands against a bound.
func (t target) verdict(bound float64) string {
	if bound == 0 {
		return "-"
	}
	relation, met := "at least", t.ratio >= bound
	if t.atMost {
		relation, met = "at most", t.ratio <= bound
	}
	outcome := "MISSED"
	if math.IsNaN(t.ratio) {
		outcome = "not measured"
	} else if met {
		outcome = "met"
	}
	return fmt.Sprintf("%s %g: %s", relation, bound, outcome)
}

func writeReport(out io.Writer, r results) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "Work\tRuns\tTime\tMemory\tPeer's time\tPeer's memory\tPeer's time / ours")
	for _, work := range allRows {
		if runs := len(r[cell{work, ours}]); runs > 0 {
			fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%s\t%s\n", work.title, runs,
				formatSeconds(r.seconds(work, ours)), formatFigure("%.0f MiB", r.bytes(work, ours)/mebibyte),
				formatSeconds(r.seconds(work, peer)), formatFigure("%.0f MiB", r.bytes(work, peer)/mebibyte),
				formatFigure("%.2f", r.seconds(work, peer)/r.seconds(work, ours)))
		}
	}
	fmt.Fprintln(table, "\nTarget\tRatio\tMust reach\tAim")
	for _, t := range targets(r) {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", t.title, formatFigure("%.3f", t.ratio), t.verdict(t.must), t.verdict(t.aim))
	}
	return table.Flush()
}

const mebibyte = 1 << 20

func formatSeconds(seconds float64) string {
	if seconds < 0.1 {
		return formatFigure("%.1f µs", seconds*1e6)
	}
	return formatFigure("%.3f s", seconds)
}

func formatFigure(format string, figure float64) string {
	if math.IsNaN(figure) {
		return "-"
	}
	return fmt.Sprintf(format, figure)
}
