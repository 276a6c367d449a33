package fields

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

func walk(block *Block, visit func(*Block, *Field)) {
	for _, field := range block.Fields {
		if visit(block, field); field.Child != nil {
			walk(field.Child, visit)
		}
	}
}

func at(block *Block, names ...string) (field *Field) {
	for _, name := range names {
		field = block.Field(name)
		block = field.Child
	}
	return field
}

func TestHandWrittenTablesNameRealFields(t *testing.T) {
	known := map[string]*Field{}
	for _, resource := range Resources {
		require.NotNil(t, resource.Root(), resource.Type)
		walk(resource.Root(), func(block *Block, field *Field) {
			known[block.APIType+" "+field.API.Name] = field
			if field.Terraform != nil {
				known[Kind(block.Config.Subject)+"."+field.Terraform.Name] = field
				assert.Equal(t, field.Facts.Default == "", field.Default == nil, "the default %s", field.Facts.Default)
			}
		})
	}
	for apiType, row := range exceptions {
		for name := range row {
			assert.NotNil(t, known[apiType+" "+name], "%s has no %s", apiType, name)
		}
	}
	for kind, row := range sending {
		for name, how := range row {
			for _, named := range []string{name, how.OnlyIf, how.WriteOnly} {
				assert.True(t, named == "" || known[kind+"."+named] != nil, "%s has no %s", kind, named)
			}
		}
	}
	for owner, names := range computedBlocks {
		for name := range strings.FieldsSeq(names) {
			assert.True(t, known[owner+"."+name] != nil || known[owner].Child.Field(name) != nil, "%s has no %s", owner, name)
		}
	}
	for place, row := range defaultsAt {
		require.NotNil(t, known[place], place)
		for name := range row {
			assert.NotNil(t, known[place].Child.Field(name), "%s has no %s", place, name)
		}
	}
}

// terraformOnly matches the arguments that no API field stands behind.
var terraformOnly = regexp.MustCompile(`^\w+\.(id|timeouts|force|field_manager|wait_\w+|target_state|auto_approve|\w+_wo|\w+_wo_revision)$` +
	`|^volume\.(Volume\.local|AzureFile\.secret_namespace|SecretRef\.namespace)$` +
	`|_v2(beta2)?\.spec\.target_cpu_utilization_percentage$|_autoscaler\.spec\.(metric|behavior)$`)

// TestEveryArgumentIsReached catches a field that the provider spells in a way that we do not infer,
// and a pair of types that cannot be joined.
func TestEveryArgumentIsReached(t *testing.T) {
	fits := map[schema.Kind][]Shape{
		schema.Object: {Object}, schema.Bool: {Bool}, schema.Number: {Int32, Int64},
		schema.String: {String, Int32, Int64, IntOrString, Quantity, Octal, Bytes},
	}
	for _, resource := range Resources {
		walk(resource.Root(), func(block *Block, field *Field) {
			if block.APIType == "" || field.Terraform == nil || field.Inline {
				return
			}
			name, leaf := block.Config.Subject+"."+field.Terraform.Name, field.Terraform.Type
			if field.API.Name == "" {
				assert.True(t, terraformOnly.MatchString(name), name)
				return
			}
			assert.Equal(t, leaf.Kind == schema.Map, field.API.Map, name)
			assert.Contains(t, fits[cmp.Or(leaf.Elem, leaf).Kind], field.API.Shape, name)
		})
	}
}

func TestDefaultsDependOnThePlace(t *testing.T) {
	deployment, job := ResourceFor("apps/v1", "Deployment").Root(), ResourceOf("kubernetes_job").Root()
	assert.Equal(t, "Always", at(deployment, "spec", "template", "spec", "restart_policy").Default)
	assert.Equal(t, "Never", at(job, "spec", "template", "spec", "restart_policy").Default)
	assert.Equal(t, "default", at(deployment, "metadata", "namespace").Default)
	assert.Nil(t, at(deployment, "spec", "template", "metadata", "namespace").Default)
}

func TestWalkingByTheAPIsNames(t *testing.T) {
	volume := ResourceFor("v1", "PersistentVolume")
	assert.Equal(t, "kubernetes_persistent_volume_v1", volume.Type)
	assert.False(t, volume.Namespaced())
	spec, _ := volume.Root().APIField("spec")
	assert.True(t, spec.FirstOnly())
	ceph, under := spec.Child.APIField("cephfs")
	assert.Equal(t, "CephFs", ceph.Terraform.GoName)
	assert.Equal(t, "persistent_volume_source", under.Terraform.Name)

	lacked, _ := BlockOf("podspec.Container").APIField("resizePolicy")
	assert.Nil(t, lacked.Terraform)
	assert.Equal(t, APIField{Name: "resizePolicy", Shape: Object, List: true}, lacked.API)
	policy, _ := lacked.Child.APIField("restartPolicy")
	assert.Equal(t, String, policy.API.Shape)

	assert.Nil(t, ResourceFor("v1", "Node"))
	assert.Nil(t, BlockOf("data.kubernetes_secret_v1"))
}

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		clear(loaded)
		first("kubernetes_cron_job_v1/")
	}
}
