package rules

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

const podSpec = "core.PodSpec"

var podRules = []*rule{
	refuse("pod-containers", "A pod has at least one container.",
		on(podSpec, demand("containers", "is required", "Add at least one container.")),
		on("core.PodTemplateSpec", demand("spec", "is required", "Add a pod spec with at least one container."))),
	refuse("pod-references", "The names of a pod's host, subdomain, node, service account, classes, pull secrets and readiness gates are well formed.",
		on(podSpec, optional("hostname subdomain", dnsLabel), optional("nodeName serviceAccountName priorityClassName runtimeClassName", dnsName)),
		on(podSpec, checkBlock(oldAccountName)),
		quirk("podspec.ImagePullSecret", required("name")),
		on("core.PodReadinessGate", required("conditionType", qualifiedName))),
	refuse("pod-deadlines", "A pod's active deadline is positive, and its grace period is not negative.",
		validator("podspec.PodSpec", inRange("active_deadline_seconds", numbers(1, math.MaxInt32))),
		on(podSpec, inRange("activeDeadlineSeconds", numbers(1, math.MaxInt32))),
		quirk("podspec.PodSpec", inRange("termination_grace_period_seconds", numbers(0, math.MaxInt64)))),
	refuse("pod-target-state", "A Pod's list of states to wait for is not empty.",
		quirk("pod", checkField("target_state", notEmptyList))),
	refuse("pod-dns", "DNS policy `None` comes with a nameserver. There are at most 3 nameservers and 32 search domains, all well formed.",
		on(podSpec, checkBlock(nameserverWithoutPolicy)),
		quirk("podspec.DnsConfig", valid("nameservers", ipAddress), valid("searches", dnsName)),
		on("core.PodDNSConfig", valid("nameservers", looseIPAddress), valid("searches", searchDomain)),
		on("core.PodDNSConfig", maxItems("nameservers", 3), maxItems("searches", 32), checkField("searches", searchLength)),
		on("core.PodDNSConfigOption", required("name"))),
	refuse("host-alias", "A host alias has an IP address and DNS names.",
		quirk("podspec.HostAlias", valid("ip", ipAddress)),
		on("core.HostAlias", valid("ip", looseIPAddress)),
		on("core.HostAlias", valid("hostnames", dnsName))),
	refuse("host-ports", "No two containers take one host port, and on the host's network a host port equals its container port.",
		on(podSpec, checkBlock(hostPortsDiffer), checkBlock(hostPortsMatch))),
	refuse("process-namespace", "A pod does not both share its process namespace and use the host's.",
		on(podSpec, atMostOne("hostPID shareProcessNamespace"))),
	refuse("pod-annotations", "The annotations that Kubernetes reads from a pod, for AppArmor, seccomp, tolerations and deletion cost, are well formed and agree with its spec.",
		on("core.Pod core.PodTemplateSpec", checkBlock(podAnnotations))),
}

var searchDomain = format{func(name string) bool {
	return name == "." || syntax.IsSearchDomain(strings.TrimSuffix(name, "."))
}, dnsName.problem, dnsName.remedy}

func oldAccountName(pod *node, r reporter) {
	if lacks(pod.Get("serviceAccountName")) {
		r.optional(pod.Get("serviceAccount"), dnsName)
	}
}

func nameserverWithoutPolicy(pod *node, r reporter) {
	if is(pod.Get("dnsPolicy"), "None") {
		r.demand(pod.At("dnsConfig", "nameservers"), `is required with {dnsPolicy} "None"`, "List a nameserver, or choose another policy.")
	}
}

func searchLength(searches *node, r reporter) {
	const most = 2048
	length := -1
	for _, search := range searches.Items() {
		text, _ := search.Text()
		length += len(text) + 1
	}
	if length > most {
		r.report(searches, fmt.Sprintf("takes %d characters", length), fmt.Sprintf("Keep the list within %d, with a space between domains.", most))
	}
}

func hostPortsDiffer(pod *node, r reporter) {
	// Only a Pod, not a template, has its host ports filled in from its container ports.
	field := "hostPort"
	if has(pod.Get("hostNetwork")) && kindOf(pod.Owner()) == "core.Pod" {
		field = "containerPort"
	}
	containers := pod.Get("containers").Items()
	for i, container := range containers {
		ports := container.Get("ports").Items()
		for j, port := range ports {
			r.differs(port, ports[:j], field, "protocol", "hostIP")
			for _, earlier := range containers[:i] {
				r.differs(port, earlier.Get("ports").Items(), field, "protocol", "hostIP")
			}
		}
	}
	// Init containers run one at a time, so each is judged alone.
	for _, initial := range pod.Get("initContainers").Items() {
		r.unique(initial.Get("ports"), "hostPort", "protocol", "hostIP")
	}
}

func hostPortsMatch(pod *node, r reporter) {
	if !has(pod.Get("hostNetwork")) {
		return
	}
	for _, container := range pod.Get("containers").Items() {
		for _, port := range container.Get("ports").Items() {
			if host, inner := port.Get("hostPort"), port.Get("containerPort"); has(host) && has(inner) && !same(host, inner, "") {
				r.report(host, "differs from {containerPort}, although the pod has {hostNetwork}", "Make them equal, or leave {hostPort} unset.")
			}
		}
	}
}

var (
	appArmorProfile = format{func(profile string) bool {
		return slices.Contains([]string{"", "runtime/default", "unconfined"}, profile) || strings.HasPrefix(profile, "localhost/")
	}, "is not an AppArmor profile", `Use "runtime/default", "unconfined" or "localhost/NAME".`}
	seccompProfile = format{func(profile string) bool {
		path, local := strings.CutPrefix(profile, "localhost/")
		return local && innerPath.accepts(path) || slices.Contains([]string{"runtime/default", "docker/default", "unconfined"}, profile)
	}, "is not a seccomp profile", `Use "runtime/default", "unconfined" or "localhost/PATH".`}
	deletionCost = format{func(cost string) bool {
		return anyInt32.accepts(cost) && cost[0] != '+' && (cost[0] != '0' || cost == "0")
	}, "is not a deletion cost", "Use a 32-bit whole number, without a plus sign or leading zeros."}
	anyInt32 = integerText(math.MinInt32, math.MaxInt32)
)

func podAnnotations(pod *node, r reporter) {
	for _, entry := range pod.Get("metadata", "annotations").Items() {
		key, _ := entry.Key()
		container, isAppArmor := strings.CutPrefix(key, "container.apparmor.security.beta.kubernetes.io/")
		switch {
		case isAppArmor:
			r.valid(entry, appArmorProfile)
			appArmorAgrees(entry, pod.Get("spec"), container, r)
			if lacksContainer(pod.Get("spec"), container) {
				r.report(entry, "is for a container that the pod does not have", "End the key with the name of one of its containers.")
			}
		case key == "seccomp.security.alpha.kubernetes.io/pod" || strings.HasPrefix(key, "container.seccomp.security.alpha.kubernetes.io/"):
			r.valid(entry, seccompProfile)
			seccompAgrees(entry, pod.Get("spec"), r)
		case key == "kubernetes.io/config.mirror" && entry.IsKnown() && lacks(pod.Get("spec", "nodeName")):
			r.report(entry, "marks a mirror pod, which needs {nodeName}", "Remove it: only a kubelet makes such pods.")
		case key == "scheduler.alpha.kubernetes.io/tolerations":
			r.optional(entry, tolerationList)
		case key == "controller.kubernetes.io/pod-deletion-cost":
			r.valid(entry, deletionCost)
		}
	}
}

// lacksContainer reports whether a pod spec certainly has no container or init container of a name.
func lacksContainer(pod *node, name string) bool {
	for _, list := range []string{"containers", "initContainers"} {
		if container, certain := find(pod.Get(list), name, "name"); container != nil || !certain {
			return false
		}
	}
	return true
}
