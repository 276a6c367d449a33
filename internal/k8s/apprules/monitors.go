package apprules

import (
	"fmt"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// reportIdleMonitor reports one that selects nothing in a namespace where the app has such objects, unless it seems to be for an operator's.
func (r *run) reportIdleMonitor(link *model.Link) {
	if link.Scope.Namespace == model.Any || r.In(link.Scope.AnyStack()) == nil {
		return
	}
	custom := link.Scope.AnyStack()
	custom.Kind = model.Custom
	for _, requirement := range link.Selector.Requirements {
		for _, value := range requirement.Values {
			if slices.ContainsFunc(r.In(custom).Named(value), func(o *model.Object) bool { return !followsReferences(o) }) {
				return
			}
		}
	}
	r.at(link.At).breaks(link).warn(fmt.Sprintf("matches no %s of the app in the namespace %q, so nothing is scraped", link.Scope.Kind.Name, link.Scope.Namespace),
		"Give it labels that one has. If that is made outside the app, name it"+asExternal)
}

// followsReferences is true of the custom resources that only point at other objects, and so make no Service.
func followsReferences(o *model.Object) bool {
	return slices.ContainsFunc(o.Links, func(link *model.Link) bool { return link.Verb != model.LivesIn })
}

var monitorPort = &rule{
	name:     "monitor-port",
	summary:  "The port that a ServiceMonitor or a PodMonitor names is a port of what it selects.",
	severity: diag.Warning,
	check: func(r *run) {
		for _, monitor := range r.All(model.PodMonitor) {
			link := linkOf(monitor, model.Scrapes)
			ports := r.selectedPorts(link)
			for endpoint := range monitor.Get("spec.podMetricsEndpoints").Items() {
				if wanted := (port{endpoint.Get("port").Text(), "TCP"}); ports != nil && wanted.id != "" && !ports.declared[wanted] {
					r.reportPort(link, endpoint.Get("port"), wanted, ports, "Use the name of a container's port; until then nothing is scraped.")
				}
			}
		}
		for _, monitor := range r.All(model.ServiceMonitor) {
			if link := linkOf(monitor, model.Scrapes); link != nil && r.Selected(link).Sure && r.Selected(link).Objects != nil {
				r.checkScrapedPorts(link, r.Selected(link).Objects)
			}
		}
	},
}

func (r *run) checkScrapedPorts(link *model.Link, services []*model.Object) {
	var names []string
	for _, service := range services {
		for servicePort := range service.Get("spec.ports").Items() {
			if name := servicePort.Get("name"); name.IsUnknown() {
				return
			} else if name.Text() != "" && !slices.Contains(names, name.Text()) {
				names = append(names, name.Text())
			}
		}
	}
	for endpoint := range link.From.Get("spec.endpoints").Items() {
		if at := endpoint.Get("port"); at.Text() != "" && !slices.Contains(names, at.Text()) {
			r.at(at).see(services[0].Get("spec.ports")).suggest(suggestAmong(at.Text(), names)).breaks(link).warn(
				fmt.Sprintf("is not the name of a port of %s%s", services[0], which("has", names)), "Use the name of a port of the Service itself; until then nothing is scraped.")
		}
	}
}
