package rules

import (
	"math"
	"net/url"
	"regexp"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/facts"
)

var clusterRules = []Rule{
	refuse("webhook", "A webhook has a qualified name of its own, its side effects, a review version, a timeout in range, and a URL or a Service.",
		on("mutating_webhook_configuration validating_webhook_configuration", unique("webhook", "name")),
		on(facts.Webhooks, needed("name", webhookName), when(isOmitted("side_effects"), needs("side_effects")),
			needs("admission_review_versions"), noRepeats("admission_review_versions"), whole("admission_review_versions", knownReviewVersion),
			inRange("timeout_seconds", 1, 30)),
		on(facts.Below(facts.Webhooks, "client_config"), exactlyOne("service url"), valid("url", webhookURL)),
		on(facts.Below(facts.Webhooks, "client_config.service"), needs("name namespace"), portNumber("port"), optional("path", absolutePath)),
		on(facts.Below(facts.Webhooks, "rule"), needs("api_groups api_versions operations resources"), valid("api_versions resources", notEmpty),
			whole("api_groups api_versions operations", wildcardAlone))),
	refuse("api-service", "An APIService is named `VERSION.GROUP`, and has priorities and a port in range.",
		on("api_service", apiServiceName),
		on("api_service.spec", inRange("group_priority_minimum", 1, 20000), inRange("version_priority", 1, 1000)),
		on("api_service.spec.service", needs("name namespace"), portNumber("port"))),
	refuse("priority-class", "A PriorityClass's value is at most one billion, and its name does not start with `system-`.",
		on("priority_class", when(isNot("metadata.name", "system-cluster-critical", "system-node-critical"),
			between("value", math.MinInt32, 1e9), valid("metadata.name", notSystemName)))),
	refuse("runtime-class", "A RuntimeClass's handler is a DNS label.",
		on("runtime_class", valid("handler", dnsLabel))),
	refuse("patch", "A resource that patches another object says what to change, and has a field manager that is not blank.",
		on("annotations", when(and(isOmitted("annotations"), isOmitted("template_annotations")), atLeastOne("annotations template_annotations"))),
		on("env", exactlyOne("container init_container"), valid("container init_container", notBlank), valid("kind", envOwnerKind)),
		on("node_taint.taint", needed("key", qualifiedName), valid("value", labelValue)),
		on("annotations labels node_taint", valid("field_manager", notBlank))),
	refuse("provider-config", "The provider has one way to name kubeconfig files, and valid patterns for the labels and annotations that it ignores.",
		on("provider", conflicts("config_path", "config_paths"), valid("ignore_annotations ignore_labels", pattern))),
}

var (
	webhookName = format{func(name string) bool { return dnsName.accepts(name) && strings.Count(name, ".") >= 2 },
		"is not a fully qualified name", `Use a DNS name of at least three parts, such as "policy.example.com".`}
	webhookURL = format{func(text string) bool {
		address, err := url.Parse(text)
		return err == nil && address.Scheme == "https" && address.Host != "" && address.User == nil && address.Fragment == "" && address.RawQuery == ""
	}, "is not a webhook's URL", `Use "https://HOST/PATH", without a user, a query or a fragment.`}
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

func apiServiceName(service *node, r reporter) {
	name, nameKnown := service.Get("metadata", "name").Text()
	group, groupKnown := service.Get("spec", "group").Text()
	version, versionKnown := service.Get("spec", "version").Text()
	if nameKnown && groupKnown && versionKnown && name != version+"."+group {
		r.report(service.Get("metadata", "name"), "is not the version and the group", `Use "`+version+"."+group+`".`)
	}
}
