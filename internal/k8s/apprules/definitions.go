package apprules

import (
	"fmt"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

var definitionOrder = &rule{
	name:     "definition-order",
	summary:  "A custom resource's definition, if the app has it, is in another stack that is deployed first, or in a release that it follows.",
	severity: diag.Warning,
	check: func(r *run) {
		type kindInCluster struct {
			model.Kind
			cluster string
		}
		definitions := map[kindInCluster][]*model.Object{}
		for _, d := range r.All(model.Definition) {
			defined := kindInCluster{model.Kind{Group: d.Get("spec.group").Text(), Name: d.Get("spec.names.kind").Text()}, d.Cluster}
			definitions[defined] = append(definitions[defined], d)
		}
		for _, o := range r.All(model.Custom) {
			candidates := definitions[kindInCluster{o.Kind, o.Cluster}]
			comesFirst := func(d *model.Object) bool {
				return d.IsBeside(o.Resource) || (d.Stack != o.Stack || d.IsPart || o.IsPart) && precedes(d, o)
			}
			if candidates == nil || o.Follows == nil || slices.ContainsFunc(candidates, comesFirst) {
				continue
			}
			const cause = "and Terraform cannot plan a custom resource before the cluster has its definition"
			report := r.at(o.Get("kind"))
			if at := slices.IndexFunc(candidates, func(d *model.Object) bool { return d.Stack == o.Stack }); at >= 0 && (candidates[at].IsPart || o.IsPart) {
				report.see(nameField(candidates[at])).warn("is defined by "+candidates[at].Address+", and nothing has Terraform apply that first", "Put that resource in DependsOn.")
			} else if at >= 0 {
				report.see(nameField(candidates[at])).warn("is defined in the same stack, "+cause,
					"Put the definitions into a stack of their own, with AddDefinitionsTo of package manifest.")
			} else {
				report.see(nameField(candidates[0])).warn(fmt.Sprintf("is defined in stack %q, which nothing deploys first, %s", candidates[0].Stack, cause),
					"Give this stack to AddDefinitionsTo of package manifest, or call AddDependency on it.")
			}
		}
	},
}
