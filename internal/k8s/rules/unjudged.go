package rules

import (
	"slices"
	"strings"
)

// unjudged reports whether the API server never validates a value, so that no fault in it can fail an apply.
func unjudged(n *node) bool {
	resource := kindOf(n.Root())
	if strings.HasPrefix(resource, "data.") {
		return true
	}
	if key, _ := n.Key(); resource == "namespace" && key == "kubernetes.io/metadata.name" {
		return true // The server writes this label itself.
	}
	for owner := n.Owner(); owner != nil; n, owner = owner, owner.Owner() {
		if !n.InView() && isDropped(n, owner) ||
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
			facts := factsOf(list)
			return index > 0 && facts.FirstOnly() || facts.LostAfterBlank && blank(first(list)) || facts.SkipsBlank && blank(block)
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
