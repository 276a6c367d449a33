package kube

import (
	"slices"
	"time"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

// Probe is a check of a container's health, or a hook. Make one with [HTTPGet], [TCP], [GRPC] or [Exec].
type Probe struct {
	// Delay comes before the first check, Period between checks, and Timeout ends one. They are whole
	// seconds, and by default 0, 10 and 1.
	Delay, Period, Timeout time.Duration
	// Failures is how many checks in a row must fail, by default 3.
	Failures int

	action     probeAction
	port, path string
	command    []string
	headers    [][2]string
	isTLS      bool
}

type probeAction int

const (
	noAction probeAction = iota
	httpAction
	tcpAction
	grpcAction
	execAction
)

// HTTPGet passes if a path on a named port of the container answers with a status below 400.
func HTTPGet(port, path string) Probe { return Probe{action: httpAction, port: port, path: path} }

// Header returns the HTTPGet with a further header.
func (p Probe) Header(name, value string) Probe {
	p.headers = append(slices.Clip(p.headers), [2]string{name, value})
	return p
}

// HTTPS returns the HTTPGet over TLS. The kubelet checks no certificate.
func (p Probe) HTTPS() Probe {
	p.isTLS = true
	return p
}

// TCP passes if a named port of the container accepts a connection.
func TCP(port string) Probe { return Probe{action: tcpAction, port: port} }

// GRPC passes if the standard health service on a named port of the container is serving.
func GRPC(port string) Probe { return Probe{action: grpcAction, port: port} }

// Exec passes if a command in the container exits with 0. Kubernetes replaces $$ with $ in it,
// and $(NAME) with a value of the container's [Env] as written there.
func Exec(command ...string) Probe { return Probe{action: execAction, command: slices.Clone(command)} }

func (p Probe) build(t cursor, ports Ports) *podspec.Probe {
	if p.action != httpAction && (p.headers != nil || p.isTLS) {
		t.refuse(plugin.KubeArgument, "", "has a Header or HTTPS, and is no HTTPGet", "Remove that call.")
	}
	if p.action == noAction {
		if p.Delay != 0 || p.Period != 0 || p.Timeout != 0 || p.Failures != 0 {
			t.refuse(plugin.KubeArgument, "", "checks nothing", "Start from HTTPGet, TCP, GRPC or Exec, and then set its fields.")
		}
		return nil
	}
	if p.action != execAction && !hasPort(t, ports, p.port, "a TCP port of the container") {
		return nil
	}
	t.to("FailureThreshold", "Failures")
	probe := &podspec.Probe{
		InitialDelaySeconds: t.to("InitialDelaySeconds", "Delay").seconds(p.Delay),
		PeriodSeconds:       t.to("PeriodSeconds", "Period").seconds(p.Period),
		TimeoutSeconds:      t.to("TimeoutSeconds", "Timeout").seconds(p.Timeout),
		FailureThreshold:    number(p.Failures),
	}
	switch p.action {
	case httpAction:
		if !isAbsolute(p.path) {
			t.refuse(plugin.KubeArgument, p.path, "is not an absolute path", `Start it with "/".`)
		}
		probe.HttpGet = &podspec.HttpGet{Port: text(p.port), Path: text(p.path)}
		if p.isTLS {
			probe.HttpGet.Scheme = new("HTTPS")
		}
		for i, header := range p.headers {
			t.to("HttpGet.HttpHeader"+entry(i), "Header")
			probe.HttpGet.HttpHeader = append(probe.HttpGet.HttpHeader, &podspec.HttpHeader{Name: text(header[0]), Value: tf.Literal(header[1])})
		}
	case tcpAction:
		probe.TcpSocket = []*podspec.TcpSocket{{Port: text(p.port)}}
	case grpcAction:
		probe.Grpc = []*podspec.Grpc{{Port: new(float64(ports[p.port]))}}
	default:
		if len(p.command) == 0 {
			t.refuse(plugin.KubeArgument, "", "has no command", "Pass one to Exec.")
			return nil
		}
		probe.Exec = &podspec.Exec{Command: texts(p.command)}
	}
	return probe
}

func (c Container) lifecycle(t cursor) *podspec.Lifecycle {
	hooks := podspec.Lifecycle{PostStart: c.PostStart.hook(t.to("Lifecycle.PostStart[0]", "PostStart"), c.Ports), PreStop: c.PreStop.hook(t.to("Lifecycle.PreStop[0]", "PreStop"), c.Ports)}
	if hooks.PostStart == nil && hooks.PreStop == nil {
		return nil
	}
	return &hooks
}

func (p Probe) hook(t cursor, ports Ports) []*podspec.LifecycleHandler {
	if p.action == tcpAction || p.action == grpcAction || p.Delay != 0 || p.Period != 0 || p.Timeout != 0 || p.Failures != 0 {
		t.refuse(plugin.KubeArgument, "", "is a hook, which runs once", "Use the result of Exec or HTTPGet, and set none of its fields.")
	} else if probe := p.build(t, ports); probe != nil {
		return []*podspec.LifecycleHandler{{Exec: probe.Exec, HttpGet: probe.HttpGet}}
	}
	return nil
}
