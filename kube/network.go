package kube

import (
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/networkpolicyv1"
)

// Peer is the other end of some traffic: a workload, some [Pods], all pods of a [Namespace], or a [CIDR].
type Peer interface{ peer() peer }

// CIDR is a range of addresses outside the cluster, as in "10.8.0.0/16". "0.0.0.0/0" is all of IPv4.
type CIDR string

const anywhere CIDR = "0.0.0.0/0"

// Pods is a handle to pods that something else makes, such as an operator's database.
type Pods struct{ held *party }

// peer has one of its fields set, or none for a zero handle.
type peer struct {
	pods      *party
	namespace *namespace
	cidr      CIDR
}

func (w Workload) peer() peer {
	if w.held == nil {
		return peer{}
	}
	return peer{pods: w.held.pods}
}

func (p Pods) peer() peer       { return peer{pods: p.held} }
func (ns Namespace) peer() peer { return peer{namespace: ns.held} }
func (c CIDR) peer() peer       { return peer{cidr: c} }

// A party is the pods that have some labels in a namespace, with their traffic.
type party struct {
	namespace *namespace
	// name starts those of its policies.
	name   string
	labels *map[string]*string
	// workload is nil for pods that something else makes.
	workload *workload
	// inbound and outbound are what calls allow. entrances are ways in from outside the app, which limit nothing by themselves.
	inbound, outbound, entrances []flow
	// These are nil while that traffic has no limit.
	ingress, egress *networkPolicy
}

func newParty(ns *namespace, name string, labels *map[string]*string, w *workload) *party {
	p := &party{namespace: ns, name: name, labels: labels, workload: w}
	ns.cluster.app.parties = append(ns.cluster.app.parties, p)
	return p
}

func (p *party) selector() *meta.LabelSelector { return &meta.LabelSelector{MatchLabels: p.labels} }

// flow is traffic with a peer, to a port.
type flow struct {
	peer     peer
	port     int
	protocol string
	from     argument
}

// Pods returns the namespace's pods that have some labels, as a peer. If the namespace is isolated,
// they get NetworkPolicies of their own for what calls allow them.
func (ns Namespace) Pods(labels Labels) Pods {
	defer lock()()
	t := ns.object.call("Pods")
	if len(labels) == 0 {
		t.refuse(plugin.KubeArgument, "", "has no label", "For all pods of the namespace, use the namespace itself as the peer.")
		labels = Labels{standIn: standIn}
	}
	var values []string
	for _, key := range sortedKeys(labels) {
		if values = append(values, labels[key]); !isLabel(key, labels[key]) {
			t.in(entry(key)).refuse(plugin.KubeArgument, labels[key], "is not a label", "Pass those that the pods have.")
			labels = Labels{standIn: standIn}
			break
		}
	}
	name := strings.TrimPrefix(slug(strings.Join(values, "-"))+"-"+hashOf(tokens.Elide(fmt.Sprint(labels)))[:6], "-")
	if ns.held.pods[name] == nil {
		put(&ns.held.pods, name, newParty(ns.held, name, textMap(labels), nil))
	}
	return Pods{ns.held.pods[name]}
}

// AllowFrom lets peers connect to a TCP port of the pods, where the namespace is isolated. Name the pods themselves for their replication.
func (p Pods) AllowFrom(port int, peers ...Peer) {
	defer lock()()
	if p.held == nil {
		stopAtZero("AllowFrom")
	}
	p.held.accept(flowsWith(p.held.namespace.call("AllowFrom"), peers, tcpPort(port)))
}

// AllowTo lets the pods connect to a TCP port of address ranges, whole namespaces or other [Pods], where the namespace is isolated.
func (p Pods) AllowTo(port int, peers ...Peer) {
	defer lock()()
	if p.held == nil {
		stopAtZero("AllowTo")
	}
	p.held.reach(p.held.namespace.call("AllowTo"), port, peers)
}

// AllowFrom lets peers connect to a named port of the pods, which from then on accept nothing but
// what such calls allow. It declares the NetworkPolicy NAME-ingress. Where a peer's outgoing
// traffic is limited, this opens that too.
func (w Workload) AllowFrom(port string, peers ...Peer) Object[*networkpolicyv1.NetworkPolicyV1Config, *networkpolicyv1.NetworkPolicyV1] {
	defer lock()()
	held, t := w.call("AllowFrom")
	if held.pods.limitIngress(t.at); hasPort(t, held.builder.ports, port, "a port of the pod") {
		held.pods.accept(flowsWith(t, peers, held.builder.ports[port]))
	}
	return held.pods.ingress.Object
}

// AllowFrom is [Workload.AllowFrom] for the port of the pods that this one leads to.
func (s Service) AllowFrom(peers ...Peer) {
	defer lock()()
	if held, t := s.call("AllowFrom"); held.of == nil {
		t.refuse(plugin.KubeHandle, held.name, "is an external Service, which has no pods", "Call the client's AllowTo with a CIDR.")
	} else if p := s.chosen(t); p != nil {
		held.of.pods.limitIngress(t.at)
		held.of.pods.accept(flowsWith(t, peers, p.target))
	}
}

// AllowTo lets the pods connect to a TCP port of address ranges, whole namespaces or [Pods]. From then on
// they reach nothing else but DNS, and the workloads that name them in [Workload.AllowFrom].
// It declares the NetworkPolicy NAME-egress.
func (w Workload) AllowTo(port int, peers ...Peer) Object[*networkpolicyv1.NetworkPolicyV1Config, *networkpolicyv1.NetworkPolicyV1] {
	defer lock()()
	held, t := w.call("AllowTo")
	held.pods.limitEgress(t.at)
	held.pods.reach(t, port, peers)
	return held.pods.egress.Object
}

// Isolate denies all traffic to and from the namespace's pods but DNS queries, and what
// AllowFrom and AllowTo allow, in any stack. It declares the NetworkPolicy "isolate".
func (ns Namespace) Isolate() Object[*networkpolicyv1.NetworkPolicyV1Config, *networkpolicyv1.NetworkPolicyV1] {
	defer lock()()
	ns.object.call("Isolate")
	if held := ns.held; held.isolation == nil {
		held.isolation = newNetworkPolicy(held.cluster.newObject(held, "NetworkPolicy", "isolate").object, &meta.LabelSelector{}, nil, held.allOutbound, "Ingress", "Egress")
	}
	return ns.held.isolation.Object
}

func flowsWith(t cursor, peers []Peer, to port) (flows []flow) {
	for i, given := range peers {
		if at := t.in("peers" + entry(i)); isNil(given) || given.peer() == (peer{}) {
			at.refuse(plugin.KubeHandle, "", isZero, zeroRemedy)
		} else {
			flows = append(flows, flow{given.peer(), to.number, to.protocol, t.argument})
		}
	}
	return flows
}

// accept records some flows at both ends.
func (p *party) accept(flows []flow) {
	for _, f := range flows {
		p.inbound = append(p.inbound, f)
		f.peer.maySend(flow{peer{pods: p}, f.port, f.protocol, f.from})
	}
	p.ingress.rebuild()
	p.namespace.cluster.app.touch()
}

func (p *party) reach(t cursor, port int, peers []Peer) {
	for _, f := range flowsWith(t, peers, tcpPort(port)) {
		switch other := f.peer.pods; {
		case other == nil:
			peer{pods: p}.maySend(f)
		case other.workload != nil:
			t.refuse(plugin.KubeArgument, other.name, "is a workload, which decides itself what it accepts", "Call its AllowFrom, which opens both ends.")
		default:
			other.accept([]flow{{peer{pods: p}, f.port, f.protocol, f.from}})
		}
	}
	p.namespace.cluster.app.touch()
}

func (p peer) maySend(f flow) {
	switch {
	case p.pods != nil:
		p.pods.outbound = append(p.pods.outbound, f)
		p.pods.egress.rebuild()
	case p.namespace != nil:
		p.namespace.outbound = append(p.namespace.outbound, f)
		p.namespace.isolation.rebuild()
	}
}
