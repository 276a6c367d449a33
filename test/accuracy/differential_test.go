package accuracy

import (
	"flag"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tf"
)

var (
	randomSeed = flag.Uint64("seed", 1, "the seed of the sample")
	sampleSize = flag.Int("mutants", 1500, "about how many mutants to draw")
	cacheFile  = flag.String("verdicts", "", "a file that keeps the real stack's verdicts between runs")
)

const (
	leastRefused     = 300
	leastCaught      = 0.95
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
	if trials := slices.Concat(seedTrials, mutantTrials); *cacheFile == "" {
		askRealStack(t, trials)
	} else {
		askWithCache(t, *cacheFile, trials)
	}

	// A faulty seed would make all its mutants count as refused, and as caught.
	for index, trial := range seedTrials {
		name := trial.resourceType + " " + seeds[index].name
		require.Equal(t, verdict{Outcome: accepted}, trial.verdict, name)
		assert.Empty(t, problemsOf(t, trial), name)
	}
	var result tally
	for index, trial := range mutantTrials {
		result.add(mutants[index], trial.verdict, problemsOf(t, trial))
	}
	t.Logf("seed %d, %d mutants of %d configs\n%s", *randomSeed, len(mutants), len(seeds), &result)

	assert.GreaterOrEqual(t, result.refused().total, leastRefused, "distinct refused mutations")
	assert.GreaterOrEqual(t, result.refused().share(), leastCaught, "caught, of all that are refused")
	assert.GreaterOrEqual(t, result.atApply.share(), leastCaught, "caught, of those refused only at apply")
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
