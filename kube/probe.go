package kube

import (
	"slices"
	"time"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/podspec"
)

// Probe is a check of a container's health. Make one with [HTTPGet], [TCP], [GRPC] or [Exec].
type Probe struct {
	// Delay comes before the first check, Period between checks, and Timeout ends one. They are whole
	// seconds, and by default 0, 10 and 1.
	Delay, Period, Timeout time.Duration
	// Failures is how many checks in a row must fail, by default 3.
	Failures int

	action     probeAction
	port, path string
	command    []string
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

// TCP passes if a named port of the container accepts a connection.
func TCP(port string) Probe { return Probe{action: tcpAction, port: port} }

// GRPC passes if the standard health service on a named port of the container is serving.
func GRPC(port string) Probe { return Probe{action: grpcAction, port: port} }

// Exec passes if a command in the container exits with 0. Kubernetes replaces $$ with $ in it,
// and $(NAME) with a value of the container's [Env] as written there.
func Exec(command ...string) Probe { return Probe{action: execAction, command: slices.Clone(command)} }

func (p Probe) build(t cursor, ports Ports) *podspec.Probe {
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
