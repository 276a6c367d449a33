package rules

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Each of these configs applies, but the provider reads back something else. So each later apply
// changes the object, and replaces a Pod or a Job.
var settlingRules = []*rule{
	trap("never-settles", "The provider reads an object back as it is written, so that the next plan is empty.",
		quirk("volume.Projected", checkField("sources", noneEmpty)),
		quirk("volume.Projection", checkEach("config_map", optionalNotRead)),
		quirk("service.spec", checkBlock(affinityConfigUsed)),
		quirk("pod", checkEach("spec.toleration", tolerationHidden))),
}

const unsettled = ", so every plan shows a change"

func noneEmpty(sources *node, r reporter) {
	// Before other sources, an empty one loses them too, which block-dropped reports.
	if items := sources.Items(); slices.ContainsFunc(items, blank) && (len(items) == 1 || !blank(items[0])) {
		r.report(sources, "has an empty block, which the provider drops"+unsettled, "Remove it.")
	}
}

func optionalNotRead(source *node, r reporter) {
	if has(source.Get("optional")) {
		r.report(source.Get("optional"), "is not read back by the provider"+unsettled, "Give the object a volume of its own, or declare the workload as a kubernetes_manifest.")
	}
}

func affinityConfigUsed(spec *node, r reporter) {
	if config := spec.Get("session_affinity_config"); config.IsKnown() && isNot(spec.Get("session_affinity"), "ClientIP") {
		r.report(config, `is dropped by the server without the {session_affinity} "ClientIP"`+unsettled, "Set that, or remove this.")
	}
}

func tolerationHidden(toleration *node, r reporter) {
	if key := toleration.Get("key"); is(key, fields.HiddenTolerations...) {
		r.report(key, "is a toleration that the provider does not read back, so every apply replaces the Pod", "Declare the Pod as a kubernetes_manifest.")
	}
}
