package testbed

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// toolDirs lists where scripts/install-tools puts programs.
func toolDirs(t T) []string {
	t.Helper()
	return []string{
		Root(t, ".tools", "env", "bin"),
		Root(t, ".tools", "npm", "node_modules", ".bin"),
		Root(t, ".tools", "graphviz", "bin"),
		Root(t, ".tools", "renderers", "bin"),
		Root(t, ".tools", "dns", "bin"),
		Root(t, ".tools", "cdktn", "node_modules", ".bin"),
	}
}

// Tool returns the path of a program, such as "terraform", "tofu", "kubectl",
// "helm", "node", "cdktf" or "cdktn": the pinned one in .tools, or else the one on PATH.
func Tool(t T, name string) string {
	t.Helper()
	skipIfShort(t, name)
	for _, dir := range toolDirs(t) {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// NPM returns the folder whose node_modules holds cdktf, constructs and the
// official @cdktf/provider-kubernetes.
func NPM(t T) string {
	t.Helper()
	const official = "@cdktf/provider-kubernetes"
	skipIfShort(t, official)
	dir := Root(t, ".tools", "npm")
	if !exists(filepath.Join(dir, "node_modules", official)) {
		Missing(t, official)
	}
	return dir
}

// Peer returns a module of official bindings that scripts/build-peer has built, such as "2.38.0".
// The path has no link in it, so that Go's build cache serves every clone.
func Peer(t T, folder string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(Root(t, ".tools", "peer", folder))
	if err != nil {
		Skip(t, "the official bindings "+folder+" are not built: run `make peers`, which needs micromamba")
	}
	return dir
}

func skipIfShort(t T, tool string) {
	t.Helper()
	if testing.Testing() && testing.Short() {
		t.Skipf("-short leaves out tests that need %s", tool)
	}
}

// Long leaves a test to `make test-full`, so that `make test` fits the time that CI has.
func Long(t T) {
	t.Helper()
	if os.Getenv("LONG_TESTS") == "" {
		t.Skipf("it is long: run `make test-full`, or set LONG_TESTS")
	}
}

// Missing ends a test for want of a tool: it skips, or fails in CI.
func Missing(t T, tool string) {
	t.Helper()
	Skip(t, tool+" is not installed: run `make tools`, which needs micromamba")
}

// Skip ends a test that this machine cannot run: it skips, or fails in CI.
func Skip(t T, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s (CI is set, so this fails instead of skipping)", reason)
	}
	t.Skipf("%s", reason)
}
