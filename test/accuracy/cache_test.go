package accuracy

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// askWithCache is askRealStack for the trials that the file does not hold yet.
// It lets a developer judge changed rules against a large sample in seconds.
func askWithCache(t *testing.T, file string, trials []*trial) {
	cached := map[string]verdict{}
	if text, err := os.ReadFile(file); !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &cached), file)
	}
	var open []*trial
	for _, trial := range trials {
		if trial.verdict = cached[trial.key()]; trial.Outcome == "" {
			open = append(open, trial)
		}
	}
	askRealStack(t, open)
	for _, trial := range open {
		cached[trial.key()] = trial.verdict
	}
	testbed.WriteFile(t, file, asJSON(cached))
}

func (t *trial) key() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(t.resourceType+asJSON(t.config))))
}
