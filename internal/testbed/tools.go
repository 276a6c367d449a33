package testbed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// skipLogVariable names a file that collects one line for each skipped test,
// since go test hides skips unless it is verbose. scripts/test sums it up.
const skipLogVariable = "KUBESYNTH_SKIP_LOG"

// toolDirs lists where scripts/install-tools puts programs.
func toolDirs(t T) []string {
	t.Helper()
	return []string{
		Root(t, ".tools", "env", "bin"),
		Root(t, ".tools", "npm", "node_modules", ".bin"),
		Root(t, ".tools", "cdktn", "node_modules", ".bin"),
	}
}

// Tool returns the path of a program, such as "terraform", "tofu", "kubectl",
// "node", "cdktf" or "cdktn": the pinned one in .tools, or else the one on PATH.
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

func skipIfShort(t T, tool string) {
	t.Helper()
	if testing.Testing() && testing.Short() {
		t.Skipf("-short leaves out tests that need %s", tool)
	}
}

// Missing ends a test for want of a tool: it skips, or fails in CI.
func Missing(t T, tool string) {
	t.Helper()
	message := tool + " is not installed: run `make tools`, which needs micromamba"
	if os.Getenv("CI") != "" {
		t.Fatalf("%s (CI is set, so this fails instead of skipping)", message)
	}
	if path := os.Getenv(skipLogVariable); path != "" {
		log, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		check(t, err)
		_, err = fmt.Fprintf(log, "%s\t%s\n", tool, t.Name())
		check(t, err)
		check(t, log.Close())
	}
	t.Skipf("%s", message)
}
