package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// BenchmarkGenerate runs `kubesynth generate` and `cdktf get` on the same cdktf.json, each time in
// an empty project, with providers from the local mirror. `make bench-generate` runs it.
func BenchmarkGenerate(b *testing.B) {
	const runs = 5
	program := filepath.Join(b.TempDir(), "kubesynth.exe")
	testbed.Run(b, exec.Command("go", "build", "-o", program, ourModule+"/cmd/kubesynth"))

	measured := results{}
	benchmark := func(provider testbed.Provider, who side, runs int, command func(b *testing.B, dir string) *exec.Cmd) {
		work := row{name: provider.Name + "-" + provider.Version}
		b.Run(work.name+"/"+string(who), func(b *testing.B) {
			testbed.Mirror(b, provider)
			for range b.N * runs {
				s, err := measure(command(b, emptyProject(b, provider)))
				require.NoError(b, err)
				measured.add(work, who, s)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(measured.seconds(work, who), "median-s")
			b.ReportMetric(measured.bytes(work, who)/mebibyte, "peak-MiB")
			if who == peer {
				b.ReportMetric(measured.seconds(work, peer)/measured.seconds(work, ours), "times-ours")
			}
		})
	}
	for _, provider := range []testbed.Provider{testbed.Kubernetes, testbed.LegacyKubernetes, testbed.Google} {
		benchmark(provider, ours, runs, func(b *testing.B, dir string) *exec.Cmd {
			cmd := exec.Command(program, "generate")
			cmd.Dir, cmd.Env = dir, testbed.Env(b)
			return cmd
		})
	}
	// One run takes minutes.
	benchmark(testbed.Kubernetes, peer, 1, func(b *testing.B, dir string) *exec.Cmd {
		cmd := testbed.Command(b, dir, "cdktf", "get")
		cmd.Env = append(cmd.Env, "NODE_OPTIONS=--max-old-space-size=14000")
		return cmd
	})
}

func emptyProject(b *testing.B, provider testbed.Provider) string {
	dir := b.TempDir()
	testbed.WriteFile(b, filepath.Join(dir, "go.mod"), "module example.com/bench\n\ngo 1.26.0\n")
	testbed.WriteFile(b, filepath.Join(dir, "cdktf.json"), fmt.Sprintf(
		`{"language": "go", "app": "go run .", "codeMakerOutput": "generated", "sendCrashReports": "false", "terraformProviders": ["%s@%s"]}`,
		provider.Source(), provider.Version))
	return dir
}
