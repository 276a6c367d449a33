package program

import (
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestArgumentsMeetNoShell(t *testing.T) {
	text, err := Output(TimeLimit, "echo", "$HOME; `date`")
	require.NoError(t, err)
	assert.Equal(t, "$HOME; `date`\n", text)
}

func TestFailures(t *testing.T) {
	_, err := Output(TimeLimit, "kubesynth-has-no-such-program")
	assert.ErrorIs(t, err, exec.ErrNotFound)

	_, err = Output(TimeLimit, "sh", "-c", "echo half; echo 'Error: no chart' >&2; exit 1")
	assert.EqualError(t, err, "sh failed: no chart")

	_, err = Output(TimeLimit, "false")
	assert.EqualError(t, err, "false failed: exit status 1")

	_, err = Output(TimeLimit, "yes")
	assert.EqualError(t, err, "yes printed more than the limit of 32 MiB")

	_, err = Output(10*time.Millisecond, "sleep", "600")
	assert.ErrorContains(t, err, "sleep did not finish within the limit of 10ms")
}
