package kube

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/networkpolicyv1"
	"github.com/kubesynth/kubesynth/tf"
)

// limitTraffic declares the policies that isolation calls for.
func (a *app) limitTraffic() {
	for _, p := range a.parties {
		if !p.isIsolated() {
			continue
		}
		if flows := p.allInbound(); flows != nil {
			p.limitIngress(flows[0].from.at)
		}
		if p.outbound != nil {
			p.limitEgress(p.outbound[0].from.at)
		}
	}
}

// isolator returns the handle through which a namespace is isolated, or nil. Another stack's counts for an existing
// namespace, unless a stack declares one of that name that is not isolated: they are then for two clusters.
func (ns *namespace) isolator() (found *namespace) {
	inDoubt := false
	for _, other := range ns.cluster.app.namespaces[ns.name] {
		switch {
		case other.cluster.stack == ns.cluster.stack && other.cluster.alias == ns.cluster.alias:
			if other.isolation != nil {
				return other
			}
		case other.exists || !ns.exists:
		case other.isolation == nil:
			inDoubt = true
		default:
			found = other
		}
	}
	if inDoubt {
		return nil
	}
	return found
}

// isIsolated is also true if the pods have traffic with others in the same namespace that are, which makes it one cluster.
func (p *party) isIsolated() bool {
	return p.namespace.isolator() != nil || p.namespace.exists && slices.ContainsFunc(slices.Concat(p.inbound, p.outbound), func(f flow) bool {
		return f.peer.pods != nil && f.peer.pods.namespace.name == p.namespace.name && f.peer.pods.namespace.isolator() != nil
	})
}

// allOutbound returns what all pods of a namespace may send, through any handle to it.
func (ns *namespace) allOutbound() (flows []flow) {
	for _, other := range ns.cluster.app.namespaces[ns.name] {
		if other == ns || other.cluster.stack == ns.cluster.stack || other.isolator() == ns {
			flows = append(flows, other.outbound...)
		}
	}
	return flows
}

// allInbound adds the ways in from outside. A public Service is open to all, unless the program names the addresses.
func (p *party) allInbound() []flow {
	flows := slices.Concat(p.inbound, p.entrances)
	if p.workload == nil {
		return flows
	}
	for _, name := range sortedKeys(p.workload.services) {
		s := p.workload.services[name]
		for _, port := range s.ports {
			if s.isPublic && !slices.ContainsFunc(p.inbound, func(f flow) bool { return f.peer.cidr != "" && f.port == port.target.number }) {
				flows = append(flows, flow{peer{cidr: anywhere}, port.target.number, port.target.protocol, port.from})
			}
		}
	}
	return flows
}

func (p *party) allOutbound() []flow {
	if p.namespace.isolator() != nil { // That policy has the rest.
		return p.outbound
	}
	return slices.Concat(p.outbound, p.namespace.allOutbound())
}

// limitIngress and limitEgress take the position of the call that asks for the policy.
func (p *party) limitIngress(at diag.Position) {
	if p.ingress == nil {
		p.ingress = newNetworkPolicy(p.newObject("-ingress", at), p.selector(), p.allInbound, nil, "Ingress")
	}
}

func (p *party) limitEgress(at diag.Position) {
	if p.egress == nil {
		p.egress = newNetworkPolicy(p.newObject("-egress", at), p.selector(), nil, p.allOutbound, "Egress")
	}
}

func (p *party) newObject(suffix string, at diag.Position) *object {
	o := p.namespace.cluster.newObject(p.namespace, "NetworkPolicy", p.name+suffix).object
	if o.at, o.arguments["Metadata.Name"] = at, (argument{at: at, field: "name"}); p.workload != nil {
		o.owner = p.workload.object
	}
	return o
}

type networkPolicy struct {
	Object[*networkpolicyv1.NetworkPolicyV1Config, *networkpolicyv1.NetworkPolicyV1]
	spec *networkpolicyv1.NetworkPolicyV1Spec
}

// newNetworkPolicy takes nil for a direction in which it allows nothing.
func newNetworkPolicy(o *object, pods *meta.LabelSelector, inbound, outbound func() []flow, types ...string) *networkPolicy {
	p := &networkPolicy{spec: &networkpolicyv1.NetworkPolicyV1Spec{PodSelector: pods, PolicyTypes: tf.List(types...)}}
	p.Object = create(o, networkpolicyv1.NewNetworkPolicyV1, &networkpolicyv1.NetworkPolicyV1Config{Metadata: o.metadata(), Spec: p.spec})
	o.prepare = func() {
		if inbound != nil {
			p.writeIngress(inbound())
		}
		if outbound != nil {
			p.writeEgress(outbound())
		}
	}
	return p
}

// rebuild takes a nil policy too.
func (p *networkPolicy) rebuild() {
	if p != nil {
		p.object.rebuild()
	}
}

// writeIngress gives each flow a rule of its own. So no rule is without a peer, which would allow all.
func (p *networkPolicy) writeIngress(flows []flow) {
	p.spec.Ingress = nil
	for i, f := range inOrder(flows) {
		p.object.arguments["Spec.Ingress"+entry(i)] = f.from
		from := &networkpolicyv1.NetworkPolicyV1SpecIngressFrom{}
		if from.NamespaceSelector, from.PodSelector = f.peer.selectors(p.object.namespace); f.peer.cidr != "" {
			from.IpBlock = &networkpolicyv1.NetworkPolicyV1SpecIngressFromIpBlock{Cidr: text(string(f.peer.cidr))}
		}
		p.spec.Ingress = append(p.spec.Ingress, &networkpolicyv1.NetworkPolicyV1SpecIngress{
			From:  []*networkpolicyv1.NetworkPolicyV1SpecIngressFrom{from},
			Ports: []*networkpolicyv1.NetworkPolicyV1SpecIngressPorts{{Port: new(strconv.Itoa(f.port)), Protocol: &f.protocol}},
		})
	}
}

func (p *networkPolicy) writeEgress(flows []flow) {
	// DNS may go to any address, since clusters differ in where they serve it, and some do so on each node.
	p.spec.Egress = []*networkpolicyv1.NetworkPolicyV1SpecEgress{{
		Ports: []*networkpolicyv1.NetworkPolicyV1SpecEgressPorts{{Port: new("53"), Protocol: new("UDP")}, {Port: new("53"), Protocol: new("TCP")}},
	}}
	for _, f := range inOrder(flows) {
		p.object.arguments["Spec.Egress"+entry(len(p.spec.Egress))] = f.from
		to := &networkpolicyv1.NetworkPolicyV1SpecEgressTo{}
		if to.NamespaceSelector, to.PodSelector = f.peer.selectors(p.object.namespace); f.peer.cidr != "" {
			to.IpBlock = &networkpolicyv1.NetworkPolicyV1SpecEgressToIpBlock{Cidr: text(string(f.peer.cidr))}
		}
		p.spec.Egress = append(p.spec.Egress, &networkpolicyv1.NetworkPolicyV1SpecEgress{
			To:    []*networkpolicyv1.NetworkPolicyV1SpecEgressTo{to},
			Ports: []*networkpolicyv1.NetworkPolicyV1SpecEgressPorts{{Port: new(strconv.Itoa(f.port)), Protocol: &f.protocol}},
		})
	}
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
	case p.pods != nil && p.pods.workload != nil:
		return p.pods.namespace.name + " " + p.pods.workload.kind + " " + p.pods.name
	case p.pods != nil:
		return p.pods.namespace.name + " Pods " + p.pods.name
	case p.namespace != nil:
		return p.namespace.name
	default:
		return string(p.cidr)
	}
}

// selectors pick the peer for a policy in a namespace.
func (p peer) selectors(in *namespace) (namespaces, pods *meta.LabelSelector) {
	named := func(ns *namespace) *meta.LabelSelector {
		return &meta.LabelSelector{MatchLabels: textMap(Labels{"kubernetes.io/metadata.name": ns.name})}
	}
	switch {
	case p.namespace != nil:
		return named(p.namespace), nil
	case p.pods == nil:
		return nil, nil
	case p.pods.namespace.name == in.name:
		return nil, p.pods.selector()
	default:
		return named(p.pods.namespace), p.pods.selector()
	}
}
