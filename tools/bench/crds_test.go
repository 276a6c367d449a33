package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// BenchmarkGenerateCRDs runs `kubesynth generate crd` and `cdk8s import` on one file that has the
// published CRDs, each time in an empty project. `make bench-crds` runs it.
func BenchmarkGenerateCRDs(b *testing.B) {
	paths, err := filepath.Glob(filepath.Join(testbed.Shared(b, "crds"), "*.crd.yaml"))
	require.NoError(b, err)
	var joined string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(b, err)
		joined += "---\n" + string(text)
	}
	input, program := filepath.Join(b.TempDir(), "crds.yaml"), filepath.Join(b.TempDir(), "kubesynth.exe")
	testbed.WriteFile(b, input, joined)
	testbed.Run(b, exec.Command("go", "build", "-o", program, ourModule+"/cmd/kubesynth"))

	measured, work := results{}, row{name: "crds"}
	benchmark := func(who side, runs int, command ...string) {
		b.Run(filepath.Base(command[0]), func(b *testing.B) {
			if _, err := exec.LookPath(command[0]); err != nil {
				b.Skip(err)
			}
			for range b.N * runs {
				cmd := exec.Command(command[0], command[1:]...)
				cmd.Dir, cmd.Env = b.TempDir(), testbed.Env(b)
				testbed.WriteFile(b, filepath.Join(cmd.Dir, "go.mod"), "module example.com/bench\n\ngo 1.26.0\n")
				s, err := measure(cmd)
				require.NoError(b, err)
				measured.add(work, who, s)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(measured.seconds(work, who), "median-s")
			b.ReportMetric(measured.bytes(work, who)/mebibyte, "peak-MiB")
		})
	}
	benchmark(ours, 5, program, "generate", "crd", input, "--out", "gen")
	// One run takes minutes.
	benchmark(peer, 1, "cdk8s", "import", input, "--language=go", "--output=gen", "--no-save", "--no-check-upgrade")
}
