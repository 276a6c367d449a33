package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

var grantRules = []*rule{
	warn("role-grants-nothing", "A role's rule for built-in API groups names groups, resources and verbs that exist. Other groups may have any.",
		on("rbac.PolicyRule", checkEach("apiGroups", groupExists), checkBlock(grantExists))),
}

// builtInResources has the resources that a rule can name in each group, now or in an earlier version.
var builtInResources = map[string][]string{
	"": strings.Fields("bindings componentstatuses configmaps endpoints events limitranges namespaces nodes persistentvolumeclaims persistentvolumes " +
		"pods podtemplates replicationcontrollers resourcequotas secrets serviceaccounts services users groups"),
	"apps":        strings.Fields("controllerrevisions daemonsets deployments replicasets statefulsets"),
	"autoscaling": {"horizontalpodautoscalers"},
	"batch":       {"cronjobs", "jobs"},
	"extensions":  strings.Fields("daemonsets deployments ingresses networkpolicies podsecuritypolicies replicasets replicationcontrollers"),
	"policy":      {"poddisruptionbudgets", "podsecuritypolicies"},

	"admissionregistration.k8s.io": strings.Fields("mutatingadmissionpolicies mutatingadmissionpolicybindings mutatingwebhookconfigurations " +
		"validatingadmissionpolicies validatingadmissionpolicybindings validatingwebhookconfigurations"),
	"apiextensions.k8s.io":      {"customresourcedefinitions"},
	"apiregistration.k8s.io":    {"apiservices"},
	"authentication.k8s.io":     strings.Fields("selfsubjectreviews tokenreviews uids userextras"),
	"authorization.k8s.io":      strings.Fields("localsubjectaccessreviews selfsubjectaccessreviews selfsubjectrulesreviews subjectaccessreviews"),
	"certificates.k8s.io":       strings.Fields("certificatesigningrequests clustertrustbundles podcertificaterequests signers"),
	"coordination.k8s.io":       {"leasecandidates", "leases"},
	"discovery.k8s.io":          {"endpointslices"},
	"events.k8s.io":             {"events"},
	"networking.k8s.io":         strings.Fields("ingressclasses ingresses ipaddresses networkpolicies servicecidrs"),
	"node.k8s.io":               {"runtimeclasses"},
	"rbac.authorization.k8s.io": strings.Fields("clusterrolebindings clusterroles rolebindings roles"),
	"scheduling.k8s.io":         {"priorityclasses"},
	"storage.k8s.io":            strings.Fields("csidrivers csinodes csistoragecapacities storageclasses volumeattachments volumeattributesclasses"),
}

var (
	resourceVerbs = strings.Fields("get list watch create update patch delete deletecollection * approve attest bind escalate impersonate proxy sign use")
	urlVerbs      = strings.Fields("get head options post put patch delete *")
)

const grantsNothing = ", so it grants nothing"

// groupExists knows that the group of a custom resource has a dot, and that no group has a version in it.
func groupExists(group *node, r reporter) {
	name, _ := group.Text()
	if builtInResources[name] == nil && name != "*" && (!strings.Contains(name, ".") || strings.Contains(name, "/")) {
		r.suggest(group, "is not an API group"+grantsNothing, `Give the group without its version; the core group is "".`, slices.Sorted(maps.Keys(builtInResources)))
	}
}

func grantExists(rule *node, r reporter) {
	groups := rule.Get("apiGroups")
	if has(rule.Get("nonResourceURLs")) && lacks(groups) {
		verbsAmong(rule.Get("verbs"), urlVerbs, r)
		return
	}
	var offered []string
	for _, group := range groups.Items() {
		name, known := group.Text()
		if !known || builtInResources[name] == nil {
			return
		}
		offered = append(offered, builtInResources[name]...)
	}
	if offered == nil {
		return
	}
	verbsAmong(rule.Get("verbs"), resourceVerbs, r)
	for _, item := range rule.Get("resources").Items() {
		text, known := item.Text()
		if name, _, _ := strings.Cut(text, "/"); known && name != "*" && !slices.Contains(offered, name) {
			resourceElsewhere(item, name, offered, r)
		}
	}
}

// resourceElsewhere wants a sign of a mistake, since a newer cluster has more resources.
func resourceElsewhere(item *node, name string, offered []string, r reporter) {
	const problem = "is not a resource of the rule's API groups" + grantsNothing
	var homes []string
	for group, names := range builtInResources {
		if group != "extensions" && slices.Contains(names, name) {
			homes = append(homes, group)
		}
	}
	if homes != nil {
		r.report(item, problem, `Add the group "`+slices.Min(homes)+`".`)
	} else if diag.Nearest(name, offered) != "" {
		r.suggest(item, problem, "Use the plural, in lower case.", offered)
	}
}

func verbsAmong(verbs *node, known []string, r reporter) {
	for _, verb := range verbs.Items() {
		// Verbs such as "impersonate:user-info" and "request-serviceaccounts-token-audience" are for one feature each.
		if text, isText := verb.Text(); isText && !slices.Contains(known, text) && !strings.ContainsAny(text, ":-") {
			r.suggest(verb, "is not a verb that Kubernetes asks for"+grantsNothing, `Use verbs such as "get", "create", "patch" and "delete".`, known)
		}
	}
}
