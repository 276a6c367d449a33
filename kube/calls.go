package kube

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/graph"
	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// A mention is a Service's host in some text.
type mention struct {
	host string
	// port is 0 if the text has none.
	port int
	from argument
	// through is the ConfigMap or the Secret that has the text under key, or nil.
	through *object
	key     string
}

// hostPattern also matches a name that is a reference.
var hostPattern = regexp.MustCompile(`((?:(?:[a-z0-9-]|\$\{TfToken\[[^\]]*\]\})+\.){2}svc)\b(?:\.cluster\.local)?(?::(\d+))?`)

func mentionsIn(t cursor, texts ...string) (mentions []mention) {
	for _, text := range texts {
		if !strings.Contains(text, ".svc") {
			continue
		}
		for _, found := range hostPattern.FindAllStringSubmatch(text, -1) {
			port, _ := strconv.Atoi(found[2])
			mentions = append(mentions, mention{host: found[1], port: port, from: t.argument})
		}
	}
	return mentions
}

func mentionsAmong(data map[string]string) (mentions []mention) {
	for _, key := range sortedKeys(data) {
		for _, m := range mentionsIn(cursor{}, data[key]) {
			m.key = key
			mentions = append(mentions, m)
		}
	}
	return mentions
}

// A call is a workload's use of a host that another's handle has given.
type call struct {
	mention
	client *workload
	to     *service
}

func (a *app) calls() (calls []call) {
	for _, w := range a.workloads {
		for _, m := range w.builder.mentions {
			// Stacks for two clusters may have the same host.
			asked := slices.DeleteFunc(slices.Clone(a.services[m.host]), func(s *service) bool { return s.asked == nil || s.of == nil })
			if at := slices.IndexFunc(a.services[m.host], func(s *service) bool { return s.cluster.stack == w.cluster.stack }); at >= 0 {
				asked = slices.DeleteFunc(asked, func(s *service) bool { return s != a.services[m.host][at] })
			}
			if len(asked) == 1 && asked[0].of != w {
				calls = append(calls, call{m, w, asked[0]})
			}
		}
	}
	return calls
}

// order has Terraform apply a client after what it calls in its stack, unless anything leads back from there.
func (a *app) order(calls []call) {
	byStack := map[cdktf.TerraformStack][]call{}
	for _, c := range calls {
		if stack := c.client.cluster.stack; stack == c.to.cluster.stack {
			byStack[stack] = append(byStack[stack], c)
		}
	}
	for _, o := range a.objects {
		if calls := byStack[o.cluster.stack]; calls != nil {
			delete(byStack, o.cluster.stack)
			orderInStack(calls)
		}
	}
}

func orderInStack(calls []call) {
	var given *order.Graph
	if unlocked(func() { given = calls[0].client.construct.Order() }); given == nil {
		return
	}
	addresses, wanted, clients := map[*object]string{}, map[string][]string{}, map[string]*object{}
	addressOf := func(o *object) string {
		if addresses[o] == "" {
			addresses[o] = o.address()
		}
		return addresses[o]
	}
	for _, c := range calls {
		client := addressOf(c.client.object)
		wanted[client], clients[client] = append(wanted[client], addressOf(c.to.of.object), addressOf(c.to.object)), c.client.object
	}
	cycles := graph.Components(sortedKeys(wanted), func(address string) []string { return slices.Concat(given.MentionedBy(address), wanted[address]) })
	for _, client := range sortedKeys(wanted) {
		resource := clients[client].resource.(cdktf.TerraformResource)
		after := elementsOf(fromCdktf(resource.DependsOn))
		for _, earlier := range slices.Compact(slices.Sorted(slices.Values(wanted[client]))) {
			if cycles[earlier] != cycles[client] && !slices.Contains(given.MentionedBy(client), earlier) {
				after = append(after, &earlier)
			}
		}
		if after != nil {
			resolvable.Serially(func() { resource.SetDependsOn(&after) })
			clients[client].construct.Changed()
		}
	}
}

// reportCuts reports each route and each call that the limits on traffic do not let through.
func (a *app) reportCuts(calls []call) {
	for _, r := range a.routes {
		pods := r.to.of.pods
		isController := func(f flow) bool {
			return f.peer.pods == nil || f.peer.pods.workload == nil || f.peer.pods.namespace.name != pods.namespace.name
		}
		if pods.limitsIngress() && !slices.ContainsFunc(pods.allInbound(), func(f flow) bool { return f.port == r.port.number && isController(f) }) {
			r.from.refuse(plugin.KubeTraffic, "", fmt.Sprintf("leads to the %s, which accepts no traffic from the Ingress's controller", r.to.of),
				fmt.Sprintf(`Call its AllowFrom with the controller's namespace, as in AllowFrom(%q, stack.ExistingNamespace("ingress-nginx", kube.AsIs)).`, r.port.name))
		}
	}
	// Data that several workloads read need not be for each.
	type entry struct {
		through *object
		key     string
		to      *service
	}
	served, open := map[entry]bool{}, map[*party]map[peer][]int{}
	cut := slices.DeleteFunc(slices.Clone(calls), func(c call) bool {
		isOpen := c.isOpen(open)
		served[entry{c.through, c.key, c.to}] = served[entry{c.through, c.key, c.to}] || isOpen && c.through != nil
		return isOpen
	})
	for _, c := range cut {
		if !served[entry{c.through, c.key, c.to}] {
			c.report()
		}
	}
}

func (w *workload) String() string { return w.kind + " " + strconv.Quote(tokens.Elide(w.name)) }

func (p *party) limitsIngress() bool { return p.ingress != nil || p.isIsolated() }

// targets returns the ports of the pods that a call may be for.
func (c call) targets() (targets []port) {
	for _, p := range c.to.ports {
		if c.port == 0 || p.number == c.port {
			targets = append(targets, p.target)
		}
	}
	return targets
}

// isOpen takes the ports that each party accepts by peer, and fills that in.
func (c call) isOpen(accepted map[*party]map[peer][]int) bool {
	client, server, targets := c.client.pods, c.to.of.pods, c.targets()
	isTarget := func(number int) bool {
		return slices.ContainsFunc(targets, func(p port) bool { return p.number == number })
	}
	if accepted[server] == nil {
		accepted[server] = map[peer][]int{}
		for _, f := range server.allInbound() {
			accepted[server][f.peer] = append(accepted[server][f.peer], f.port)
		}
	}
	if targets == nil || slices.ContainsFunc(accepted[server][peer{pods: client}], isTarget) { // One call has opened both ends.
		return true
	}
	lets := func(policy *networkPolicy, flows []flow, other *party) bool {
		return policy != nil && policy.object.edits != nil || slices.ContainsFunc(flows, func(f flow) bool { return isTarget(f.port) && f.peer.covers(other) })
	}
	return (!server.limitsIngress() || lets(server.ingress, server.allInbound(), client)) &&
		(client.egress == nil && !client.isIsolated() || lets(client.egress, slices.Concat(client.outbound, cmp.Or(client.namespace.isolator(), client.namespace).allOutbound()), server))
}

// covers reports whether a peer has a workload's pods among its own.
func (p peer) covers(other *party) bool {
	if p.pods == nil || p.pods.namespace.name != other.namespace.name {
		return p.cidr == anywhere || p.namespace != nil && p.namespace.name == other.namespace.name
	}
	for key, value := range *p.pods.labels {
		if has := cmp.Or((*other.labels)[key], (*other.workload.templateMetadata.Labels)[key]); has == nil || value == nil || *has != *value {
			return false
		}
	}
	return true
}

func (c call) report() {
	t := cursor{argument: c.from, object: c.client.object}
	finding := t.finding(plugin.KubeTraffic, "", fmt.Sprintf("has the address of the %s, and the limits on traffic do not let the %s reach that", c.to.of, c.client),
		fmt.Sprintf("Call its AllowFrom(%q, ...) with this workload, which opens both ends.", c.targets()[0].name))
	distance := func(at diag.Position) int {
		if at.File != t.at.File {
			return math.MaxInt
		}
		return max(at.Line-t.at.Line, t.at.Line-at.Line)
	}
	finding.Related = []diag.Position{slices.MinFunc(c.to.asked, func(a, b diag.Position) int { return cmp.Compare(distance(a), distance(b)) })}
	t.object.report(finding)
}
