package main

import (
	_ "embed"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed workloads/main.go
var workloadsProgram []byte

// measureFirstBuild starts each build from a copy of a private cache that holds only what an empty
// cdktf app needs. So each side pays for all of its other dependencies, the standard library's
// included, and the machine's own cache is neither read nor changed.
func measureFirstBuild(w *workspace, runs int) {
	build := func(name string, who side, executable, cache string) *exec.Cmd {
		cmd := w.build(name, who, executable)
		cmd.Env = append(cmd.Env, "GOCACHE="+cache, "GOCACHEPROG=")
		return cmd
	}
	for _, who := range buildRow.sides(0) {
		w.addProgram("workloads", who, workloadsProgram)
	}
	w.addProgram("empty", ours, emptyProgram)
	log.Println("building cdktf into a private cache")
	cdktfCache := filepath.Join(w.dir, "cdktf-cache")
	w.run(build("empty", ours, os.DevNull, cdktfCache))
	for round := range runs {
		for _, who := range buildRow.sides(round) {
			dir, err := os.MkdirTemp(w.dir, "build-")
			w.check(err)
			cache := filepath.Join(dir, "cache")
			w.check(os.CopyFS(cache, os.DirFS(cdktfCache)))
			w.time(buildRow, who, build("workloads", who, filepath.Join(dir, "workloads"), cache))
			w.check(os.RemoveAll(dir))
		}
	}
}
