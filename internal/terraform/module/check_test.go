package module

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
)

// embedded returns a module as generated code sees it: read back from its declarations.
func embedded(t *testing.T, name, text string) *Module {
	t.Helper()
	module, err := load(t, map[string]string{name: text})
	require.NoError(t, err)
	module, err = Parse(module.Declarations())
	require.NoError(t, err)
	return module
}

func messages(module *Module, x cty.Value) (found []string) {
	inputs := map[string]cty.Value{}
	if x != cty.NilVal {
		inputs["x"] = x
	}
	for _, failure := range module.Check(inputs) {
		found = append(found, failure.Message)
	}
	return found
}

func TestCheck(t *testing.T) {
	text, unknown, null := cty.StringVal, cty.DynamicVal, cty.NullVal(cty.DynamicPseudoType)
	list := func(elements ...cty.Value) cty.Value { return cty.TupleVal(elements) }
	const refused, accepted = "No.", ""

	for _, test := range []struct {
		arguments, condition string
		x                    cty.Value
		want                 string
	}{
		{"", `var.x == "a"`, text("a"), accepted},
		{"", `var.x == "a"`, text("b"), refused},
		{"", `var["x"] == "a"`, text("b"), refused},
		{"type = number", `var.x == 3`, text("3"), accepted},
		{"", "(\nvar.x == \"a\" || # why\nvar.x == \"b\"\n)", text("c"), refused},

		// Defaults apply first.
		{`default = "$${b}"`, `var.x == "a"`, cty.NilVal, refused},
		{"default = { \"for\" = 1, \"x y\" = [null] }", `var.x["for"] == 1`, cty.NilVal, accepted},
		{"default = \"a\"\nnullable = false", `var.x == "a"`, null, accepted},
		{`default = "a"`, `var.x == "a"`, null, refused},
		{"type = object({ on = optional(bool, true) })", `!var.x.on`, cty.EmptyObjectVal, refused},
		{"nullable = false", `var.x != ""`, null, "the module does not accept null here"},
		{"type = list(any)", `true`, list(text("a"), list()), "the value does not fit the variable's type: all list elements must have the same type"},

		// Other variables and locals count when they are known.
		{"", `var.x < var.limit`, cty.NumberIntVal(11), refused},
		{"", `var.x < local.twice`, cty.NumberIntVal(21), refused},
		{"", `var.x < local.twice`, cty.NumberIntVal(19), accepted},

		// What is not known raises no alarm.
		{"", `var.x == "a"`, unknown, accepted},
		{"", `var.x == "a"`, cty.NilVal, accepted},
		{"", `can(regex("^a", var.x))`, unknown, accepted},
		{"", `can(yamldecode(var.x))`, text("a"), accepted},
		{"", `try(provider::acme::valid(var.x), false)`, text("a"), accepted},
		{"", `can(index(data.acme_zones.all.names, var.x))`, text("a"), accepted},
		{"", `var.x == local.remote || var.x == local.cycle`, text("a"), accepted},
		{"", `var.x == terraform.workspace`, text("a"), accepted},
		{"type = set(string)", `length(var.x) == 1`, list(text("a"), unknown), accepted},
		{"type = list(string)", `alltrue([for v in var.x : v == "a"])`, list(text("a"), unknown), accepted},
		{"sensitive = true\ndefault = \"a\"\nnullable = false", `var.x == "a"`, null, accepted},

		// The known part of a value can be enough.
		{"type = list(string)", `alltrue([for v in var.x : v == "a"])`, list(text("b"), unknown), refused},
		{"type = list(string)", `length(var.x) == 1`, list(unknown, unknown), refused},

		{"", `var.x.size > 0`, null, "No. (The module's condition fails on this value: attempt to get attribute from null value.)"},
	} {
		module := embedded(t, "main.tf", fmt.Sprintf(`
			variable "x" {
			  %s
			  validation {
			    condition     = %s
			    error_message = "No."
			  }
			}
			variable "limit" { default = 10 }
			locals {
			  once   = var.limit
			  twice  = local.once * 2
			  remote = acme_zone.main.name
			  cycle  = local.cycle
			}`, test.arguments, test.condition))
		var want []string
		if test.want != accepted {
			want = []string{test.want}
		}
		assert.Equal(t, want, messages(module, test.x), "%s with %#v", test.condition, test.x)
	}
}

func TestMessages(t *testing.T) {
	native := func(arguments, message string) *Module {
		return embedded(t, "main.tf", "variable \"x\" {\n"+arguments+"\nvalidation {\ncondition = var.x == \"a\"\nerror_message = "+message+"\n}\n}")
	}
	fromJSON := embedded(t, "main.tf.json", `{"variable": {"x": {"validation": [{
		"condition": "${var.x == local.good[0].name}",
		"error_message": "Say \"${upper(\"a\")}\"\nin C:\\, not $${x}%{ if true } or ${var.x}%{ endif }."
	}]}}, "locals": {"good": [{"name": "a", "n": 1, "none": null}]}}`)

	for want, module := range map[string]*Module{
		"Not hunter2.":        native("", `"Not ${var.x}."`),
		"Not\n  hunter2.":     native("", "<<-EOT\n    Not\n      ${var.x}.\n  EOT"),
		"Not ${var.x}.":       native("sensitive = true", `"Not ${var.x}."`),
		"Not in ${data.a.b}.": native("", `"Not in ${data.a.b}."`),

		"Say \"A\"\nin C:\\, not ${x} or hunter2.": fromJSON,
	} {
		assert.Equal(t, []string{want}, messages(module, cty.StringVal("hunter2")))
	}
}

func TestDeclarationsHoldNoSecretAndNoUnusedLocal(t *testing.T) {
	module, err := load(t, map[string]string{"main.tf": `
		variable "password" {
		  sensitive = true
		  default   = "hunter2"
		}
		locals { token = "abc" }`})
	require.NoError(t, err)
	assert.Equal(t, "variable \"password\" {\n  sensitive = true\n}\n", module.Declarations())
}

func TestDeclarationsOfAJSONFileAreNative(t *testing.T) {
	module, err := load(t, map[string]string{"main.tf.json": `{"variable": {"x": {"validation": [
		{"condition": "${var.x == 1}", "error_message": "Not \"${var.x}\"."}]}}}`})
	require.NoError(t, err)
	assert.Contains(t, module.Declarations(), "condition     = (var.x == 1)\n")
	assert.Contains(t, module.Declarations(), `error_message = "Not \"${var.x}\"."`)
}
