package kube

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/networkpolicyv1"
	"github.com/kubesynth/kubesynth/tf"
)

// Peer is the other end of some traffic: a workload, all pods of a [Namespace], or a [CIDR].
type Peer interface{ peer() peer }

// CIDR is a range of addresses outside the cluster, as in "10.8.0.0/16". "0.0.0.0/0" is all of IPv4.
type CIDR string

// peer has one of its fields set, or none for a zero handle.
type peer struct {
	workload  *workload
	namespace *namespace
	cidr      CIDR
}

func (w Workload) peer() peer   { return peer{workload: w.held} }
func (ns Namespace) peer() peer { return peer{namespace: ns.held} }
func (c CIDR) peer() peer       { return peer{cidr: c} }

// flow is traffic with a peer, to a port.
type flow struct {
	peer     peer
	port     int
	protocol string
	from     argument
}

// AllowFrom lets peers connect to a named port of the pods, which from then on accept nothing but
// what such calls allow. It declares the NetworkPolicy NAME-ingress. Where a peer's outgoing
// traffic is limited, this opens that too.
func (w Workload) AllowFrom(port string, peers ...Peer) Object[*networkpolicyv1.NetworkPolicyV1Config, *networkpolicyv1.NetworkPolicyV1] {
	defer lock()()
	held, t := w.call("AllowFrom")
	if held.ingress == nil {
		held.ingress = newNetworkPolicy(held.namespace, held.name+"-ingress", held, "Ingress")
	}
	if hasPort(t, held.builder.ports, port, "a port of the pod") {
		to := held.builder.ports[port]
		for _, f := range flowsWith(t, peers, to.number, to.protocol) {
			held.ingress.inbound = append(held.ingress.inbound, f)
			f.peer.maySend(flow{peer{workload: held}, f.port, f.protocol, f.from})
		}
	}
	held.ingress.write(nil)
	return held.ingress.Object
}

// AllowTo lets the pods connect to a TCP port of address ranges or whole namespaces. From then on
// they reach nothing else but DNS, and the workloads that name them in [Workload.AllowFrom].
// It declares the NetworkPolicy NAME-egress.
func (w Workload) AllowTo(port int, peers ...Peer) Object[*networkpolicyv1.NetworkPolicyV1Config, *networkpolicyv1.NetworkPolicyV1] {
	defer lock()()
	held, t := w.call("AllowTo")
	for _, f := range flowsWith(t, peers, port, "TCP") {
		if f.peer.workload != nil {
			t.refuse(plugin.KubeArgument, f.peer.workload.name, "is a workload, which decides itself what it accepts", "Call its AllowFrom, which opens both ends.")
		} else {
			held.outbound = append(held.outbound, f)
		}
	}
	held.limitEgress()
	return held.egress.Object
}

// Isolate denies all traffic to and from the namespace's pods but DNS queries, and what
// [Workload.AllowFrom] and [Workload.AllowTo] allow. It declares the NetworkPolicy "isolate".
func (ns Namespace) Isolate() Object[*networkpolicyv1.NetworkPolicyV1Config, *networkpolicyv1.NetworkPolicyV1] {
	defer lock()()
	ns.object.call("Isolate")
	if ns.held.isolation == nil {
		ns.held.isolation = newNetworkPolicy(ns.held, "isolate", nil, "Ingress", "Egress")
		ns.held.writeEgress()
	}
	return ns.held.isolation.Object
}

func flowsWith(t cursor, peers []Peer, port int, protocol string) (flows []flow) {
	for i, given := range peers {
		if at := t.in("peers" + entry(i)); isNil(given) || given.peer() == (peer{}) {
			at.refuse(plugin.KubeHandle, "", isZero, zeroRemedy)
		} else {
			flows = append(flows, flow{given.peer(), port, protocol, t.argument})
		}
	}
	return flows
}

func (p peer) maySend(f flow) {
	switch {
	case p.workload != nil:
		p.workload.outbound = append(p.workload.outbound, f)
		p.workload.writeEgress()
	case p.namespace != nil:
		p.namespace.outbound = append(p.namespace.outbound, f)
		p.namespace.writeEgress()
	}
}

func (ns *namespace) writeEgress() {
	if ns.isolation != nil {
		ns.isolation.write(ns.outbound)
	}
	for _, w := range ns.workloads {
		w.writeEgress()
	}
}

// writeEgress leaves alone a workload whose outgoing traffic nothing limits.
func (w *workload) writeEgress() {
	if w.egress != nil || w.namespace.isolation != nil && len(w.outbound) > 0 {
		w.limitEgress()
	}
}

func (w *workload) limitEgress() {
	if w.egress == nil {
		w.egress = newNetworkPolicy(w.namespace, w.name+"-egress", w, "Egress")
	}
	w.egress.write(slices.Concat(w.outbound, w.namespace.outbound))
}

type networkPolicy struct {
	Object[*networkpolicyv1.NetworkPolicyV1Config, *networkpolicyv1.NetworkPolicyV1]
	spec         *networkpolicyv1.NetworkPolicyV1Spec
	limitsEgress bool
	inbound      []flow
}

func newNetworkPolicy(ns *namespace, name string, of *workload, types ...string) *networkPolicy {
	o := ns.cluster.newObject(ns, "NetworkPolicy", name).object
	pods := &meta.LabelSelector{}
	if of != nil {
		pods = of.selector(o)
	}
	spec := &networkpolicyv1.NetworkPolicyV1Spec{PodSelector: pods, PolicyTypes: tf.List(types...)}
	object := create(o, networkpolicyv1.NewNetworkPolicyV1, &networkpolicyv1.NetworkPolicyV1Config{Metadata: o.metadata(), Spec: spec})
	return &networkPolicy{Object: object, spec: spec, limitsEgress: slices.Contains(types, "Egress")}
}

// write gives each flow a rule of its own. So no rule is without a peer, which would allow all.
func (p *networkPolicy) write(outbound []flow) {
	p.spec.Ingress, p.spec.Egress = nil, nil
	for i, f := range inOrder(p.inbound) {
		p.object.arguments["Spec.Ingress"+entry(i)] = f.from
		from := &networkpolicyv1.NetworkPolicyV1SpecIngressFrom{}
		if from.NamespaceSelector, from.PodSelector = f.peer.selectors(p.object); f.peer.cidr != "" {
			from.IpBlock = &networkpolicyv1.NetworkPolicyV1SpecIngressFromIpBlock{Cidr: text(string(f.peer.cidr))}
		}
		p.spec.Ingress = append(p.spec.Ingress, &networkpolicyv1.NetworkPolicyV1SpecIngress{
			From:  []*networkpolicyv1.NetworkPolicyV1SpecIngressFrom{from},
			Ports: []*networkpolicyv1.NetworkPolicyV1SpecIngressPorts{{Port: new(strconv.Itoa(f.port)), Protocol: &f.protocol}},
		})
	}
	if p.limitsEgress {
		// DNS may go to any address, since clusters differ in where they serve it, and some do so on each node.
		p.spec.Egress = []*networkpolicyv1.NetworkPolicyV1SpecEgress{{
			Ports: []*networkpolicyv1.NetworkPolicyV1SpecEgressPorts{{Port: new("53"), Protocol: new("UDP")}, {Port: new("53"), Protocol: new("TCP")}},
		}}
	}
	for _, f := range inOrder(outbound) {
		p.object.arguments["Spec.Egress"+entry(len(p.spec.Egress))] = f.from
		to := &networkpolicyv1.NetworkPolicyV1SpecEgressTo{}
		if to.NamespaceSelector, to.PodSelector = f.peer.selectors(p.object); f.peer.cidr != "" {
			to.IpBlock = &networkpolicyv1.NetworkPolicyV1SpecEgressToIpBlock{Cidr: text(string(f.peer.cidr))}
		}
		p.spec.Egress = append(p.spec.Egress, &networkpolicyv1.NetworkPolicyV1SpecEgress{
			To:    []*networkpolicyv1.NetworkPolicyV1SpecEgressTo{to},
			Ports: []*networkpolicyv1.NetworkPolicyV1SpecEgressPorts{{Port: new(strconv.Itoa(f.port)), Protocol: &f.protocol}},
		})
	}
	p.object.rebuild()
}

// inOrder sorts flows, and leaves out repeats.
func inOrder(flows []flow) []flow {
	compare := func(a, b flow) int {
		return cmp.Or(cmp.Compare(a.port, b.port), cmp.Compare(a.protocol, b.protocol), cmp.Compare(a.peer.id(), b.peer.id()))
	}
	return slices.CompactFunc(slices.SortedStableFunc(slices.Values(flows), compare), func(a, b flow) bool { return compare(a, b) == 0 })
}

func (p peer) id() string {
	switch {
	case p.workload != nil:
		return p.workload.namespace.name + " " + p.workload.kind + " " + p.workload.name
	case p.namespace != nil:
		return p.namespace.name
	default:
		return string(p.cidr)
	}
}

// selectors pick the peer for a policy.
func (p peer) selectors(policy *object) (namespaces, pods *meta.LabelSelector) {
	named := func(ns *namespace) *meta.LabelSelector {
		return &meta.LabelSelector{MatchLabels: textMap(map[string]string{"kubernetes.io/metadata.name": ns.name})}
	}
	switch {
	case p.namespace != nil:
		return named(p.namespace), nil
	case p.workload == nil:
		return nil, nil
	case p.workload.namespace.name == policy.namespace.name:
		return nil, p.workload.selector(policy)
	default:
		return named(p.workload.namespace), p.workload.selector(policy)
	}
}
