// Bench measures kubesynth against the official Go bindings, the peer, and says which speed
// targets are met. `make bench` builds the peer and runs it:
//
//	make bench
//	make bench BENCHFLAGS='-rows=empty,1,100,1000 -runs=3'
//
// The report goes to standard output and progress to standard error. A missed target is only
// reported; the exit code is 1 when a run fails or the two sides synthesize different resources.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

type options struct {
	rows            []row
	runs, buildRuns int
	program, keep   string
}

func main() {
	log.SetFlags(0)
	opts := options{rows: allRows}
	flag.Func("rows", "the `rows` to measure, from "+rowNames(allRows)+" (default all)", func(list string) (err error) {
		opts.rows, err = parseRows(list)
		return err
	})
	flag.IntVar(&opts.runs, "runs", 5, "runs of each row but build and shop")
	flag.IntVar(&opts.buildRuns, "build-runs", 3, "runs of the rows build and shop")
	flag.StringVar(&opts.program, "program", "", "the `file` of the program that synthesizes N CronJobs (default ../shared/bench-program.go.txt)")
	flag.StringVar(&opts.keep, "keep", "", "keep the programs and their output under this `folder`, for profiling")
	flag.Parse()
	if flag.NArg() > 0 || opts.runs < 1 || opts.buildRuns < 1 {
		log.Println("bench takes no arguments, and at least one run")
		flag.Usage()
		os.Exit(2)
	}
	run(opts)
}

func run(opts options) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	w := newWorkspace(ctx, opts.keep)
	defer w.close()

	path := cmp.Or(opts.program, filepath.Join(w.root, "..", "shared", "bench-program.go.txt"))
	program, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && opts.program == "" {
		fmt.Printf("%s is not there, so its rows are left out. Name a copy with -program.\n\n", path)
		opts.rows = slices.DeleteFunc(slices.Clone(opts.rows), func(r row) bool { return r.cronJobs > 0 && !r.varied })
	} else {
		w.check(err)
	}

	synthRows := slices.DeleteFunc(slices.Clone(opts.rows), func(r row) bool { return r == buildRow || r == shopRow || r == plainRow })
	measureSynth(w, program, synthRows, opts.runs)
	if buildRows := slices.DeleteFunc(slices.Clone(opts.rows), func(r row) bool { return r != buildRow && r != shopRow }); len(buildRows) > 0 {
		measureFirstBuild(w, buildRows, opts.buildRuns)
	}
	if slices.Contains(opts.rows, plainRow) {
		measurePlainGo(w, opts.runs)
	}
	// Linux counts a parent's peak memory as its child's, so large files are read only now.
	for _, r := range synthRows {
		if err := checkOutput(w, r); err != nil {
			w.check(fmt.Errorf("%s: %w", r.title, err))
		}
	}

	node := w.run(w.command("node", "--version"))
	fmt.Printf("%s/%s, %d cores, %s, Node.js %s. The peer is `cdktf get` for hashicorp/kubernetes %s.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), strings.TrimSpace(node), peerVersion)
	fmt.Print("Figures are medians. Memory is the peak of the largest single process.\n\n")
	w.check(writeReport(os.Stdout, w.measured))
	if compared := slices.DeleteFunc(synthRows, func(r row) bool { return !r.hasPeer }); len(compared) > 0 {
		fmt.Printf("\nBoth sides synthesized equal resource JSON in rows %s.\n", rowNames(compared))
	}
}
