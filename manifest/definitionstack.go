package manifest

import (
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
)

// AddDefinitionsTo takes the CustomResourceDefinitions out of the set and adds them to a stack of their
// own, on which the users' stacks then depend. [Set.AddTo] adds what is left. Terraform cannot plan a
// custom resource before the cluster has its definition, so this is what lets one deploy create both.
//
// The stack needs a Kubernetes provider, and a backend like any other. Its apply ends once each
// definition is established, unless that has a Wait of its own.
func (s *Set) AddDefinitionsTo(stack cdktf.TerraformStack, users ...cdktf.TerraformStack) map[*Object]cdktf.TerraformResource {
	var definitions Set
	s.Objects = slices.DeleteFunc(slices.Clone(s.Objects), func(o *Object) bool {
		config, ok := o.Config.(*untyped.ManifestConfig)
		if !ok || o.APIVersion != "apiextensions.k8s.io/v1" || o.Kind != "CustomResourceDefinition" {
			return false
		}
		if config.Wait == nil {
			config.Wait = &untyped.ManifestWait{Condition: []*untyped.ManifestWaitCondition{{Type: new("Established"), Status: new("True")}}}
		}
		definitions.Objects = append(definitions.Objects, o)
		return true
	})
	for _, user := range users {
		user.AddDependency(stack)
	}
	return definitions.AddTo(stack)
}
