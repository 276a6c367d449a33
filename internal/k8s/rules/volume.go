package rules

import "strings"

const (
	sharedSources = "awsElasticBlockStore azureDisk azureFile cephfs cinder csi fc flocker gcePersistentDisk " +
		"glusterfs hostPath iscsi nfs photonPersistentDisk quobyte rbd vsphereVolume"
	retiredSources = " portworxVolume scaleIO storageos"
	podSources     = sharedSources + retiredSources + " configMap downwardAPI emptyDir ephemeral flexVolume gitRepo image persistentVolumeClaim projected secret"
	// A typed PersistentVolume's source can be validated alone.
	persistentSource = "core.PersistentVolumeSpec core.PersistentVolumeSource"
	downwardItems    = "volume.DownwardApiItem volume.DownwardApiProjectionItem"
)

var volumeRules = []*rule{
	refuse("volume-name", "A pod's volumes have DNS labels for names, and no two the same.",
		on("core.Volume", required("name", dnsLabel)),
		on(podSpec, unique("volumes", "name"))),
	refuse("volume-source", "A pod's volume has at most one source, and a PersistentVolume has exactly one.",
		on("core.Volume", atMostOne(podSources)),
		on("core.VolumeProjection", atMostOne("secret configMap downwardAPI serviceAccountToken")),
		// The API server counts a FlexVolume only against the sources that it validates later.
		on(persistentSource, atLeastOne(sharedSources+retiredSources+" local flexVolume"), atMostOne(sharedSources+" local"),
			atMostOne("flexVolume azureDisk azureFile csi local photonPersistentDisk vsphereVolume"))),
	refuse("volume-reference", "A volume names the ConfigMap, Secret, claim or repository that it comes from.",
		on("core.ConfigMapVolumeSource core.ConfigMapProjection core.SecretProjection", required("name")),
		on("core.SecretVolumeSource", required("secretName")),
		on("core.PersistentVolumeClaimVolumeSource", required("claimName")),
		on("core.EphemeralVolumeSource", required("volumeClaimTemplate")),
		on("meta.ObjectMeta", forbid("name generateName namespace finalizers ownerReferences", "cannot be set in a claim template", "Keep only labels and annotations.")).under("core.PersistentVolumeClaimTemplate"),
		on("core.Pod", checkEach("spec.volumes", imageReferenced)),
		on("core.Pod", checkEach("spec.volumes", claimNotEphemeral)),
		on("core.GitRepoVolumeSource", required("repository"))),
	refuse("file-mode", "A file mode is octal with a leading zero, up to `0777`.",
		validator("volume.ConfigMap volume.Secret volume.DownwardApi volume.Projected", valid("default_mode", modeBits)),
		validator("volume.KeyToPath "+downwardItems, valid("mode", modeBits)),
		on("core.ConfigMapVolumeSource core.SecretVolumeSource core.DownwardAPIVolumeSource core.ProjectedVolumeSource core.KeyToPath core.DownwardAPIVolumeFile", checkBlock(modeInRange))),
	refuse("volume-item", "A file in a volume has a path inside it, and one source. The files of a projected volume have different paths.",
		on("core.KeyToPath", required("key")),
		on("core.KeyToPath core.ServiceAccountTokenProjection core.DownwardAPIVolumeFile", required("path")),
		validator("volume.KeyToPath "+downwardItems, valid("path", filePath)),
		on("core.KeyToPath core.DownwardAPIVolumeFile", valid("path", filePath)),
		on("core.ServiceAccountTokenProjection", valid("path", filePath)),
		quirk("volume.GitRepo", valid("directory", filePath)),
		on("core.GitRepoVolumeSource", valid("directory", innerPath)),
		on("core.DownwardAPIVolumeFile", exactlyOne("fieldRef resourceFieldRef")),
		quirk("volume.DownwardApiItem", forbid("resource_field_ref", "cannot be used here: the provider requires {field_ref}, and the API server refuses both",
			"Put the item in the {downward_api} source of a {projected} volume.")),
		on("core.ProjectedVolumeSource", checkBlock(projectedPathsDiffer))),
	refuse("token-expiry", "A service account token lasts from 600 seconds to 2^32.",
		validator("volume.ServiceAccountTokenProjection token_request.spec", inRange("expiration_seconds", numbers(600, 1<<32))),
		on("core.ServiceAccountTokenProjection authentication.TokenRequestSpec", inRange("expirationSeconds", numbers(600, 1<<32)))),
	refuse("empty-dir", "An emptyDir's size limit is a quantity that is not negative.",
		validator("volume.EmptyDir", valid("size_limit", quantity)),
		on("core.EmptyDirVolumeSource", valid("sizeLimit", quantity), valid("sizeLimit", notNegativeQuantity))),
	refuse("volume-path", "A host or local path is set and has no `..`. An NFS volume has a server and an absolute path.",
		on("core.HostPathVolumeSource", required("path", noBacksteps)),
		on(persistentSource, checkField("local", localPath)),
		on("core.NFSVolumeSource", required("server"), required("path", absolutePath))),
	refuse("csi-volume", "A CSI volume has a valid driver name, a handle if it is persistent, and complete secret references.",
		on("core.CSIVolumeSource core.CSIPersistentVolumeSource", required("driver", driverName)),
		on("core.LocalObjectReference", required("name", dnsName)).in("nodePublishSecretRef"),
		on("core.CSIPersistentVolumeSource", required("volumeHandle"),
			checkField("controllerExpandSecretRef controllerPublishSecretRef nodePublishSecretRef nodeExpandSecretRef", secretRefComplete))),
	refuse("volume-driver", "The sources of the built-in disk and network drivers have their required fields, in range and well formed.",
		on("core.AWSElasticBlockStoreVolumeSource", required("volumeID"), inRange("partition", numbers(0, 255))),
		on("core.AzureDiskVolumeSource", required("diskName diskURI"), checkBlock(diskURISuitsKind)),
		on("core.AzureFilePersistentVolumeSource core.AzureFileVolumeSource", required("secretName shareName")),
		on("core.CephFSPersistentVolumeSource core.CephFSVolumeSource", required("monitors")),
		on("core.CinderPersistentVolumeSource core.CinderVolumeSource", required("volumeID")),
		quirk("volume.Fc", required("target_ww_ns"), inRange("lun", numbers(0, 255))),
		on("core.FCVolumeSource", exactlyOne("targetWWNs wwids"), checkBlock(lunOfTargets)),
		on("core.FlexPersistentVolumeSource core.FlexVolumeSource", required("driver"), validKeys("options", flexOption)),
		on("core.FlockerVolumeSource", exactlyOne("datasetName datasetUUID"), valid("datasetName", datasetName)),
		on("core.GCEPersistentDiskVolumeSource", required("pdName"), inRange("partition", numbers(0, 255))),
		on("core.GlusterfsPersistentVolumeSource core.GlusterfsVolumeSource", required("endpoints path")),
		on("core.ISCSIPersistentVolumeSource core.ISCSIVolumeSource", required("targetPortal"), required("iqn", iscsiName), inRange("lun", numbers(0, 255))),
		on("core.PhotonPersistentDiskVolumeSource", required("pdID")),
		on("core.QuobyteVolumeSource", required("registry", quobyteRegistry), required("volume")),
		on("core.RBDPersistentVolumeSource core.RBDVolumeSource", required("monitors image")),
		on("core.VsphereVirtualDiskVolumeSource", required("volumePath"))),
}

var (
	managedDiskURI = format{matches(`^/subscriptions/`), "is not the ID of a managed disk", `Start it with "/subscriptions/", or choose another {kind}.`}
	blobDiskURI    = format{matches(`^https://`), "is not the URL of a blob", `Start it with "https://", or set {kind} to "Managed".`}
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
		for _, origin := range []*node{source.Get("secret"), source.Get("configMap"), source.Get("downwardAPI")} {
			for _, file := range origin.Get("items").Items() {
				r.differs(file, files, "path")
				files = append(files, file)
			}
		}
	}
}

func claimNotEphemeral(volume *node, r reporter) {
	claim := volume.Get("persistentVolumeClaim", "claimName")
	text, _ := claim.Text()
	pod, known := volume.Root().Get("metadata", "name").Text()
	if name, derived := strings.CutPrefix(text, pod+"-"); known && derived {
		if other, _ := find(volume.Owner().Get("volumes"), name, "name"); has(other.Get("ephemeral")) {
			r.report(claim, "is the claim that Kubernetes makes for "+other.Where(), "Mount that volume instead.")
		}
	}
}

func imageReferenced(volume *node, r reporter) {
	if image := volume.Get("image"); image.IsKnown() {
		r.required(image.At("reference"))
	}
}

func modeInRange(block *node, r reporter) {
	for _, value := range []*node{block.Get("defaultMode"), block.Get("mode")} {
		if mode, _ := value.Number(); mode < 0 || mode > 0o777 {
			r.report(value, modeBits.problem, "Use a number from 0 to 511, which is 0777 in octal; 420 is 0644.")
		}
	}
}

func lunOfTargets(fc *node, r reporter) {
	if lun := fc.At("lun"); has(fc.Get("targetWWNs")) && lun.IsAbsent() {
		r.required(lun)
	} else if has(fc.Get("targetWWNs")) {
		r.inRange(lun, numbers(0, 255))
	}
}

func localPath(local *node, r reporter) { r.required(local.At("path"), noBacksteps) }

func secretRefComplete(ref *node, r reporter) {
	r.required(ref.At("name"), dnsName)
	r.required(ref.At("namespace"), dnsLabel)
}

func diskURISuitsKind(disk *node, r reporter) {
	if kind, uri := disk.Get("kind"), disk.Get("diskURI"); is(kind, "Managed") {
		r.optional(uri, managedDiskURI)
	} else if is(kind, "", "Shared", "Dedicated") {
		r.optional(uri, blobDiskURI)
	}
}
