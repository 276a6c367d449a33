package convert_test

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func pattern(expression string) *regexp.Regexp { return regexp.MustCompile(`(?:` + expression + `)$`) }

var (
	// perCluster matches what two clusters fill in differently for the same request, and the
	// annotation in which kubectl keeps its input.
	perCluster = pattern(`^\w+\.(status|metadata\.(uid|resourceVersion|creationTimestamp|generation|managedFields))` +
		`|controller-uid|service-account\.uid|last-applied-configuration|autoscaling\.alpha\.kubernetes\.io/(conditions|current-metrics)` +
		`|deployment\.kubernetes\.io/revision|^Secret\.data\.(token|ca\.crt)`)
	// allocated matches the values that a cluster picks when the object does not.
	allocated = pattern(`^Service\.spec\.(clusterIP|clusterIPs\[\]|ports\[\]\.nodePort)`)
	// generated matches the values that follow from a generateName.
	generated = pattern(`metadata\.name|job-name`)
	// annotations may be absent on one side, since kubectl adds one.
	annotations = pattern(`^\w+\.metadata\.annotations`)
	// unordered matches the lists that the provider holds as sets.
	unordered = pattern(`\.(accessModes|finalizers|externalIPs|supplementalGroups|values)|^Role\.rules\[\]\.\w+|^ServiceAccount\.secrets`)
)

type object = map[string]any

// A comparison is about one object that kubectl made, among all that it made.
type comparison struct {
	object object
	all    []object
}

// sameMeaning is the list in docs/yaml.md. A nil is an unset field, and a function gives the value
// that the object implies.
var sameMeaning = []struct {
	path               *regexp.Regexp
	kubectl, terraform any
}{
	{pattern(`\.(enableServiceLinks|allowPrivilegeEscalation|conditions\.ready|conditions\.serving)|^ServiceAccount\.automountServiceAccountToken`), nil, true},
	{pattern(`\.(shareProcessNamespace|privileged|readOnlyRootFilesystem|optional|csi\.readOnly|immutable|manualSelector|allowVolumeExpansion)`), nil, false},
	{pattern(`\.(csi\.fsType|dnsConfig\.options\[\]\.value)`), nil, ""},
	{pattern(`\.mountPropagation`), nil, "None"},
	{pattern(`\.tolerations\[\]\.operator`), nil, "Equal"},
	{pattern(`\.divisor`), "0", "1"},
	{pattern(`\.jobTemplate\.spec\.(completions|parallelism)`), nil, int64(1)},
	{pattern(`\.jobTemplate\.spec\.backoffLimit`), nil, int64(6)},
	{pattern(`\.scaleDown\.stabilizationWindowSeconds`), nil, int64(300)},
	{pattern(`\.spec\.behavior`), nil, defaultScaling},
	{pattern(`spec\.automountServiceAccountToken`), nil, comparison.accountAutomounts},
	{pattern(`ontainers\[\]\.securityContext\.runAsNonRoot`), nil, comparison.podRunsAsNonRoot},
	{pattern(`^RoleBinding\.subjects\[\]\.namespace`), nil, comparison.namespace},

	{pattern(`\.affinity\.podAffinity`), object{}, nil},
	{pattern(`\.hostUsers`), true, nil},
	{pattern(`\.procMount`), "Default", nil},
	{pattern(`spec\.securityContext\.runAsNonRoot`), false, nil},
	{pattern(`^Job\.spec\.template\.metadata\.namespace`), comparison.namespace, nil},
	{pattern(`\.claimRef\.apiVersion`), "v1", nil},
	{pattern(`\.claimRef\.kind`), "PersistentVolumeClaim", nil},
}

var (
	everyPod       = object{"type": "Percent", "value": int64(100), "periodSeconds": int64(15)}
	fourPods       = object{"type": "Pods", "value": int64(4), "periodSeconds": int64(15)}
	defaultScaling = object{
		"scaleUp":   object{"selectPolicy": "Max", "policies": []any{fourPods, everyPod}, "stabilizationWindowSeconds": int64(0)},
		"scaleDown": object{"selectPolicy": "Max", "policies": []any{everyPod}},
	}
)

func valueAt(o object, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o, path...)
	return value
}

func (c comparison) namespace() any { return valueAt(c.object, "metadata", "namespace") }

func (c comparison) podSpec() object {
	for _, path := range [][]string{{"spec", "jobTemplate", "spec", "template", "spec"}, {"spec", "template", "spec"}} {
		if spec, ok := valueAt(c.object, path...).(object); ok {
			return spec
		}
	}
	return c.object["spec"].(object)
}

func (c comparison) podRunsAsNonRoot() any {
	return valueAt(c.podSpec(), "securityContext", "runAsNonRoot") == true
}

func (c comparison) accountAutomounts() any {
	name := cmp.Or(c.podSpec()["serviceAccountName"], "default")
	return !slices.ContainsFunc(c.all, func(o object) bool {
		return o["kind"] == "ServiceAccount" && valueAt(o, "metadata", "name") == name &&
			valueAt(o, "metadata", "namespace") == c.namespace() && o["automountServiceAccountToken"] == false
	})
}

// differences compares the object that kubectl made with the one that Terraform made.
func differences(kubectl, terraform object, allByKubectl []object) []string {
	if kubectl["kind"] == "Pod" {
		dropTokenVolume(kubectl["spec"].(object))
		dropTokenVolume(terraform["spec"].(object))
	}
	return comparison{kubectl, allByKubectl}.compare(kubectl["kind"].(string), kubectl, terraform)
}

// dropTokenVolume removes what ServiceAccount admission adds to a Pod, under a random name, and what
// a kubernetes_manifest declares in its place.
func dropTokenVolume(spec object) {
	drop := func(parent object, key string) {
		list, _ := parent[key].([]any)
		parent[key] = slices.DeleteFunc(append([]any{}, list...), func(item any) bool {
			return strings.HasPrefix(item.(object)["name"].(string), "kube-api-access-")
		})
	}
	drop(spec, "volumes")
	for _, container := range spec["containers"].([]any) {
		drop(container.(object), "volumeMounts")
	}
	for _, key := range []string{"serviceAccount", "serviceAccountName"} {
		spec[key] = cmp.Or(spec[key], "default")
	}
}

func (c comparison) compare(path string, kubectl, terraform any) (found []string) {
	if reflect.DeepEqual(kubectl, terraform) || c.meansTheSame(path, kubectl, terraform) {
		return nil
	}
	leftMap, leftIsMap := kubectl.(object)
	rightMap, rightIsMap := terraform.(object)
	leftList, _ := kubectl.([]any)
	rightList, _ := terraform.([]any)
	switch {
	case leftIsMap && rightIsMap, annotations.MatchString(path):
		keys := slices.AppendSeq(slices.Collect(maps.Keys(leftMap)), maps.Keys(rightMap))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			found = append(found, c.compare(path+"."+key, leftMap[key], rightMap[key])...)
		}
	case len(leftList) > 0 && len(leftList) == len(rightList):
		if unordered.MatchString(path) {
			leftList, rightList = sorted(leftList), sorted(rightList)
		}
		for i := range leftList {
			found = append(found, c.compare(path+"[]", leftList[i], rightList[i])...)
		}
	default:
		found = append(found, fmt.Sprintf("%s: kubectl %#v, Terraform %#v", path, kubectl, terraform))
	}
	return found
}

func (c comparison) meansTheSame(path string, kubectl, terraform any) bool {
	is := func(got, want any) bool {
		if implied, ok := want.(func(comparison) any); ok {
			want = implied(c)
		}
		return reflect.DeepEqual(got, want)
	}
	for _, same := range sameMeaning {
		if same.path.MatchString(path) && is(kubectl, same.kubectl) && is(terraform, same.terraform) {
			return true
		}
	}
	bothPicked := kubectl != nil && terraform != nil && kubectl != "None" && terraform != "None"
	return perCluster.MatchString(path) || bothPicked && allocated.MatchString(path) ||
		bothPicked && generated.MatchString(path) && valueAt(c.object, "metadata", "generateName") != nil
}

func sorted(list []any) []any {
	return slices.SortedFunc(slices.Values(list), func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
}
