package generator_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func testModules(t *testing.T, app userApp) {
	const untouched = `"untyped": "unset", "kebab": "unset", "camel": "unset", "dynamic": "unset", "enabled": true, "ratio": 1, "zones": [], "range": null, "pools": {}`
	for _, as := range []format{asJSON, asHCL} {
		dir := app.synth(t, "modules", as)
		assert.JSONEq(t, `{
			"plain": {`+untouched+`, "note": "unset"},
			"nulls": {`+untouched+`, "note": null},
			"full": {
				"untyped": {"looksLike": ["1", "[2]", "{\"a\": 3}"], "a:b": null}, "kebab": 0, "camel": false, "dynamic": "",
				"enabled": false, "ratio": 0.1, "note": "a\r\n\"${b}\"\\", "zones": ["a", "b"], "range": [2, {"open": true}],
				"pools": {
					"Default Pool": {"size": 3, "labels": {}, "disks": []},
					"big": {"size": 9, "labels": {"k": "v"}, "disks": [{"gb": 0, "kind": "ssd"}]}
				}
			},
			"element": "b",
			"counted": ["counted", "counted"], "second": 1, "none": [],
			"each": {"left": "left", "right": "right"}, "right": "a",
			"id": "id=from-sibling", "ports": [80, 443], "host": "web.internal", "tags": {"tier": "front"}, "extra": 7
		}`, appliedOutputs(t, dir), as)
		assert.JSONEq(t, `{"element": "b", "left": "left"}`, appliedOutputs(t, filepath.Join(dir, "..", "other")), as)
		if as == asJSON {
			assert.Regexp(t, `"depends_on": \[\s*"module.plain"`, string(readFile(t, dir, "cdk.tf.json")))
		}
	}
}

func testRefusedInputs(t *testing.T, app userApp) {
	_, err := app.trySynth(t, "refused-inputs", asJSON)
	require.Error(t, err)
	assert.Equal(t, []string{
		`main/name: Name "Upper" is refused by the module: A name is lower case, and "Upper" is not. [module-validation]`,
		`main/password: Password is refused by the module: A password has eight characters or more. [module-validation]`,
		`main/ratio: Ratio is refused by the module: Only an enabled echo may have a ratio above 0.1. [module-validation]`,
		`main/pools: Pools is refused by the module: A pool has a node for each disk. [module-validation]`,
		`main/missing: Name is required. Set it. [required]`,
		`main/missing: Pools["p"].Disks[0].Gb is required. Set it. [required]`,
		`main/moved: Source names the folder ./no/such/module, which is not under the working directory or any above it. Run the app from its project, or set Source. [misuse]`,
	}, regexp.MustCompile(`main/\w+: .*`).FindAllString(err.Error(), -1))
}

func moduleSource(t *testing.T, variables string) string {
	t.Helper()
	dir := t.TempDir()
	testbed.WriteFile(t, filepath.Join(dir, "main.tf"), variables)
	files, err := generator.Module(dir, generator.ModuleOptions{Source: "./m"})
	require.NoError(t, err)
	return strings.Join(strings.Fields(string(files["structs.gen.go"])+string(files["package.gen.go"])), " ")
}

func TestModuleFieldDocs(t *testing.T) {
	source := moduleSource(t, `
		variable "disk" {
		  description = "The boot disk"
		  type        = object({ gb = number, kind = optional(string, "ssd") })
		  default     = { gb = 10 }
		  deprecated  = "Use disks."
		}
		variable "token" {
		  type      = string
		  default   = "hunter2"
		  sensitive = true
		}
		output "id" {
		  description = "Its id."
		  value       = 1
		}`)
	for _, want := range []string{
		"// The boot disk. Default: { gb = 10 }. // // Deprecated: Use disks. Disk *MDisk",
		"// Required. Gb *float64",
		`// Default: "ssd". Kind *string`,
		"// Sensitive. Token *string",
		"// IdOutput refers to the output id. Its id. func",
	} {
		assert.Contains(t, source, want)
	}
	assert.NotContains(t, source, "hunter2")
	assert.NotContains(t, source, "impl/variables", "a module without validations needs no function library")
}

func TestReferenceVariablesGenerateAsTheyAre(t *testing.T) {
	source := moduleSource(t, string(readFile(t, testbed.Shared(t, "reference", "gke-hub-variables.tf"))))
	assert.Equal(t, []string{"PolicyController any `tf:"}, regexp.MustCompile("\\w+ \\S*any `tf:").FindAllString(source, -1))
}

func TestOnlyModulesCompileTheFunctionLibrary(t *testing.T) {
	dependencies := testbed.NewUserModule(t).Go("list", "-deps", "github.com/kubesynth/kubesynth/cronjobv1")
	assert.Contains(t, dependencies, "kubesynth/tf/impl\n")
	assert.NotContains(t, dependencies, "kubesynth/internal/terraform/module/functions")
}
