package apprules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// A port is a name or a number, with its protocol.
type port struct{ id, protocol string }

func portAt(id, holder model.Value) port {
	if holder.Get("protocol").IsUnknown() {
		return port{}
	}
	return port{id.Text(), cmp.Or(holder.Get("protocol").Text(), "TCP")}
}

func (p port) isNumber() bool { return strings.TrimFunc(p.id, isDigit) == "" }

// targetOf returns the port on the pods that a Service's port leads to. Its id is empty if it is unknown.
func targetOf(servicePort model.Value) (model.Value, port) {
	at := servicePort.Get("targetPort")
	if at.Is("", "0") == model.Yes {
		at = servicePort.Get("port")
	}
	return at, portAt(at, servicePort)
}

// podPorts are the ports of the pods of some workloads.
type podPorts struct {
	workloads []*model.Object
	declared  map[port]bool
	// partial is set if some are unknown, and silent if a pod declares none, and so may listen on any.
	partial, silent bool
	// mentioned has the numbers in commands, variables and probes. It is filled on demand.
	mentioned map[string]bool
}

func portsOf(workloads ...*model.Object) *podPorts {
	ports := &podPorts{workloads: workloads, declared: map[port]bool{}}
	for _, workload := range workloads {
		silent := true
		for _, container := range workload.RunningContainers() {
			for declared := range container.Get("ports").Items() {
				number, name := portAt(declared.Get("containerPort"), declared), declared.Get("name")
				silent, ports.partial = false, ports.partial || number.id == "" || name.IsUnknown()
				if number.id != "" {
					ports.declared[number] = true
				}
				if name.Text() != "" {
					ports.declared[port{name.Text(), number.protocol}] = true
				}
			}
		}
		ports.silent = ports.silent || silent
	}
	return ports
}

// selectedPorts returns nil unless a link certainly selects some pods, whose ports are all known.
func (r *run) selectedPorts(link *model.Link) *podPorts {
	if link == nil {
		return nil
	}
	selection := r.Selected(link)
	if !selection.Sure || len(selection.Objects) == 0 {
		return nil
	}
	if ports := r.ports.get(selection, func() *podPorts { return portsOf(selection.Objects...) }); !ports.partial {
		return ports
	}
	return nil
}

// mentions reports whether the pods seem to listen on a port that they do not declare.
func (p *podPorts) mentions(number string) bool {
	if p.mentioned == nil {
		p.mentioned = map[string]bool{}
		for _, workload := range p.workloads {
			for _, container := range workload.RunningContainers() {
				eachWord(container, isDigit, func(word string) { p.mentioned[word] = true })
				for _, probe := range probesOf(container) {
					for _, at := range []model.Value{probe.Get("httpGet.port"), probe.Get("tcpSocket.port"), probe.Get("grpc.port")} {
						p.mentioned[at.Text()] = true
					}
				}
			}
		}
	}
	return p.mentioned[number]
}

func probesOf(container model.Value) []model.Value {
	return []model.Value{container.Get("livenessProbe"), container.Get("readinessProbe"), container.Get("startupProbe")}
}

// maxListed is how many ports a message lists.
const maxListed = 12

// reportPort says that the pods lack a port, and which they have.
func (r *run) reportPort(link *model.Link, at model.Value, wanted port, ports *podPorts, remedy string) {
	workload := ports.workloads[0]
	var ids, listed []string
	if len(ports.declared) <= maxListed {
		for declared := range maps.Keys(ports.declared) {
			ids = append(ids, declared.id)
			if declared.protocol != "TCP" || wanted.protocol != "TCP" {
				declared.id += "/" + declared.protocol
			}
			listed = append(listed, declared.id)
		}
	}
	report := r.at(at).see(workload.Pod("spec.containers")).breaks(link)
	if slices.Sort(ids); !wanted.isNumber() && !slices.Contains(ids, wanted.id) {
		report = report.suggest(suggestAmong(wanted.id, ids))
	}
	report.warn(fmt.Sprintf("is not a %s port of the pods of %s%s", wanted.protocol, workload, which("have", listed)), remedy)
}

func which(verb string, ports []string) string {
	if len(ports) == 0 || len(ports) > maxListed {
		return ""
	}
	return fmt.Sprintf(", which %s %s", verb, strings.Join(slices.Sorted(slices.Values(ports)), ", "))
}

var targetPort = &rule{
	name:     "target-port",
	summary:  "A Service's target port is a port of the pods that it selects. A number passes if the pods declare no port, or mention it elsewhere.",
	severity: diag.Warning,
	check: func(r *run) {
		for _, service := range r.All(model.Service) {
			link := linkOf(service, model.Selects)
			ports := r.selectedPorts(link)
			if ports == nil {
				continue
			}
			for servicePort := range service.Get("spec.ports").Items() {
				at, wanted := targetOf(servicePort)
				switch {
				case wanted.id == "" || ports.declared[wanted]:
				case !wanted.isNumber():
					r.reportPort(link, at, wanted, ports, "Use the name or the number of a container's port; until then it gets no traffic.")
				// Clients of a headless Service go straight to the pods, and its port is often a dummy.
				case !ports.silent && !ports.mentions(wanted.id) && service.Get("spec.clusterIP").Is("None") == model.No:
					r.reportPort(link, at, wanted, ports, "Set the target port to one of those, or declare this one on the container that listens on it.")
				}
			}
		}
	},
}

var policyPort = &rule{
	name:     "policy-port",
	summary:  "A port that a NetworkPolicy's ingress rule gives by name is a port of the pods that the policy is for.",
	severity: diag.Warning,
	check: func(r *run) {
		for _, policy := range r.All(model.NetworkPolicy) {
			for ingress := range policy.Get("spec.ingress").Items() {
				for allowed := range ingress.Get("ports").Items() {
					wanted, link := portAt(allowed.Get("port"), allowed), linkOf(policy, model.Protects)
					// A policy for a whole namespace may be meant for pods that come later.
					if wanted.isNumber() || link == nil || len(link.Selector.Requirements) == 0 {
						continue
					}
					if ports := r.selectedPorts(link); ports != nil && !ports.declared[wanted] {
						r.reportPort(nil, allowed.Get("port"), wanted, ports, "Use the name or the number of a container's port; until then it allows nothing.")
					}
				}
			}
		}
	},
}

var backendPort = &rule{
	name:     "backend-port",
	summary:  "The port that an Ingress, a Gateway API route, a webhook or an APIService asks for is a port of its Service.",
	severity: diag.Warning,
	check: func(r *run) {
		for link := range r.Links() {
			service := link.Target
			if link.Verb != model.RoutesTo || link.Loose || service == nil || !link.Sure ||
				service.Kind != model.Service || service.Get("spec.type").Is("ExternalName") != model.No {
				continue
			}
			at := link.Holder.Get("port")
			wanted, byName := cmp.Or(at.Text(), "443"), false
			if link.From.Kind == model.Ingress {
				byName = at.Get("name").Is("") != model.Yes
				if at = at.Get("number"); byName {
					at = link.Holder.Get("port.name")
				}
				wanted = at.Text()
			}
			if at.IsUnknown() || wanted == "" {
				continue
			}
			found, offered, suggestion := model.No, []string(nil), ""
			for servicePort := range service.Get("spec.ports").Items() {
				id := servicePort.Get("port")
				if !byName && servicePort.Get("targetPort").Text() == wanted {
					suggestion = id.Text()
				}
				if name := servicePort.Get("name"); byName {
					offered, id = append(offered, id.Text()), name
				}
				if found = max(found, id.Is(wanted)); id.Text() != "" {
					offered = append(offered, id.Text())
				}
			}
			if found != model.No {
				continue
			}
			if byName {
				suggestion = suggestAmong(wanted, offered)
			}
			message := fmt.Sprintf("is not a port of %s%s", service, which("has", offered))
			if at.IsAbsent() {
				message = "is not set, and the default 443 " + message
			}
			r.at(at).see(service.Get("spec.ports")).suggest(suggestion).breaks(link).warn(message, "Use a port of the Service itself, not of its pods.")
		}
	},
}
