package rules

import (
	"slices"
	"strings"
)

const (
	sharedSources = "aws_elastic_block_store azure_disk azure_file cinder csi fc flocker gce_persistent_disk " +
		"glusterfs host_path iscsi nfs photon_persistent_disk quobyte rbd vsphere_volume"
	// podSources leaves out local and ceph_fs, which the provider never sends for a pod.
	podSources        = sharedSources + " config_map downward_api empty_dir ephemeral flex_volume git_repo persistent_volume_claim projected secret"
	persistentSources = sharedSources + " ceph_fs local"

	downwardItems = "volume.DownwardApiItem volume.DownwardApiProjectionItem"
)

var volumeRules = []rule{
	refuse("volume-name", "A pod's volumes have DNS labels for names, and no two the same.",
		on("volume.Volume", required("name", dnsLabel)),
		on(podSpec, unique("volume", "name"))),
	refuse("volume-source", "A pod's volume has at most one source, and a PersistentVolume has exactly one.",
		inTyped("volume.Volume", atMostOne(podSources)),
		inManifest("volume.Volume", atMostOne(podSources+" ceph_fs image portworxVolume scaleIO storageos")),
		inManifest("volume.Projection", atMostOne("secret config_map downward_api service_account_token")),
		// The API server counts a FlexVolume only against the sources that it validates later.
		on("volume.PersistentSource", atLeastOne(persistentSources+" flex_volume").unless(hasRetiredSource), atMostOne(persistentSources),
			atMostOne("flex_volume azure_disk azure_file csi local photon_persistent_disk vsphere_volume"))),
	refuse("volume-reference", "A volume names the ConfigMap, Secret, claim or repository that it comes from.",
		on("volume.ConfigMap volume.ConfigMapProjection volume.SecretProjection", required("name")),
		on("volume.Secret", required("secret_name")),
		on("volume.PersistentVolumeClaim", required("claim_name")),
		inManifest("volume.Ephemeral", required("volume_claim_template")),
		inManifest("volume.ClaimMetadata", forbid("name generateName namespace finalizers ownerReferences", "cannot be set in a claim template", "Keep only labels and annotations.")),
		inManifest("pod", checkEach("spec.volume", imageReferenced)),
		on("pod", checkEach("spec.volume", claimNotEphemeral)),
		on("volume.GitRepo", required("repository"))),
	refuse("file-mode", "A file mode is octal with a leading zero, up to `0777`.",
		on("volume.ConfigMap volume.Secret volume.DownwardApi volume.Projected", valid("default_mode", modeBits)).from(providerValidator),
		on("volume.KeyToPath "+downwardItems, valid("mode", modeBits)).from(providerValidator),
		inManifest("volume.ConfigMap volume.Secret volume.DownwardApi volume.Projected volume.KeyToPath "+downwardItems, checkBlock(modeInRange))),
	refuse("volume-item", "A file in a volume has a path inside it, and one source. The files of a projected volume have different paths.",
		on("volume.KeyToPath", required("key")),
		on("volume.KeyToPath volume.ServiceAccountTokenProjection "+downwardItems, required("path")),
		on("volume.KeyToPath "+downwardItems, valid("path", filePath)).from(providerToo),
		on("volume.ServiceAccountTokenProjection", valid("path", filePath)),
		inTyped("volume.GitRepo", valid("directory", filePath)),
		inManifest("volume.GitRepo", valid("directory", innerPath)),
		inManifest("volume.DownwardApiItem", exactlyOne("field_ref resource_field_ref")),
		on("volume.DownwardApiProjectionItem", exactlyOne("field_ref resource_field_ref")),
		quirk("volume.DownwardApiItem", forbid("resource_field_ref", "cannot be used here: the provider requires FieldRef, and the API server refuses both",
			"Put the item in the DownwardApi source of a Projected volume.")),
		on("volume.Projected", checkBlock(projectedPathsDiffer))),
	refuse("token-expiry", "A service account token lasts from 600 seconds to 2^32.",
		on("volume.ServiceAccountTokenProjection token_request.spec", inRange("expiration_seconds", numbers(600, 1<<32))).from(providerToo)),
	refuse("empty-dir", "An emptyDir's size limit is a quantity that is not negative.",
		on("volume.EmptyDir", valid("size_limit", quantity), valid("size_limit", notNegativeQuantity))),
	refuse("volume-path", "A host or local path is set and has no `..`. An NFS volume has a server and an absolute path.",
		on("volume.HostPath", required("path", noBacksteps)),
		on("volume.PersistentSource", checkField("local", localPath)),
		on("volume.Nfs", required("server"), required("path", absolutePath))),
	refuse("csi-volume", "A CSI volume has a valid driver name, a handle if it is persistent, and complete secret references.",
		on("volume.Csi volume.PersistentCsi", required("driver", driverName)),
		on("volume.LocalSecretRef", required("name", dnsName)),
		on("volume.PersistentCsi", required("volume_handle"),
			checkField("controller_expand_secret_ref controller_publish_secret_ref node_publish_secret_ref nodeExpandSecretRef", secretRefComplete))),
	refuse("volume-driver", "The sources of the built-in disk and network drivers have their required fields, in range and well formed.",
		on("volume.AwsElasticBlockStore", required("volume_id"), inRange("partition", int32s(0, 255))),
		on("volume.AzureDisk", required("disk_name data_disk_uri"), checkBlock(diskURISuitsKind)),
		on("volume.AzureFile", required("secret_name share_name")),
		on("volume.CephFs", required("monitors")),
		on("volume.Cinder", required("volume_id")),
		inTyped("volume.Fc", required("target_ww_ns"), inRange("lun", int32s(0, 255))),
		inManifest("volume.Fc", exactlyOne("target_ww_ns wwids"), checkBlock(lunOfTargets)),
		on("volume.FlexVolume", required("driver"), validKeys("options", flexOption)),
		on("volume.Flocker", exactlyOne("dataset_name dataset_uuid"), valid("dataset_name", datasetName)),
		on("volume.GcePersistentDisk", required("pd_name"), inRange("partition", int32s(0, 255))),
		on("volume.Glusterfs", required("endpoints_name path")),
		on("volume.Iscsi", required("target_portal"), required("iqn", iscsiName), inRange("lun", int32s(0, 255))),
		on("volume.PhotonPersistentDisk", required("pd_id")),
		on("volume.Quobyte", required("registry", quobyteRegistry), required("volume")),
		on("volume.Rbd", required("ceph_monitors rbd_image")),
		on("volume.VsphereVolume", required("volume_path"))),
}

var (
	managedDiskURI = format{matches(`^/subscriptions/`), "is not the ID of a managed disk", `Start it with "/subscriptions/", or choose another Kind.`}
	blobDiskURI    = format{matches(`^https://`), "is not the URL of a blob", `Start it with "https://", or set Kind to "Managed".`}
	datasetName    = format{matches(`^[^/]*$`), `contains "/"`, "Use the dataset's plain name."}
	iscsiName      = format{matches(`^(iqn(.*iqn)?\.\d{4}-\d{2}\.[[:alnum:].-]+:[^,;*&$|\s]+|(eui|naa).[[:alnum:]]{16}|naa.[[:alnum:]]{32})$`),
		"is not an iSCSI name", `Use the iqn, eui or naa form, such as "iqn.2001-04.com.example:storage".`}
	quobyteRegistry = format{matches(`^[^,]*:[^,]*(,[^,]*:[^,]*)*$`), "is not a list of registries", `Use "HOST:PORT", with commas between several.`}
	flexOption      = format{func(option string) bool {
		domain, _, _ := strings.Cut(strings.ToLower(option), "/")
		return !strings.HasSuffix("."+domain, ".kubernetes.io") && !strings.HasSuffix("."+domain, ".k8s.io")
	}, "is reserved for Kubernetes", "Use a prefix outside kubernetes.io and k8s.io."}
)

func projectedPathsDiffer(projected *node, r reporter) {
	var files []*node
	for _, source := range projected.Get("sources").Items() {
		for _, origin := range slices.Concat(source.Get("secret").Items(), source.Get("config_map").Items(), []*node{source.Get("downward_api")}) {
			for _, file := range origin.Get("items").Items() {
				r.differs(file, files, "path")
				files = append(files, file)
			}
		}
	}
}

// hasRetiredSource looks for the sources that the provider lacks, which a manifest has beside the others.
func hasRetiredSource(source *node) bool {
	spec := source.Owner()
	return source.InView() && (!spec.Get("portworxVolume").IsAbsent() || !spec.Get("scaleIO").IsAbsent() || !spec.Get("storageos").IsAbsent())
}

func claimNotEphemeral(volume *node, r reporter) {
	claim := volume.Get("persistent_volume_claim", "claim_name")
	text, _ := claim.Text()
	pod, known := volume.Root().Get("metadata", "name").Text()
	if name, derived := strings.CutPrefix(text, pod+"-"); known && derived {
		if other, _ := find(volume.Owner().Get("volume"), name, "name"); has(other.Get("ephemeral")) {
			r.report(claim, "is the claim that Kubernetes makes for "+other.Path(), "Mount that volume instead.")
		}
	}
}

func imageReferenced(volume *node, r reporter) {
	if image := volume.Get("image"); image.IsKnown() {
		r.required(image.At("reference"))
	}
}

var modeNumber = format{modeBits.accepts, modeBits.problem, "Use a number from 0 to 511, which is 0777 in octal; 420 is 0644."}

func modeInRange(block *node, r reporter) {
	r.valid(block.Get("default_mode"), modeNumber)
	r.valid(block.Get("mode"), modeNumber)
}

func lunOfTargets(fc *node, r reporter) {
	if lun := fc.At("lun"); has(fc.Get("target_ww_ns")) && lun.IsAbsent() {
		r.required(lun)
	} else if has(fc.Get("target_ww_ns")) {
		r.inRange(lun, numbers(0, 255))
	}
}

func localPath(local *node, r reporter) { r.required(local.At("path"), noBacksteps) }

func secretRefComplete(ref *node, r reporter) {
	r.required(ref.At("name"), dnsName)
	r.required(ref.At("namespace"), dnsLabel)
}

func diskURISuitsKind(disk *node, r reporter) {
	if kind, uri := disk.Get("kind"), disk.Get("data_disk_uri"); is(kind, "Managed") {
		r.optional(uri, managedDiskURI)
	} else if is(kind, "", "Shared", "Dedicated") {
		r.optional(uri, blobDiskURI)
	}
}
