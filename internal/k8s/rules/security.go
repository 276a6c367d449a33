package rules

import (
	"math"
	"strings"
)

const (
	podSecurity       = "podspec.PodSecurityContext"
	containerSecurity = "podspec.SecurityContext"
)

var securityRules = []Rule{
	refuse("user-id", "User and group IDs are whole numbers from 0 to 2147483647.",
		on(podSecurity+" "+containerSecurity, optional("run_as_user run_as_group fs_group", countText), inRange("supplemental_groups", 0, math.MaxInt32))),
	refuse("privilege-escalation", "A container that is privileged, or adds `CAP_SYS_ADMIN`, does not forbid privilege escalation.",
		on(containerSecurity, when(forbidsEscalation,
			forbids("privileged", escalationProblem, escalationRemedy),
			valid("capabilities.add", format{func(name string) bool { return name != "CAP_SYS_ADMIN" }, escalationProblem, escalationRemedy})))),
	refuse("capability", "A capability's name is not empty, which would crash the provider.",
		on("podspec.Capabilities", valid("add drop", notEmpty))),
	refuse("seccomp-profile", "A `Localhost` seccomp profile has a path inside the kubelet's profile directory.",
		on("podspec.SeccompProfile", when(is("type", "Localhost"), optional("localhost_profile", innerPath)))),
	refuse("sysctl", "Sysctl names are well formed and differ, and none belongs to a namespace that the pod shares with the host.",
		on(podSpec,
			when(isSet("host_network"), each("security_context.sysctl", valid("name", sysctlOutside("HostNetwork", `net[./]`)))),
			when(isSet("host_ipc"), each("security_context.sysctl", valid("name", sysctlOutside("HostIpc", ipcSysctls))))),
		on(podSecurity, unique("sysctl", "name")),
		on("podspec.Sysctl", needed("name", sysctlName))),
	refuse("windows-options", "Windows options set all three strings, since the provider sends unset ones as empty; a host process uses the host's network.",
		on("podspec.WindowsOptions",
			demands("gmsa_credential_spec gmsa_credential_spec_name run_as_username",
				`is required, since the provider sends "" otherwise and the API server refuses that`, "Set it, or declare the workload as a kubernetes_manifest."),
			optional("gmsa_credential_spec_name", dnsName), optional("gmsa_credential_spec", atMostLong(64<<10, "the limit is 64 KiB")),
			optional("run_as_username", windowsUser)),
		on(podSpec, when(isSet("security_context.windows_options.host_process"), demands("host_network", "is required for a host process", "Set it to true.")))),
	refuse("pod-os", "A Linux pod has no Windows options. A Windows pod cannot name its OS, since the provider always sends a field that is for Linux only.",
		on(podSpec,
			when(is("os.name", "linux"), forbids("security_context.windows_options", "cannot be set in a Linux pod", "Remove it, or remove Os.")),
			when(is("os.name", "windows"), rejectAt("os.name", "is refused, since the provider always sends shareProcessNamespace, which is for Linux only",
				`Remove Os and select nodes by the label "kubernetes.io/os", or declare the workload as a kubernetes_manifest.`)))),
}

const (
	escalationProblem = "cannot be combined with AllowPrivilegeEscalation false"
	escalationRemedy  = "Remove it, or allow privilege escalation."
)

const ipcSysctls = `kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|fs[./]mqueue[./]`

func sysctlOutside(hostField, pattern string) format {
	inside := matches("^(" + pattern + ")")
	return format{func(name string) bool { return !inside(name) }, "would change the node, since the pod has " + hostField, "Remove one of them."}
}

func forbidsEscalation(context *node) bool {
	allowed, known := context.Get("allow_privilege_escalation").Bool()
	return known && !allowed
}

var (
	isSysctl   = matches(`^[a-z0-9]([-_a-z0-9]*[a-z0-9])?([./][a-z0-9]([-_a-z0-9]*[a-z0-9])?)*$`)
	sysctlName = format{func(name string) bool { return len(name) <= 253 && isSysctl(name) },
		"is not a sysctl name", `Use lowercase words between "." or "/", such as "net.core.somaxconn".`}

	windowsUser = format{func(account string) bool {
		user := account[strings.Index(account, `\`)+1:]
		return len(user) <= 104 && strings.Trim(user, ". ") != "" && !strings.ContainsAny(user, `"/\:;|=,+*?<>@[]`)
	}, "is not a Windows user name", `Use "USER" or "DOMAIN\USER", with at most 104 characters and no special ones in USER.`}
)
