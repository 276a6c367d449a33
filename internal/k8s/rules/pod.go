package rules

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

const podSpec = "podspec.PodSpec"

var podRules = []rule{
	refuse("pod-containers", "A pod has at least one container.",
		on(podSpec, demand("container", "is required", "Add at least one container.")),
		on(podTemplates, demand("spec", "is required", "Add a pod spec with at least one container."))),
	refuse("pod-references", "The names of a pod's host, subdomain, node, service account, classes, pull secrets and readiness gates are well formed.",
		on(podSpec, optional("hostname subdomain", dnsLabel), optional("node_name service_account_name priority_class_name runtime_class_name", dnsName)),
		inManifest(podSpec, checkBlock(oldAccountName)),
		inTyped("podspec.ImagePullSecret", required("name")),
		on("podspec.ReadinessGate", required("condition_type", qualifiedName))),
	refuse("pod-deadlines", "A pod's active deadline is positive, and its grace period is not negative.",
		on(podSpec, inRange("active_deadline_seconds", numbers(1, math.MaxInt32))),
		inTyped(podSpec, inRange("termination_grace_period_seconds", numbers(0, math.MaxInt64)))),
	refuse("pod-target-state", "A Pod's list of states to wait for is not empty.",
		quirk("pod", checkField("target_state", notEmptyList))),
	refuse("pod-dns", "DNS policy `None` comes with a nameserver. There are at most 3 nameservers and 32 search domains, all well formed.",
		on(podSpec, checkBlock(nameserverWithoutPolicy)),
		inTyped("podspec.DnsConfig", valid("nameservers", ipAddress), valid("searches", dnsName)),
		inManifest("podspec.DnsConfig", valid("nameservers", looseIPAddress), valid("searches", searchDomain)),
		on("podspec.DnsConfig", maxItems("nameservers", 3), maxItems("searches", 32), checkField("searches", searchLength)),
		on("podspec.DnsOption", required("name"))),
	refuse("host-alias", "A host alias has an IP address and DNS names.",
		inTyped("podspec.HostAlias", valid("ip", ipAddress)),
		inManifest("podspec.HostAlias", valid("ip", looseIPAddress)),
		on("podspec.HostAlias", valid("hostnames", dnsName))),
	refuse("host-ports", "No two containers take one host port, and on the host's network a host port equals its container port.",
		on(podSpec, checkBlock(hostPortsDiffer), checkBlock(hostPortsMatch))),
	refuse("process-namespace", "A pod does not both share its process namespace and use the host's.",
		on(podSpec, atMostOne("host_pid share_process_namespace"))),
	refuse("pod-annotations", "The annotations that Kubernetes reads from a pod, for AppArmor, seccomp, tolerations and deletion cost, are well formed and agree with its spec.",
		on("pod "+podTemplates, checkBlock(podAnnotations))),
}

var searchDomain = format{func(name string) bool {
	return name == "." || syntax.IsSearchDomain(strings.TrimSuffix(name, "."))
}, dnsName.problem, dnsName.remedy}

func oldAccountName(pod *node, r reporter) {
	if lacks(pod.Get("service_account_name")) {
		r.optional(pod.Get("serviceAccount"), dnsName)
	}
}

func nameserverWithoutPolicy(pod *node, r reporter) {
	if is(pod.Get("dns_policy"), "None") {
		r.demand(pod.At("dns_config", "nameservers"), `is required with DnsPolicy "None"`, "List a nameserver, or choose another policy.")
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
	field := "host_port"
	if has(pod.Get("host_network")) && kindOf(pod.Owner()) == "pod" {
		field = "container_port"
	}
	containers := pod.Get("container").Items()
	for i, container := range containers {
		ports := container.Get("port").Items()
		for j, port := range ports {
			r.differs(port, ports[:j], field, "protocol", "host_ip")
			for _, earlier := range containers[:i] {
				r.differs(port, earlier.Get("port").Items(), field, "protocol", "host_ip")
			}
		}
	}
	// Init containers run one at a time, so each is judged alone.
	for _, initial := range pod.Get("init_container").Items() {
		r.unique(initial.Get("port"), "host_port", "protocol", "host_ip")
	}
}

func hostPortsMatch(pod *node, r reporter) {
	if !has(pod.Get("host_network")) {
		return
	}
	for _, container := range pod.Get("container").Items() {
		for _, port := range container.Get("port").Items() {
			if host, inner := port.Get("host_port"), port.Get("container_port"); has(host) && has(inner) && !same(host, inner, "") {
				r.report(host, "differs from ContainerPort, although the pod has HostNetwork", "Make them equal, or leave HostPort unset.")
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
		case key == "kubernetes.io/config.mirror" && entry.IsKnown() && lacks(pod.Get("spec", "node_name")):
			r.report(entry, "marks a mirror pod, which needs NodeName", "Remove it: only a kubelet makes such pods.")
		case key == "scheduler.alpha.kubernetes.io/tolerations":
			r.optional(entry, tolerationList)
		case key == "controller.kubernetes.io/pod-deletion-cost":
			r.valid(entry, deletionCost)
		}
	}
}

// lacksContainer reports whether a pod spec certainly has no container or init container of a name.
func lacksContainer(pod *node, name string) bool {
	for _, list := range []string{"container", "init_container"} {
		if container, certain := find(pod.Get(list), name, "name"); container != nil || !certain {
			return false
		}
	}
	return true
}
