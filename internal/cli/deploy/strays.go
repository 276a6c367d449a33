package deploy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/cli/rollout"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// A sighting is an object as the cluster has it. live is nil if it has none, or will not say.
type sighting struct {
	address, provider string
	server            *cluster.Cluster
	ref               cluster.Ref
	live              *unstructured.Unstructured
	// change is nil for an object that the plan lacks.
	change *updates.Change
}

// lookUp fills in some sightings, and returns those that exist.
func (p *proposal) lookUp(ctx context.Context, wanted []*sighting) ([]*sighting, error) {
	const concurrentRequests = 8
	var group errgroup.Group
	group.SetLimit(concurrentRequests)
	for _, each := range wanted {
		group.Go(func() (err error) {
			if each.server, err = p.Clusters.Of(each.provider); err != nil {
				return nil //nolint:nilerr // The proposal has been connected, so this one is untold.
			}
			if each.live, err = each.server.Get(ctx, each.ref); err != nil && !cluster.IsAnswer(err) {
				return check.NoCluster(p.Mask().Replace(err.Error()))
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(wanted, func(each *sighting) bool { return each.live == nil }), err
}

// lookUpChanges is lookUp for the objects of some changes.
func (p *proposal) lookUpChanges(ctx context.Context, wants func(*updates.Change) bool) ([]*sighting, error) {
	var wanted []*sighting
	for _, c := range p.Changes {
		if !c.IsPatch() && c.Object().Known() && wants(c) {
			wanted = append(wanted, &sighting{address: c.Address, provider: c.Provider, ref: cluster.RefOf(c.Object()), change: c})
		}
	}
	return p.lookUp(ctx, wanted)
}

// findExisting looks for the objects that the plan would create in vain. It imports those that an apply of this stack has left.
func (s *stack) findExisting(ctx context.Context, p *proposal) (again bool, _ error) {
	leaving := map[model.Key]bool{}
	for _, c := range p.Changes {
		if c.Before != nil && c.Action != updates.Keep && c.Action != updates.Update {
			leaving[c.Before.Key] = true
		}
	}
	existing, err := p.lookUpChanges(ctx, func(c *updates.Change) bool {
		return c.After != nil && !leaving[c.After.Key] && (c.Creates() && c.Resource.Effect != fields.Adopts || c.After.Kind == model.Namespace || c.After.Kind == model.Claim)
	})
	for _, each := range existing {
		switch c := each.change; {
		case err != nil:
		case each.live.GetDeletionTimestamp() != nil && c.After.Kind == model.Claim && !c.Creates():
			p.findings = append(p.findings, diag.Finding{
				Severity: diag.Warning, Rule: updates.DataLoss, Subject: c.Address,
				Message: c.After.String() + " has been deleted, which cannot be undone, and goes when its last pod does", Remedy: "Copy its data now.",
			})
		case each.live.GetDeletionTimestamp() != nil:
			again, err = true, s.awaitGone(ctx, each)
		case !c.Creates():
		case c.Action == updates.Create && s.edits.imports[c.Address] == "" && s.isOwn(ctx, p, each):
			if s.edits.imports == nil {
				s.edits.imports = map[string]string{}
			}
			again, s.edits.imports[c.Address] = true, c.PlainImportID()
		default:
			p.taken, p.findings = append(p.taken, c), append(p.findings, updates.Taken(c))
		}
	}
	return again, err
}

// awaitGone waits for an object that is being deleted, as after a destroy that was interrupted.
func (s *stack) awaitGone(ctx context.Context, going *sighting) error {
	name := going.change.Object().String()
	s.print(name + ": waits until the old one has been deleted")
	timeout := cmp.Or(s.command.Timeout, defaultTimeout)
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
		if live, err := going.server.Get(ctx, going.ref); apierrors.IsNotFound(err) || err == nil && live.GetUID() != going.live.GetUID() {
			return nil
		}
	}
	return fmt.Errorf("nothing has changed, since %s is still being deleted after %s; see what its finalizers wait for", name, timeout)
}

// isOwn reports whether an object that the state lacks was certainly made by an apply of this stack. Without the
// journal, as after cdktf deploy, that holds for one whose wait was cut off: it lies in the stack's own namespace, or has never run.
func (s *stack) isOwn(ctx context.Context, p *proposal, found *sighting) bool {
	key := found.ref.Key()
	switch {
	case !slices.ContainsFunc(found.live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return diff.IsTerraform(entry.Manager) }),
		metav1.GetControllerOfNoCopy(found.live) != nil:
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
	return slices.ContainsFunc(s.command.app.Declared(), func(d *model.Declaration) bool { return d.Stack != s.ID && model.NewObject(d).Key == key })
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
		for _, d := range s.command.app.Declared() {
			if o := model.NewObject(d); d.Stack == s.ID && o.Known() && o.Waits {
				want(d.Address, strings.TrimSuffix("kubernetes."+d.Cluster, "."), cluster.RefOf(o))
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
