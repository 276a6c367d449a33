package fields

// Describe returns the description of a shared type's field, or with "" of the type, where the
// schema's own names one resource and so would be wrong for the rest. Elsewhere it returns "".
func Describe(subject, field string) string {
	switch subject {
	case "meta.Metadata", "meta.ClusterMetadata", "jobspec.PodMetadata", "volume.ClaimMetadata":
		if field != "" {
			return metadataFields[field]
		}
	}
	return descriptions[subject+"."+field]
}

var metadataFields = map[string]string{
	"annotations":      "Free-form data for tools. Nothing selects objects by it.",
	"generate_name":    "A prefix to which the server adds a unique ending. Use it in place of a name.",
	"generation":       "It counts the changes to the object's desired state.",
	"labels":           "Keys and values by which selectors find the object.",
	"name":             "The object's name, which is unique among those of its kind in its namespace or cluster.",
	"namespace":        "The namespace that holds the object.",
	"resource_version": "It changes whenever the server's copy of the object does.",
	"uid":              "It tells the object from all others, earlier ones of the same name included.",
}

var descriptions = map[string]string{
	"meta.Metadata.":                 "It serves namespaced objects and their templates.",
	"meta.ClusterMetadata.":          "It serves objects that belong to no namespace.",
	"meta.LabelSelector.":            "It selects the objects that meet all its conditions.",
	"jobspec.PodMetadata.":           "It serves a job's pods, which take the job's namespace.",
	"jobspec.PodTemplate.":           "It describes the pods that a job runs.",
	"jobspec.PodTemplate.metadata":   "The metadata of each pod.",
	"jobspec.PodTemplate.spec":       "The spec of each pod.",
	"jobspec.JobSpec.":               "It serves a Job and a CronJob's template.",
	"podspec.PodSpec.":               "It serves a Pod and the template of every workload.",
	"podspec.PodSpec.restart_policy": `When the kubelet restarts the containers. It defaults to "Never" in a Job or a CronJob, and to "Always" elsewhere.`,
	"podspec.Container.":             "It serves containers and init containers.",
	"podspec.Probe.":                 "It serves liveness, readiness and startup probes.",
	"podspec.LifecycleHandler.":      "It serves the post-start and pre-stop hooks.",
	"podspec.PodAffinity.":           "It serves pod affinity and anti-affinity.",
	"volume.ClaimSpec.":              "It serves claims and claim templates.",
}
