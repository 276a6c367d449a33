package main

import (
	"bytes"
	"context"
	"fmt"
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
type workspace struct {
	ctx       context.Context
	root, dir string
}

// newWorkspace makes the module in a folder of its own under dir, or in a temporary one if dir is empty.
func newWorkspace(ctx context.Context, dir string) (*workspace, error) {
	root, err := testbed.Try(exec.CommandContext(ctx, "go", "list", "-m", "-f={{.Dir}}", ourModule))
	if err != nil {
		return nil, err
	}
	if dir == "" {
		dir, err = os.MkdirTemp("", "kubesynth-bench-")
	} else {
		dir, err = filepath.Abs(filepath.Join(dir, "kubesynth-bench"))
	}
	if err != nil {
		return nil, err
	}
	w := &workspace{ctx: ctx, root: strings.TrimSpace(root), dir: dir}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(w.root, name))
		if err != nil {
			return nil, err
		}
		if err := w.write(name, text); err != nil {
			return nil, err
		}
	}
	if _, err := testbed.Try(w.command("go", "mod", "edit", "-module=example.com/bench")); err != nil {
		return nil, err
	}
	return w, w.require(ourModule, w.root)
}

func (w *workspace) require(module, dir string) error {
	_, err := testbed.Try(w.command("go", "mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+dir))
	return err
}

func (w *workspace) write(name string, content []byte) error {
	path := filepath.Join(w.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}

// addProgram writes a program as the package ./NAME/SIDE. Only the peer's copy is changed.
func (w *workspace) addProgram(name string, who side, source []byte) error {
	if who == peer {
		bindings := filepath.Join(w.root, ".tools", "peer", peerVersion)
		if _, err := os.Stat(bindings); err != nil {
			return fmt.Errorf("the official bindings are not built: run scripts/build-peer %s (%w)", peerVersion, err)
		}
		if err := w.require(peerModule, bindings); err != nil {
			return err
		}
		source = withPeerImports(source)
	}
	return w.write(filepath.Join(name, string(who), "main.go"), source)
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
