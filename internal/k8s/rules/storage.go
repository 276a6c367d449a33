package rules

import "path"

const (
	claimSpec  = "volume.ClaimSpec"
	volumeSpec = "persistent_volume.spec"
)

var storageRules = []Rule{
	refuse("access-modes", "A claim or a volume has an access mode, and `ReadWriteOncePod` stands alone.",
		on(claimSpec+" "+volumeSpec, needs("access_modes"), whole("access_modes", oncePodAlone))),
	refuse("storage-size", "A claim requests a positive amount of `storage`, and that is all of a volume's capacity.",
		on("volume.ClaimResources", valid("limits requests", quantity), storageIn("requests")),
		on(volumeSpec, valid("capacity", quantity), storageIn("capacity"), keys("capacity", onlyStorage))),
	refuse("storage-class-name", "A storage class is named by a DNS subdomain name.",
		on(claimSpec+" "+volumeSpec, optional("storage_class_name", dnsName))),
	refuse("persistent-volume", "A local volume has a node affinity, an affinity has its required terms, and the host's root is never recycled.",
		on("persistent_volume", needs("spec")),
		on(volumeSpec,
			when(isSet("persistent_volume_source.local"), demands("node_affinity", "is required for a Local volume", "Select the node that has the disk.")),
			when(is("persistent_volume_reclaim_policy", "Recycle"), optional("persistent_volume_source.host_path.path", notHostRoot))),
		on(volumeSpec+".node_affinity", needs("required"))),
	refuse("storage-class", "A StorageClass has a well-formed provisioner, parameters with keys, and complete topologies.",
		on("storage_class", needed("storage_provisioner", anyCase(qualifiedName)), keys("parameters", notEmpty)),
		on("storage_class.allowed_topologies", unique("match_label_expressions", "key")),
		on("storage_class.allowed_topologies.match_label_expressions", needed("key", qualifiedName), needs("values"))),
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

func storageIn(field string) checker {
	return func(n *node, r reporter) {
		amount := n.Get(field).Lookup("storage")
		if amount.IsAbsent() && (n.Get(field).IsKnown() || !n.Plan().Field(field).Required) {
			r.report(n.At(field), `needs the key "storage"`, `Give a size, as in "storage": "1Gi".`)
		}
		positiveQuantity.check(amount, r)
	}
}
