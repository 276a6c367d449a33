package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

const (
	ourModule   = "github.com/kubesynth/kubesynth"
	peerModule  = "example.com/peer/kubernetes"
	peerVersion = "3.1.0"
)

// workspace is a Go module outside the checkout that holds both sides' programs, one a folder.
// Any failure in it ends the benchmark.
type workspace struct {
	ctx       context.Context
	root, dir string
	temporary bool
	measured  results
}

// newWorkspace makes the module in a folder of its own under dir, or in a temporary one if dir is empty.
func newWorkspace(ctx context.Context, dir string) *workspace {
	w := &workspace{ctx: ctx, temporary: dir == "", measured: results{}}
	w.root = strings.TrimSpace(w.run(exec.CommandContext(ctx, "go", "list", "-m", "-f={{.Dir}}", ourModule)))
	var err error
	if w.temporary {
		w.dir, err = os.MkdirTemp("", "kubesynth-bench-")
	} else {
		w.dir, err = filepath.Abs(filepath.Join(dir, "kubesynth-bench"))
	}
	w.check(err)
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(w.root, name))
		w.check(err)
		w.write(name, text)
	}
	w.run(w.command("go", "mod", "edit", "-module=example.com/bench"))
	w.require(ourModule, w.root)
	return w
}

func (w *workspace) close() {
	if w.temporary {
		_ = os.RemoveAll(w.dir)
	}
}

func (w *workspace) check(err error) {
	if err != nil {
		w.close()
		log.Fatalln("bench:", err)
	}
}

func (w *workspace) run(cmd *exec.Cmd) string {
	out, err := testbed.Try(cmd)
	w.check(err)
	return out
}

func (w *workspace) require(module, dir string) {
	w.run(w.command("go", "mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+dir))
}

func (w *workspace) write(name string, content []byte) {
	path := filepath.Join(w.dir, name)
	w.check(os.MkdirAll(filepath.Dir(path), 0o777))
	w.check(os.WriteFile(path, content, 0o666))
}

// addProgram writes a program as the package ./NAME/SIDE. Only the peer's copy is changed.
func (w *workspace) addProgram(name string, who side, source []byte) {
	if who == peer {
		bindings := filepath.Join(w.root, ".tools", "peer", peerVersion)
		if _, err := os.Stat(bindings); err != nil {
			w.check(fmt.Errorf("the official bindings are not built: run scripts/build-peer %s (%w)", peerVersion, err))
		}
		w.require(peerModule, bindings)
		source = withPeerImports(source)
	}
	w.write(filepath.Join(name, string(who), "main.go"), source)
}

func withPeerImports(source []byte) []byte {
	packages := []byte(`"` + peerModule + "/generated/hashicorp/kubernetes/")
	source = bytes.ReplaceAll(source, []byte(`"`+ourModule+"/kubernetes/"), packages)
	return bytes.ReplaceAll(source, []byte(`"`+ourModule+"/"), packages)
}

// build prepares the build of a program from addProgram.
func (w *workspace) build(name string, who side, executable string) *exec.Cmd {
	// Without -trimpath, the build cache would tell one workspace's packages from another's.
	return w.command("go", "build", "-trimpath", "-buildvcs=false", "-o", executable, "./"+name+"/"+string(who))
}

func (w *workspace) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.ctx, program, args...)
	cmd.Dir = w.dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	return cmd
}

// measure runs a command that must succeed.
func measure(cmd *exec.Cmd) (sample, error) {
	start := time.Now()
	if _, err := testbed.Try(cmd); err != nil {
		return sample{}, err
	}
	return sample{wall: time.Since(start), memory: peakMemory(cmd.ProcessState)}, nil
}

// time runs a command as one run of a row.
func (w *workspace) time(work row, who side, cmd *exec.Cmd) {
	s, err := measure(cmd)
	w.check(err)
	w.record(work, who, s)
}

// record keeps a run and shows it as progress.
func (w *workspace) record(work row, who side, s sample) {
	w.measured.add(work, who, s)
	log.Printf("%s, %s: %s", work.title, who, formatSeconds(s.wall.Seconds()))
}
