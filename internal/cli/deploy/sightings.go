package deploy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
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

// forEach runs some requests side by side.
func forEach[T any](all []T, request func(T) error) error {
	const concurrentRequests = 8
	var group errgroup.Group
	group.SetLimit(concurrentRequests)
	for _, each := range all {
		group.Go(func() error { return request(each) })
	}
	return group.Wait()
}

// lookUp fills in some sightings, and returns those that exist.
func (p *proposal) lookUp(ctx context.Context, wanted []*sighting) ([]*sighting, error) {
	err := forEach(wanted, func(each *sighting) (err error) {
		if each.server, err = p.Clusters.Of(each.provider); err != nil {
			return nil //nolint:nilerr // The proposal has been connected, so this one is untold.
		}
		if each.live, err = each.server.Get(ctx, each.ref); err != nil && !cluster.IsAnswer(err) {
			return check.NoCluster(p.Mask().Replace(err.Error()))
		}
		return nil
	})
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

// lookUpLeaving is lookUp for some of the objects that the plan deletes.
func (p *proposal) lookUpLeaving(ctx context.Context, wants func(*updates.Change) bool) ([]*sighting, error) {
	var wanted []*sighting
	for _, c := range p.Changes {
		if c.Destroys() && !c.Deposed && !c.KeepsName() && c.Before.Known() && wants(c) {
			wanted = append(wanted, &sighting{address: c.Address, provider: c.Provider, ref: cluster.RefOf(c.Before), change: c})
		}
	}
	return p.lookUp(ctx, wanted)
}

// awaitGone waits for an object that is being deleted, as after a destroy that was interrupted.
func (s *stack) awaitGone(ctx context.Context, going *sighting) error {
	name := going.change.Object().String()
	s.print(name + ": waits until the old one has been deleted")
	timeout := s.timeoutOr(defaultTimeout)
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
		if live, err := going.server.Get(ctx, going.ref); apierrors.IsNotFound(err) || err == nil && live.GetUID() != going.live.GetUID() {
			return nil
		}
	}
	return fmt.Errorf("nothing has changed, since %s is still being deleted after %s; see what its finalizers wait for", name, timeout)
}
