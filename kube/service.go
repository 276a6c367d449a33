package kube

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
)

// Service is a handle to a workload's Service, and to one port of it.
type Service struct {
	Object[*servicev1.ServiceV1Config, *servicev1.ServiceV1]

	port int
}

// Host returns the Service's DNS name, which works from any namespace.
func (s Service) Host() string { return s.object.call("Host").object.host() }

// Address returns the host and the port, as in "web.shop.svc:80".
func (s Service) Address() string {
	return fmt.Sprintf("%s:%d", s.object.call("Address").object.host(), s.port)
}

func (o *object) host() string { return o.name + "." + o.namespace.name + ".svc" }

type service struct {
	*object
	ports []servicePort
}

type servicePort struct {
	number int
	target port
	from   argument
}

// Expose makes a named port of the pods a port of the workload's Service, which the first call declares.
func (w Workload) Expose(port int, target string) Service {
	defer lock()()
	held, call := w.call("Expose")
	if held.service == nil {
		held.service = &service{object: held.cluster.newObject(held.namespace, "Service", held.name).object}
		create(held.service.object, servicev1.NewServiceV1, &servicev1.ServiceV1Config{
			Metadata: held.service.metadata(),
			Spec:     &servicev1.ServiceV1Spec{Selector: held.selector(held.service.object).MatchLabels},
		})
	}
	s := held.service
	call.object = s.object
	to := held.builder.ports[target]
	if !hasPort(call, held.builder.ports, target, "a port of the pod") {
		to = standInPort
	}
	if call.once(fmt.Sprint("port ", port, to.protocol), target) {
		s.ports = append(s.ports, servicePort{port, to, call.argument})
		s.writePorts()
	}
	handle := Service{port: port}
	handle.object = s.object
	return handle
}

var standInPort = port{name: standIn, protocol: "TCP"}

func (s *service) writePorts() {
	slices.SortFunc(s.ports, func(a, b servicePort) int {
		return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.target.protocol, b.target.protocol))
	})
	spec := s.base.(*servicev1.ServiceV1Config).Spec
	spec.Port = nil
	for i, p := range s.ports {
		name := p.target.name
		if slices.ContainsFunc(s.ports[:i], func(earlier servicePort) bool { return earlier.target.name == name }) {
			name = fmt.Sprintf("%s-%d", name, p.number)
		}
		s.arguments["Spec.Port"+entry(i)] = p.from
		spec.Port = append(spec.Port, p.target.exposed(name, p.number))
	}
	s.rebuild()
}

// exposed always has a target, since the provider would take that of the port which stood there before.
func (p port) exposed(name string, number int) *servicev1.ServiceV1SpecPort {
	target := text(p.name)
	if p.inSidecar {
		target = digits(p.number) // Older clusters do not look for a name there.
	}
	return &servicev1.ServiceV1SpecPort{Name: text(name), Port: new(float64(number)), Protocol: &p.protocol, TargetPort: target}
}
