package deploy

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/cli/rollout"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// isOwn reports whether an object that the state lacks was certainly made by an apply of this stack. Without the
// journal, as after cdktf deploy, that holds for one whose wait was cut off: it lies in the stack's own namespace, or has never run.
func (s *stack) isOwn(ctx context.Context, p *proposal, found *sighting) bool {
	key, m := found.ref.Key(), markOf(found.live)
	switch {
	case metav1.GetControllerOfNoCopy(found.live) != nil:
		return false
	case m != nil && m.Stack == s.ID && m.From != "":
		return true
	case !isTerraforms(found.live), m != nil && m.Stack != s.ID:
		return false
	case s.journal.has(found.server, found.ref) && (found.change != nil || !s.isDeclaredElsewhere(key)):
		return true
	case !rollout.CanWatch(key.Kind) && key.Kind != model.Service && key.Kind != model.Ingress, s.isDeclaredElsewhere(key):
		return false
	}
	ownsNamespace := slices.ContainsFunc(p.Changes, func(c *updates.Change) bool {
		return c.Before != nil && c.Before.Key == model.Key{Kind: model.Namespace, Name: key.Namespace} && !c.IsPatch() && c.Provider == found.provider
	})
	return ownsNamespace || found.live.GetGeneration() == 1 && hasNeverRun(ctx, found)
}

func (s *stack) isDeclaredElsewhere(key model.Key) bool {
	return slices.ContainsFunc(s.others().views, func(v *view) bool {
		certain, _ := v.declarations(key)
		return certain != nil
	})
}

// hasNeverRun reports whether none of a workload's pods is well.
func hasNeverRun(ctx context.Context, found *sighting) bool {
	selector, _, _ := unstructured.NestedStringMap(found.live.Object, "spec", "selector", "matchLabels")
	pods, err := podsIn(ctx, found.server, found.ref.Namespace, func(pod *corev1.Pod) bool { return labels.SelectorFromSet(selector).Matches(labels.Set(pod.Labels)) })
	return err == nil && len(selector) > 0 && len(pods) > 0 && !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
		return !rollout.IsUnwell(pod) || pod.Status.Phase == corev1.PodSucceeded
	})
}

// findStrays adds to a plan the deletion of what an apply of this stack has left, and neither the state nor the plan has.
func (s *stack) findStrays(ctx context.Context, p *proposal) error {
	var wanted []*sighting
	known := map[model.Key]bool{}
	for _, c := range p.Changes {
		for _, o := range []*model.Object{c.Before, c.After} {
			if o != nil && !c.IsPatch() {
				known[o.Key] = true
			}
		}
	}
	want := func(address, provider string, ref cluster.Ref) {
		if !known[ref.Key()] {
			known[ref.Key()], wanted = true, append(wanted, &sighting{address: address, provider: provider, ref: ref})
		}
	}
	for _, made := range s.journal.Objects {
		if !made.Recorded {
			want(made.Address, made.Provider, made.Ref)
		}
	}
	if s.edits.destroy {
		for _, o := range s.command.declared()[s.ID] {
			if o.Known() && o.Effect == fields.Creates {
				want(o.Address, strings.TrimSuffix("kubernetes."+o.Cluster, "."), cluster.RefOf(o))
			}
		}
	}
	existing, err := p.lookUp(ctx, wanted)
	for _, each := range existing {
		if each.live.GetDeletionTimestamp() == nil && s.isOwn(ctx, p, each) {
			body := tree.FromData(body{"apiVersion": each.ref.APIVersion, "kind": each.ref.Kind, "metadata": body{"name": each.ref.Name, "namespace": each.ref.Namespace}})
			p.strays, p.Changes = append(p.strays, each), append(p.Changes, &updates.Change{
				Address: each.address, Provider: each.provider, Resource: fields.ResourceOf(fields.ManifestType), Action: updates.Delete,
				Before: model.NewObject(&model.Declaration{Resource: &inspect.Resource{}, Body: body}),
			})
		}
	}
	return err
}
