package rules

import (
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

var clusterRules = []*rule{
	refuse("webhook", "A webhook has a qualified name of its own, its side effects, a review version, a timeout in range, and a URL or a Service.",
		on("admissionregistration.MutatingWebhookConfiguration admissionregistration.ValidatingWebhookConfiguration", unique("webhooks", "name")),
		on("admissionregistration.MutatingWebhook admissionregistration.ValidatingWebhook", required("name", webhookName), present("sideEffects"),
			required("admissionReviewVersions"), valid("admissionReviewVersions", reviewVersion),
			checkField("admissionReviewVersions", noRepeats), checkField("admissionReviewVersions", knownReviewVersion),
			inRange("timeoutSeconds", numbers(1, 30))),
		on("admissionregistration.WebhookClientConfig", exactlyOne("service url"), valid("url", webhookURL)),
		on("admissionregistration.ServiceReference", required("name namespace"), inRange("port", portNumbers), optional("path", webhookPath)),
		on("admissionregistration.RuleWithOperations admissionregistration.NamedRuleWithOperations", required("apiGroups apiVersions operations resources"), valid("apiVersions resources", notEmpty),
			checkField("apiGroups apiVersions operations", wildcardAlone), checkField("resources", resourcesApart))),
	refuse("api-service", "An APIService is named `VERSION.GROUP`, has priorities and a port in range, and one way to trust its Service.",
		on("APIService", checkBlock(apiServiceName)),
		on("APIServiceSpec", inRange("groupPriorityMinimum", numbers(1, 20000)), inRange("versionPriority", numbers(1, 1000)),
			optional("group", dnsName), optional("version", reviewVersion), checkBlock(trustSuitsService)),
		on("APIServiceBackend", required("name namespace"), inRange("port", portNumbers))),
	refuse("priority-class", "A PriorityClass's value is at most one billion, and its name does not start with `system-`.",
		on("scheduling.PriorityClass", checkBlock(userPriority))),
	refuse("runtime-class", "A RuntimeClass's handler is a DNS label, and its overhead and node selector are well formed.",
		on("node.RuntimeClass", valid("handler", dnsLabel)),
		on("node.Scheduling", checkField("nodeSelector", validLabels), unique("tolerations", "key", "operator", "value", "effect")),
		on("node.Overhead", validKeys("podFixed", containerResource), checkEach("podFixed", resourceAmount))),
	refuse("patch", "A resource that patches another object says what to change, and has a field manager that is not blank.",
		quirk("annotations", checkBlock(patchesAnnotations)),
		quirk("env", exactlyOne("container init_container"), valid("container init_container", notBlank), valid("kind", envOwnerKind)),
		on("core.Taint", required("key", qualifiedName), valid("value", labelValue)),
		quirk("annotations labels node_taint", valid("field_manager", notBlank))),
	refuse("provider-config", "The provider has one way to name kubeconfig files, and valid patterns for the labels and annotations that it ignores.",
		validator("provider", checkBlock(oneKubeconfig)),
		validator("provider", valid("ignore_annotations ignore_labels", pattern))),
}

var (
	webhookName = format{func(name string) bool { return dnsName.accepts(name) && strings.Count(name, ".") >= 2 },
		"is not a fully qualified name", `Use a DNS name of at least three parts, such as "policy.example.com".`}
	webhookURL = format{func(text string) bool {
		address, err := url.Parse(text)
		return err == nil && address.Scheme == "https" && address.Host != "" && address.User == nil && address.Fragment == "" && address.RawQuery == ""
	}, "is not a webhook's URL", `Use "https://HOST/PATH", without a user, a query or a fragment.`}
	webhookPath = format{func(path string) bool {
		steps := strings.Split(strings.TrimSuffix(path, "/"), "/")
		return steps[0] == "" && !slices.ContainsFunc(steps[1:], func(step string) bool { return !dnsName.accepts(step) })
	}, "is not a webhook's path", `Start it with "/", and use lowercase letters, digits, "-" and "." between slashes.`}
	reviewVersion = format{serviceName.accepts, "is not a version", `Use "v1".`}
	notSystemName = format{func(name string) bool { return !strings.HasPrefix(name, "system-") }, `starts with "system-", which is reserved`, "Choose another name."}
	envOwnerKind  = format{matches(`(?i)^(CronJob|DaemonSet|Deployment|Pod|ReplicaSet|ReplicationController|StatefulSet)$`),
		"is not a kind whose environment the provider can patch", "Use CronJob, DaemonSet, Deployment, Pod, ReplicaSet, ReplicationController or StatefulSet."}
	pattern = format{func(text string) bool {
		_, err := regexp.Compile(text)
		return err == nil
	}, "is not a regular expression", "Use the syntax of Go's regexp package."}
)

func knownReviewVersion(versions *node, r reporter) {
	if count, _ := distinct(versions); count > 0 && !contains(versions, "v1") && !contains(versions, "v1beta1") {
		r.report(versions, "has no version that the API server speaks", `Add "v1".`)
	}
}

func wildcardAlone(list *node, r reporter) {
	if len(list.Items()) > 1 && contains(list, "*") {
		r.report(list, `has other items beside "*"`, `Keep "*" alone, or remove it.`)
	}
}

// resourcesApart looks for a resource that a wildcard in the same list covers.
func resourcesApart(list *node, r reporter) {
	for i, item := range list.Items() {
		text, known := item.Text()
		resource, part, isPart := strings.Cut(text, "/")
		covered := slices.ContainsFunc(list.Items()[:i], func(earlier *node) bool { return isPart && is(earlier, resource+"/*", "*/"+part) })
		// The server compares "*" only with the last whole resource.
		last := !slices.ContainsFunc(list.Items()[i+1:], func(later *node) bool {
			text, _ := later.Text()
			return !strings.Contains(text, "/")
		})
		if known && (covered || text == "*/*" && len(list.Items()) > 1 || !isPart && text != "*" && last && contains(list, "*")) {
			r.report(item, "overlaps with another resource in the list", "Keep only the wildcard.")
		}
	}
}

func apiServiceName(service *node, r reporter) {
	name, nameKnown := service.Get("metadata", "name").Text()
	group, groupKnown := service.Get("spec", "group").Text()
	version, versionKnown := service.Get("spec", "version").Text()
	if nameKnown && groupKnown && versionKnown && name != version+"."+group {
		r.report(service.Get("metadata", "name"), "is not the version and the group", `Use "`+version+"."+group+`".`)
	}
}

func trustSuitsService(spec *node, r reporter) {
	if lacks(spec.Get("service")) {
		r.forbid(spec.Get("caBundle"), "needs a Service", "Name one, or remove it.")
		r.forbid(spec.Get("insecureSkipTLSVerify"), "needs a Service", "Name one, or remove it.")
	} else {
		r.atMostOne(spec, "caBundle", "insecureSkipTLSVerify")
	}
}

var systemClasses = fields.BuiltInNames("scheduling.k8s.io", "PriorityClass", "")

func userPriority(class *node, r reporter) {
	if name := class.Get("metadata", "name"); isNot(name, systemClasses...) {
		r.inRange(class.Get("value"), numbers(math.MinInt32, 1e9))
		r.valid(name, notSystemName)
	}
}

func patchesAnnotations(patch *node, r reporter) {
	if patch.Get("annotations").IsAbsent() && patch.Get("template_annotations").IsAbsent() {
		r.atLeastOne(patch, "annotations", "template_annotations")
	}
}

func oneKubeconfig(provider *node, r reporter) {
	r.conflict(provider.Get("config_path"), provider.Get("config_paths"))
}
