package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// listsByKind names fields that hold lists of blocks, by the kind of block that has the fields.
type listsByKind map[string]string

func (lists listsByKind) has(owner, list *node) bool {
	return slices.Contains(strings.Fields(lists[kindOf(owner)]), list.Field().Name)
}

// quirks checks each of the lists as a whole.
func (lists listsByKind) quirks(check checkFunc) (clauses []clause) {
	for kind, fields := range lists {
		clauses = append(clauses, quirk(kind, checkField(fields, check).taking(schema.List)))
	}
	return clauses
}

var (
	// firstOnly are lists in Terraform and single objects in Kubernetes. The provider sends the first block.
	firstOnly = listsByKind{
		"podspec.Probe":                                         "tcp_socket grpc",
		"podspec.Lifecycle":                                     "post_start pre_stop",
		"podspec.LifecycleHandler":                              "tcp_socket",
		"podspec.PodAffinityTerm":                               "label_selector namespace_selector",
		"podspec.TopologySpreadConstraint":                      "label_selector",
		"volume.Volume":                                         "projected",
		"stateful_set.spec":                                     "update_strategy persistent_volume_claim_retention_policy",
		"stateful_set.spec.update_strategy":                     "rolling_update",
		"horizontal_pod_autoscaler.spec.behavior":               "scale_up scale_down",
		"horizontal_pod_autoscaler.spec.metric.external.metric": "selector",
		"horizontal_pod_autoscaler.spec.metric.object.metric":   "selector",
		"horizontal_pod_autoscaler.spec.metric.pods.metric":     "selector",
		"ingress_class.spec":                                    "parameters",
		"persistent_volume":                                     "spec",
	}
	// lostAfterBlank are the lists that the provider drops whole when their first block is blank.
	lostAfterBlank = listsByKind{
		"meta.LabelSelector":  "match_expressions",
		"podspec.PodSpec":     "readiness_gate",
		"podspec.PodAffinity": "required_during_scheduling_ignored_during_execution",
		"volume.Projected":    "sources",
		"ingress.spec":        "rule",
	}
	// skipsBlank are the lists from which the provider leaves out blank blocks.
	skipsBlank = listsByKind{
		"podspec.Container": "env",
		"volume.Projection": "config_map secret",
	}
)

// unjudged reports whether the API server never validates a value, so that no fault in it can fail an apply.
func unjudged(n *node) bool {
	resource := kindOf(n.Root())
	if strings.HasPrefix(resource, "data.") {
		return true
	}
	for owner := n.Owner(); owner != nil; n, owner = owner, owner.Owner() {
		if isDropped(n, owner) ||
			resource == "horizontal_pod_autoscaler" && kindOf(n) == "meta.LabelSelector" ||
			resource == "stateful_set" && kindOf(owner) == podSpec && statefulSetReplaces(n, owner) {
			return true
		}
	}
	return false
}

// isDropped reports whether the provider leaves a block out of its list.
func isDropped(block, owner *node) bool {
	for _, list := range owner.Items() {
		if index := slices.Index(list.Items(), block); index >= 0 {
			return index > 0 && firstOnly.has(owner, list) ||
				lostAfterBlank.has(owner, list) && blank(first(list)) ||
				skipsBlank.has(owner, list) && blank(block)
		}
	}
	return false
}

// statefulSetReplaces reports whether the controller overwrites a part of the pod spec: the host
// name, the subdomain, or a volume that has the name of a claim template.
func statefulSetReplaces(part, pod *node) bool {
	if part.Field() != nil {
		return part == pod.Get("hostname") || part == pod.Get("subdomain")
	}
	name, claims := part.Get("name"), pod.Root().Get("spec", "volume_claim_template")
	text, _ := name.Text()
	claim, certain := find(claims, text, "metadata", "name")
	return kindOf(part) == "volume.Volume" && (claim != nil || !certain || name.IsUnknown() && has(claims))
}
