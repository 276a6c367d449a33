package rules

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

var wellKnownRules = []*rule{
	refuse("pod-security-labels", "A namespace's Pod Security labels have known levels and versions.",
		on("core.Namespace", checkEach("metadata.labels", podSecurityLabel))),
	warn("pod-security-key", "A namespace has no label whose key is a misspelling of one that Pod Security reads.",
		on("core.Namespace", checkEach("metadata.labels", podSecurityKey))),
	refuse("well-known-annotations", "The annotations that the API server reads from a Service, a Deployment or a DaemonSet are well formed.",
		on("core.Service", checkBlock(serviceAnnotations)),
		on("apps.DaemonSet", checkField("metadata.annotations", templateGeneration)),
		on("apps.Deployment", checkField("metadata.annotations", rollbackRevision))),
}

const podSecurityPrefix = "pod-security.kubernetes.io/"

var (
	podSecurityKeys = []string{
		podSecurityPrefix + "enforce", podSecurityPrefix + "audit", podSecurityPrefix + "warn",
		podSecurityPrefix + "enforce-version", podSecurityPrefix + "audit-version", podSecurityPrefix + "warn-version",
	}
	podSecurityVersion = format{matches(`^(latest|v1\.(0|[1-9][0-9]*))$`), "is not a Pod Security version", `Use "latest", or a version such as "v1.34".`}

	sourceRanges = format{func(text string) bool {
		return strings.TrimSpace(text) == "" || !slices.ContainsFunc(strings.Split(text, ","), func(part string) bool { return !sourceRange.accepts(part) })
	}, "is not a list of CIDR ranges", `Use ranges such as "10.0.0.0/16", with commas between them.`}
	tolerationList = format{func(text string) bool { return json.Unmarshal([]byte(text), &[]map[string]any{}) == nil },
		"is not a JSON list of tolerations", "Remove it, and put the tolerations in the pod's spec."}
)

func podSecurityLabel(label *node, r reporter) {
	switch key, _ := label.Key(); {
	case !slices.Contains(podSecurityKeys, key):
	case strings.HasSuffix(key, "-version"):
		r.valid(label, podSecurityVersion)
	default:
		r.oneOf(label, "privileged", "baseline", "restricted")
	}
}

func podSecurityKey(label *node, r reporter) {
	if key, _ := label.Key(); !slices.Contains(podSecurityKeys, key) && diag.Nearest(key, podSecurityKeys) != "" {
		r.report(label, "has a key that Pod Security ignores", `Use "`+diag.Nearest(key, podSecurityKeys)+`".`)
	}
}

func serviceAnnotations(service *node, r reporter) {
	annotations, spec := service.Get("metadata", "annotations"), service.Get("spec")
	ranges := annotations.Lookup("service.beta.kubernetes.io/load-balancer-source-ranges")
	if ranges.IsKnown() && lacks(spec.Get("loadBalancerSourceRanges")) {
		r.valid(ranges, sourceRanges)
		if isNot(spec.Get("type"), "LoadBalancer") {
			r.report(ranges, `needs the {type} "LoadBalancer"`, "Use that type, or remove it.")
		}
	}
	mode, hints := annotations.Lookup("service.kubernetes.io/topology-mode"), annotations.Lookup("service.kubernetes.io/topology-aware-hints")
	if differ(mode, hints) {
		r.report(hints, "differs from "+mode.Where(), "Remove it: that annotation replaces it.")
	}
}

var anyInt64 = integerText(math.MinInt64, math.MaxInt64)

func templateGeneration(annotations *node, r reporter) {
	r.valid(annotations.Lookup("deprecated.daemonset.template.generation"), anyInt64)
}

func rollbackRevision(annotations *node, r reporter) {
	r.optional(annotations.Lookup("deprecated.deployment.rollback.to"), integerText(0, math.MaxInt64))
}

// containerNamed returns a pod's container or init container, or nil.
func containerNamed(pod *node, name string) *node {
	if found, _ := find(pod.Get("containers"), name, "name"); found != nil {
		return found
	}
	found, _ := find(pod.Get("initContainers"), name, "name")
	return found
}

func seccompAgrees(annotation, pod *node, r reporter) {
	key, _ := annotation.Key()
	holder := pod
	if name, own := strings.CutPrefix(key, "container.seccomp.security.alpha.kubernetes.io/"); own {
		holder = containerNamed(pod, name)
	}
	profile := holder.Get("securityContext", "seccompProfile")
	profileAgrees(annotation, profile.Get("type"), profile.Get("localhostProfile"), r)
}

func appArmorAgrees(annotation, pod *node, name string, r reporter) {
	container := containerNamed(pod, name)
	profile := container.Get("securityContext", "appArmorProfile")
	// A Pod's container takes its profile from the annotation before the pod's counts.
	if profile.IsAbsent() && container != nil && kindOf(pod.Owner()) != "core.Pod" {
		profile = pod.Get("securityContext", "appArmorProfile")
	}
	profileAgrees(annotation, profile.Get("type"), profile.Get("localhostProfile"), r)
}

func profileAgrees(annotation, profileType, local *node, r reporter) {
	text, known := annotation.Text()
	path, pathKnown := local.Text()
	if known && (is(profileType, "Unconfined") && text != "unconfined" ||
		is(profileType, "RuntimeDefault") && text != "runtime/default" && text != "docker/default" ||
		is(profileType, "Localhost") && pathKnown && text != "localhost/"+path) {
		r.report(annotation, "differs from "+profileType.Owner().Where(), "Remove the annotation, which the field replaces.")
	}
}
