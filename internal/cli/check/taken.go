package check

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// AskWhatGoes fills in what each deletion takes with it, whoever made that, as far as the user may list it.
func (p *Plan) AskWhatGoes(ctx context.Context) {
	lookers := map[*cluster.Cluster]*looker{}
	changes := slices.Clone(p.Changes)
	for _, r := range p.Installs {
		changes = append(changes, r.Objects.Changes...)
	}
	for _, c := range changes {
		server, err := p.Clusters.Of(c.Provider)
		if err != nil || !c.Destroys() || !c.Before.Known() {
			continue
		}
		if lookers[server] == nil {
			lookers[server] = &looker{server, map[cluster.Ref][]*unstructured.Unstructured{}, map[types.UID]*unstructured.Unstructured{}}
		}
		c.Takes = nil
		for _, taken := range lookers[server].takenWith(ctx, c.Before) {
			c.Takes = append(c.Takes, cluster.RefTo(taken).Key())
		}
	}
}

// A looker asks one cluster for nothing twice.
type looker struct {
	server *cluster.Cluster
	lists  map[cluster.Ref][]*unstructured.Unstructured
	owners map[types.UID]*unstructured.Unstructured
}

func (l *looker) list(ctx context.Context, all cluster.Ref) []*unstructured.Unstructured {
	if _, asked := l.lists[all]; !asked {
		l.lists[all] = nil
		_, _ = l.server.Each(ctx, all, func(o *unstructured.Unstructured) { l.lists[all] = append(l.lists[all], o) }) // Without the right, the rule judges by kind alone.
	}
	return slices.Clone(l.lists[all])
}

func (l *looker) takenWith(ctx context.Context, o *model.Object) []*unstructured.Unstructured {
	claims := cluster.Ref{APIVersion: "v1", Kind: model.Claim.Name, Namespace: string(o.Namespace)}
	switch o.Kind {
	case model.Namespace:
		claims.Namespace = string(o.Name)
		return l.list(ctx, claims)
	case model.Definition:
		for version := range o.Get("spec.versions").Items() {
			if version.Get("served").Text() == "true" {
				return l.list(ctx, cluster.Ref{APIVersion: o.Get("spec.group").Text() + "/" + version.Get("name").Text(), Kind: o.Get("spec.names.kind").Text()})
			}
		}
		return nil
	}
	if o.Namespace == "" && !o.Kind.IsCustom() {
		return nil
	}
	return slices.DeleteFunc(l.list(ctx, claims), func(claim *unstructured.Unstructured) bool { return !l.owns(ctx, o.Key, claim, 0) })
}

// owns follows an object's owners, as from a claim through a StatefulSet to an operator's resource. A pod's own claim holds only scratch data.
func (l *looker) owns(ctx context.Context, key model.Key, o *unstructured.Unstructured, depth int) bool {
	const deepest = 5 // Owners may form a cycle.
	return o != nil && depth < deepest && slices.ContainsFunc(o.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		ref := cluster.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: o.GetNamespace(), Name: owner.Name}
		if ref.Key().Kind == model.Pod {
			return false
		}
		if ref.Key().Kind == key.Kind && ref.Key().Name == key.Name {
			return true
		}
		if _, asked := l.owners[owner.UID]; !asked {
			l.owners[owner.UID], _ = l.server.Get(ctx, ref)
		}
		return l.owns(ctx, key, l.owners[owner.UID], depth+1)
	})
}
