package main

import (
	_ "embed"
	"log"
	"os"
	"path/filepath"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

//go:embed workloads/main.go
var workloadsProgram []byte

// measureFirstBuild starts each build from a copy of a private cache that holds only what an empty
// cdktf app needs. So each side pays for all of its other dependencies, the standard library's
// included, and the machine's own cache is neither read nor changed.
func measureFirstBuild(w *workspace, runs int, measured results) error {
	for _, who := range buildRow.sides(0) {
		if err := w.addProgram("workloads", who, workloadsProgram); err != nil {
			return err
		}
	}
	if err := w.addProgram("empty", ours, emptyProgram); err != nil {
		return err
	}
	log.Println("building cdktf into a private cache")
	cdktfCache := filepath.Join(w.dir, "cdktf-cache")
	cmd := w.build("empty", ours, os.DevNull)
	cmd.Env = append(cmd.Env, privateCache(cdktfCache)...)
	if _, err := testbed.Try(cmd); err != nil {
		return err
	}
	for round := range runs {
		for _, who := range buildRow.sides(round) {
			s, err := firstBuild(w, who, cdktfCache)
			if err != nil {
				return err
			}
			record(measured, buildRow, who, s)
		}
	}
	return nil
}

func firstBuild(w *workspace, who side, cdktfCache string) (sample, error) {
	dir, err := os.MkdirTemp(w.dir, "build-")
	if err != nil {
		return sample{}, err
	}
	defer os.RemoveAll(dir)
	cache := filepath.Join(dir, "cache")
	if err := os.CopyFS(cache, os.DirFS(cdktfCache)); err != nil {
		return sample{}, err
	}
	cmd := w.build("workloads", who, filepath.Join(dir, "workloads"))
	cmd.Env = append(cmd.Env, privateCache(cache)...)
	return measure(cmd)
}

func privateCache(dir string) []string {
	return []string{"GOCACHE=" + dir, "GOCACHEPROG="}
}
