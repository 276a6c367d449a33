package guard

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/release"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

var releaseRule = &check.Rule{Name: "release-cluster", Mandatory: true, Summary: "A release reaches the cluster of one of the stack's Kubernetes providers, and no other."}

// connectReleases gives each Helm provider of ours the finished settings of its Kubernetes provider.
func (s *stack) connectReleases() {
	for i, provider := range s.Provider["helm"] {
		alias, _ := provider["alias"].(string)
		address, isOurs := release.KubernetesProvider(alias)
		refuse := func(message, remedy string) {
			finding := releaseRule.Finding(message, remedy)
			finding.Subject = s.path
			s.findings = append(s.findings, finding)
		}
		switch connection := release.Connection(s.Provider["kubernetes"], address); {
		case !isOurs:
		case connection == nil:
			refuse("has a release, and no provider "+address+" to tell its cluster", "Add a Kubernetes provider, or name one in Chart.Provider.")
		case helmTakesAnotherKubeconfig(connection):
			refuse("has a release, whose provider would prefer KUBE_CONFIG_PATHS to the kubeconfig that the Kubernetes provider takes", "Unset that variable.")
		case len(connection) > 0:
			s.guards.Edits = append(s.guards.Edits, inspect.Edit{Address: "provider.helm", Path: []any{i, "kubernetes"}, Value: connection})
		}
	}
}

// releases returns the addresses of those without count or for_each, by that of their Kubernetes provider.
func (s *stack) releases() map[string][]string {
	addresses := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(s.Resource[release.Type])) {
		body := s.Resource[release.Type][id]
		own, _ := body["provider"].(string)
		if provider, isOurs := release.KubernetesProvider(strings.TrimPrefix(own, "helm.")); isOurs && !synthesized.IsRepeated(body) {
			addresses[provider] = append(addresses[provider], release.Type+"."+id)
		}
	}
	return addresses
}

// KUBE_CONFIG_PATHS is the last resort of the Kubernetes provider, and the Helm provider's first choice.
func helmTakesAnotherKubeconfig(connection map[string]any) bool {
	several, one := os.Getenv("KUBE_CONFIG_PATHS"), os.Getenv("KUBE_CONFIG_PATH")
	if named, ok := connection["config_path"].(string); ok {
		return several != "" && named != several
	}
	return several != "" && one != "" && one != several
}

// IsAtStakeInRelease reports whether data goes, or is left without its password, if Helm uninstalls an object.
func IsAtStakeInRelease(o *model.Object) bool {
	return (holdsData(o) || o.Kind == model.Namespace) && !KeptByHelm(o.Get("metadata.annotations").Key(HelmPolicy).Text())
}
