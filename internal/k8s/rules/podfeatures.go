package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

// These are for the fields of a pod that only a kubernetes_manifest can have.
var podFeatureRules = []*rule{
	refuse("user-namespace", "A pod with `hostUsers` false shares no namespace with the host and has no block device. Only such a pod unmasks `/proc`.",
		on(podSpec, checkBlock(userNamespace))),
	refuse("ephemeral-containers", "A pod has no ephemeral containers, which can only be added to one that runs.",
		on(podSpec, forbid("ephemeralContainers", "cannot be set when a pod is created", "Remove it, and use kubectl debug on the running pod."))),
	refuse("scheduling-gates", "Scheduling gates have qualified names that differ, and a Pod with gates has no node.",
		on(podSpec, unique("schedulingGates", "name")),
		on("core.PodSchedulingGate", required("name", qualifiedName)),
		on("core.Pod", checkField("spec", gatedPodHasNoNode))),
	refuse("resource-claims", "A pod's resource claims have names that differ and one source each, and a container uses only those.",
		on(podSpec, unique("resourceClaims", "name"), checkBlock(claimsDeclared)),
		on("core.PodResourceClaim", required("name", dnsLabel), exactlyOne("resourceClaimName resourceClaimTemplateName"),
			optional("resourceClaimName resourceClaimTemplateName", dnsName)),
		on("core.ResourceRequirements", unique("claims", "name", "request")),
		on("core.ResourceClaim", required("name"), optional("request", dnsLabel))),
	refuse("pod-resources", "A pod's own resources are CPU, memory and huge pages, and cover those of its containers. Its overhead is well formed.",
		on(podSpec, validKeys("resources.limits resources.requests", podResource), checkBlock(podResourcesCover),
			forbid("resources.claims", "cannot be set for a whole pod", "Move it to a container."),
			validKeys("overhead", containerResource), checkEach("overhead", resourceAmount))),
	refuse("resize-policy", "A container has one resize policy for each resource, and none that restarts it in a pod that never restarts.",
		on(container, unique("resizePolicy", "resourceName")),
		on("core.ContainerResizePolicy", present("resourceName"), present("restartPolicy"), checkBlock(resizeSuitsPod))),
	refuse("sleep-hook", "A hook sleeps for no longer than the pod's grace period.",
		on("core.SleepAction", checkField("seconds", sleepFitsGrace))),
	refuse("recursive-read-only", "A recursively read-only mount is read-only, and has no propagation.",
		on("core.VolumeMount", checkBlock(recursiveIsReadOnly))),
}

var podResource = format{func(name string) bool { return name == "cpu" || name == "memory" || strings.HasPrefix(name, hugePages) },
	"is not a resource of a whole pod", `Use "cpu", "memory" or "hugepages-SIZE".`}

func containersOf(pod *node) []*node {
	return slices.Concat(pod.Get("containers").Items(), pod.Get("initContainers").Items())
}

func userNamespace(pod *node, r reporter) {
	const problem, remedy = "cannot be set when hostUsers is false", "Remove one of them."
	users := pod.Get("hostUsers")
	own := users.IsKnown() && lacks(users)
	for _, field := range []string{"hostNetwork", "hostPID", "hostIPC"} {
		if own {
			r.forbid(pod.Get(field), problem, remedy)
		}
	}
	for _, container := range containersOf(pod) {
		if mount := container.Get("securityContext", "procMount"); own {
			r.forbid(container.Get("volumeDevices"), problem, remedy)
		} else if is(mount, "Unmasked") && !users.IsUnknown() {
			r.report(mount, "needs a user namespace", "Set the pod's hostUsers to false.")
		}
	}
}

func gatedPodHasNoNode(pod *node, r reporter) {
	if has(pod.Get("schedulingGates")) {
		r.forbid(pod.Get("nodeName"), "cannot be set while the pod has scheduling gates", "Remove one of them.")
	}
}

func claimsDeclared(pod *node, r reporter) {
	declared := pod.Get("resourceClaims")
	for _, container := range containersOf(pod) {
		for _, claim := range container.Get("resources", "claims").Items() {
			name, _ := claim.Get("name").Text()
			if found, certain := find(declared, name, "name"); name != "" && found == nil && certain {
				r.suggest(claim.Get("name"), "is not a resource claim of the pod", "Declare it in the pod's resourceClaims.", namesIn(declared))
			}
		}
	}
}

func podResourcesCover(pod *node, r reporter) {
	for _, entry := range pod.Get("resources", "requests").Items() {
		name, _ := entry.Key()
		if request, known := quantityOf(entry); known && request.Sign() >= 0 && request.Cmp(leastRequest(pod, name)) < 0 {
			r.report(entry, "is below what the pod's containers request together", "Raise it, or lower their requests.")
		}
	}
	for _, entry := range pod.Get("resources", "limits").Items() {
		name, _ := entry.Key()
		limit, known := quantityOf(entry)
		// A Pod that gives no request gets that of its containers.
		if known && kindOf(pod.Owner()) == "core.Pod" && pod.Get("resources", "requests").Lookup(name) == nil && limit.Cmp(leastRequest(pod, name)) < 0 {
			r.report(entry, "is below what the pod's containers request together", "Raise it, or lower their requests.")
		}
		for _, container := range pod.Get("containers").Items() {
			own := container.Get("resources", "limits").Lookup(name)
			if amount, limited := quantityOf(own); known && limited && amount.Cmp(limit) > 0 {
				r.report(own, "is above the pod's limit of "+entry.Display(), "Lower it, or raise the pod's.")
			}
		}
	}
}

// leastRequest adds up the known requests of the containers that run at one time.
func leastRequest(pod *node, name string) syntax.Quantity {
	var running, peak syntax.Quantity
	for _, container := range slices.Concat(pod.Get("initContainers").Items(), pod.Get("containers").Items()) {
		entry := container.Get("resources", "requests").Lookup(name)
		if entry == nil && kindOf(pod.Owner()) == "core.Pod" {
			entry = container.Get("resources", "limits").Lookup(name)
		}
		amount, _ := quantityOf(entry)
		amount = amount.Plus(running)
		if amount.Cmp(peak) > 0 {
			peak = amount
		}
		if is(container.Get("restartPolicy"), "Always") || slices.Contains(pod.Get("containers").Items(), container) {
			running = amount
		}
	}
	return peak
}

func resizeSuitsPod(policy *node, r reporter) {
	if restart := policy.Get("restartPolicy"); is(restart, "RestartContainer") && is(policy.Owner().Owner().Get("restartPolicy"), "Never") {
		r.report(restart, `cannot be used in a pod whose restart policy is "Never"`, `Use "NotRequired".`)
	}
}

func sleepFitsGrace(seconds *node, r reporter) {
	pod := seconds.Owner().Owner().Owner().Owner().Owner()
	length, _ := seconds.Number()
	// A Pod's negative grace period becomes 1.
	if grace, known := numberOr(pod.Get("terminationGracePeriodSeconds"), 30); length < 0 {
		r.report(seconds, "is negative", "Use zero or more.")
	} else if known && length > grace && (length > 1 || grace >= 0 || kindOf(pod.Owner()) != "core.Pod") {
		r.report(seconds, "is longer than the pod's grace period, which is 30 unless set", "Lower it, or raise {terminationGracePeriodSeconds}.")
	}
}

func recursiveIsReadOnly(mount *node, r reporter) {
	recursive := mount.Get("recursiveReadOnly")
	if !is(recursive, "Enabled", "IfPossible") {
		return
	}
	r.demand(mount.At("readOnly"), "must be true with recursiveReadOnly", "Set it to true, or remove that.")
	if isNot(mount.Get("mountPropagation"), "", "None") {
		r.report(recursive, "cannot be combined with {mountPropagation}", "Remove one of them.")
	}
}
