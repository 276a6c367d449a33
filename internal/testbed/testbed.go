// Package testbed gives this module's tests the real parts that kubesynth works
// with: Terraform, OpenTofu, pinned providers, the cdktf CLI, a Kubernetes control
// plane and a node. Everything it starts talks only to 127.0.0.1, or within a network namespace of its own.
//
// A test that needs a tool which is not installed is skipped, or fails when the
// CI variable is set. `go test -short` skips every test that needs one.
// scripts/install-tools installs them all.
package testbed

import (
	"os"
	"path/filepath"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

// T is the part of testing.TB that the test bed uses, so that the demo, which
// is not a test, can use the test bed too.
type T interface {
	Helper()
	TempDir() string
	Cleanup(func())
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// The root is found at start-up, before a test can change the working directory.
var goMod, inModule = files.Find(".", "go.mod")

// Root returns the absolute path of the module's root, or of a path under it.
func Root(t T, elem ...string) string {
	t.Helper()
	if !inModule {
		t.Fatalf("no go.mod above the working directory")
	}
	return filepath.Join(filepath.Dir(goMod), filepath.Join(elem...))
}

// Shared returns a path in the folder "shared" beside the module, which holds
// third-party test data. The folder is optional: without it the test is
// skipped, in CI too.
func Shared(t T, elem ...string) string {
	t.Helper()
	path := Root(t, "..", "shared", filepath.Join(elem...))
	if !exists(path) {
		t.Skipf("the optional test data %s is not there", path)
	}
	return path
}

// WriteFile writes a file and the folders above it.
func WriteFile(t T, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o750))
	check(t, os.WriteFile(path, []byte(content), 0o600))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
