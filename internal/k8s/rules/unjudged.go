package rules

// unjudged reports whether the API server never validates a value of a body, so that no fault in it can fail an apply.
func unjudged(n *node) bool {
	object := kindOf(n.Root())
	if key, _ := n.Key(); object == "core.Namespace" && key == "kubernetes.io/metadata.name" {
		return true // The server writes this label itself.
	}
	for owner := n.Owner(); owner != nil; n, owner = owner, owner.Owner() {
		if object == "autoscaling.HorizontalPodAutoscaler" && kindOf(n) == "meta.LabelSelector" ||
			object == "apps.StatefulSet" && kindOf(owner) == podSpec && statefulSetReplaces(n, owner) {
			return true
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
	name, claims := part.Get("name"), pod.Root().Get("spec", "volumeClaimTemplates")
	text, _ := name.Text()
	claim, certain := find(claims, text, "metadata", "name")
	return kindOf(part) == "core.Volume" && (claim != nil || !certain || name.IsUnknown() && has(claims))
}
