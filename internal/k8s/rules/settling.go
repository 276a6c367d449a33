package rules

import "github.com/kubesynth/kubesynth/internal/k8s/fields"

// Each of these configs applies, but the provider reads back something else. So each later apply
// changes the object, and replaces a Pod or a Job.
var settlingRules = []rule{
	warn("never-settles", "The provider reads an object back as it is written, so that the next plan is empty.",
		quirk(podSpec, checkField("affinity dns_config security_context", emptyBlockLost),
			checkField("affinity.node_affinity affinity.pod_affinity affinity.pod_anti_affinity", emptyBlockLost)),
		quirk(fields.Webhooks, checkField("namespace_selector object_selector", emptyBlockLost)),
		quirk("podspec.HttpGet", checkBlock(httpPathSet)),
		quirk("podspec.Container", checkField("termination_message_path", emptyTextFilled(unsettled))),
		quirk("secret", checkField("type", emptyTextFilled(", so every apply replaces the Secret"))),
		quirk("volume.Volume", checkBlock(sourceSet)),
		quirk("volume.Projection", checkEach("config_map", optionalNotRead)),
		quirk(serviceSpec, checkBlock(affinityConfigUsed)),
		quirk("pod", checkEach("spec.toleration", tolerationHidden), checkEach("spec.container spec.init_container", requestsComplete))),
}

const unsettled = ", so every plan shows a change"

func emptyBlockLost(block *node, r reporter) {
	if len(block.Items()) == 0 {
		r.report(block, "is an empty block that the provider does not read back"+unsettled, "Remove it.")
	}
}

func httpPathSet(request *node, r reporter) {
	if path := request.At("path"); lacks(path) {
		r.report(path, `is not set, and the server fills in "/"`+unsettled, `Set it to "/".`)
	}
}

func emptyTextFilled(consequence string) func(*node, reporter) {
	return func(value *node, r reporter) {
		if text, known := value.Text(); known && text == "" {
			r.report(value, "is empty, and the server fills in its default"+consequence, "Leave it unset.")
		}
	}
}

func sourceSet(volume *node, r reporter) {
	if has(volume.Get("name")) && len(volume.Items()) == 1 {
		r.report(volume, "has no source, and the server makes it an emptyDir"+unsettled, "Set EmptyDir, or another source.")
	}
}

func optionalNotRead(source *node, r reporter) {
	if has(source.Get("optional")) {
		r.report(source.Get("optional"), "is not read back by the provider"+unsettled, "Give the object a volume of its own, or declare the workload as a kubernetes_manifest.")
	}
}

func affinityConfigUsed(spec *node, r reporter) {
	if config := spec.Get("session_affinity_config"); config.IsKnown() && isNot(spec.Get("session_affinity"), "ClientIP") {
		r.report(config, `is dropped by the server without the SessionAffinity "ClientIP"`+unsettled, "Set that, or remove this.")
	}
}

func tolerationHidden(toleration *node, r reporter) {
	if key := toleration.Get("key"); is(key, fields.HiddenTolerations...) {
		r.report(key, "is a toleration that the provider does not read back, so every apply replaces the Pod", "Declare the Pod as a kubernetes_manifest.")
	}
}

func requestsComplete(container *node, r reporter) {
	requests := container.Get("resources", "requests")
	if !requests.IsKnown() || lacks(requests) {
		return
	}
	for _, limit := range container.Get("resources", "limits").Items() {
		if name, known := limit.Key(); known && requests.Lookup(name).IsAbsent() {
			r.report(limit, "has no request, which the server adds, so every apply replaces the Pod", "Add it to Requests.")
		}
	}
}
