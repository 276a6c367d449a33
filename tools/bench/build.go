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
func measureFirstBuild(w *workspace, rows []row, runs int) {
	build := func(name string, who side, executable, cache string) *exec.Cmd {
		cmd := w.build(name, who, executable)
		cmd.Env = append(cmd.Env, "GOCACHE="+cache, "GOCACHEPROG=")
		return cmd
	}
	shopProgram, err := os.ReadFile(filepath.Join(w.root, "examples", "shop", "main.go"))
	w.check(err)
	programs := map[row][]byte{buildRow: workloadsProgram, shopRow: shopProgram}
	for _, work := range rows {
		for _, who := range work.sides(0) {
			w.addProgram(work.name, who, programs[work])
		}
	}
	w.addProgram("empty", ours, emptyProgram)
	log.Println("building cdktf into a private cache")
	cdktfCache := filepath.Join(w.dir, "cdktf-cache")
	w.run(build("empty", ours, os.DevNull, cdktfCache))
	for round := range runs {
		for _, work := range rows {
			for _, who := range work.sides(round) {
				dir, err := os.MkdirTemp(w.dir, "build-")
				w.check(err)
				cache := filepath.Join(dir, "cache")
				w.check(os.CopyFS(cache, os.DirFS(cdktfCache)))
				w.time(work, who, build(work.name, who, filepath.Join(dir, "program"), cache))
				w.check(os.RemoveAll(dir))
			}
		}
	}
}
