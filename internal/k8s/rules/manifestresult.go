package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// The provider fails an apply unless the API server's answer equals the manifest, apart from fields
// that the manifest leaves unset. By then the object exists, and is tainted: the next apply deletes it.
var (
	echoed = refuse("manifest-result", "A manifest has no value that the API server gives back in another form, which fails the apply: "+
		"a `false`, `0`, `\"\"`, `[]`, `{}` or null that it omits, a field that it sets, or a quantity such as `0.5` that it writes as `500m`.",
		quirk("manifest", checkBlock(untabledEchoes)))

	manifestResultRules = []*rule{
		echoed,
		refuse("manifest-additions", "Where the API server adds to a list or a map that a manifest sets, `ComputedFields` names it.",
			quirk("manifest", checkBlock(additionsComputed))),
		warn("manifest-token-volume", "A Pod's manifest that has volumes leaves no token volume for admission to add, which would fail the apply.",
			quirk("manifest", checkField("manifest", tokenVolume))),
	}
)

const (
	leftOut  = "fails the apply, since the API server leaves it out of its answer"
	removeIt = "Remove it, which means the same."
)

// untabledKinds are built in, but not in the table of fields. Their API types omit every false and every empty list.
var untabledKinds = map[string]string{
	"APIService":                       "apiregistration.k8s.io/v1",
	"FlowSchema":                       "flowcontrol.apiserver.k8s.io/v1",
	"PriorityLevelConfiguration":       "flowcontrol.apiserver.k8s.io/v1",
	"ServiceCIDR":                      "networking.k8s.io/v1",
	"ValidatingAdmissionPolicyBinding": "admissionregistration.k8s.io/v1",
}

// untabledEchoes finds what the table of fields cannot.
func untabledEchoes(config *node, r reporter) {
	body := config.Get("manifest")
	for _, key := range []string{"creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"} {
		if value := body.Lookup("metadata").Lookup(key); value.IsKnown() && !MayBeComputed(config, inManifest(value)) {
			r.report(value, "fails the apply, since only the API server sets it", "Remove it.")
		}
	}
	kind, _ := body.Lookup("kind").Text()
	untabled := untabledKinds[kind] != "" && isKind(body, untabledKinds[kind], kind)
	eachValue(body, func(value *node) {
		truth, isBool := value.Bool()
		switch {
		case value.IsNull() && value.Parent().IsList() && !MayBeComputed(config, inManifest(value.Parent())):
			r.report(value, "fails the apply, since the provider sends no null", "Remove it.")
		case untabled && (isBool && !truth || value.IsList() && len(value.Items()) == 0) && !MayBeComputed(config, inManifest(value)):
			r.report(value, leftOut, removeIt)
		}
	})
	if isKind(body, definitionVersion, definitionKind) {
		definitionEchoes(body.Lookup("spec"), func(value *node, problem, remedy string) {
			steps := inManifest(value)
			if inSchema(value) {
				steps = tree.Path{"spec", "versions"} // Anything computed below that keeps its type, and so its keys.
			}
			if !MayBeComputed(config, steps) {
				r.report(value, problem, remedy)
			}
		})
	}
}

// eachValue visits all that is known to be in a value of dynamic type.
func eachValue(value *node, visit func(*node)) {
	for _, item := range value.Items() {
		visit(item)
		eachValue(item, visit)
	}
}

func additionsComputed(config *node, r reporter) {
	body := config.Get("manifest")
	spec := body.Lookup("spec")
	grows := func(value *node, what string) {
		if steps := inManifest(value); len(value.Items()) > 0 && !MayBeComputed(config, steps) {
			r.report(value, "fails the apply, since the API server adds "+what,
				`Set {computed_fields} to "metadata.annotations", "metadata.labels" and "`+steps.String()+`".`)
		}
	}
	switch {
	case isKind(body, "batch/v1", "Job"):
		labels := spec.Lookup("template").Lookup("metadata").Lookup("labels")
		if manual, known := spec.Lookup("manualSelector").Bool(); !manual && (known || spec.Lookup("manualSelector").IsAbsent()) && labels.Lookup("controller-uid").IsAbsent() {
			grows(labels, "the Job's own labels")
		}
	case isKind(body, "v1", "Pod"):
		if tolerations := spec.Lookup("tolerations"); !mayTolerate(tolerations, "node.kubernetes.io/not-ready") || !mayTolerate(tolerations, "node.kubernetes.io/unreachable") {
			grows(tolerations, "two of its own")
		}
		for _, container := range slices.Concat(spec.Lookup("containers").Items(), spec.Lookup("initContainers").Items()) {
			requests := container.Lookup("resources").Lookup("requests")
			for _, limit := range container.Lookup("resources").Lookup("limits").Items() {
				if name, known := limit.Key(); known && limit.IsKnown() && requests.Lookup(name).IsAbsent() {
					grows(requests, "a request for each limit")
				}
			}
		}
	case isKind(body, "v1", "PersistentVolumeClaim"), isKind(body, "v1", "PersistentVolume"):
		finalizers := body.Lookup("metadata").Lookup("finalizers")
		if !slices.ContainsFunc(finalizers.Items(), func(item *node) bool {
			return mayRead(item, "kubernetes.io/pvc-protection", "kubernetes.io/pv-protection")
		}) {
			grows(finalizers, "one of its own")
		}
	}
}

func mayTolerate(tolerations *node, taint string) bool {
	return slices.ContainsFunc(tolerations.Items(), func(toleration *node) bool {
		return mayRead(toleration.Lookup("key"), taint, "") && mayRead(toleration.Lookup("effect"), "NoExecute", "")
	})
}

// mayRead reports whether a value may be one of some texts. An unset one is "".
func mayRead(value *node, texts ...string) bool {
	text, _ := value.Text()
	return value.IsUnknown() || slices.Contains(texts, text)
}

func tokenVolume(body *node, r reporter) {
	spec := body.Lookup("spec")
	automount, volumes := spec.Lookup("automountServiceAccountToken"), spec.Lookup("volumes")
	if mounts, _ := automount.Bool(); !isKind(body, "v1", "Pod") || len(volumes.Items()) == 0 || !mounts && !automount.IsAbsent() {
		return
	}
	if !slices.ContainsFunc(volumes.Items(), func(volume *node) bool {
		name, known := volume.Lookup("name").Text()
		return !known || strings.HasPrefix(name, "kube-api-access-")
	}) {
		r.report(volumes, "gets one more for the ServiceAccount's token, which fails the apply",
			`Set "automountServiceAccountToken" to false, or use the package podv1 or manifest.Load.`)
	}
}

// inManifest returns the path from a manifest to a value in it.
func inManifest(value *node) tree.Path {
	path := value.Path().Keys()
	return path[min(1, len(path)):]
}

// MayBeComputed reports whether ComputedFields, or its default, may name a field or one that holds it.
func MayBeComputed(config *node, path tree.Path) bool {
	computed := config.Get("computed_fields")
	if computed.IsAbsent() {
		return path.HasPrefix(tree.Path{"metadata", "annotations"}) || path.HasPrefix(tree.Path{"metadata", "labels"})
	}
	return computed.IsUnknown() || slices.ContainsFunc(computed.Items(), func(item *node) bool {
		text, known := item.Text()
		named, _ := tree.ParsePath(text)
		return !known || path.HasPrefix(named)
	})
}
