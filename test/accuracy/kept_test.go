package accuracy

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/test/accuracy/pool"
)

// letters stand for the outcomes in a file of verdicts.
var letters = map[outcome]string{accepted: "a", refusedEarly: "p", refusedAtApply: "r", inconclusive: "i"}

const legend = "# A config's key, and its verdict: a accepted, p refused by validate or plan, r refused at apply, i inconclusive.\n"

// keptVerdicts are the real stack's earlier answers. A key covers the config, the tools' versions
// and the cluster's flags, so an answer is never used for another question.
type keptVerdicts struct {
	tools    string
	flags    testbed.Flags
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

func readVerdicts(t *testing.T, file, tools string, flags testbed.Flags) *keptVerdicts {
	kept := &keptVerdicts{tools: tools, flags: flags, outcomes: map[string]outcome{}}
	byLetter := map[string]outcome{}
	for outcome, letter := range letters {
		byLetter[letter] = outcome
	}
	for _, line := range pool.Lines(t, file) {
		key, letter, _ := strings.Cut(line, " ")
		require.Contains(t, byLetter, letter, "%s: %s", file, line)
		kept.outcomes[key] = byLetter[letter]
	}
	return kept
}

func (k *keptVerdicts) key(trial *trial) string {
	sum := sha256.Sum256([]byte(asJSON([]any{k.tools, k.flags.APIServer, k.flags.ControllerManager, trial.resourceType, trial.config})))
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

// askAgainOneIn is the share of the kept verdicts that a run puts to the real stack again.
const askAgainOneIn = 15

// giveVerdicts gives each trial its kept verdict. It asks the real stack where there is none, and about
// this commit's part of the others. A kept verdict has no error text: -all gives a report that.
func giveVerdicts(t *testing.T, file string, flags testbed.Flags, trials []*trial) {
	kept := readVerdicts(t, file, toolVersions(t), flags)
	again := pool.Draw(t, trials, len(trials)/askAgainOneIn)
	var asked []*trial
	unknown := 0
	for _, trial := range trials {
		outcome := kept.of(trial)
		if outcome == "" {
			unknown++
		}
		if !outcome.isConclusive() || slices.Contains(again, trial) {
			asked = append(asked, trial)
		} else {
			trial.Outcome = outcome
		}
	}
	t.Logf("asking the real stack about %d of %d configs; %d have no kept verdict", len(asked), len(trials), unknown)
	askRealStack(t, flags, asked)
	if *update {
		kept.write(t, file, trials)
		return
	}

	const remedy = "run `make record-accuracy`, and read the difference"
	for _, trial := range asked {
		switch outcome := kept.of(trial); {
		case !outcome.isConclusive():
		case !trial.Outcome.isConclusive(): // as after a timeout on a busy machine
			trial.verdict = verdict{Outcome: outcome}
		default:
			assert.Equal(t, outcome, trial.Outcome, "the real stack has changed its mind: %s\n%s %s\n%s",
				remedy, trial.resourceType, asJSON(trial.config), trial.Error)
		}
	}
	// Elsewhere the tools may have other versions, which only makes the run longer.
	if isFixedPool() && os.Getenv("CI") != "" {
		assert.Zero(t, unknown, "configs with no kept verdict: %s", remedy)
	}
}

func TestAKeptVerdictServesOnlyTheSameConfigAndTools(t *testing.T) {
	file := t.TempDir() + "/verdicts.txt"
	judged := &trial{"kubernetes_secret_v1", object{"type": "a"}, verdict{Outcome: refusedAtApply}}
	readVerdicts(t, file, "version 1", oracleFlags).write(t, file, []*trial{judged})

	kept := readVerdicts(t, file, "version 1", oracleFlags)
	assert.Equal(t, refusedAtApply, kept.of(judged))
	assert.Empty(t, kept.of(&trial{resourceType: judged.resourceType, config: object{"type": "b"}}))
	assert.Empty(t, kept.of(&trial{resourceType: "kubernetes_secret", config: judged.config}))
	assert.Empty(t, readVerdicts(t, file, "version 2", oracleFlags).of(judged))
}
