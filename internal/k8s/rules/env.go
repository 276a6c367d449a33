package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

// patchedEnv is the env block of kubernetes_env, which has the shape of a container's.
const patchedEnv = "env.env.value_from"

var envRules = []rule{
	refuse("env-name", "An environment variable's name or prefix is printable ASCII without `=`.",
		on("podspec.Env env.env", required("name", envName)),
		on("podspec.EnvFrom", optional("prefix", envName))),
	refuse("env-source", "An environment variable has a value or exactly one source, and a source names its object and key.",
		on("podspec.Env env.env", atMostOne("value value_from")),
		on("podspec.ValueFrom "+patchedEnv, exactlyOne("config_map_key_ref field_ref resource_field_ref secret_key_ref fileKeyRef")),
		on("podspec.ConfigMapKeyRef podspec.SecretKeyRef "+patchedEnv+".config_map_key_ref "+patchedEnv+".secret_key_ref",
			required("name", dnsName), required("key", dataKey)),
		on("podspec.EnvFrom", exactlyOne("config_map_ref secret_ref")),
		on("podspec.ConfigMapRef podspec.SecretRef", required("name", prefixOf(dnsName)))),
	refuse("field-ref", "A field reference names a pod field that the downward API offers in that place.",
		on("podspec.FieldRef "+patchedEnv+".field_ref", checkBlock(envFieldRef)),
		on("volume.FieldRef", checkBlock(volumeFieldRef))),
	refuse("resource-field-ref", "A resource reference names a request or a limit, with a divisor that suits it.",
		on("podspec.ResourceFieldRef volume.ResourceFieldRef "+patchedEnv+".resource_field_ref", valid("divisor", quantity), checkBlock(resourceFieldRef)),
		on("volume.ResourceFieldRef", required("container_name"))),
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

func envFieldRef(ref *node, r reporter) { fieldRef(ref, r, envFieldPaths, "spec.host") }

func volumeFieldRef(ref *node, r reporter) { fieldRef(ref, r, volumeFieldPaths) }

// fieldRef accepts the offered paths, and old spellings that are not worth suggesting.
func fieldRef(ref *node, r reporter, offered []string, legacy ...string) {
	if version := ref.Get("api_version"); has(version) {
		r.oneOf(version, "v1")
	}
	value := ref.At("field_path")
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
