package rendering

import (
	"fmt"
	"math/rand/v2"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
)

// thin leaves out optional fields at random.
func thin(value any, block *fields.Block, random *rand.Rand) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			thin(element, block, random)
		}
	case object:
		for _, name := range sorted(value) {
			if field := block.Field(name); !field.Terraform.Required && random.IntN(4) == 0 {
				delete(value, name)
			} else if field.Child != nil {
				thin(value[name], field.Child, random)
			}
		}
	}
}

func bodies(resources []*inspect.Resource) map[string]object {
	byAddress := map[string]object{}
	for _, d := range sent.DeclareAll(resources) {
		byAddress[d.Address] = d.Body.Data().(object)
	}
	return byAddress
}

func TestGoConfigsStacksAndPlansGiveTheSameBodies(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 1))
	written, resources := handWritten(t), configs{}
	delete(written["kubernetes_secret_v1"], "write_only") // A plan holds no write-only value.
	var fromGo []*inspect.Resource
	for _, resourceType := range sorted(written) {
		for _, name := range sorted(written[resourceType]) {
			body := written[resourceType][name]
			thin(body, fields.ResourceOf(resourceType).Root(), random)
			config := catalog.Resources[resourceType].NewConfig()
			require.NoError(t, tree.Decode(body, config))
			fromGo = append(fromGo, &inspect.Resource{Address: fmt.Sprint(resourceType, ".", name), Config: inspect.Fixed(tree.Build(config))})
			resources.add(t, resourceType, name, config.ToTerraform())
		}
	}
	output, workspace := synthesize(t, resources)
	for name, source := range map[string]stacks.Source{"stack": {Output: output}, "plan": plan(workspace)} {
		app, err := stacks.Load(source)
		require.NoError(t, err)
		assert.Empty(t, gocmp.Diff(bodies(fromGo), bodies(app.Resources)), "-Go +%s", name)
	}
}
