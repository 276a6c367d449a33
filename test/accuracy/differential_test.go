package accuracy

import (
	"cmp"
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/test/accuracy/pool"
	"github.com/kubesynth/kubesynth/tf"
)

// The fixed pool is the one whose verdicts and misses are in testdata.
const (
	fixedSeed    = 1
	fixedSize    = 1500
	fixedObjects = 3000
)

var (
	randomSeed  = flag.Uint64("seed", fixedSeed, "the seed of the pool of mutants")
	sampleSize  = flag.Int("mutants", fixedSize, "about how many mutants of typed configs to make")
	objectCount = flag.Int("objects", fixedObjects, "how many mutants of Kubernetes objects to make")
	keptDir     = flag.String("kept", "", "the folder of another pool's verdicts and pinned misses")
	update      = flag.Bool("update", false, "replace the kept verdicts")
)

const (
	leastRefused     = 300
	mostInconclusive = 0.02
)

func isFixedPool() bool {
	return *randomSeed == fixedSeed && *sampleSize == fixedSize && *objectCount == fixedObjects
}

// keptFile returns the path of a file about this pool. Another pool starts with none.
func keptFile(t *testing.T, name string) string {
	if *keptDir == "" && isFixedPool() {
		return filepath.Join("testdata", name)
	}
	return filepath.Join(cmp.Or(*keptDir, t.TempDir()), name)
}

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
	giveVerdicts(t, keptFile(t, "verdicts.txt"), oracleFlags, slices.Concat(seedTrials, mutantTrials))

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
	pool.Pinned(t, keptFile(t, "misses.txt"), result.misses)
	assert.Empty(t, result.falseAlarms, "false alarms")
	assert.LessOrEqual(t, float64(len(result.inconclusive))/float64(len(mutants)), mostInconclusive, "inconclusive")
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
