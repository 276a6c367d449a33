package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// row is one piece of work.
type row struct {
	name, title string
	cronJobs    int
	hasPeer     bool
	// varied rows run the program in the folder "varied", with their name as its mode.
	varied bool
}

var (
	emptyRow       = row{name: "empty", title: "An empty cdktf app"}
	oneRow         = row{name: "1", title: "Synth 1 CronJob", cronJobs: 1, hasPeer: true}
	hundredRow     = row{name: "100", title: "Synth 100", cronJobs: 100, hasPeer: true}
	thousandRow    = row{name: "1000", title: "Synth 1,000", cronJobs: 1000, hasPeer: true}
	tenThousandRow = row{name: "10000", title: "Synth 10,000", cronJobs: 10000}
	linkedRow      = row{name: "linked", title: "1,000 different, which refer to each other", cronJobs: 1000, hasPeer: true, varied: true}
	aspectRow      = row{name: "aspect", title: "The same, and an aspect sets a field on each", cronJobs: 1000, hasPeer: true, varied: true}
	overridesRow   = row{name: "overrides", title: "The same in ten stacks, with overrides", cronJobs: 1000, hasPeer: true, varied: true}
	buildRow       = row{name: "build", title: "First build, five workload kinds", hasPeer: true}
	shopRow        = row{name: "shop", title: "First build of examples/shop"}
	plainRow       = row{name: "plain", title: "Validate and ToTerraform"}

	allRows = []row{emptyRow, oneRow, hundredRow, thousandRow, tenThousandRow, linkedRow, aspectRow, overridesRow, buildRow, shopRow, plainRow}
)

// parseRows reads a comma-separated list of names, and returns those rows in the report's order.
func parseRows(list string) ([]row, error) {
	names := strings.Split(list, ",")
	for _, name := range names {
		if !slices.ContainsFunc(allRows, func(r row) bool { return r.name == name }) {
			return nil, fmt.Errorf("there is no row %q: choose from %s", name, rowNames(allRows))
		}
	}
	return slices.DeleteFunc(slices.Clone(allRows), func(r row) bool { return !slices.Contains(names, r.name) }), nil
}

func rowNames(rows []row) string {
	names := make([]string, len(rows))
	for i, r := range rows {
		names[i] = r.name
	}
	return strings.Join(names, ",")
}

// side says whose bindings a program uses.
type side string

const (
	ours side = "kubesynth"
	peer side = "peer"
)

// sides returns who does the row's work in a round. They take turns at going first.
func (r row) sides(round int) []side {
	switch {
	case !r.hasPeer:
		return []side{ours}
	case round%2 == 0:
		return []side{ours, peer}
	}
	return []side{peer, ours}
}

// sample is one run. Its memory is in bytes, and zero where it is not measured.
type sample struct {
	wall   time.Duration
	memory int64
}

type cell struct {
	row  row
	side side
}

// results holds every run of every row.
type results map[cell][]sample

func (r results) add(work row, who side, s sample) {
	r[cell{work, who}] = append(r[cell{work, who}], s)
}

func (r results) seconds(work row, who side) float64 {
	return median(r[cell{work, who}], func(s sample) float64 { return s.wall.Seconds() })
}

func (r results) bytes(work row, who side) float64 {
	return median(r[cell{work, who}], func(s sample) float64 { return float64(s.memory) })
}

// median is NaN for what was not measured, and so is every ratio made from it.
func median(samples []sample, figure func(sample) float64) float64 {
	var values []float64
	for _, s := range samples {
		if value := figure(s); value > 0 {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
