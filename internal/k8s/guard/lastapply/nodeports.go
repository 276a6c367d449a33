package lastapply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// firstApply is created once. While a plan does that, Terraform leaves the data sources for the apply, and so needs no cluster.
const firstApply = synthesized.GuardPrefix + "first_apply"

// ServiceSource is the type of the data source that reads the ports.
const ServiceSource = service + "_v1"

// addNodePorts gives each port that names no node port the one that it has in the cluster, or else 0
// for a new one. The provider would send that of the port which had its place in the list.
func addNodePorts(stack *synthesized.Stack, guards *inspect.Guards) {
	for _, r := range resourcesOf(stack, service) {
		metadata, ports := r.blocksIn("metadata"), portsToAssign(r)
		if len(ports) == 0 || len(metadata) != 1 || metadata[0].body["name"] == nil {
			continue
		}
		source := only(r.body, "provider", "count", "for_each")
		// With a reference, each change to what it refers to would put off the reading, and so plan an update.
		source["metadata"] = stack.Resolve(only(metadata[0].body, "name", "namespace"))
		source["depends_on"] = []string{firstApply}
		live := synthesized.LiveService + strings.ReplaceAll(strings.TrimPrefix(r.address, "kubernetes_"), ".", "_")
		guards.Resources[firstApply], guards.DataSources[strings.TrimPrefix(live, "data.")] = body{}, source
		switch {
		case r.body["count"] != nil:
			live += "[count.index]"
		case r.body["for_each"] != nil:
			live += "[each.key]"
		}
		for _, port := range ports {
			port.set(guards, "node_port", nodePortOf(live, port.body))
		}
	}
}

func portsToAssign(r block) (ports []block) {
	for _, spec := range r.blocksIn("spec") {
		if kind, _ := spec.body["type"].(string); kind == "NodePort" || kind == "LoadBalancer" || tokens.HasExpression(kind) {
			ports = slices.Concat(ports, spec.blocksIn("port"), spec.blocksIn("dynamic", "port", "content"))
		}
	}
	return slices.DeleteFunc(ports, func(port block) bool { return port.body["node_port"] != nil || port.body["port"] == nil })
}

func nodePortOf(live string, port body) string {
	number, _ := synthesized.AsTemplate(port["port"])
	if _, isTemplate := port["port"].(string); isTemplate {
		number = `tonumber("` + number + `")`
	}
	protocol, isSet := port["protocol"].(string)
	switch {
	case !isSet:
		protocol = `"TCP"`
	case tokens.HasExpression(protocol):
		protocol = `coalesce("` + protocol + `", "TCP")`
	default:
		protocol = `"` + protocol + `"`
	}
	return fmt.Sprintf("${coalesce(one([for live_port in try(%s.spec[0].port, []) : live_port.node_port if live_port.port == %s && live_port.protocol == %s]), 0)}",
		live, number, protocol)
}

func only(whole body, keys ...string) body {
	picked := body{}
	for _, key := range keys {
		if whole[key] != nil {
			picked[key] = whole[key]
		}
	}
	return picked
}
