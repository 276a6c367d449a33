package apprules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

var selectsNothing = &rule{
	name: "selects-nothing",
	summary: "A selector that matches nothing in the app does not miss an object narrowly: " +
		"by a misspelt label, by the namespace, or beside the workload that it is named for. A monitor selects something.",
	severity: diag.Warning,
	check: func(r *run) {
		for link := range r.Links() {
			if link.Selector == nil || len(link.Selector.Requirements) == 0 || r.In(link.Scope.AnyStack().AnyNamespace()) == nil {
				continue
			}
			if selection := r.Selected(link); len(selection.Objects) > 0 || !selection.Sure || r.isExternal(link.Scope, "") {
				continue
			}
			if r.reportMisspeltLabel(link) || link.Loose {
				continue
			}
			if link.Verb == model.Scrapes {
				r.reportIdleMonitor(link)
				continue
			}
			// An operator's pods are not in the app.
			operated := r.In(link.From.Scope(model.Custom).AnyStack()) != nil
			elsewhere := r.In(link.Scope.AnyNamespace()).Select(*link.Selector).Objects
			if len(elsewhere) > 0 && !operated {
				remedy := "Put the two in one namespace."
				if link.Verb == model.Allows {
					remedy = "Add a namespace selector to this peer."
				}
				r.at(link.At).see(nameField(elsewhere[0])).breaks(link).warn(
					fmt.Sprintf("matches no pod in the namespace %q, but would match those of %s", link.Scope.Namespace, elsewhere[0]), remedy)
				continue
			}
			meant := r.namesake(link)
			if meant == nil && !operated && link.Verb != model.Allows {
				meant = r.leftOut(link)
			}
			if meant != nil {
				r.reportMismatch(link, meant)
			}
		}
	},
}

const orExternalPods = " If the pods are made outside the app, name their workload" + asExternal

// reportMisspeltLabel reports a selector that would match with one key or value spelt otherwise.
func (r *run) reportMisspeltLabel(link *model.Link) bool {
	group, kind := r.In(link.Scope.AnyStack()), link.Scope.Kind
	if group == nil {
		return false
	}
	for i, requirement := range link.Selector.Requirements {
		if requirement.Operator != "In" && requirement.Operator != "Exists" {
			continue
		}
		try := func(suggestion, key string, values []model.Name) bool {
			mended := model.Selector{Requirements: slices.Clone(link.Selector.Requirements)}
			mended.Requirements[i].Key, mended.Requirements[i].Values = key, values
			matched := group.Select(mended).Objects
			if len(matched) > 0 {
				r.at(requirement.At).see(matched[0].Labels(kind).Key(key)).suggest(suggestion).breaks(link).warn(
					fmt.Sprintf("matches no %s in the app, and narrowly misses %s", kind.Name, matched[0]), "Spell the label alike in both.")
			}
			return len(matched) > 0
		}
		values := r.spellings.get(spellingKey{group, "values", requirement.Key}, func() spellings { return newSpellings(group.LabelValues(requirement.Key)) })
		for _, value := range requirement.Values {
			for _, near := range values.near(string(value)) {
				if try(near, requirement.Key, []model.Name{model.Name(near)}) {
					return true
				}
			}
		}
		keys := r.spellings.get(spellingKey{group: group, of: "keys"}, func() spellings { return newSpellings(group.LabelKeys()) })
		for _, near := range keys.near(requirement.Key) {
			if try(near, near, requirement.Values) {
				return true
			}
		}
	}
	return false
}

// namesake returns the workload that a Service, a budget or a policy is named for, as web-svc is for web.
func (r *run) namesake(link *model.Link) *model.Object {
	if link.Verb == model.Allows || link.From.Name == "" {
		return nil
	}
	name, workloads := string(link.From.Name), r.In(link.Scope)
	for _, suffix := range []string{"", "-svc", "-service", "-headless", "-pdb", "-budget", "-policy"} {
		if stem, has := strings.CutSuffix(name, suffix); has && len(workloads.Named(model.Name(stem))) > 0 {
			return workloads.Named(model.Name(stem))[0]
		}
	}
	return nil
}

// leftOut returns a workload that nothing of the selector's kind selects, and that misses it by one
// label of several, or has the port that a Service aims at.
func (r *run) leftOut(link *model.Link) *model.Object {
	group, selected := r.In(link.Scope), r.selectedBy(selectors{kind: link.From.Kind})
	if requirements := link.Selector.Requirements; len(requirements) > 1 && len(requirements) <= 16 {
		for i := range requirements {
			rest := model.Selector{Requirements: slices.Delete(slices.Clone(requirements), i, i+1)}
			if matched := group.Select(rest).Objects; len(matched) == 1 && selected[matched[0]] == nil {
				return matched[0]
			}
		}
	}
	if link.From.Kind != model.Service || group == nil {
		return nil
	}
	unserved := r.unserved.get(link.Scope, func() map[port]*model.Object {
		byPort := map[port]*model.Object{}
		for _, workload := range slices.Backward(group.Objects) {
			if selected[workload] == nil {
				for offered := range portsOf(workload).declared {
					byPort[offered] = workload
				}
			}
		}
		return byPort
	})
	for servicePort := range link.From.Get("spec.ports").Items() {
		if _, wanted := targetOf(servicePort); unserved[wanted] != nil {
			return unserved[wanted]
		}
	}
	return nil
}

// selectors are the Services, the budgets or the policies.
type selectors struct {
	kind         model.Kind
	headlessOnly bool
}

var headlessServices = selectors{model.Service, true}

// selectedBy returns, for each workload, one of the objects that are for its pods.
func (r *run) selectedBy(which selectors) map[*model.Object]*model.Object {
	return r.selected.get(which, func() map[*model.Object]*model.Object {
		selected, seen := map[*model.Object]*model.Object{}, map[*model.Selection]bool{}
		for _, o := range r.All(which.kind) {
			link := cmp.Or(linkOf(o, model.Selects), linkOf(o, model.Protects))
			if link == nil || which.headlessOnly && o.Get("spec.clusterIP").Text() != "None" {
				continue
			}
			if selection := r.Selected(link); !seen[selection] {
				seen[selection] = true
				for _, workload := range selection.Objects {
					selected[workload] = o
				}
			}
		}
		return selected
	})
}

// reportMismatch names the first requirement that a workload's pods fail.
func (r *run) reportMismatch(link *model.Link, workload *model.Object) {
	labels := workload.Labels(model.Workloads)
	failed := slices.DeleteFunc(slices.Clone(link.Selector.Requirements), func(requirement model.Requirement) bool {
		return model.Selector{Requirements: []model.Requirement{requirement}}.Matches(workload, model.Workloads) != model.No
	})
	if len(failed) == 0 {
		return
	}
	label := labels.Key(failed[0].Key)
	has := fmt.Sprintf("have %s=%s", failed[0].Key, label.Text())
	if label.IsAbsent() {
		// Pods with an account may label themselves, and an election or an operator gives out roles.
		if (hasOwnAccount(workload) || namesRole(failed[0])) && len(failed) < len(link.Selector.Requirements) {
			return
		}
		has = fmt.Sprintf("have no label %s", failed[0].Key)
	}
	r.at(failed[0].At).see(label).breaks(link).warn(
		fmt.Sprintf("matches no pod in the app; those of %s %s", workload, has), "Make the selector and the pods' labels agree."+orExternalPods)
}

var roleWord = regexp.MustCompile(`(?i)\b(leader|follower|master|primary|secondary|replica|active|standby)\b`)

// namesRole reports whether a requirement is for the pods that have some role at the moment.
func namesRole(requirement model.Requirement) bool {
	return roleWord.MatchString(requirement.Key) || slices.ContainsFunc(requirement.Values, func(value model.Name) bool { return roleWord.MatchString(string(value)) })
}

var governingService = &rule{
	name:     "governing-service",
	summary:  "The Service that a StatefulSet names selects its pods.",
	severity: diag.Warning,
	check: func(r *run) {
		for _, set := range r.All(model.StatefulSet) {
			for _, link := range set.Links {
				if link.Verb != model.BelongsTo || link.Scope.Kind != model.Service || link.Loose || link.Target == nil || !link.Sure {
					continue
				}
				selects := linkOf(link.Target, model.Selects)
				// A selector that matches nothing at all has a rule of its own.
				if selects != nil && selects.Selector.Matches(set, model.Workloads) == model.No && len(r.Selected(selects).Objects) > 0 {
					r.at(link.At).see(selects.At).breaks(link).warn(
						fmt.Sprintf("names %s, which selects other pods, so these get no DNS names", link.Target), "Name a headless Service that selects this StatefulSet's pods.")
				}
			}
		}
	},
}
