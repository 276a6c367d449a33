// Package release has what a synth and the commands agree on about a Helm release.
package release

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// The provider.
const (
	Source  = "hashicorp/helm"
	Version = "3.1.2"
)

// Type is the resource's.
const Type = "helm_release"

// Description is that of each revision which a stack has installed.
const Description = "Deployed by kubesynth"

// Folder is where a stack has its charts, each with a file of the objects that a synth has rendered.
const Folder = "./assets/kubesynth-charts/"

// PartsFile returns the file beside a chart. It reports whether that is one of ours.
func PartsFile(chart string) (_ string, isOurs bool) {
	return strings.TrimSuffix(chart, ".tgz") + ".json", strings.HasPrefix(chart, Folder)
}

// alias leaves the default provider to the program. It also makes Terraform stop where the block is gone, and not use the environment's cluster.
const alias = "kubesynth"

// Alias returns that of the Helm provider for a Kubernetes provider's, which may be empty.
func Alias(ofKubernetes string) string { return strings.TrimSuffix(alias+"_"+ofKubernetes, "_") }

// KubernetesProvider is the reverse, as an address. It reports whether the alias is one of ours.
func KubernetesProvider(ofHelm string) (_ string, isOurs bool) {
	own, isOurs := strings.CutPrefix(ofHelm+"_", alias+"_")
	return strings.TrimSuffix("kubernetes."+strings.TrimSuffix(own, "_"), "."), isOurs
}

// Settings are those by which both providers choose a cluster.
var Settings = strings.Fields(`client_certificate client_key cluster_ca_certificate config_context config_context_auth_info config_context_cluster
	config_path config_paths exec host insecure password proxy_url tls_server_name token username`)

// Connection returns the Helm provider's argument "kubernetes" for one of some Kubernetes provider's blocks, or nil if there is none at an address.
func Connection(blocks []map[string]any, address string) map[string]any {
	for _, block := range blocks {
		if own, _ := block["alias"].(string); strings.TrimSuffix("kubernetes."+own, ".") != address {
			continue
		}
		connection := map[string]any{}
		for _, name := range Settings {
			if block[name] != nil {
				connection[name] = block[name]
			}
		}
		if exec := synthesized.FirstBlock(block["exec"]); exec != nil {
			connection["exec"] = exec
		}
		if block["config_paths"] != nil && block["config_path"] == nil { // It would put KUBE_CONFIG_PATH first.
			connection["config_path"] = ""
		}
		return connection
	}
	return nil
}
