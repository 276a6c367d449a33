package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
)

// Service is a handle to a Service, and to one port of it.
type Service struct {
	Object[*servicev1.ServiceV1Config, *servicev1.ServiceV1]

	held *service
	// port is 0 for a handle to no port.
	port  int
	match pathMatch
}

// ServiceType says who can reach a Service.
type ServiceType string

// The types. A NodePort or a LoadBalancer Service is open to all addresses even if its workload limits
// its traffic, until an AllowFrom names a [CIDR] for that port.
const (
	ClusterIP    ServiceType = "ClusterIP"
	NodePort     ServiceType = "NodePort"
	LoadBalancer ServiceType = "LoadBalancer"
)

type service struct {
	*object
	// of is nil for an external one.
	of    *workload
	ports []servicePort
	// keepsOrder leaves the ports as they were given.
	keepsOrder, isPublic bool
	// asked has the calls that have taken its host.
	asked []diag.Position
}

type servicePort struct {
	number, onNodes int
	target          port
	from            argument
}

func (s *service) spec() *servicev1.ServiceV1Spec { return s.base.(*servicev1.ServiceV1Config).Spec }

func (s *service) handle(port int) Service {
	handle := Service{held: s, port: port}
	handle.object = s.object
	return handle
}

func (s Service) call(method string) (*service, cursor) { return s.held, s.object.call(method) }

func (s *service) create(spec *servicev1.ServiceV1Spec) *service {
	create(s.object, servicev1.NewServiceV1, &servicev1.ServiceV1Config{Metadata: s.metadata(), Spec: spec})
	all := s.cluster.app.services
	s.prepare, all[s.host()] = s.writePorts, append(all[s.host()], s)
	return s
}

// newService returns the workload's Service of a name, and declares it at the first call.
func (w *workload) newService(name string) *service {
	if w.services[name] == nil {
		s := &service{object: w.newPart(w.namespace, "Service", name).object, of: w}
		put(&w.services, name, s.create(&servicev1.ServiceV1Spec{Selector: w.pods.labels}))
	}
	return w.services[name]
}

// Expose makes a named port of the pods a port of the Service that has the workload's name, which the first call declares.
func (w Workload) Expose(port int, target string) Service {
	defer lock()()
	held, t := w.call("Expose")
	return held.newService(held.name).expose(t, port, target)
}

// Service declares a further Service for the pods, or with the workload's own name sets the type of that one. Give it ports with [Service.Expose].
func (w Workload) Service(name string, kind ServiceType) Service {
	defer lock()()
	held, t := w.call("Service")
	s := held.newService(name)
	s.arguments["Spec.Port"] = t.argument
	if t.object = s.object; t.to("Spec.Type", "").once("type", string(cmp.Or(kind, ClusterIP))) {
		s.spec().Type, s.isPublic = text(string(kind)), kind == NodePort || kind == LoadBalancer
		s.rebuild()
	}
	return s.handle(0)
}

// ExternalService declares a Service that is another name for a host outside the cluster.
func (ns Namespace) ExternalService(name, host string, port int) Service {
	defer lock()()
	t := ns.declare("ExternalService", "Service", name)
	t.to("Spec.ExternalName", "host")
	s := &service{object: t.object, ports: []servicePort{{number: port, target: tcpPort(port), from: t.in("port").argument}}}
	return s.create(&servicev1.ServiceV1Spec{Type: new("ExternalName"), ExternalName: text(host)}).handle(port)
}

func tcpPort(number int) port { return port{protocol: "TCP", number: number} }

// Expose makes a named port of the workload's pods a port of this Service.
func (s Service) Expose(port int, target string) Service {
	defer lock()()
	held, t := s.call("Expose")
	if held.of == nil {
		t.refuse(plugin.KubeHandle, held.name, "is an external Service, which has no pods", "Declare another for the second port.")
		return s
	}
	return held.expose(t, port, target)
}

func (s *service) expose(t cursor, number int, target string) Service {
	t.object = s.object
	to := s.of.builder.ports[target]
	if !hasPort(t, s.of.builder.ports, target, "a port of the pod") {
		to = port{name: standIn, protocol: "TCP"}
	}
	isThere := slices.ContainsFunc(s.ports, func(p servicePort) bool { return p.number == number && p.target == to })
	if !isThere && t.once(fmt.Sprint("port ", number, to.protocol), target) {
		s.ports = append(s.ports, servicePort{number: number, target: to, from: t.argument})
		s.rebuild()
	}
	return s.handle(number)
}

// chosen returns the handle's port, or nil after a problem.
func (s Service) chosen(t cursor) *servicePort {
	if at := slices.IndexFunc(s.held.ports, func(p servicePort) bool { return p.number == s.port }); at >= 0 {
		return &s.held.ports[at]
	}
	t.refuse(plugin.KubeHandle, s.held.name, "is a Service, and no port of it", "Use what its Expose returns.")
	return nil
}

// OnNodes fixes the port's number on each node, for a NodePort or a LoadBalancer Service. Otherwise the cluster chooses one.
func (s Service) OnNodes(number int) {
	defer lock()()
	held, t := s.call("OnNodes")
	if p := s.chosen(t); p != nil && t.once(fmt.Sprint("node port ", s.port), strconv.Itoa(number)) {
		p.onNodes, p.from = number, t.argument
		held.rebuild()
	}
}

// Host returns the Service's DNS name, which works from any namespace.
//
// A workload that has it in a variable, an argument or data that it reads counts as a client. It is
// applied after this Service's workload, unless that leads back to it, and its traffic must be allowed.
func (s Service) Host() string {
	defer lock()()
	held, t := s.call("Host")
	return held.hostFor(t)
}

// Address returns the host and the port, as in "web.shop.svc:80".
func (s Service) Address() string {
	defer lock()()
	held, t := s.call("Address")
	s.chosen(t)
	return fmt.Sprintf("%s:%d", held.hostFor(t), s.port)
}

func (s *service) host() string { return s.name + "." + s.namespace.name + ".svc" }

func (s *service) hostFor(t cursor) string {
	if !slices.Contains(s.asked, t.at) {
		s.asked = append(s.asked, t.at)
		s.cluster.app.touch()
	}
	return s.host()
}

// Port returns the port's number, for a field of a custom resource.
func (s Service) Port() *float64 {
	defer lock()()
	_, t := s.call("Port")
	s.chosen(t)
	return new(float64(s.port))
}

// PortName returns the port's name, as a ServiceMonitor takes it.
func (s Service) PortName() *string {
	defer lock()()
	held, t := s.call("PortName")
	if p := s.chosen(t); p != nil {
		return text(held.nameOf(*p))
	}
	return new(standIn)
}

// Labels returns labels that this Service has and no other, as a ServiceMonitor takes them.
func (s Service) Labels() *map[string]*string {
	defer lock()()
	held, t := s.call("Labels")
	const key = "kubesynth/service"
	t.label(key, labelValue(held.name))
	return textMap(Labels{key: labelValue(held.name)})
}

// nameOf returns the target's name, and for any but the lowest port that leads there also the number.
func (s *service) nameOf(p servicePort) string {
	if slices.ContainsFunc(s.ports, func(other servicePort) bool { return other.target == p.target && other.number < p.number }) {
		return fmt.Sprintf("%s-%d", p.target.name, p.number)
	}
	return p.target.name
}

func (s *service) writePorts() {
	if !s.keepsOrder {
		slices.SortFunc(s.ports, func(a, b servicePort) int {
			return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.target.protocol, b.target.protocol))
		})
	}
	s.spec().Port = nil
	for i, p := range s.ports {
		// There is always a target, since the provider would take that of the port which stood there before.
		target := text(p.target.name)
		if p.target.inSidecar || target == nil {
			target = digits(p.target.number) // Older clusters do not look for a name in a sidecar.
		}
		s.arguments["Spec.Port"+entry(i)] = p.from
		s.spec().Port = append(s.spec().Port, &servicev1.ServiceV1SpecPort{
			Name: text(s.nameOf(p)), Port: new(float64(p.number)), Protocol: &p.target.protocol, TargetPort: target, NodePort: number(p.onNodes),
		})
	}
}
