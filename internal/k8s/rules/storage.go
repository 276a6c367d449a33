package rules

import "path"

const (
	claimSpec  = "volume.ClaimSpec"
	volumeSpec = "persistent_volume.spec"
)

var storageRules = []rule{
	refuse("access-modes", "A claim or a volume has an access mode, and `ReadWriteOncePod` stands alone.",
		on(claimSpec+" "+volumeSpec, required("access_modes"), checkField("access_modes", oncePodAlone))),
	refuse("storage-size", "A claim requests a positive amount of `storage`, and that is all of a volume's capacity.",
		on("volume.ClaimResources", valid("limits requests", quantity), checkBlock(requestsStorage)),
		on(volumeSpec, valid("capacity", quantity), checkBlock(offersStorage), validKeys("capacity", onlyStorage))),
	refuse("storage-class-name", "A storage class is named by a DNS subdomain name.",
		on(claimSpec+" "+volumeSpec, optional("storage_class_name", dnsName))),
	refuse("persistent-volume", "A local volume has a node affinity, an affinity has its required terms, and the host's root is never recycled.",
		on("persistent_volume", required("spec")),
		on(volumeSpec, checkBlock(volumeSuitsSource)),
		on(volumeSpec+".node_affinity", required("required"))),
	refuse("storage-class", "A StorageClass has a well-formed provisioner, parameters with keys, and complete topologies.",
		on("storage_class", required("storage_provisioner", anyCase(qualifiedName)), validKeys("parameters", notEmpty)),
		on("storage_class.allowed_topologies", unique("match_label_expressions", "key")),
		on("storage_class.allowed_topologies.match_label_expressions", required("key", qualifiedName), required("values"))),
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
	if amount.IsAbsent() && (amounts.IsMap() || amounts.IsAbsent() && !amounts.Field().Required) {
		r.report(amounts, `needs the key "storage"`, `Give a size, as in "storage": "1Gi".`)
	}
	r.valid(amount, positiveQuantity)
}

func volumeSuitsSource(spec *node, r reporter) {
	source := spec.Get("persistent_volume_source")
	if has(source.Get("local")) {
		r.demand(spec.At("node_affinity"), "is required for a Local volume", "Select the node that has the disk.")
	}
	if is(spec.Get("persistent_volume_reclaim_policy"), "Recycle") {
		r.optional(source.Get("host_path", "path"), notHostRoot)
	}
}
