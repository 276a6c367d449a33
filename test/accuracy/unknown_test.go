package accuracy

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/persistentvolumev1"
	"github.com/kubesynth/kubesynth/kubernetes/storageclassv1"
	"github.com/kubesynth/kubesynth/podspec"
)

// policy reads blocks as a user's rule does. The last two types have shapes that the API's lack.
var policy = &check.Rule{Name: "policy", Check: func(block *tree.Node, _ *check.Reporter) {
	tree.As[*podspec.PodSpec](block)
	tree.As[*meta.Metadata](block)
	tree.As[*persistentvolumev1.PersistentVolumeV1Config](block)
	tree.As[*storageclassv1.StorageClassV1Config](block)
}}

func TestAValidManifestStaysValidWithAnyValueUnknown(t *testing.T) {
	for _, seed := range newObjectSampler(t, newRandom(fixedSeed)).seeds {
		config := manifestOf(seed.config)
		body := config.Manifest
		before := judge(config)
		for _, at := range objectSites(seed) {
			config.Manifest = at.path.set(body, "${var.unknown}")
			assert.Subset(t, before, judge(config, inspect.Setting{Value: policy}), "%s %s", seed.config["kind"], at.path)
		}
	}
}

func TestAValueOfAnotherShapeInAManifestIsAnError(t *testing.T) {
	for _, seed := range newObjectSampler(t, newRandom(fixedSeed)).seeds {
		for _, at := range objectSites(seed) {
			config := manifestOf(at.path.set(seed.config, []any{[]any{true}}).(object))
			assert.NotEmpty(t, judge(config, inspect.Setting{Value: policy}), "%s %s", seed.config["kind"], at.path)
		}
	}
}

func judge(config any, settings ...inspect.Setting) []diag.Finding {
	return (&inspect.Resource{Config: inspect.Fixed(tree.Build(config))}).Judge(settings)
}
