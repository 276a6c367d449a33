package merge

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Spelling tells the values that only spell out what an object of a built-in kind means without them.
// The provider sends many, where kubectl sends none.
type Spelling struct {
	// MountsToken says whether the pod's account gives a token to a pod that does not choose.
	MountsToken bool
	// DataChanges is set if what the pods read changes too, so that a first digest of it is to restart them.
	DataChanges bool

	sameUsers bool
}

// idle has, by a field's name, the values that mean the same as none.
var idle = map[string][]any{
	"enableServiceLinks": {true}, "allowPrivilegeEscalation": {true}, "shareProcessNamespace": {false}, "privileged": {false},
	"readOnlyRootFilesystem": {false}, "optional": {false}, "immutable": {false}, "manualSelector": {false}, "allowVolumeExpansion": {false},
	"readOnly": {false}, "paused": {false}, "hostUsers": {true}, "procMount": {"Default"}, "mountPropagation": {"None"}, "operator": {"Equal"}, "divisor": {"0", "1"},
	"serviceAccountName": {"default"}, "serviceAccount": {"default"}, "fsType": {""}, "value": {""}, "type": {""},
	"completions": {1}, "parallelism": {1}, "backoffLimit": {6}, "completionMode": {"NonIndexed"}, "suspend": {false},
}

// idleWhenEmpty are the objects that mean nothing by being there. unordered are the lists that the provider holds as sets.
var (
	idleWhenEmpty = strings.Fields("securityContext capabilities affinity resources limits requests dnsConfig lifecycle metadata annotations labels")
	unordered     = strings.Fields("values namespaces supplementalGroups accessModes verbs resources resourceNames apiGroups nonResourceURLs mountOptions externalIPs loadBalancerSourceRanges scopes")
)

// AsLive returns the next version of an object with the live one's spelling, wherever the two mean the same.
func (s Spelling) AsLive(live, next Object) Object {
	s.sameUsers = Equal(rootless(live), rootless(next))
	return s.value(nil, live, clone(next)).(Object)
}

func (s Spelling) value(names []string, live, next any) any {
	if s.isIdle(names, live, live == nil || next == nil) && s.isIdle(names, next, live == nil || next == nil) {
		return live
	}
	liveObject, wasObject := live.(Object)
	liveList, _ := live.([]any)
	switch next := next.(type) {
	case Object:
		for _, key := range slices.Concat(sortedKeys(liveObject), sortedKeys(next)) {
			if wasObject || slices.Contains(idleWhenEmpty, names[len(names)-1]) {
				if next[key] = s.value(append(slices.Clip(names), key), liveObject[key], next[key]); next[key] == nil {
					delete(next, key)
				}
			}
		}
	case []any:
		if slices.Contains(unordered, names[len(names)-1]) && hasAll(liveList, next) && hasAll(next, liveList) {
			return live
		}
		for i, item := range next {
			at := slices.IndexFunc(liveList, func(other any) bool { return dig(item, "name") != nil && Equal(dig(other, "name"), dig(item, "name")) })
			if len(liveList) == len(next) {
				at = i
			}
			if _, isObject := item.(Object); isObject && at >= 0 {
				next[i] = s.value(append(slices.Clip(names), ""), liveList[at], item)
			}
		}
	}
	return next
}

func hasAll(list, items []any) bool {
	return !slices.ContainsFunc(items, func(item any) bool {
		return !slices.ContainsFunc(list, func(other any) bool { return Equal(item, other) })
	})
}

// isIdle takes oneSided for a field that only one version has.
func (s Spelling) isIdle(names []string, value any, oneSided bool) bool {
	at := place{names: names}
	name, inTemplate := at.name(0), len(names) > 2 && at.name(1) == "metadata"
	switch object, isObject := value.(Object); {
	case value == nil:
		return true
	case isObject:
		return slices.Contains(idleWhenEmpty, name) && !slices.ContainsFunc(sortedKeys(object), func(key string) bool {
			return !s.isIdle(append(slices.Clip(names), key), object[key], oneSided)
		})
	case at.name(1) == "annotations":
		return name == "kubectl.kubernetes.io/last-applied-configuration" || name == "deprecated.daemonset.template.generation" || name == fields.DataDigest && oneSided && !s.DataChanges
	case isBag(place{names: names[:len(names)-1]}) && at.name(1) != "metadata", slices.Contains([]string{"matchLabels", "selector", "nodeSelector", "parameters", "volumeAttributes", "options"}, at.name(1)):
		return false // These are the user's own keys.
	case name == "runAsNonRoot":
		return s.sameUsers
	case name == "automountServiceAccountToken":
		return value == s.MountsToken
	case inTemplate && (name == "name" || name == "namespace"): // Kubernetes ignores them there.
		return name == "namespace" || oneSided && !s.DataChanges
	}
	return Equal(value, []any{}) || hasAll(idle[name], []any{value})
}

// PodSpec returns that of a pod or a workload, or nil.
func PodSpec(o Object) Object {
	spec := o["spec"]
	for _, step := range []string{"jobTemplate", "template"} {
		if inner := dig(spec, step, "spec"); inner != nil {
			spec = inner
		}
	}
	pod, _ := spec.(Object)
	return pod
}

// rootless says of each container whether it must not run as root.
func rootless(o Object) (each []bool) {
	pod := PodSpec(o)
	for _, field := range []string{"initContainers", "containers"} {
		containers, _ := pod[field].([]any)
		for _, container := range containers {
			own := dig(container, "securityContext", "runAsNonRoot")
			each = append(each, own == true || own == nil && dig(pod, "securityContext", "runAsNonRoot") == true)
		}
	}
	return each
}
