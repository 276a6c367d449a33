package synthesized

import "strings"

// LiveService starts the address of each data source from which a synth has a Service's ports take their node ports.
const LiveService = "data.kubernetes_service_v1.kubesynth_live_"

// withoutLiveNodePorts deletes those node ports from a Service's body, since the server chooses them.
func withoutLiveNodePorts(value any) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			withoutLiveNodePorts(element)
		}
	case map[string]any:
		if template, _ := value["node_port"].(string); strings.Contains(template, LiveService) {
			delete(value, "node_port")
		}
		for _, entry := range value {
			withoutLiveNodePorts(entry)
		}
	}
}
