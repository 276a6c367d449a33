package testbed_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestToolsEndWhenTheTestProcessCrashes(t *testing.T) {
	const crashVariable = "TESTBED_CRASH"
	tool := testbed.Command(t, "", "sleep", "300")
	if os.Getenv(crashVariable) != "" {
		require.NoError(t, tool.Start())
		fmt.Println(tool.Process.Pid)
		os.Exit(3)
	}

	crashing := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	crashing.Env = append(os.Environ(), crashVariable+"=1", "TMPDIR="+t.TempDir())
	pid, err := crashing.Output()
	require.EqualError(t, err, "exit status 3")
	assert.Eventually(t, func() bool {
		// A zombie has an empty command line.
		commandLine, _ := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/cmdline")
		return len(commandLine) == 0
	}, time.Minute, 10*time.Millisecond)
}
