package module

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
)

func load(t *testing.T, files map[string]string) (*Module, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return Load(dir, "m")
}

func TestLoadMergesNativeJSONAndOverrideFiles(t *testing.T) {
	module, err := load(t, map[string]string{
		"main.tf": `
			variable "size" {
			  type        = string
			  description = "How big."
			}
			variable "untyped" {}
			variable "old" { type = list }
			output "id" { value = widget.main.id }
			resource "widget" "main" {}`,
		"more.tf.json": `{
			"//": "a comment",
			"variable": {"tags": {"type": "map(object({on = optional(bool, true)}))", "default": {}, "nullable": false}},
			"output": {"ports": {"value": "${[80]}", "type": "list(number)", "sensitive": true}}}`,
		"a_override.tf":    `variable "size" { type = number }`,
		"override.tf.json": `{"variable": {"size": {"default": 3}}, "output": {"id": {"description": "The id."}}}`,
		".hidden.tf":       "not HCL {",
		"main.tf~":         "not HCL {",
		"tsconfig.json":    "not JSON",
	})
	require.NoError(t, err)

	require.Len(t, module.Variables, 4)
	old, size, tags, untyped := module.Variables[0], module.Variables[1], module.Variables[2], module.Variables[3]
	assert.Equal(t, cty.List(cty.DynamicPseudoType), old.Type)
	assert.Equal(t, []any{cty.Number, "How big.", false, "3"}, []any{size.Type, size.Description, size.Required, ValueSource(size.Default)})
	assert.True(t, tags.Type.ElementType().AttributeOptional("on"))
	assert.False(t, tags.Nullable)
	assert.Equal(t, []any{cty.DynamicPseudoType, true, true}, []any{untyped.Type, untyped.Required, untyped.Nullable})
	assert.Equal(t, []*Output{
		{Name: "id", Description: "The id.", Type: cty.DynamicPseudoType},
		{Name: "ports", Sensitive: true, Type: cty.List(cty.Number)},
	}, module.Outputs)
}

func TestLoadIgnoresHowAFileWasSaved(t *testing.T) {
	const clean = "variable \"motd\" {\n  default = <<-EOT\n    a\n    b\n  EOT\n}\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, text := range []string{clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), utf16} {
		module, err := load(t, map[string]string{"main.tf": text, "empty.tf": ""})
		require.NoError(t, err)
		assert.Equal(t, "variable \"motd\" {\n  default = \"a\\nb\\n\"\n}\n", module.Declarations())
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"README.md", "", "m is not a Terraform module"},
		{"a.tf", "\nvariable \"x\" {", "m/a.tf:2: Unclosed configuration block"},
		{"a.tf", "variable \"x\" {\n type = strng\n}", "m/a.tf:2: Invalid type specification"},
		{"a.tf", `variable "x" { type = "string" }`, "m/a.tf:1: Invalid type specification"},
		{"a.tf", "variable \"x\" {}\nvariable \"x\" {}", `m/a.tf:2: Duplicate variable: "x" is already declared at m/a.tf:1.`},
		{"a.tf", `variable "a b" {}`, "Invalid name"},
		{"a.tf", `variable "count" {}`, "Reserved name"},
		{"a.tf", `variable "x" { default = var.y }`, "Variables not allowed"},
		{"a.tf", "variable \"x\" {\ntype = number\ndefault = \"many\"\n}", `The default of "x" does not fit its type`},
		{"a.tf", "variable \"x\" {\nnullable = false\ndefault = null\n}", "its default cannot be null"},
		{"a.tf", "variable \"x\" {\nvalidation { condition = true }\n}", `"error_message" is required`},
		{"a.tf", "locals { x = " + strings.Repeat("(", 100_000), "The limit is 200 levels"},
		{"a.tf", "locals { x = " + strings.Repeat("!", 100_000), "The limit is 200 levels"},
		{"a.tf", strings.Repeat(" ", 9<<20), "limit of 8 MiB"},
		{"a.tf.json", "{\n\"variable\": {", "m/a.tf.json:2: Invalid JSON"},
		{"a.tf.json", strings.Repeat("[", 100_000), "exceeded max depth"},
		{"a.tf.json", `{"variable": {"x": {"type": "list("}}}`, "m/a.tf.json:"},
	} {
		_, err := load(t, map[string]string{test.file: test.text})
		require.Error(t, err, test.want)
		assert.Contains(t, filepath.ToSlash(err.Error()), test.want)
	}

	_, err := load(t, map[string]string{"a.tf": "", "override.tf": `variable "x" {}`})
	assert.ErrorContains(t, err, "Nothing to override")
}
