package accuracy

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// letters stand for the outcomes in a file of verdicts.
var letters = map[outcome]string{accepted: "a", refusedEarly: "p", refusedAtApply: "r", inconclusive: "i"}

const legend = "# A config's key, and its verdict: a accepted, p refused by validate or plan, r refused at apply, i inconclusive.\n"

// keptVerdicts are the real stack's earlier answers. A key covers the config, the tools' versions
// and the cluster's flags, so an answer is never used for another question.
type keptVerdicts struct {
	tools    string
	outcomes map[string]outcome
}

// toolVersions asks the programs themselves, since they may come from PATH.
func toolVersions(t *testing.T) string {
	firstLine := func(tool, argument string) string {
		line, _, _ := strings.Cut(testbed.Run(t, testbed.Command(t, "", tool, argument)), "\n")
		return line
	}
	return fmt.Sprintf("%s, provider %s, %s", firstLine("terraform", "version"), testbed.Kubernetes.Version, firstLine("kube-apiserver", "--version"))
}

func readVerdicts(t *testing.T, file, tools string) *keptVerdicts {
	kept := &keptVerdicts{tools: tools, outcomes: map[string]outcome{}}
	byLetter := map[string]outcome{}
	for outcome, letter := range letters {
		byLetter[letter] = outcome
	}
	for _, line := range readLines(t, file) {
		key, letter, _ := strings.Cut(line, " ")
		require.Contains(t, byLetter, letter, "%s: %s", file, line)
		kept.outcomes[key] = byLetter[letter]
	}
	return kept
}

// readLines returns a file's lines without comments. A missing file has none.
func readLines(t *testing.T, file string) []string {
	text, err := os.ReadFile(file)
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

func (k *keptVerdicts) key(trial *trial) string {
	sum := sha256.Sum256([]byte(asJSON([]any{k.tools, oracleFlags.APIServer, oracleFlags.ControllerManager, trial.resourceType, trial.config})))
	return fmt.Sprintf("%x", sum[:6])
}

// of returns a trial's kept outcome, or "".
func (k *keptVerdicts) of(trial *trial) outcome { return k.outcomes[k.key(trial)] }

// write replaces the file with the verdicts of these trials.
func (k *keptVerdicts) write(t *testing.T, file string, trials []*trial) {
	var lines []string
	for _, trial := range trials {
		lines = append(lines, k.key(trial)+" "+letters[trial.Outcome]+"\n")
	}
	slices.Sort(lines)
	testbed.WriteFile(t, file, "# "+k.tools+"\n"+legend+strings.Join(slices.Compact(lines), ""))
}

func TestAKeptVerdictServesOnlyTheSameConfigAndTools(t *testing.T) {
	file := t.TempDir() + "/verdicts.txt"
	judged := &trial{"kubernetes_secret_v1", object{"type": "a"}, verdict{Outcome: refusedAtApply}}
	readVerdicts(t, file, "version 1").write(t, file, []*trial{judged})

	kept := readVerdicts(t, file, "version 1")
	assert.Equal(t, refusedAtApply, kept.of(judged))
	assert.Empty(t, kept.of(&trial{resourceType: judged.resourceType, config: object{"type": "b"}}))
	assert.Empty(t, kept.of(&trial{resourceType: "kubernetes_secret", config: judged.config}))
	assert.Empty(t, readVerdicts(t, file, "version 2").of(judged))
}
