package plugin

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/apprules"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Policy is a setting's value: a user's rule over the objects of a scope.
type Policy func(objects []*model.Object) []diag.Finding

func (kubernetes) Between(resources []*inspect.Resource, settings inspect.Settings) (findings []diag.Finding) {
	var objects []*object
	var declarations []*model.Declaration
	for _, r := range resources {
		if o, is := r.Object.(*object); is {
			objects, declarations = append(objects, o), append(declarations, o.Declaration)
		}
	}
	app := model.New(model.MergeForRules(declarations))
	for _, o := range objects {
		o.app = app
	}
	for _, found := range apprules.Check(app, settings.Externals()) {
		if link := found.Breaks; link != nil && !settings.Disables(found.Object.Construct, found.Rule) {
			link.BrokenBy = cmp.Or(link.BrokenBy, found.Rule)
		}
		findings = append(findings, found.Finding)
	}
	for _, setting := range settings {
		if policy, is := setting.Value.(Policy); is {
			findings = append(findings, policy(slices.DeleteFunc(slices.Clone(app.Objects), func(o *model.Object) bool {
				return !inspect.Contains(setting.Scope, o.Construct) || settings.Disables(o.Construct, setting.Rule)
			}))...)
		}
	}
	return findings
}

// App returns the linked objects of resources that [inspect.Run] has seen together.
func App(resources []*inspect.Resource) *model.App {
	for _, r := range resources {
		if o, is := r.Object.(*object); is {
			return o.app
		}
	}
	return model.New(nil)
}
