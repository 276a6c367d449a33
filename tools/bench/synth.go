package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/google/go-cmp/cmp"
)

//go:embed empty/main.go
var emptyProgram []byte

//go:embed varied/main.go
var variedProgram []byte

// measureSynth runs every row once a round, so that a drift in the machine's speed meets them all alike.
func measureSynth(w *workspace, cronJobsProgram []byte, rows []row, runs int) {
	sources := map[string][]byte{"empty": emptyProgram, "varied": variedProgram, "cronjobs": cronJobsProgram}
	built := map[string]bool{}
	for _, r := range rows {
		for _, who := range r.sides(0) {
			if executable := w.executable(r, who); !built[executable] {
				built[executable] = true
				prepareSynth(w, sources[r.program()], r, who)
			}
		}
	}
	for round := range runs {
		for _, r := range rows {
			for _, who := range r.sides(round) {
				w.time(r, who, w.synth(r, who))
			}
		}
	}
}

// prepareSynth builds a row's program and runs it once, which fills jsii's package cache.
func prepareSynth(w *workspace, source []byte, r row, who side) {
	log.Println("building", w.executable(r, who))
	w.addProgram(r.program(), who, source)
	w.run(w.build(r.program(), who, w.executable(r, who)))
	r.cronJobs = 1
	w.run(w.synth(r, who))
}

// synth prepares a run of a row's program, into an empty folder.
func (w *workspace) synth(r row, who side) *exec.Cmd {
	outdir := w.outdir(r, who)
	w.check(errors.Join(os.RemoveAll(outdir), os.MkdirAll(outdir, 0o777)))
	cmd := w.command(w.executable(r, who), strconv.Itoa(r.cronJobs), r.name)
	cmd.Env = append(cmd.Env, "CDKTF_OUTDIR="+outdir)
	return cmd
}

func (r row) program() string {
	switch {
	case r.name == emptyRow.name:
		return "empty"
	case r.varied:
		return "varied"
	default:
		return "cronjobs"
	}
}

func (w *workspace) executable(r row, who side) string {
	return filepath.Join(w.dir, "bin", r.program()+"-"+string(who))
}

func (w *workspace) outdir(r row, who side) string {
	return filepath.Join(w.dir, "out", r.name+"-"+string(who))
}

// checkOutput makes sure that a row's last runs did all the work, and both sides the same work.
func checkOutput(w *workspace, r row) error {
	if r.cronJobs == 0 {
		return nil
	}
	got, err := readResources(w.outdir(r, ours))
	if err != nil {
		return err
	}
	if count := len(got); count != r.cronJobs {
		return fmt.Errorf("the output has %d CronJobs", count)
	}
	if !r.hasPeer {
		return nil
	}
	want, err := readResources(w.outdir(r, peer))
	if err != nil {
		return err
	}
	if difference := cmp.Diff(want, got); difference != "" {
		return fmt.Errorf("the resources differ (-%s +%s):\n%.4000s", peer, ours, difference)
	}
	return nil
}

// readResources returns the CronJobs of all an app's stacks, by name.
func readResources(outdir string) (map[string]any, error) {
	files, err := filepath.Glob(filepath.Join(outdir, "stacks", "*", "cdk.tf.json"))
	if err != nil {
		return nil, err
	}
	cronJobs := map[string]any{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		var stack struct{ Resource map[string]map[string]any }
		if err := json.Unmarshal(text, &stack); err != nil {
			return nil, err
		}
		maps.Copy(cronJobs, stack.Resource["kubernetes_cron_job_v1"])
	}
	return cronJobs, nil
}
