package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

var ingressRules = []*rule{
	refuse("ingress-rules", "An Ingress has a default backend or rules, and no empty rule after the first.",
		on("extensions.IngressSpec networking.IngressSpec", atLeastOne("defaultBackend backend rules")),
		quirk("ingress.spec", checkBlock(rulesFilled)),
		on("extensions.HTTPIngressRuleValue networking.HTTPIngressRuleValue", required("paths"))),
	refuse("ingress-host", "An Ingress's hosts are DNS names, with at most a leading `*.`, and its TLS secrets have valid names.",
		on("extensions.IngressRule networking.IngressRule", optional("host", ruleHost)),
		on("extensions.IngressTLS networking.IngressTLS", valid("hosts", wildcardHost), optional("secretName", dnsName))),
	refuse("ingress-path", "A path is absolute. An `Exact` or `Prefix` path is set, and has no empty, `.` or `..` element.",
		on("extensions.HTTPIngressPath networking.HTTPIngressPath", optional("path", absolutePath), checkBlock(pathSuitsType)),
		on("extensions.HTTPIngressPath networking.HTTPIngressPath", demand("pathType", isRequired, `Use "Prefix", "Exact" or "ImplementationSpecific".`))),
	refuse("ingress-backend", "Each path has a backend: a Service with one port, by name or number, or else a resource.",
		quirk("ingress.spec.default_backend.resource ingress.spec.rule.http.path.backend.resource", required("api_group")),
		on("extensions.HTTPIngressPath networking.HTTPIngressPath", required("backend")),
		on("networking.IngressBackend extensions.IngressBackend", exactlyOne("service serviceName resource"), optional("serviceName", serviceName), optional("servicePort", portOrName)),
		on("networking.IngressServiceBackend", required("name", serviceName)),
		on("networking.ServiceBackendPort", exactlyOne("name number"), optional("name", portName), inRange("number", numbers(1, 65535))),
		on("core.TypedLocalObjectReference", optional("apiGroup", dnsName), required("kind name", pathSegment)).under("networking.IngressBackend")),
	refuse("ingress-class", "An Ingress's class is a valid name that agrees with its annotation. An IngressClass has a controller and complete parameters.",
		on("extensions.Ingress networking.Ingress", optional("spec.ingressClassName", dnsName), checkBlock(classAgrees)),
		on("networking.IngressClassSpec", required("controller", controllerName)),
		on("networking.IngressClassParametersReference", optional("apiGroup", dnsName), required("kind name", pathSegment), checkBlock(namespaceSuitsScope))),
}

var (
	wildcardHost = format{func(host string) bool {
		return dnsName.accepts(host) || syntax.IsWildcardName(host)
	},
		"is not a host name", `Use a lowercase DNS name without a scheme or a port, such as "example.com" or "*.example.com".`}
	ruleHost = format{func(host string) bool { return wildcardHost.accepts(host) && !looseIPAddress.accepts(host) }, wildcardHost.problem, wildcardHost.remedy}

	cleanURLPath = format{func(path string) bool {
		return !strings.HasSuffix(path, "/.") && !strings.HasSuffix(path, "/..") &&
			!slices.ContainsFunc([]string{"//", "/./", "/../", "%2f", "%2F"}, func(part string) bool { return strings.Contains(path, part) })
	}, "is not a clean path", `Write it without "//", "%2F", or "." and ".." elements.`}

	controllerName = format{func(name string) bool {
		return len(name) <= 250 && syntax.IsDomainAndPath(name)
	},
		"is not a controller's name", `Use a domain and a path, such as "k8s.io/ingress-nginx".`}
)

func rulesFilled(spec *node, r reporter) {
	rules := spec.Get("rule").Items()
	if len(rules) > 0 && blank(rules[0]) && lacks(spec.Get("default_backend")) && lacks(spec.Get("backend")) {
		r.report(spec.Get("rule"), "starts with an empty rule, so the provider sends none", "Remove the empty rule.")
	}
	for i, rule := range rules {
		if i > 0 && blank(rule) {
			r.report(rule, "is empty, which crashes the provider", "Remove it, or set {host} or {http}.")
		}
	}
}

func classAgrees(ingress *node, r reporter) {
	class := ingress.Get("spec", "ingressClassName")
	annotation := ingress.Get("metadata", "annotations").Lookup("kubernetes.io/ingress.class")
	if has(class) && annotation.IsKnown() && !same(class, annotation, "") {
		r.report(annotation, "differs from {spec.ingressClassName}", "Remove the annotation.")
	}
}

func pathSuitsType(path *node, r reporter) {
	if is(path.Get("pathType"), "Exact", "Prefix") {
		r.required(path.At("path"), cleanURLPath)
	}
}

func namespaceSuitsScope(parameters *node, r reporter) {
	if scope := parameters.Get("scope"); is(scope, "Namespace") {
		r.required(parameters.At("namespace"), dnsLabel)
	} else if is(scope, "", "Cluster") {
		r.forbid(parameters.Get("namespace"), `needs the {scope} "Namespace"`, "Set that scope, or remove it.")
	}
}
