package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

var envRules = []*rule{
	refuse("env-name", "An environment variable's name or prefix is printable ASCII without `=`.",
		on("core.EnvVar", required("name", envName)),
		on("core.EnvFromSource", optional("prefix", envName))),
	refuse("env-source", "An environment variable has a value or exactly one source, and a source names its object and key.",
		on("core.EnvVar", atMostOne("value valueFrom")),
		on("core.EnvVarSource", exactlyOne("configMapKeyRef fieldRef resourceFieldRef secretKeyRef fileKeyRef")),
		on("core.ConfigMapKeySelector core.SecretKeySelector",
			required("name", dnsName), required("key", dataKey)),
		on("core.EnvFromSource", exactlyOne("configMapRef secretRef")),
		on("core.ConfigMapEnvSource core.SecretEnvSource", required("name", prefixOf(dnsName)))),
	refuse("field-ref", "A field reference names a pod field that the downward API offers in that place.",
		on("core.ObjectFieldSelector", checkBlock(fieldRef))),
	refuse("resource-field-ref", "A resource reference names a request or a limit, with a divisor that suits it.",
		validator("podspec.ResourceFieldRef volume.ResourceFieldRef env.env.value_from.resource_field_ref", valid("divisor", quantity)),
		on("core.ResourceFieldSelector", valid("divisor", quantity), checkBlock(resourceFieldRef)),
		on("core.ResourceFieldSelector", required("containerName")).under("core.DownwardAPIVolumeFile")),
}

var (
	envName = format{syntax.IsEnvName, "is not an environment variable's name", `Use printable ASCII characters other than "=".`}

	envFieldPaths = []string{
		"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels['KEY']", "metadata.annotations['KEY']",
		"spec.nodeName", "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
	}
	volumeFieldPaths = []string{
		"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations",
		"metadata.labels['KEY']", "metadata.annotations['KEY']",
	}
	resourceFields = []string{
		"limits.cpu", "limits.memory", "limits.ephemeral-storage", "limits.hugepages-SIZE",
		"requests.cpu", "requests.memory", "requests.ephemeral-storage", "requests.hugepages-SIZE",
	}
	cpuDivisors  = []string{"1", "1m"}
	byteDivisors = []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
)

func fieldRef(ref *node, r reporter) {
	// Old spellings are accepted, but not worth suggesting.
	offered, legacy := envFieldPaths, []string{"spec.host"}
	switch kindOf(ref.Owner()) {
	case "core.DownwardAPIVolumeFile":
		offered, legacy = volumeFieldPaths, nil
	case "": // Alone, it may be meant for either place.
		legacy = append(legacy, volumeFieldPaths...)
	}
	if version := ref.Get("apiVersion"); has(version) {
		r.oneOf(version, "v1")
	}
	value := ref.At("fieldPath")
	r.required(value)
	if path, _ := value.Text(); path != "" && !slices.Contains(legacy, path) && !isMetadataEntry(path) {
		r.oneOf(value, offered...)
	}
}

func isMetadataEntry(path string) bool {
	path, closed := strings.CutSuffix(path, "']")
	field, key, _ := strings.Cut(path, "['")
	return closed && (field == "metadata.labels" && qualifiedName.accepts(key) ||
		field == "metadata.annotations" && qualifiedName.accepts(strings.ToLower(key)))
}

func resourceFieldRef(ref *node, r reporter) {
	name, known := ref.Get("resource").Text()
	if !known {
		return
	}
	if !slices.Contains(resourceFields, name) && !strings.HasPrefix(name, "limits."+hugePages) && !strings.HasPrefix(name, "requests."+hugePages) {
		r.reportNotAmong(ref.Get("resource"), resourceFields)
		return
	}
	divisors := byteDivisors
	if strings.HasSuffix(name, ".cpu") {
		divisors = cpuDivisors
	}
	if divisor, known := quantityOf(ref.Get("divisor")); known && divisor.Sign() != 0 && !slices.Contains(divisors, divisor.String()) {
		r.reportNotAmong(ref.Get("divisor"), divisors)
	}
}
