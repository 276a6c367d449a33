package fields

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Families holds the doc comment of each package of shared types. A block of a family is one Go
// type wherever it appears.
var Families = map[string]string{
	"podspec": "holds the pod spec and its containers, which every workload shares. " +
		"So one function that builds a [PodSpec] or a [Container] serves a Deployment, a CronJob and the rest. Each has a Validate method that needs no Node.js",
	"volume": "holds pod volumes, their sources and the claim spec, which workloads and persistent volumes share. " +
		"A [Volume] has a name and one source, and goes into a pod spec. A [ClaimSpec] serves a claim, a claim template and an ephemeral volume",
	"jobspec": "holds the job spec, which Jobs and CronJobs share",
	"meta":    "holds object metadata and label selectors",
	"rbac":    "holds the rules of roles, and the subjects and role references of bindings",
}

// Subject returns the subject of the block at a place: its parent's subject, a dot and its name.
func Subject(place string, fields []string) string {
	if family, ok := byPlace()[place]; ok {
		return family
	}
	for _, row := range patterns {
		matches, _ := path.Match(row.place, place)
		if matches && !slices.ContainsFunc(strings.Fields(row.having), func(field string) bool { return !slices.Contains(fields, field) }) {
			return row.family
		}
	}
	return place
}

// patterns lead into a family from outside. The first row that matches, and whose fields the block has, wins.
var patterns = []struct{ place, having, family string }{
	{"*.spec", "container", "podspec.PodSpec"},
	{"*.spec", "backoff_limit template", "jobspec.JobSpec"},
	{"*.spec", "access_modes resources", "volume.ClaimSpec"},
	{"*.metadata", "name labels namespace", "meta.Metadata"},
	{"*.metadata", "name labels", "meta.ClusterMetadata"},
	{"*selector", "match_labels match_expressions", "meta.LabelSelector"},
	{"*selectors", "match_labels match_expressions", "meta.LabelSelector"},
	{"kubernetes_cluster_role*.rule", "", "rbac.ClusterRule"},
	{"kubernetes_role*.rule", "", "rbac.Rule"},
	{"*role_binding*.subject", "", "rbac.Subject"},
	{"*role_binding*.role_ref", "", "rbac.RoleRef"},
	{"*.spec.persistent_volume_source", "", "volume.PersistentSource"},
}

var byPlace = sync.OnceValue(func() map[string]string {
	places := map[string]string{}
	for parents, children := range members {
		for parent := range strings.FieldsSeq(parents) {
			for names, family := range children {
				if !strings.Contains(family, ".") {
					family = parent[:strings.Index(parent, ".")+1] + family
				}
				for name := range strings.FieldsSeq(names) {
					places[parent+"."+name] = family
				}
			}
		}
	}
	return places
})
