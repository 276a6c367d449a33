package mapping

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Terraform destroys in reverse, so what needs a server of the input to be deleted must come after that.

func isWebhook(o *model.Object) bool { return strings.HasSuffix(o.Kind.Name, "WebhookConfiguration") }

// servedBy returns what must come before a webhook or an APIService whose Service is in the input. For a webhook that is
// all the rest, which it would refuse until its server runs.
func servedBy(app *model.App, o *model.Object) (earlier []*model.Object) {
	if !isWebhook(o) && o.Kind.Name != "APIService" || o.Kind.IsCustom() {
		return nil
	}
	for _, link := range o.Links {
		if link.Verb != model.RoutesTo || link.Target == nil {
			continue
		}
		if isWebhook(o) {
			return slices.DeleteFunc(slices.Clone(app.Objects), isWebhook)
		}
		earlier = append(earlier, link.Target)
		for _, selects := range link.Target.Links {
			if selects.Verb == model.Selects {
				earlier = append(earlier, app.Selected(selects).Objects...)
			}
		}
	}
	return earlier
}

// operatorsOf returns the workloads that seem to act on a custom resource, and the bindings that let them.
// Where the input defines the kind and grants nothing on it, those are all that need nothing which it might make.
func operatorsOf(app *model.App, o *model.Object) (earlier []*model.Object) {
	if !o.Kind.IsCustom() {
		return nil
	}
	isDefined := slices.ContainsFunc(app.All(model.Definition), func(d *model.Object) bool { return d.Get("spec.group").Text() == o.Kind.Group })
	var unbound []*model.Object
	for _, workload := range slices.Concat(app.All(model.Deployment), app.All(model.StatefulSet)) {
		bindings := bindingsOf(workload)
		if slices.ContainsFunc(bindings, func(binding *model.Object) bool { return letsOperate(binding, o.Kind.Group, isDefined) }) {
			earlier = append(append(earlier, workload), bindings...)
		} else if isDefined && !slices.ContainsFunc(workload.Links, isUnmet) {
			unbound = append(append(unbound, workload), bindings...)
		}
	}
	if earlier == nil {
		return unbound
	}
	return earlier
}

func isUnmet(link *model.Link) bool {
	return (link.Verb == model.Reads || link.Verb == model.Mounts) && link.Target == nil && link.Optional() != model.Yes
}

func bindingsOf(workload *model.Object) (bindings []*model.Object) {
	for _, link := range workload.Links {
		if link.Verb != model.RunsAs || link.Target == nil {
			continue
		}
		for _, user := range link.Target.Users {
			if user.Verb == model.GrantsTo {
				bindings = append(bindings, user.From)
			}
		}
	}
	return bindings
}

// letsOperate takes any right on a group that the input defines. On another it takes one that only an operator needs.
func letsOperate(binding *model.Object, group string, isDefined bool) bool {
	for _, link := range binding.Links {
		if link.Verb != model.Grants || link.Target == nil {
			continue
		}
		for rule := range link.Target.Get("rules").Items() {
			if rule.Get("apiGroups").Contains(group) == model.Yes && (isDefined || slices.ContainsFunc(slices.Collect(rule.Get("resources").Items()), func(resource model.Value) bool {
				return strings.HasSuffix(resource.Text(), "/status") || strings.HasSuffix(resource.Text(), "/finalizers")
			})) {
				return true
			}
		}
	}
	return false
}
