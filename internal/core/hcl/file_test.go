package hcl_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	hashicorp "github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
)

func file(t *testing.T, source string) (string, error) {
	t.Helper()
	var configuration map[string]any
	require.NoError(t, json.Unmarshal([]byte(source), &configuration))
	return hcl.File(configuration, hcl.Schemas{Outlines: map[string]hcl.Outline{"resource.theirs": {"rule": {"match": {}}}}})
}

func TestFile(t *testing.T) {
	// want has a space in the place of each run of whitespace.
	for _, test := range []struct{ json, want string }{
		{`{"terraform": {"backend": {"remote": {"workspaces": {"name": "a"}}}}}`, `terraform { backend "remote" { workspaces { name = "a" } } }`},
		{`{"terraform": {"backend": {"s3": {"assume_role": {"role_arn": "a"}}}}}`, `terraform { backend "s3" { assume_role = { role_arn = "a" } } }`},
		{`{"terraform": {"backend": {"kubernetes": {"exec": [{"env": {"A": "${B}"}}]}}}}`, `terraform { backend "kubernetes" { exec { env = { A = "$${B}" } } } }`},
		{`{"terraform": {"backend": {"http": {"password": "a${%{", "username": "${var.user}"}}}}`, `terraform { backend "http" { password = "a$${%%{" username = var.user } }`},
		{`{"terraform": {"cloud": {"workspaces": {"tags": ["a"], "project": "b"}}}}`, `terraform { cloud { workspaces { project = "b" tags = ["a"] } } }`},
		{
			`{"terraform": {"required_providers": {"//": "Why.", "a": {"configuration_aliases": ["a.b"], "source": "c/a"}}}}`,
			`terraform { required_providers { # Why. a = { configuration_aliases = [a.b] source = "c/a" } } }`,
		},
		{
			`{"terraform": {"encryption": {"method": {"aes_gcm": {"a": {"keys": "${key_provider.b.c}"}}}, "state": {"method": "method.aes_gcm.a"}}}}`,
			`terraform { encryption { method "aes_gcm" "a" { keys = key_provider.b.c } state { method = method.aes_gcm.a } } }`,
		},
		{`{"variable": {"a": {"type": "list", "default": {"${k}": "${v}"}}}}`, `variable "a" { type = list(any) default = { "$${k}" = "$${v}" } }`},
		{`{"locals": [{"dynamic": {"a": 1}}, {"lifecycle": {}}]}`, `locals { dynamic = { a = 1 } } locals { lifecycle = {} }`},
		{`{"//": "One\r\n} two", "locals": {"a": {"//": 1}}}`, `# One # } two locals { a = { "//" = 1 } }`},
		{`{"data": {"theirs": {"a": {"connection": "b", "size": [1]}}}}`, `data "theirs" "a" { connection = "b" size = [1] }`},
		{
			`{"resource": {"theirs": {"a": {"rule": [{"match": {}, "tags": {}}, null], "dynamic": {"rule": {"for_each": [], "content": {"match": {}}}}}}}}`,
			`resource "theirs" "a" { dynamic "rule" { for_each = [] content { match {} } } rule { tags = {} match {} } }`,
		},
		{`{"import": {"to": "a.b[each.key]", "for_each": "${var.c}", "id": "d", "provider": "a.e"}}`, `import { to = a.b[each.key] for_each = var.c id = "d" provider = a.e }`},
		{
			`{"removed": [{"from": "a.b", "provisioner": [{"local-exec": {"when": "destroy", "command": "c"}}]}]}`,
			`removed { from = a.b provisioner "local-exec" { command = "c" when = destroy } }`,
		},
	} {
		got, err := file(t, test.json)
		require.NoError(t, err, test.json)
		assert.Equal(t, test.want, strings.Join(strings.Fields(got), " "))
	}
}

func TestFileRefusesWhatHCLCannotHold(t *testing.T) {
	for source, want := range map[string]string{
		`{"outputs": {"a": {"value": "SECRET"}}}`:                        `outputs is not a block`,
		`{"locals": {"a b": "SECRET"}}`:                                  `locals."a b" has a name that is not an identifier`,
		`{"locals": {"a": [{"b": "SECRET${"}]}}`:                         `locals.a is not a valid template`,
		`{"moved": {"from": "SECRET\n}\nmoved {"}}`:                      `moved.from is not a reference`,
		`{"output": {"a": "SECRET"}}`:                                    `output.a holds a plain value`,
		`{"resource": {"theirs": {"a": {"rule": ["SECRET"]}}}}`:          `resource.theirs.a.rule holds a plain value`,
		`{"resource": {"unheard": {"a": {"b": [{"c": "SECRET"}]}}}}`:     `resource.unheard.a.b may be a block or an attribute`,
		`{"terraform": {"backend": {"local": {"path": "SECRET$${a}"}}}}`: `terraform.backend.local.path has "${" or "%{" in a form`,
	} {
		text, err := file(t, source)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "SECRET")
		assert.Empty(t, text)
	}
}

func TestADefaultStaysPlainText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 10_000 {
		value := randomValue(random, 2)
		encoded, err := json.Marshal(value)
		require.NoError(t, err)
		fromJSON, diagnostics := hcljson.ParseExpression(encoded, "")
		require.Empty(t, diagnostics)
		want, diagnostics := fromJSON.Value(nil) // Terraform reads a default with no context.
		require.Empty(t, diagnostics)

		source, err := file(t, `{"variable": {"a": {"default": `+string(encoded)+`}}}`)
		require.NoError(t, err)
		parsed, diagnostics := hclsyntax.ParseConfig([]byte(source), "", hashicorp.InitialPos)
		require.Empty(t, diagnostics, "%s\n%s", encoded, source)
		got, diagnostics := parsed.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["default"].Expr.Value(nil)
		require.Empty(t, diagnostics, "%s\n%s", encoded, source)
		require.True(t, want.Equals(got).True(), "%s\n%s", encoded, source)
	}
}
