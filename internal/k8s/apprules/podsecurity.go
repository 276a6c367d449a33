package apprules

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

const enforceLabel = "pod-security.kubernetes.io/enforce"

var podSecurity = &rule{
	name:     "pod-security",
	summary:  "A pod meets the Pod Security level that its namespace enforces, in the version that the namespace names.",
	severity: diag.Error,
	check: func(r *run) {
		if len(r.All(model.Namespace)) == 0 {
			return
		}
		for _, workload := range r.All(model.Workloads) {
			link := linkOf(workload, model.LivesIn)
			if link == nil || link.Target == nil || !link.Sure {
				continue
			}
			labels := link.Target.Get("metadata.labels")
			level := labels.Key(enforceLabel)
			minor, known := minorVersion(labels.Key(enforceLabel + "-version"))
			if level.Is("baseline", "restricted") != model.Yes || !known {
				continue
			}
			s := &standard{
				run: r, level: level, minor: minor, restricted: level.Text() == "restricted",
				workload: workload, spec: workload.Pod("spec"), containers: workload.Containers(),
			}
			s.host()
			s.volumes()
			s.privileges()
			s.profiles()
			s.sysctls()
			if s.restricted {
				s.user()
			}
		}
	},
}

func minorVersion(version model.Value) (minor int, known bool) {
	if version.Is("", "latest") == model.Yes {
		return math.MaxInt, true
	}
	digits, _ := strings.CutPrefix(version.Text(), "v1.")
	minor, err := strconv.Atoi(digits)
	return minor, err == nil
}

// A standard is one level of Pod Security in one version, held against one workload.
type standard struct {
	run        *run
	level      model.Value
	minor      int
	restricted bool
	workload   *model.Object
	spec       model.Value
	containers []model.Value
}

func (s *standard) refuse(at model.Value, remedy string) {
	problem := "is not allowed"
	if at.IsAbsent() {
		problem = "is required"
	}
	s.run.at(at).see(s.level).refuse(
		fmt.Sprintf("%s at the Pod Security level %q of %s, so no pod is admitted", problem, s.level.Text(), s.level.Object()), remedy)
}

// allow refuses a value that is certainly none of some choices, where "" stands for unset.
func (s *standard) allow(at model.Value, remedy string, choices ...string) {
	if at.Is(choices...) == model.No {
		s.refuse(at, remedy)
	}
}

// restrictsLinux reports whether a restriction that came in a version holds. Since 1.25 those for Linux spare Windows pods.
func (s *standard) restrictsLinux(since int) bool {
	return s.restricted && s.minor >= since && (s.minor < 25 || s.spec.Get("os.name").Is("windows") == model.No)
}

// contexts returns the pod's security context, and then each container's.
func (s *standard) contexts() []model.Value {
	contexts := []model.Value{s.spec.Get("securityContext")}
	for _, container := range s.containers {
		contexts = append(contexts, container.Get("securityContext"))
	}
	return contexts
}

const remove = "Remove it."

func (s *standard) host() {
	for _, shared := range []model.Value{s.spec.Get("hostNetwork"), s.spec.Get("hostPID"), s.spec.Get("hostIPC")} {
		s.allow(shared, remove, "", "false")
	}
	for _, context := range s.contexts() {
		s.allow(context.Get("windowsOptions.hostProcess"), remove, "", "false")
	}
	for _, container := range s.containers {
		for port := range container.Get("ports").Items() {
			s.allow(port.Get("hostPort"), remove, "", "0")
		}
		if s.minor >= 34 {
			for _, handler := range append(probesOf(container), container.Get("lifecycle.postStart"), container.Get("lifecycle.preStop")) {
				if handler.IsKnown() {
					s.allow(handler.Get("httpGet.host"), remove, "")
					s.allow(handler.Get("tcpSocket.host"), remove, "")
				}
			}
		}
	}
}

var restrictedVolumes = []string{"configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image", "persistentVolumeClaim", "projected", "secret"}

func (s *standard) volumes() {
	for volume := range s.spec.Get("volumes").Items() {
		sources, _ := volume.Keys()
		for _, source := range sources {
			if (source == "hostPath" || s.restricted && source != "name" && !slices.Contains(restrictedVolumes, source)) && volume.Key(source).IsKnown() {
				s.refuse(volume.Key(source), "Use a claim or an empty directory.")
			}
		}
	}
}

var baselineCapabilities = []string{
	"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE",
	"SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
}

func (s *standard) privileges() {
	for _, context := range s.contexts()[1:] {
		s.allow(context.Get("privileged"), remove, "", "false")
		s.allow(context.Get("procMount"), remove, "", "Default")
		if s.restrictsLinux(8) {
			s.allow(context.Get("allowPrivilegeEscalation"), "Set it to false.", "false")
		}
		for added := range context.Get("capabilities.add").Items() {
			// A restriction takes the place of its baseline check, also for the Windows pods that it spares.
			if s.restrictsLinux(22) {
				s.allow(added, "Add no capability but NET_BIND_SERVICE.", "NET_BIND_SERVICE")
			} else if !s.restricted || s.minor < 22 {
				s.allow(added, remove, baselineCapabilities...)
			}
		}
		if dropped := context.Get("capabilities.drop"); s.restrictsLinux(22) && dropped.Contains("ALL") == model.No {
			s.refuse(dropped, `Drop "ALL".`)
		}
	}
}

func (s *standard) profiles() {
	const confine = `Set it to "RuntimeDefault".`
	seLinuxTypes := []string{"", "container_t", "container_init_t", "container_kvm_t"}
	if s.minor >= 31 {
		seLinuxTypes = append(seLinuxTypes, "container_engine_t")
	}
	contexts := s.contexts()
	for i, context := range contexts {
		s.allow(context.Get("appArmorProfile.type"), confine, "", "RuntimeDefault", "Localhost")
		if options := context.Get("seLinuxOptions"); options.IsKnown() {
			s.allow(options.Get("type"), remove, seLinuxTypes...)
			s.allow(options.Get("user"), remove, "")
			s.allow(options.Get("role"), remove, "")
		}
		seccomp := context.Get("seccompProfile.type")
		if s.restrictsLinux(19) || !s.restricted && s.minor >= 19 {
			s.allow(seccomp, confine, "", "RuntimeDefault", "Localhost")
		}
		if i > 0 && s.restrictsLinux(19) && seccomp.IsAbsent() && contexts[0].Get("seccompProfile.type").IsAbsent() {
			s.refuse(seccomp, `Set it to "RuntimeDefault", here or for the whole pod.`)
		}
	}
	annotations := s.workload.Pod("metadata.annotations")
	keys, _ := annotations.Keys()
	for _, key := range keys {
		const confine = `Set it to "runtime/default".`
		switch profile := annotations.Key(key); {
		case strings.HasPrefix(profile.Text(), "localhost/"):
		case strings.HasPrefix(key, "container.apparmor.security.beta.kubernetes.io/"):
			s.allow(profile, confine, "", "runtime/default")
		case s.minor < 19 && s.isSeccompAnnotation(key):
			s.allow(profile, confine, "runtime/default", "docker/default")
		}
	}
}

func (s *standard) isSeccompAnnotation(key string) bool {
	return key == "seccomp.security.alpha.kubernetes.io/pod" || slices.ContainsFunc(s.containers, func(container model.Value) bool {
		return key == "container.seccomp.security.alpha.kubernetes.io/"+container.Get("name").Text()
	})
}

// safeSysctls gives the minor version since which each is allowed.
var safeSysctls = map[string]int{
	"kernel.shm_rmid_forced": 0, "net.ipv4.ip_local_port_range": 0, "net.ipv4.ip_unprivileged_port_start": 0,
	"net.ipv4.ping_group_range": 0, "net.ipv4.tcp_syncookies": 0,
	"net.ipv4.ip_local_reserved_ports": 27,
	"net.ipv4.tcp_fin_timeout":         29, "net.ipv4.tcp_keepalive_intvl": 29, "net.ipv4.tcp_keepalive_probes": 29, "net.ipv4.tcp_keepalive_time": 29,
	"net.ipv4.tcp_rmem": 32, "net.ipv4.tcp_wmem": 32,
}

func (s *standard) sysctls() {
	for sysctl := range s.spec.Get("securityContext.sysctls").Items() {
		name := sysctl.Get("name")
		if since, safe := safeSysctls[name.Text()]; name.IsKnown() && (!safe || s.minor < since) {
			s.refuse(name, remove)
		}
	}
}

func (s *standard) user() {
	contexts := s.contexts()
	for i, context := range contexts {
		nonRoot := context.Get("runAsNonRoot")
		s.allow(nonRoot, "Set it to true. A typed resource sends false for a security context that leaves it out, unless the pod or all its containers set it.", "", "true")
		if i > 0 && nonRoot.IsAbsent() && contexts[0].Get("runAsNonRoot").IsAbsent() {
			s.refuse(nonRoot, "Set it to true.")
		}
		if user := context.Get("runAsUser"); s.minor >= 23 && user.Text() == "0" {
			s.refuse(user, "Run as another user than root.")
		}
	}
}
