package rules

import "path"

var storageRules = []*rule{
	refuse("access-modes", "A claim or a volume has an access mode, and `ReadWriteOncePod` stands alone.",
		on("core.PersistentVolumeClaimSpec core.PersistentVolumeSpec", required("accessModes"), checkField("accessModes", oncePodAlone))),
	refuse("storage-size", "A claim requests a positive amount of `storage`, and that is all of a volume's capacity.",
		on("core.VolumeResourceRequirements", valid("limits requests", quantity), checkBlock(requestsStorage)),
		on("core.PersistentVolumeSpec", valid("capacity", quantity), checkBlock(offersStorage), validKeys("capacity", onlyStorage))),
	refuse("storage-class-name", "A storage class is named by a DNS subdomain name.",
		on("core.PersistentVolumeClaimSpec core.PersistentVolumeSpec", optional("storageClassName volumeAttributesClassName", dnsName))),
	refuse("data-source", "A claim's data source has a kind and a name, and an API group unless it is a claim. Two ways to give it agree.",
		on("core.PersistentVolumeClaimSpec", checkBlock(dataSources))),
	refuse("persistent-volume", "A local volume has a node affinity, an affinity has its required terms, and the host's root is never recycled.",
		on("core.PersistentVolume", required("spec")),
		on("core.PersistentVolumeSpec", checkBlock(volumeSuitsSource)),
		on("core.PersistentVolumeSpec", checkBlock(attributesNeedCSI)),
		on("core.VolumeNodeAffinity", required("required"))),
	refuse("storage-class", "A StorageClass has a well-formed provisioner, parameters with keys, and complete topologies.",
		on("storage.StorageClass", required("provisioner", anyCase(qualifiedName)), validKeys("parameters", notEmpty)),
		on("core.TopologySelectorTerm", required("matchLabelExpressions")),
		on("core.TopologySelectorLabelRequirement", checkField("values", noRepeats)),
		quirk("storage_class.allowed_topologies", checkField("match_label_expressions", firstExpressionFilled)),
		on("core.TopologySelectorTerm", unique("matchLabelExpressions", "key")),
		on("core.TopologySelectorLabelRequirement", required("key", qualifiedName), required("values"))),
	refuse("csi-driver", "A CSIDriver's token requests have different audiences, and last from 600 seconds to 2^32.",
		on("storage.CSIDriverSpec", unique("tokenRequests", "audience")),
		on("storage.TokenRequest", inRange("expirationSeconds", numbers(600, 1<<32)))),
}

var (
	onlyStorage = format{func(name string) bool { return name == "storage" }, `is not "storage"`, "Remove it."}
	notHostRoot = format{func(dir string) bool { return path.Clean(dir) != "/" }, `cannot have the reclaim policy "Recycle"`, "Use another path or policy."}
)

func oncePodAlone(modes *node, r reporter) {
	if count, _ := distinct(modes); count > 1 && contains(modes, "ReadWriteOncePod") {
		r.report(modes, `combines "ReadWriteOncePod" with another mode`, "Keep it alone, or remove it.")
	}
}

func requestsStorage(resources *node, r reporter) { hasStorage(resources.At("requests"), r) }
func offersStorage(spec *node, r reporter)        { hasStorage(spec.At("capacity"), r) }

func hasStorage(amounts *node, r reporter) {
	amount := amounts.Lookup("storage")
	if amount.IsAbsent() && (amounts.IsMap() || amounts.IsAbsent()) {
		r.report(amounts, `needs the key "storage"`, `Give a size, as in "storage": "1Gi".`)
	}
	r.valid(amount, positiveQuantity)
}

func volumeSuitsSource(spec *node, r reporter) {
	if has(spec.Get("local")) {
		r.demand(spec.At("nodeAffinity"), "is required for a {local} volume", "Select the node that has the disk.")
	}
	if is(spec.Get("persistentVolumeReclaimPolicy"), "Recycle") {
		r.optional(spec.Get("hostPath", "path"), notHostRoot)
	}
}

func firstExpressionFilled(expressions *node, r reporter) {
	if blank(first(expressions)) {
		r.report(expressions, "starts with an empty block, so the provider sends none", "Give it a {key} and {values}, or remove it.")
	}
}

func attributesNeedCSI(spec *node, r reporter) {
	if lacks(spec.Get("csi")) {
		r.forbid(spec.Get("volumeAttributesClassName"), "needs a CSI volume", "Remove it.")
	}
}

func dataSources(spec *node, r reporter) {
	plain, ref := spec.Get("dataSource"), spec.Get("dataSourceRef")
	// Without a reference, the server drops a source that is neither a claim nor a snapshot.
	kept := ref.IsKnown() || ref.IsAbsent() && (kindOf(spec.Owner()) != "core.PersistentVolumeClaim" ||
		is(plain.Get("kind"), "PersistentVolumeClaim") && is(plain.Get("apiGroup"), "") ||
		is(plain.Get("kind"), "VolumeSnapshot") && is(plain.Get("apiGroup"), "snapshot.storage.k8s.io"))
	for _, source := range []*node{plain, ref} {
		if !source.IsKnown() || source == plain && !kept {
			continue
		}
		r.required(source.At("kind"))
		r.required(source.At("name"))
		if group := source.At("apiGroup"); has(group) {
			r.valid(group, dnsName)
		} else if isNot(source.Get("kind"), "", "PersistentVolumeClaim") {
			r.demand(group, "is required for any kind but a claim", `Set it, as in "snapshot.storage.k8s.io".`)
		}
	}
	for _, field := range []string{"apiGroup", "kind", "name"} {
		if differ(plain.Get(field), ref.Get(field)) {
			r.report(plain.Get(field), "differs from "+ref.Get(field).Where(), "Keep one of the two sources.")
		}
	}
}
