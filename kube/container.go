package kube

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

// Container is one container. By itself it is also a [Template]: a pod with nothing else.
type Container struct {
	// Name is needed for all but a pod's first container, which takes the workload's.
	Name  string
	Image string
	// Command replaces the image's entrypoint, and Args its arguments. In both, Kubernetes replaces
	// $(NAME) with the container's variable, if it has one, and $$ with $, as in [Env].
	Command, Args []string
	WorkingDir    string
	// Pull says when a node fetches the image: by default always for the tag "latest" or none, and otherwise once.
	Pull Pull

	// User and Group are numeric ids. Set User if the image runs as root or names its user, since such
	// a container does not start. The Group of a pod's first container also owns the pod's volumes.
	User, Group int

	Ports    Ports
	UDPPorts Ports

	Env     Env
	EnvKeys EnvKeys
	// EnvFrom makes a variable of every key. A later source wins, and Env and EnvKeys win over all.
	EnvFrom []Data

	Mounts Mounts

	Requests, Limits Resources
	// Devices are counts of extended resources, such as "nvidia.com/gpu".
	Devices map[string]int

	// Ready decides whether the pod gets traffic. A failure of Live restarts the container. Startup holds both off until it passes.
	Ready, Live, Startup Probe

	// PostStart runs as the container starts, and PreStop before it is told to stop. Each is an [Exec] or an [HTTPGet].
	// A PreStop that sleeps for some seconds lets traffic move away first.
	PostStart, PreStop Probe

	// Allow turns secure defaults off.
	Allow Allow
}

// Pull is a value of [Container.Pull].
type Pull string

// The pull policies.
const (
	Always       Pull = "Always"
	IfNotPresent Pull = "IfNotPresent"
	Never        Pull = "Never"
)

// Ports are a container's ports, by name. Services, probes and network policies use the names.
type Ports map[string]int

// Resources are amounts in Kubernetes' notation, such as "250m" and "1Gi".
type Resources struct {
	CPU, Memory, EphemeralStorage string
}

// Allow says what a container may do beyond the defaults. Only Writes, and the capability
// NET_BIND_SERVICE, are admitted in a [Restricted] namespace.
type Allow struct {
	// Writes makes the root file system writable. A [Scratch] mount is often enough.
	Writes bool
	// Root lets the container run as user 0.
	Root bool
	// Escalation lets a process gain privileges, as through a setuid program.
	Escalation bool
	// Capabilities are added, as in "NET_ADMIN".
	Capabilities []string
	// DefaultCapabilities keeps those that the runtime gives, which are otherwise all dropped.
	DefaultCapabilities bool
	// AnySyscall removes the runtime's seccomp profile.
	AnySyscall bool
	// Privileged gives all access to the node. It implies Escalation.
	Privileged bool
}

// port is a named port of a pod.
type port struct {
	name, protocol string
	number         int
	inSidecar      bool
}

func (b *podBuilder) container(t cursor, c Container) *podspec.Container {
	t.maps("Name", "Image", "Command", "Args", "WorkingDir", "ImagePullPolicy=Pull", "VolumeMount=Mounts")
	b.mentions = slices.Concat(b.mentions, mentionsIn(t.in("Command"), c.Command...), mentionsIn(t.in("Args"), c.Args...))
	limits := c.Limits.build(t.to("Resources.Limits", "Limits"), "")
	for name, devices := range c.Devices {
		t.to("Resources.Limits"+entry(name), "Devices"+entry(name))
		(*limits)[tokens.Literal(name)] = new(strconv.Itoa(devices))
	}
	return &podspec.Container{
		Name:            text(c.Name),
		Image:           text(c.Image),
		Command:         texts(c.Command),
		Args:            texts(c.Args),
		WorkingDir:      text(c.WorkingDir),
		Lifecycle:       c.lifecycle(t),
		Port:            b.containerPorts(t, c),
		Env:             b.env(t, c),
		EnvFrom:         b.envFrom(t.to("EnvFrom", "EnvFrom"), c.EnvFrom),
		VolumeMount:     b.mounts(t, c.Mounts),
		ReadinessProbe:  c.Ready.build(t.to("ReadinessProbe", "Ready"), c.Ports),
		LivenessProbe:   c.Live.build(t.to("LivenessProbe", "Live"), c.Ports),
		StartupProbe:    c.Startup.build(t.to("StartupProbe", "Startup"), c.Ports),
		SecurityContext: c.securityContext(t),

		// Left unset, each of these would keep its last value, or take that of the container which stood here before.
		Resources: &podspec.Resources{
			Requests: c.Requests.build(t.to("Resources.Requests", "Requests"), ""),
			Limits:   limits,
		},
		ImagePullPolicy:          text(cmp.Or(string(c.Pull), pullPolicy(c.Image))),
		TerminationMessagePolicy: new(defaultTerminationMessage),
	}
}

func (b *podBuilder) containerPorts(t cursor, c Container) (built []*podspec.Port) {
	add := func(field, protocol string, ports Ports) {
		for _, name := range sortedKeys(ports) {
			at := t.to("Port"+entry(len(built)), field+entry(name))
			if _, taken := b.ports[name]; taken || name == "" {
				at.refuse(plugin.KubePort, "", "needs a name that no other port of the pod has", "Rename it.")
				continue
			}
			b.ports[name] = port{name, protocol, ports[name], b.inSidecar}
			built = append(built, &podspec.Port{Name: text(name), ContainerPort: new(float64(ports[name])), Protocol: &protocol})
		}
	}
	add("Ports", "TCP", c.Ports)
	add("UDPPorts", "UDP", c.UDPPorts)
	return built
}

// build puts a prefix before each resource's name.
func (r Resources) build(t cursor, prefix string) *map[string]*string {
	amounts := map[string]*string{}
	add := func(field, resource, amount string) {
		t.to(entry(prefix+resource), field)
		if amount != "" {
			amounts[prefix+resource] = text(amount)
		}
	}
	add("CPU", "cpu", r.CPU)
	add("Memory", "memory", r.Memory)
	add("EphemeralStorage", "ephemeral-storage", r.EphemeralStorage)
	return &amounts
}

// pullPolicy returns what Kubernetes chooses for a new pod. A part that only Terraform knows is taken for a fixed tag.
func pullPolicy(image string) string {
	if strings.HasSuffix(image, ":latest") {
		image = "name:latest"
	}
	return syntax.DefaultPullPolicy(path.Base(image))
}

func (c Container) securityContext(t cursor) *podspec.SecurityContext {
	for configField, field := range map[string]string{
		"RunAsUser": "User", "RunAsGroup": "Group", "RunAsNonRoot": "Allow.Root", "Privileged": "Allow.Privileged", "SeccompProfile": "Allow.AnySyscall",
		"AllowPrivilegeEscalation": "Allow.Escalation", "Capabilities.Add": "Allow.Capabilities", "Capabilities": "Allow.DefaultCapabilities",
		"ReadOnlyRootFilesystem": "Allow.Writes",
	} {
		t.to("SecurityContext."+configField, field)
	}
	allow := c.Allow
	context := &podspec.SecurityContext{
		RunAsUser:                digits(c.User),
		RunAsGroup:               digits(c.Group),
		RunAsNonRoot:             new(!allow.Root), // The provider would send false, whatever the pod says.
		ReadOnlyRootFilesystem:   new(!allow.Writes),
		AllowPrivilegeEscalation: new(allow.Escalation || allow.Privileged),
		Privileged:               new(allow.Privileged),
	}
	if !allow.DefaultCapabilities {
		context.Capabilities = &podspec.Capabilities{Add: texts(allow.Capabilities), Drop: tf.List("ALL")}
	} else if len(allow.Capabilities) > 0 {
		context.Capabilities = &podspec.Capabilities{Add: texts(allow.Capabilities)}
	}
	if allow.AnySyscall {
		context.SeccompProfile = &podspec.SeccompProfile{Type: new("Unconfined")}
	}
	return context
}
