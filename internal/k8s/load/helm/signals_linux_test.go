package helm

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestASignalDuringARenderLeavesNoValuesAndNoHelm(t *testing.T) {
	if chart, isProgram := os.LookupEnv("SLOW_CHART"); isProgram {
		opened, err := Open(chart, nil)
		require.NoError(t, err)
		_, _, err = Render{Chart: opened, Name: "slow", Namespace: "default", Values: (&Values{}).With(map[string]any{"password": "hunter2"})}.offline(asGiven)
		t.Fatal("the program outlived the signal:", err)
	}
	testbed.Tool(t, "helm")
	chart := t.TempDir()
	testbed.WriteFile(t, filepath.Join(chart, "Chart.yaml"), "{apiVersion: v2, name: slow, version: 1.0.0}")
	testbed.WriteFile(t, filepath.Join(chart, "templates/slow.yaml"), "{{ range until 30000 }}{{ range until 30000 }}{{ end }}{{ end }}")
	var temporary string
	helmRuns := func() bool {
		processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		return slices.ContainsFunc(processes, func(file string) bool {
			arguments, _ := os.ReadFile(file)
			return strings.Contains(string(arguments), temporary) && strings.Contains(string(arguments), "--values")
		})
	}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		temporary = t.TempDir()
		program := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		program.Env = append(testbed.Env(t), "SLOW_CHART="+chart, "TMPDIR="+temporary)
		require.NoError(t, program.Start())
		assert.Eventually(t, helmRuns, time.Minute, 20*time.Millisecond)
		values, _ := filepath.Glob(filepath.Join(temporary, "*", "values-*"))
		assert.Len(t, values, 1)

		require.NoError(t, program.Process.Signal(signal))
		assert.EqualError(t, program.Wait(), "signal: "+signal.String())
		assert.False(t, helmRuns())
		left, _ := filepath.Glob(filepath.Join(temporary, "kubesynth*")) // jsii unpacks its own code beside them.
		assert.Empty(t, left)
	}
}
