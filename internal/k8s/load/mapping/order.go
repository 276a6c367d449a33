package mapping

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/graph"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
)

// order has each resource depend on those whose objects must exist before its own can be created, or its pods start.
func order(resources []*Resource) {
	declarations := make([]*model.Declaration, len(resources))
	byDeclaration := make(map[*model.Declaration]*Resource, len(resources))
	for i, r := range resources {
		declarations[i] = &model.Declaration{Resource: &inspect.Resource{}, Body: sent.OfManifest(tree.FromData(r.Manifest))}
		byDeclaration[declarations[i]] = r
	}
	app := model.New(declarations)
	for i, o := range app.Objects {
		r := resources[i]
		for _, link := range o.Links {
			if link.Target != nil && link.Target != o && comesFirst(link) {
				r.DependsOn = append(r.DependsOn, byDeclaration[link.Target.Declaration])
			}
		}
		if o.MakesPods() && o.Pod("spec.serviceAccountName").IsAbsent() {
			if account, _ := app.Find(o.Scope(model.ServiceAccount), fields.DefaultAccount); account != nil {
				r.DependsOn = append(r.DependsOn, byDeclaration[account.Declaration])
			}
		}
	}
	for i, o := range app.Objects {
		for _, earlier := range slices.Concat(operatorsOf(app, o), servedBy(app, o)) {
			if r, other := resources[i], byDeclaration[earlier.Declaration]; r.Object.Hook().Applies() == other.Object.Hook().Applies() && !follows(other, r) {
				r.DependsOn = append(r.DependsOn, other)
			}
		}
	}
	for _, r := range resources {
		slices.SortFunc(r.DependsOn, func(a, b *Resource) int { return strings.Compare(a.ID, b.ID) })
		r.DependsOn = slices.Compact(r.DependsOn)
	}
}

func follows(r, other *Resource) bool {
	return graph.Reachable([]*Resource{r}, func(r *Resource) []*Resource { return r.DependsOn })[other]
}

var prerequisites = []model.Kind{
	model.Namespace, model.ConfigMap, model.Secret, model.ServiceAccount, model.PriorityClass, model.RuntimeClass, model.Role, model.ClusterRole,
}

func comesFirst(link *model.Link) bool {
	switch from, to := link.From, link.Target; {
	case link.Loose || !slices.Contains(prerequisites, to.Kind):
		return false
	case link.Verb == model.BelongsTo: // An owner in the input gets a new uid, so only an account counts.
		return to.Kind == model.ServiceAccount && (from.IsToken() || from.Kind.Name == "TokenRequest")
	default: // A token needs its account, so the account cannot need it.
		return from.Kind != model.ServiceAccount || !to.IsToken()
	}
}
