package rules

import (
	"math"
	"strings"
	"unicode"
)

var securityRules = []*rule{
	refuse("user-id", "User and group IDs are whole numbers from 0 to 2147483647.",
		on("core.PodSecurityContext core.SecurityContext", optional("runAsUser runAsGroup fsGroup", countText), inRange("supplementalGroups", numbers(0, math.MaxInt32)))),
	refuse("privilege-escalation", "A container that is privileged, or adds `CAP_SYS_ADMIN`, does not forbid privilege escalation.",
		on("core.SecurityContext", checkBlock(escalationAgrees))),
	refuse("capability", "A capability's name is not empty, which would crash the provider.",
		quirk("podspec.Capabilities", valid("add drop", notEmpty))),
	refuse("seccomp-profile", "A `Localhost` seccomp profile has a path inside the kubelet's profile directory.",
		on("core.SeccompProfile", checkBlock(localProfilePath)),
		on("core.SeccompProfile", checkBlock(profileSuitsType))),
	refuse("app-armor-profile", "An AppArmor profile has a type, and a name only with the type `Localhost`.",
		on("core.AppArmorProfile", present("type"), checkBlock(appArmorSuitsType))),
	refuse("sysctl", "Sysctl names are well formed and differ, and none belongs to a namespace that the pod shares with the host.",
		on(podSpec, checkBlock(sysctlsSpareHost)),
		on("core.PodSecurityContext", unique("sysctls", "name")),
		on("core.Sysctl", required("name", sysctlName))),
	refuse("windows-options", "Windows options set all three strings, since the provider sends unset ones as empty; a host process uses the host's network.",
		quirk("podspec.WindowsOptions",
			demand("gmsa_credential_spec gmsa_credential_spec_name run_as_username",
				`is required, since the provider sends "" otherwise and the API server refuses that`, "Set it, or declare the workload as a kubernetes_manifest.")),
		on("core.WindowsSecurityContextOptions", optional("gmsaCredentialSpecName", dnsName), optional("gmsaCredentialSpec", atMostLong(64<<10, "the limit is 64 KiB")),
			optional("runAsUserName", windowsUser)),
		on(podSpec, checkBlock(hostProcessOnHostNetwork)),
		on("core.WindowsSecurityContextOptions", valid("gmsaCredentialSpec", notEmpty)),
		on(podSpec, checkBlock(hostProcessesAgree))),
	refuse("pod-os", "A Linux pod has no Windows options. A Windows pod has no field that is for Linux only, and in a typed resource cannot name its OS, since the provider always sends a field that is for Linux only.",
		on(podSpec, checkBlock(linuxPodOptions)),
		on(podSpec, checkBlock(optionsSuitOS)),
		quirk("podspec.PodSpec", checkField("os.name", notWindows))),
}

var (
	isSysctl   = matches(`^[a-z0-9]([-_a-z0-9]*[a-z0-9])?([./][a-z0-9]([-_a-z0-9]*[a-z0-9])?)*$`)
	sysctlName = format{func(name string) bool { return len(name) <= 253 && isSysctl(name) },
		"is not a sysctl name", `Use lowercase words between "." or "/", such as "net.core.somaxconn".`}
	noNetworkSysctl = sysctlOutside("{hostNetwork}", `net[./]`)
	noIPCSysctl     = sysctlOutside("{hostIPC}", `kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|fs[./]mqueue[./]`)

	// A domain is a NetBIOS name or a DNS name.
	isWindowsDomain = matches(`^([^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}|[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?)*)$`)
	windowsUser     = format{func(account string) bool {
		user := account
		if strings.ContainsFunc(account, unicode.IsControl) {
			return false
		}
		if domain, rest, qualified := strings.Cut(account, `\`); qualified {
			if user = rest; !isWindowsDomain(domain) {
				return false
			}
		}
		return len(user) <= 104 && strings.Trim(user, ". ") != "" && !strings.ContainsAny(user, `"/\:;|=,+*?<>@[]`)
	}, "is not a Windows user name", `Use "USER" or "DOMAIN\USER", with at most 104 characters and no special ones in USER.`}
)

func sysctlOutside(hostField, pattern string) format {
	inside := matches("^(" + pattern + ")")
	return format{func(name string) bool { return !inside(name) }, "would change the node, since the pod has " + hostField, "Remove one of them."}
}

func sysctlsSpareHost(pod *node, r reporter) {
	sysctls := pod.Get("securityContext", "sysctls").Items()
	if has(pod.Get("hostNetwork")) {
		for _, sysctl := range sysctls {
			r.valid(sysctl.Get("name"), noNetworkSysctl)
		}
	}
	if has(pod.Get("hostIPC")) {
		for _, sysctl := range sysctls {
			r.valid(sysctl.Get("name"), noIPCSysctl)
		}
	}
}

func escalationAgrees(context *node, r reporter) {
	if allowed, known := context.Get("allowPrivilegeEscalation").Bool(); !known || allowed {
		return
	}
	const problem, remedy = "cannot be combined with {allowPrivilegeEscalation} false", "Remove it, or allow privilege escalation."
	r.forbid(context.Get("privileged"), problem, remedy)
	for _, capability := range context.Get("capabilities", "add").Items() {
		if is(capability, "CAP_SYS_ADMIN") {
			r.report(capability, problem, remedy)
		}
	}
}

func localProfilePath(profile *node, r reporter) {
	if is(profile.Get("type"), "Localhost") {
		r.optional(profile.Get("localhostProfile"), innerPath)
	}
}

func hostProcessOnHostNetwork(pod *node, r reporter) {
	if has(pod.Get("securityContext", "windowsOptions", "hostProcess")) {
		r.demand(pod.At("hostNetwork"), "is required for a host process", "Set it to true.")
	}
}

func linuxPodOptions(pod *node, r reporter) {
	if is(pod.Get("os", "name"), "linux") {
		r.forbid(pod.Get("securityContext", "windowsOptions"), "cannot be set in a Linux pod", "Remove it, or remove {os}.")
	}
}

func notWindows(name *node, r reporter) {
	if is(name, "windows") {
		r.report(name, "is refused, since the provider always sends shareProcessNamespace, which is for Linux only",
			`Remove {os} and select nodes by the label "kubernetes.io/os", or declare the workload as a kubernetes_manifest.`)
	}
}

func profileSuitsType(profile *node, r reporter) {
	localOnly(profile.Get("type"), profile.At("localhostProfile"), r)
}

func appArmorSuitsType(profile *node, r reporter) {
	localOnly(profile.Get("type"), profile.At("localhostProfile"), r)
	r.optional(profile.Get("localhostProfile"), notEmpty, trimmed)
}

func localOnly(profileType, name *node, r reporter) {
	if is(profileType, "Localhost") && name.IsAbsent() {
		r.report(name, `is required with the type "Localhost"`, "Name a profile on the node.")
	} else if is(profileType, "RuntimeDefault", "Unconfined") && name.IsKnown() {
		r.report(name, `needs the type "Localhost"`, "Use that type, or remove it.")
	}
}

func hostProcessesAgree(pod *node, r reporter) {
	inherited := pod.Get("securityContext", "windowsOptions", "hostProcess")
	var host, other *node
	for _, container := range containersOf(pod) {
		own := container.Get("securityContext", "windowsOptions", "hostProcess")
		if has(own) && inherited.IsKnown() && lacks(inherited) || own.IsKnown() && lacks(own) && has(inherited) {
			r.report(own, "differs from the pod's", "Remove one of them.")
		}
		if has(own) {
			host = own
		} else if lacks(own) && lacks(inherited) {
			other = container
		}
	}
	if host != nil && other != nil {
		r.report(host, "needs every container to be a host process", "Set it in the pod's security context.")
	} else if host != nil {
		r.demand(pod.At("hostNetwork"), "is required for a host process", "Set it to true.")
	}
}

func optionsSuitOS(pod *node, r reporter) {
	if is(pod.Get("os", "name"), "linux") {
		for _, container := range containersOf(pod) {
			r.forbid(container.Get("securityContext", "windowsOptions"), "cannot be set in a Linux pod", "Remove it, or remove {os}.")
		}
	}
	if !is(pod.Get("os", "name"), "windows") {
		return
	}
	linuxOnly := []*node{pod.Get("hostUsers"), pod.Get("shareProcessNamespace"), pod.Get("resources")}
	for _, shared := range []*node{pod.Get("hostPID"), pod.Get("hostIPC")} {
		if has(shared) {
			linuxOnly = append(linuxOnly, shared)
		}
	}
	for _, holder := range append(containersOf(pod), pod) {
		for _, option := range holder.Get("securityContext").Items() {
			if name, _ := option.Key(); option.Field() != nil && name != "windowsOptions" && name != "runAsNonRoot" && (has(option) || !option.IsList()) {
				linuxOnly = append(linuxOnly, option)
			}
		}
	}
	for _, option := range linuxOnly {
		if option.IsKnown() {
			r.report(option, "cannot be set in a Windows pod", "Remove it, or remove {os}.")
		}
	}
}
