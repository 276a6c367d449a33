package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"

	"github.com/google/go-cmp/cmp"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

//go:embed empty/main.go
var emptyProgram []byte

// measureSynth runs every row once a round, so that a drift in the machine's speed meets them all alike.
func measureSynth(w *workspace, cronJobsProgram []byte, rows []row, runs int, measured results) error {
	built := map[string]bool{}
	for _, r := range rows {
		for _, who := range r.sides(0) {
			if executable := w.executable(r, who); !built[executable] {
				built[executable] = true
				if err := prepareSynth(w, cronJobsProgram, r, who); err != nil {
					return err
				}
			}
		}
	}
	for round := range runs {
		for _, r := range rows {
			for _, who := range r.sides(round) {
				s, err := synth(w, r, who)
				if err != nil {
					return err
				}
				record(measured, r, who, s)
			}
		}
	}
	return nil
}

// prepareSynth builds a row's program and runs it once, which fills jsii's package cache.
func prepareSynth(w *workspace, source []byte, r row, who side) error {
	warmUp := oneRow
	if r == emptyRow {
		source, warmUp = emptyProgram, emptyRow
	}
	log.Println("building", w.executable(r, who))
	if err := w.addProgram(r.program(), who, source); err != nil {
		return err
	}
	if _, err := testbed.Try(w.build(r.program(), who, w.executable(r, who))); err != nil {
		return err
	}
	_, err := synth(w, warmUp, who)
	return err
}

func synth(w *workspace, r row, who side) (sample, error) {
	outdir := w.outdir(r, who)
	if err := errors.Join(os.RemoveAll(outdir), os.MkdirAll(outdir, 0o777)); err != nil {
		return sample{}, err
	}
	cmd := w.command(w.executable(r, who), strconv.Itoa(r.cronJobs))
	cmd.Env = append(cmd.Env, "CDKTF_OUTDIR="+outdir)
	return measure(cmd)
}

func (r row) program() string {
	if r == emptyRow {
		return "empty"
	}
	return "cronjobs"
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
	if count := len(got["kubernetes_cron_job_v1"]); count != r.cronJobs {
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

// readResources returns the resources of an app's only stack, by type and name.
func readResources(outdir string) (map[string]map[string]any, error) {
	stacks := filepath.Join(outdir, "stacks")
	entries, err := os.ReadDir(stacks)
	if err != nil {
		return nil, err
	}
	if len(entries) != 1 {
		return nil, fmt.Errorf("%s has %d stacks, and the program must make one", stacks, len(entries))
	}
	text, err := os.ReadFile(filepath.Join(stacks, entries[0].Name(), "cdk.tf.json"))
	if err != nil {
		return nil, err
	}
	var stack struct{ Resource map[string]map[string]any }
	err = json.Unmarshal(text, &stack)
	return stack.Resource, err
}
