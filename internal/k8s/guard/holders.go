package guard

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// findHolders decides which resources are guarded. It needs the whole app, since a namespace's data may be in another stack.
func findHolders(stacks []*stack) {
	// The namespaces in which the app has data, and those in which it runs workloads.
	withData, withWorkloads := map[model.Name]bool{}, map[model.Name]bool{}
	for _, s := range stacks {
		s.holders = map[string]*model.Object{}
		for _, marked := range s.addresses(HoldsData) {
			if s.body(marked.resource) != nil {
				s.holders[marked.resource] = nil
			}
		}
		for _, o := range s.objects {
			_, holds := s.holders[o.Address]
			if holds = holds || holdsData(o); holds {
				s.holders[o.Address] = o
			}
			if o.Namespace != "" && (holds || mountsClaim(o)) {
				withData[o.Namespace] = true
			}
			if o.MakesPods() {
				withWorkloads[o.Namespace] = true
			}
		}
	}
	// Nothing tells in which namespace a forgotten object lies.
	forgets := slices.ContainsFunc(stacks, func(s *stack) bool { return s.addresses(Forget) != nil })
	for _, s := range stacks {
		for _, o := range s.objects {
			if o.Kind == model.Namespace && (forgets || mayBeAmong(o, withData) || !isAmong(o, withWorkloads)) {
				s.holders[o.Address] = o
			}
		}
	}
}

func holdsData(o *model.Object) bool {
	switch o.Kind {
	case model.Claim, model.Volume, model.Definition:
		return true
	case model.StatefulSet:
		if slices.Collect(o.Get("spec.volumeClaimTemplates").Items()) != nil {
			return true
		}
	}
	return AsksForStorage(o) || KeptByHelm(o.Get("metadata.annotations").Key(HelmPolicy).Text())
}

// HelmPolicy is the annotation by which a chart has Helm keep an object.
const HelmPolicy = "helm.sh/resource-policy"

// KeptByHelm reports whether that annotation's value does so.
func KeptByHelm(policy string) bool { return strings.EqualFold(strings.TrimSpace(policy), "keep") }

func mountsClaim(o *model.Object) bool {
	return slices.ContainsFunc(o.Links, func(link *model.Link) bool {
		return link.Scope.Kind == model.Claim && link.Holder.IsKnown()
	})
}

// isAmong reports whether one of some names is certainly a namespace's: its own text, or a reference to it.
func isAmong(namespace *model.Object, names map[model.Name]bool) bool {
	for name := range names {
		rest, refers := strings.CutPrefix(name.String(), "${"+namespace.Address)
		if name == namespace.Name || refers && strings.IndexAny(rest, ".[") == 0 {
			return true
		}
	}
	return false
}

func mayBeAmong(namespace *model.Object, names map[model.Name]bool) bool {
	for name := range names {
		if name == namespace.Name || !name.Known() || !namespace.Name.Known() {
			return true
		}
	}
	return false
}
