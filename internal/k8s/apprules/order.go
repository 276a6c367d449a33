package apprules

import (
	"fmt"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

var applyOrder = &rule{
	name: "apply-order",
	summary: "Terraform creates an object after those that it cannot be created without: its namespace, " +
		"a Pod's account and classes, a binding's role, and a token Secret's account.",
	severity: diag.Error,
	check: func(r *run) {
		for link := range r.Links() {
			from, target := link.From, link.Target
			if from.Follows == nil || target == nil || !link.Sure || from.IsBeside(target.Resource) {
				continue
			}
			otherwise := needsFirst(link)
			if otherwise == "" || from.Follows(target.Resource) || slices.Contains(builtIn(target.Kind), string(target.Name)) {
				continue
			}
			report := r.at(link.At).see(nameField(target))
			switch {
			case from.Kind == model.Secret && target.Kind == model.ServiceAccount && precedes(from, target):
				report.breaks(link).refuse(fmt.Sprintf("names %s, which depends on this Secret, so the Secret is made first and Kubernetes deletes it at once", target),
					"Take the Secret out of the account, or give its name there as plain text, and have the Secret depend on the account.")
			case from.Stack != target.Stack:
				report.warn(fmt.Sprintf("names %s of stack %q, and nothing deploys that first; %s", target, target.Stack, otherwise),
					"Take the name from that resource, or call AddDependency on this stack.")
			default:
				report.warn(fmt.Sprintf("names %s, and nothing has Terraform create that first; %s", target, otherwise),
					"Take the name from that resource, or put it in DependsOn.")
			}
		}
	},
}

// needsFirst says what happens if a link's target does not exist yet, or "" if Kubernetes tries again.
func needsFirst(link *model.Link) string {
	switch from, kind := link.From, link.Scope.Kind; {
	case link.Verb == model.LivesIn,
		from.Kind == model.Pod && (kind == model.ServiceAccount || kind == model.PriorityClass || kind == model.RuntimeClass),
		from.Kind.Name == "TokenRequest" && kind == model.ServiceAccount:
		return "the apply fails if this comes first"
	case link.Verb == model.Grants:
		return "if this comes first, the apply fails for a user who may not bind every role"
	case from.IsToken() && kind == model.ServiceAccount:
		return "Kubernetes deletes a token Secret that comes first"
	}
	return ""
}

func precedes(first, second *model.Object) bool {
	return second.Follows != nil && second.Follows(first.Resource)
}

var endlessWait = &rule{
	name:     "endless-wait",
	summary:  "Terraform does not wait for pods to run, or for a claim to be bound, before it creates what they need for that.",
	severity: diag.Error,
	check: func(r *run) {
		for link := range r.Links() {
			from, target := link.From, link.Target
			if !from.Waits || target == nil || !link.Sure {
				continue
			}
			switch {
			case needsToStart(link) && precedes(from, target):
				r.at(link.At).see(nameField(target)).breaks(link).refuse(
					fmt.Sprintf("names %s, which depends on this resource, whose wait cannot end without it", target), "Remove that dependency, or turn the wait off.")
			case from.Kind == model.Claim && target.Kind == model.StorageClass &&
				target.Get("volumeBindingMode").Is("WaitForFirstConsumer") == model.Yes && waitsForItsPods(from):
				r.at(link.At).see(target.Get("volumeBindingMode")).refuse(
					fmt.Sprintf("names %s, which binds a claim only once a pod uses it, and no pod comes until the claim is bound", target),
					"Set WaitUntilBound to false.")
			}
		}
	},
}

// needsToStart reports whether pods cannot run, or a claim cannot be bound, without a link's target.
func needsToStart(link *model.Link) bool {
	switch kind := link.Scope.Kind; {
	case link.From.Kind == model.Claim:
		return link.Verb == model.Binds
	case !link.From.MakesPods() || isIdle(link.From):
		return false
	case link.Verb == model.Reads, link.Verb == model.Mounts:
		return link.Optional() == model.No
	default:
		return link.From.Kind != model.Pod && (link.Verb == model.RunsAs || kind == model.PriorityClass || kind == model.RuntimeClass)
	}
}

// waitsForItsPods reports whether a claim has workloads, and Terraform creates them all after it.
func waitsForItsPods(claim *model.Object) bool {
	if !claim.Get("spec.volumeName").IsAbsent() {
		return false
	}
	return len(claim.Users) > 0 && !slices.ContainsFunc(claim.Users, func(user *model.Link) bool {
		return user.Verb != model.Mounts || !precedes(claim, user.From)
	})
}
