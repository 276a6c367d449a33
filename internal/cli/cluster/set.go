package cluster

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

// ErrUntold is wrapped where a plan does not say which cluster a provider points at, as when the same apply makes that cluster.
var ErrUntold = errors.New("the plan does not tell")

type untold struct{ error }

func (untold) Is(target error) bool { return target == ErrUntold }

// Set has the cluster of each of a plan's providers.
type Set struct {
	planned  *plan.Plan
	clusters map[string]func() (*Cluster, error)
}

// SetOf returns the clusters of a plan that was made from a root module.
func SetOf(planned *plan.Plan, root *source.Module) *Set {
	s := &Set{planned, map[string]func() (*Cluster, error){}}
	for _, provider := range planned.Providers {
		s.clusters[provider] = sync.OnceValues(func() (*Cluster, error) {
			arguments, err := planned.Provider(provider, slices.Sorted(maps.Keys(settings)))
			if err != nil {
				return nil, untold{err}
			}
			return connect(arguments, root)
		})
	}
	return s
}

// Of returns the cluster of a provider's address. A plan gives none for a resource that has left the configuration.
func (s *Set) Of(provider string) (*Cluster, error) {
	if provider == "" && len(s.planned.Providers) == 1 {
		provider = s.planned.Providers[0]
	}
	if s.clusters[provider] == nil {
		return nil, untold{errors.New("the plan lacks its configuration")}
	}
	return s.clusters[provider]()
}
