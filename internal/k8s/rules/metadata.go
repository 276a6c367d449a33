package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

const (
	objectMetadata = "meta.Metadata meta.ClusterMetadata"
	anyMetadata    = objectMetadata + " jobspec.PodMetadata volume.ClaimMetadata"

	annotationLimit = 256 << 10
)

var metadataRules = []*rule{
	refuse("name-required", "An object has a name or a prefix to generate one from; a cluster-wide one has not both, and a Pod has a name.",
		quirk(objectMetadata+" validating_admission_policy.metadata", checkBlock(objectNamed)),
		quirk("manifest", checkField("manifest", manifestNamed)),
		validator("meta.ClusterMetadata", checkBlock(nameOrPrefix)),
		quirk("pod", checkBlock(podNamed)),
		validator("jobspec.PodMetadata", checkBlock(podNameConflict))),
	refuse("name", "A name has the form that its kind of object requires.",
		validator(objectMetadata+" jobspec.PodMetadata", checkBlock(typedName)),
		on("meta.ObjectMeta", checkBlock(objectName)),
		quirk("default_service_account", oneOf("metadata.name", "default"))),
	refuse("namespace", "A namespace is a DNS label.",
		quirk("meta.Metadata", checkBlock(typedNamespace)),
		on("meta.ObjectMeta", checkBlock(objectNamespace))),
	refuse("labels", "Label keys are qualified names, and values are label values, in metadata and in selectors.",
		validator(anyMetadata+" data.nodes.metadata", checkField("labels", validLabels)),
		on("meta.ObjectMeta", checkField("labels", validLabels)),
		on("Patch", checkField("labels", validLabels)),
		on("meta.LabelSelector", checkField("matchLabels", validLabels)),
		on(podSpec, checkField("nodeSelector", validLabels)),
		on(serviceSpec, checkField("selector", validLabels))),
	refuse("annotations", "Annotation keys are qualified names, and an object's annotations take at most 256 KiB.",
		validator(anyMetadata, validKeys("annotations", anyCase(qualifiedName))),
		on("meta.ObjectMeta", validKeys("annotations", anyCase(qualifiedName))),
		on("meta.ObjectMeta", checkField("annotations", annotationSize)),
		on("Patch", validKeys("annotations templateAnnotations", anyCase(qualifiedName)))),
	refuse("selector-expression", "A label selector's expression has a key and an operator, and values only for `In` and `NotIn`.",
		on("meta.LabelSelectorRequirement", required("key", qualifiedName), present("operator"),
			checkBlock(valuesSuitOperator), valid("values", labelValue))),
	refuse("finalizers", "A finalizer is one of Kubernetes' own or has a domain, and `orphan` does not go with `foregroundDeletion`.",
		on("meta.ObjectMeta", checkBlock(objectFinalizers)),
		on("core.NamespaceSpec", valid("finalizers", finalizer))),
	refuse("owner-references", "An owner reference has an API version, a kind, a name and a UID, and at most one is the controller.",
		on("meta.ObjectMeta", checkBlock(owners))),
}

// isObjectMetadata holds for the metadata of a whole object in a body, as opposed to a template's.
func isObjectMetadata(metadata *node) bool {
	return metadata.Parent() == metadata.Root() && metadata.Parent().Lookup("kind") != nil && kindOf(metadata.Parent()) != "Patch"
}

// apiTypeOf returns the API type of a known block in a body or in a config, or "".
func apiTypeOf(block *node) string {
	if block.Schema() != nil && fields.BlockIn(block.Schema()) == nil {
		return cmp.Or(fields.BlockOf(block.Schema().Subject), &fields.Block{APIType: "?"}).APIType
	}
	return kindOf(block)
}

// isResourceMetadata is isObjectMetadata for a config.
func isResourceMetadata(metadata *node) bool {
	owner := kindOf(metadata.Parent())
	return owner != "" && !strings.Contains(owner, ".") && owner != "default_service_account"
}

func objectNamed(metadata *node, r reporter) {
	if isResourceMetadata(metadata) {
		r.atLeastOne(metadata, "name", "generate_name")
	}
}

// typedNamespace finds an empty one, which takes the place of the provider's default.
func typedNamespace(metadata *node, r reporter) {
	if isResourceMetadata(metadata) {
		r.valid(metadata.Get("namespace"), dnsLabel)
	}
}

func manifestNamed(manifest *node, r reporter) {
	// A generated kind requires its name.
	if name := manifest.Descend("metadata", "name"); manifest.Lookup("metadata").IsMap() && lacks(name) && (name.Field() == nil || name.IsKnown()) {
		r.report(name, isRequired, "Set it: a kubernetes_manifest cannot generate a name.")
	}
}

// freelyNamed are the kinds in which only the provider, or a rule of their own, wants a DNS name.
var freelyNamed = []string{fields.OtherKind, "policy.PodDisruptionBudget", "certificates.CertificateSigningRequest", "APIService"}

func objectName(metadata *node, r reporter) {
	if isObjectMetadata(metadata) {
		name, _ := nameFormats(metadata)
		if kind := kindOf(metadata.Owner()); slices.Contains(freelyNamed, kind) {
			name = pathSegment
		}
		r.optional(metadata.Get("name"), name)
		r.optional(metadata.Get("generateName"), prefixOf(name))
	}
}

var finalizer = format{func(name string) bool {
	return qualifiedName.accepts(name) && strings.Contains(name, "/") || name == "kubernetes" || name == "orphan" || name == "foregroundDeletion"
}, "is not a finalizer's name", `Use a domain and a name, such as "example.com/cleanup".`}

// plainFinalizers are the kinds whose finalizers need no domain.
var plainFinalizers = []string{
	fields.OtherKind, "APIService", "admissionregistration.MutatingWebhookConfiguration", "admissionregistration.ValidatingWebhookConfiguration",
	"admissionregistration.ValidatingAdmissionPolicy", "node.RuntimeClass", "networking.IngressClass", "policy.PodDisruptionBudget",
}

func objectFinalizers(metadata *node, r reporter) {
	finalizers := metadata.Get("finalizers")
	if !isObjectMetadata(metadata) {
		return
	}
	if slices.Contains(plainFinalizers, kindOf(metadata.Owner())) {
		r.valid(finalizers, qualifiedName)
	} else {
		r.valid(finalizers, finalizer)
	}
	if contains(finalizers, "orphan") && contains(finalizers, "foregroundDeletion") {
		r.report(finalizers, `has both "orphan" and "foregroundDeletion"`, "Keep one of them.")
	}
}

var ownerVersion = format{matches(`^([^/]*/)?[^/]+$`), groupVersion.problem, groupVersion.remedy}

func owners(metadata *node, r reporter) {
	if !isObjectMetadata(metadata) {
		return
	}
	var controllers []*node
	for _, owner := range metadata.Get("ownerReferences").Items() {
		r.required(owner.At("apiVersion"), ownerVersion)
		for _, field := range []string{"kind", "name", "uid"} {
			r.required(owner.At(field))
		}
		if !has(owner.Get("controller")) {
			continue
		}
		// The server drops a reference that repeats another.
		if slices.ContainsFunc(controllers, func(other *node) bool {
			return differ(other.Get("uid"), owner.Get("uid")) || differ(other.Get("name"), owner.Get("name"))
		}) {
			r.report(owner.Get("controller"), "makes a second owner the controller", "Keep one.")
		}
		controllers = append(controllers, owner)
	}
}

func nameOrPrefix(metadata *node, r reporter) {
	r.conflict(metadata.Get("generate_name"), metadata.Get("name"))
}

func podNamed(pod *node, r reporter) {
	if has(pod.Get("metadata", "generate_name")) {
		r.demand(pod.At("metadata", "name"), "is required, since the provider cannot find a Pod whose name was generated", "Set it in place of {generate_name}.")
	}
}

func objectNamespace(metadata *node, r reporter) {
	if isObjectMetadata(metadata) {
		r.valid(metadata.Get("namespace"), dnsLabel)
	}
}

func validLabels(labels *node, r reporter) {
	r.validKeys(labels, qualifiedName)
	r.valid(labels, labelValue)
}

var labelPrefix, servicePrefix = prefixOf(dnsLabel), prefixOf(serviceName)

func typedName(metadata *node, r reporter) {
	name, prefix := nameFormats(metadata)
	r.valid(metadata.Get("name"), name)
	r.valid(metadata.Get("generate_name"), prefix)
}

func nameFormats(metadata *node) (name, prefix format) {
	name, prefix = dnsName, labelPrefix
	switch apiTypeOf(metadata.Owner()) {
	case "core.Namespace", "apps.StatefulSet":
		name = dnsLabel
	case "core.Service":
		name, prefix = serviceName, servicePrefix
	// Metadata that is validated alone may be meant for RBAC, whose names are the freest.
	case "", "rbac.Role", "rbac.RoleBinding", "rbac.ClusterRole", "rbac.ClusterRoleBinding":
		name, prefix = pathSegment, pathSegment
	}
	return name, prefix
}

// podNameConflict is a slip in the provider, which compares a job's pod template with the job's own metadata.
func podNameConflict(metadata *node, r reporter) {
	if resource := kindOf(metadata.Root()); resource != "job" && resource != "cron_job" {
		return
	}
	own := metadata.Root().Get("metadata")
	conflict := func(value, other *node) {
		if value.IsKnown() && other.IsKnown() {
			r.report(value, "cannot be set together with "+other.Where(), "Remove it: the job names its own pods.")
		}
	}
	conflict(metadata.Get("name"), own.Get("generate_name"))
	conflict(metadata.Get("generate_name"), own.Get("name"))
}

func annotationSize(annotations *node, r reporter) {
	if owner := kindOf(annotations.Owner().Owner()); owner == "batch.JobTemplateSpec" || owner == "core.PersistentVolumeClaim" && kindOf(annotations.Root()) == "apps.StatefulSet" {
		return // The API server does not measure these.
	}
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

func valuesSuitOperator(expression *node, r reporter) {
	if operator := expression.Get("operator"); is(operator, "In", "NotIn") {
		r.demand(expression.At("values"), `is required with the operators "In" and "NotIn"`, "List at least one value.")
	} else if is(operator, "Exists", "DoesNotExist") {
		r.forbid(expression.Get("values"), `cannot be set with the operators "Exists" and "DoesNotExist"`, `Remove it, or use "In" or "NotIn".`)
	}
}

// selectsTemplate checks that a spec's label selector matches the labels of its pod template.
func selectsTemplate(spec *node, r reporter) {
	podLabels := spec.Get("template", "metadata", "labels")
	if spec.Get("template").IsAbsent() {
		return
	}
	matchLabels(spec.Get("selector", "matchLabels"), podLabels, r)
	for _, expression := range spec.Get("selector", "matchExpressions").Items() {
		if key, known := expression.Get("key").Text(); known && excludes(expression, podLabels.Lookup(key)) {
			r.report(expression, "does not match the pod template's labels", "Change the expression, or {template.metadata.labels}.")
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
			r.report(entry, "is not among the pod template's labels", "Put the same key and value in {template.metadata.labels}.")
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
