package rules

import (
	"fmt"
	"slices"
	"strings"
)

const (
	objectMetadata = "meta.Metadata meta.ClusterMetadata"
	anyMetadata    = objectMetadata + " jobspec.PodMetadata volume.ClaimMetadata"
	// podTemplates have a pod's metadata and spec.
	podTemplates = "jobspec.PodTemplate deployment.spec.template stateful_set.spec.template daemon_set.spec.template replication_controller.spec.template"

	annotationLimit = 256 << 10
)

var rbacKinds = []string{"role", "role_binding", "cluster_role", "cluster_role_binding"}

var metadataRules = []Rule{
	refuse("name-required", "An object has a name or a prefix to generate one from; a cluster-wide one has not both, and a Pod has a name.",
		on(objectMetadata, when(isObjectMetadata, atLeastOne("name generate_name"))),
		on("meta.ClusterMetadata", conflicts("generate_name", "name")),
		on("pod", when(isSet("metadata.generate_name"),
			demands("metadata.name", "is required, since the provider cannot find a Pod whose name was generated", "Set it in place of GenerateName."))),
		on("jobspec.PodMetadata", byProvider(podNameConflict))),
	refuse("name", "A name has the form that its kind of object requires.",
		on(objectMetadata+" jobspec.PodMetadata", objectName),
		on("default_service_account", choice("metadata.name", "default")),
		on("csi_driver", optional("metadata.name", atMostLong(63, "it is a CSI driver's name")))),
	refuse("namespace", "A namespace is a DNS label.",
		on("meta.Metadata", when(isObjectMetadata, valid("namespace", dnsLabel)))),
	refuse("labels", "Label keys are qualified names, and values are label values, in metadata and in selectors.",
		on(anyMetadata+" data.nodes.metadata", byProvider(labels("labels"))),
		on("labels", labels("labels")),
		on("meta.LabelSelector", labels("match_labels")),
		on("podspec.PodSpec", labels("node_selector")),
		on("service.spec", labels("selector"))),
	refuse("annotations", "Annotation keys are qualified names, and an object's annotations take at most 256 KiB.",
		on(anyMetadata, byProvider(keys("annotations", anyCase(qualifiedName))), when(holdsJudgedAnnotations, whole("annotations", annotationSize))),
		on("annotations", keys("annotations template_annotations", anyCase(qualifiedName)))),
	refuse("selector-expression", "A label selector's expression has a key and an operator, and values only for `In` and `NotIn`.",
		on("meta.LabelSelectorRequirement", needed("key", qualifiedName), when(isOmitted("operator"), needs("operator")),
			valuesSuitOperator, valid("values", labelValue))),
}

// isObjectMetadata holds for the metadata of a resource itself, as opposed to a template's.
func isObjectMetadata(metadata *node) bool {
	owner := metadata.Owner()
	return owner != nil && owner == metadata.Root() && !strings.Contains(kindOf(owner), ".") &&
		kindOf(owner) != "default_service_account"
}

func holdsJudgedAnnotations(metadata *node) bool {
	owner := kindOf(metadata.Owner())
	return owner != "cron_job.spec.job_template" && owner != "stateful_set.spec.volume_claim_template"
}

func labels(paths string) checker {
	return all([]checker{keys(paths, qualifiedName), valid(paths, labelValue)})
}

var (
	usualNames     = names(dnsName, prefixOf(dnsLabel))
	rbacNames      = names(pathSegment, pathSegment)
	labelNames     = names(dnsLabel, prefixOf(dnsLabel))
	serviceNames   = names(serviceName, prefixOf(serviceName))
	namesByOwnKind = map[string]checker{"namespace": labelNames, "stateful_set": labelNames, "service": serviceNames}
)

func names(name, prefix format) checker {
	return byProvider(valid("name", name), valid("generate_name", prefix))
}

func objectName(metadata *node, r reporter) {
	owner := kindOf(metadata.Owner())
	switch special := namesByOwnKind[owner]; {
	case special != nil:
		special(metadata, r)
	// Metadata that is validated alone may be meant for RBAC, whose names are the freest.
	case owner == "" || slices.Contains(rbacKinds, owner):
		rbacNames(metadata, r)
	default:
		usualNames(metadata, r)
	}
}

// podNameConflict is a slip in the provider, which compares a job's pod template with the job's own metadata.
func podNameConflict(metadata *node, r reporter) {
	if !within("job", "cron_job")(metadata) {
		return
	}
	for _, pair := range [][2]string{{"name", "generate_name"}, {"generate_name", "name"}} {
		if own, other := metadata.Get(pair[0]), metadata.Root().Get("metadata", pair[1]); own.IsKnown() && other.IsKnown() {
			r.report(own, "cannot be set together with "+other.Path(), "Remove it: the job names its own pods.")
		}
	}
}

func annotationSize(annotations *node, r reporter) {
	size := 0
	for _, entry := range annotations.Items() {
		key, _ := entry.Key()
		text, _ := entry.Text()
		size += len(key) + len(text)
	}
	if size > annotationLimit {
		r.report(annotations, fmt.Sprintf("holds %d bytes", size), "Keep annotations within 256 KiB; put larger data in a ConfigMap.")
	}
}

var valuesSuitOperator = all([]checker{
	when(is("operator", "In", "NotIn"), demands("values", `is required with the operators "In" and "NotIn"`, "List at least one value.")),
	when(is("operator", "Exists", "DoesNotExist"), forbids("values", `cannot be set with the operators "Exists" and "DoesNotExist"`, `Remove it, or use "In" or "NotIn".`)),
})

// selectsTemplate checks that a spec's label selector matches the labels of its pod template.
func selectsTemplate(spec *node, r reporter) {
	podLabels := spec.Get("template", "metadata", "labels")
	if spec.Get("template").IsAbsent() {
		return
	}
	matchLabels(spec.Get("selector", "match_labels"), podLabels, r)
	for _, expression := range spec.Get("selector", "match_expressions").Items() {
		if key, known := expression.Get("key").Text(); known && excludes(expression, podLabels.Lookup(key)) {
			r.report(expression, "does not match the pod template's labels", "Change the expression, or Template.Metadata.Labels.")
		}
	}
}

func matchLabels(wanted, podLabels *node, r reporter) {
	for _, entry := range wanted.Items() {
		key, known := entry.Key()
		if !known || entry.IsAbsent() {
			continue
		}
		label := podLabels.Lookup(key)
		if label == nil && entry.IsKnown() || label.IsKnown() && entry.IsKnown() && !same(label, entry, "") {
			r.report(entry, "is not among the pod template's labels", "Put the same key and value in Template.Metadata.Labels.")
		}
	}
}

// excludes reports whether a selector's expression certainly fails for a label, which is nil if there is none.
func excludes(expression, label *node) bool {
	operator, _ := expression.Get("operator").Text()
	values := expression.Get("values")
	text, known := label.Text()
	switch operator {
	case "In":
		_, certain := distinct(values)
		return has(values) && (label == nil || known && certain && !contains(values, text))
	case "NotIn":
		return known && contains(values, text)
	case "Exists":
		return label == nil
	case "DoesNotExist":
		return known
	default:
		return false
	}
}
