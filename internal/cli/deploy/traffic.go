package deploy

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// Terraform changes a Service beside its pods, and deletes an object before it updates those that used it. A deploy lets the pods move first.

// routeLast has a Service that changes its way to the pods wait for the new ones.
func (s *stack) routeLast(p *proposal, w *write) {
	if !w.Reroutes {
		return
	}
	service := w.change.After
	for _, link := range model.New([]*model.Declaration{service.Declaration}).Objects[0].Links {
		for _, c := range p.Changes {
			if link.Verb == model.Selects && c.After != nil && servesTraffic(c.After) && c.After.Namespace == service.Namespace && c.Provider == w.change.Provider &&
				link.Selector.Matches(c.After, model.Workloads) == model.Yes && s.configuration.follow(w.address, c.Address) {
				w.selected = append(w.selected, c.After)
			}
		}
	}
}

func servesTraffic(o *model.Object) bool {
	return o.Kind == model.Deployment || o.Kind == model.StatefulSet || o.Kind == model.DaemonSet
}

// deleteLast applies the rest of a proposal first, if it deletes what pods or routes may still use. It returns what is left to apply.
func (s *stack) deleteLast(ctx context.Context, approved *proposal) (*proposal, error) {
	if !approved.dropsMountedClaim() && !approved.movesTraffic() {
		return approved, nil
	}
	var targets []string
	for _, address := range approved.Moves() { // Terraform refuses a plan that leaves out what has moved.
		targets = append(targets, "-target="+address)
	}
	for _, c := range approved.Changes {
		if c.After != nil && c.Action != updates.Keep || c.Action == updates.Delete && approved.isInTheWay(c.Before) {
			targets = append(targets, "-target="+c.Address)
		}
	}
	s.print("What is to be deleted stays until the pods have moved.")
	part, err := s.planWithin(ctx, approved, targets...)
	if err == nil {
		err = s.apply(ctx, part, true)
	}
	if err != nil {
		return nil, err
	}
	if approved.movesTraffic() {
		approved.awaitOldPods(ctx)
	}
	clear(s.edits.replace) // Each was among the targets.
	return s.planWithin(ctx, approved)
}

// dropsMountedClaim reports whether a workload stops mounting a claim that goes, for which Terraform would wait for ever.
func (p *proposal) dropsMountedClaim() bool {
	deleted := map[model.Key]bool{}
	var updated []*model.Declaration
	for _, c := range p.Changes {
		switch {
		case c.Action == updates.Delete && c.Before.Kind == model.Claim:
			deleted[c.Before.Key] = true
		case c.Action == updates.Update && c.Before.MakesPods():
			updated = append(updated, c.Before.Declaration)
		}
	}
	return slices.ContainsFunc(slices.Collect(model.New(updated).Links()), func(link *model.Link) bool {
		return deleted[model.Key{Kind: link.Scope.Kind, Namespace: link.From.Namespace, Name: link.Name}]
	})
}

// movesTraffic reports whether a route, a Service or its pods go, while something comes or changes that may take over from them.
func (p *proposal) movesTraffic() bool {
	return slices.ContainsFunc(p.Changes, func(c *updates.Change) bool {
		return c.Action == updates.Delete && (c.Before.Kind == model.HTTPRoute || c.Before.Kind == model.Service || servesTraffic(c.Before)) && !p.isInTheWay(c.Before)
	}) && slices.ContainsFunc(p.Changes, func(c *updates.Change) bool {
		return c.After != nil && (c.Creates() || c.Action == updates.Update && p.Differences(c) != nil) &&
			(servesTraffic(c.After) || c.After.Kind == model.Ingress || c.After.Kind.IsCustom())
	})
}

// harmless are the kinds of which an old object keeps no new one from working.
var harmless = []model.Kind{
	model.Autoscaler, model.Budget, model.Claim, model.ClusterRole, model.ConfigMap, model.HTTPRoute, model.Namespace, model.Role, model.Secret,
	model.ServiceAccount, model.Volume, {Group: model.Role.Group, Name: "RoleBinding"}, {Group: model.Role.Group, Name: "ClusterRoleBinding"},
}

// isInTheWay reports whether an object may hold something that only one can have: a disk, a port, an address or a host's name.
func (p *proposal) isInTheWay(o *model.Object) bool {
	isSet := func(list model.Value, field string) bool {
		return slices.ContainsFunc(slices.Collect(list.Items()), func(item model.Value) bool { return item.Get(field).Is("", "0") != model.Yes })
	}
	switch {
	case o.Kind == model.Service:
		return o.Get("spec.type").Is("NodePort", "LoadBalancer") != model.No || slices.ContainsFunc(p.Changes, func(c *updates.Change) bool {
			return c.Creates() && c.After.Get("spec.clusterIP").Is("", "None") == model.No && c.After.Get("spec.clusterIP").Text() == o.Get("spec.clusterIP").Text()
		})
	case o.Kind == model.NetworkPolicy: // One for a whole namespace may shut out the new pods.
		return o.Get("spec.podSelector.matchLabels").IsAbsent()
	case servesTraffic(o):
		return o.Get("spec.strategy.type").Is("Recreate") != model.No || o.Pod("spec.hostNetwork").Is("true") != model.No ||
			isSet(o.Pod("spec.volumes"), "persistentVolumeClaim.claimName") || isSet(o.Pod("spec.volumes"), "hostPath.path") ||
			slices.ContainsFunc(o.Containers(), func(container model.Value) bool { return isSet(container.Get("ports"), "hostPort") })
	}
	return !slices.Contains(harmless, o.Kind)
}

// awaitOldPods returns once those of the updated workloads have stopped, or their time for that is up. Until then they may call what goes.
func (p *proposal) awaitOldPods(ctx context.Context) {
	_ = forEach(p.Changes, func(c *updates.Change) error {
		server, err := p.Clusters.Of(c.Provider)
		if err != nil || c.Action != updates.Update || !servesTraffic(c.After) || !p.waitsFor(c) || p.Differences(c) == nil {
			return nil //nolint:nilerr // The cluster is untold.
		}
		var labels []string
		matchLabels := c.Before.Get("spec.selector.matchLabels")
		keys, _ := matchLabels.Keys()
		for _, key := range keys {
			labels = append(labels, key+"="+matchLabels.Key(key).Text())
		}
		for isStopping := true; isStopping && ctx.Err() == nil; {
			isStopping = false
			_, _ = server.Each(ctx, cluster.Ref{APIVersion: "v1", Kind: model.Pod.Name, Namespace: string(c.Before.Namespace)}, func(pod *unstructured.Unstructured) {
				end := pod.GetDeletionTimestamp()
				isStopping = isStopping || end != nil && time.Now().Before(end.Time)
			}, labels...)
			if isStopping {
				time.Sleep(time.Second)
			}
		}
		return nil
	})
}
