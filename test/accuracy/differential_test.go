package accuracy

import (
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tf"
)

// The fixed sample is the one whose verdicts and misses are in testdata.
const (
	fixedSeed = 1
	fixedSize = 1500
)

var (
	randomSeed  = flag.Uint64("seed", fixedSeed, "the seed of the sample")
	sampleSize  = flag.Int("mutants", fixedSize, "about how many mutants to draw")
	verdictFile = flag.String("verdicts", "testdata/verdicts.txt", "the file of kept verdicts")
	askAll      = flag.Bool("all", false, "ask the real stack again for every kept verdict")
	update      = flag.Bool("update", false, "replace the file of kept verdicts")
)

const (
	askAgainEvery    = 15
	leastRefused     = 300
	mostInconclusive = 0.02
)

func TestValidateAgreesWithTheRealStack(t *testing.T) {
	schema := testbed.Schema(t, testbed.Kubernetes)
	random := newRandom(*randomSeed)
	seeds := loadSeeds(t, random)
	mutants := newSampler(seeds, schema, random, expressible).sample(*sampleSize)

	isolated := &isolator{schema: schema}
	var seedTrials, mutantTrials []*trial
	for _, seed := range seeds {
		seedTrials = append(seedTrials, isolated.trial(seed, seed.config))
	}
	for _, mutant := range mutants {
		mutantTrials = append(mutantTrials, isolated.trial(mutant.site.seed, mutant.config))
	}
	fixed := *randomSeed == fixedSeed && *sampleSize == fixedSize
	giveVerdicts(t, slices.Concat(seedTrials, mutantTrials), fixed)

	// A faulty seed would make all its mutants count as refused, and as caught. One that applies
	// may still have a trap, and that rule then catches none of its mutants.
	traps := map[*seed][]string{}
	for index, trial := range seedTrials {
		name := trial.resourceType + " " + seeds[index].name
		require.Equal(t, verdict{Outcome: accepted}, trial.verdict, name)
		for _, problem := range problemsOf(t, trial) {
			assert.True(t, isDataLoss(problem), "%s: %v", name, problem)
			traps[seeds[index]] = append(traps[seeds[index]], problem.Rule)
		}
	}
	result := tally{misses: map[string]string{}}
	for index, trial := range mutantTrials {
		result.add(mutants[index], trial.verdict, slices.DeleteFunc(problemsOf(t, trial), func(problem *tf.Problem) bool {
			return slices.Contains(traps[mutants[index].site.seed], problem.Rule)
		}))
	}
	t.Logf("seed %d, %d mutants of %d configs\n%s", *randomSeed, len(mutants), len(seeds), &result)

	assert.GreaterOrEqual(t, result.refused().total, leastRefused, "distinct refused mutations")
	known := readLines(t, "testdata/misses.txt")
	for _, miss := range sortedKeys(result.misses) {
		assert.Contains(t, known, miss, "a new miss: %s", result.misses[miss])
	}
	for _, miss := range known {
		_, missed := result.misses[miss]
		assert.True(t, missed || !fixed, "no longer a miss, so delete it from testdata/misses.txt: %s", miss)
	}
	assert.Empty(t, result.falseAlarms, "false alarms")
	assert.LessOrEqual(t, float64(len(result.inconclusive))/float64(len(mutants)), mostInconclusive, "inconclusive")
}

// giveVerdicts uses the kept verdicts, and asks the real stack for the others. It asks again for a
// sample of the kept ones, and wherever Validate disagrees, so that a report has the real error.
func giveVerdicts(t *testing.T, trials []*trial, fixed bool) {
	kept := readVerdicts(t, *verdictFile, toolVersions(t))
	var asked []*trial
	unknown := 0
	for index, trial := range trials {
		outcome := kept.of(trial)
		if outcome == "" {
			unknown++
		}
		agreed := (outcome == accepted) == (len(slices.DeleteFunc(problemsOf(t, trial), isDataLoss)) == 0)
		if !outcome.isConclusive() || !agreed || index%askAgainEvery == 0 || *askAll {
			asked = append(asked, trial)
		} else {
			trial.Outcome = outcome
		}
	}
	t.Logf("asking the real stack about %d of %d configs; %d have no kept verdict", len(asked), len(trials), unknown)
	askRealStack(t, asked)
	if *update {
		kept.write(t, *verdictFile, trials)
		return
	}

	const remedy = "run `make record-accuracy`, and read the difference"
	for _, trial := range asked {
		if outcome := kept.of(trial); outcome.isConclusive() && trial.Outcome.isConclusive() {
			assert.Equal(t, outcome, trial.Outcome, "the real stack has changed its mind: %s\n%s %s\n%s",
				remedy, trial.resourceType, asJSON(trial.config), trial.Error)
		}
	}
	// Elsewhere the tools may have other versions, which only makes the run longer.
	if fixed && os.Getenv("CI") != "" {
		assert.Zero(t, unknown, "configs with no kept verdict: %s", remedy)
	}
}

func decode(resourceType string, attributes object) (catalog.Config, error) {
	config := catalog.Resources[resourceType].NewConfig()
	return config, tree.Decode(attributes, config)
}

// expressible tells whether a user could write the mutant in Go at all.
func expressible(m *mutant) bool {
	_, err := decode(m.resourceType(), m.config)
	return err == nil
}

func problemsOf(t *testing.T, trial *trial) tf.Problems {
	config, err := decode(trial.resourceType, trial.config)
	require.NoError(t, err)
	var problems tf.Problems
	if err := config.Validate(); err != nil {
		require.ErrorAs(t, err, &problems)
	}
	return problems
}
