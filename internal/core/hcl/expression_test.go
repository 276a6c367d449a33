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
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
)

func TestValues(t *testing.T) {
	for _, test := range []struct {
		value any
		want  string
	}{
		{"a\nb", `"a\nb"`},
		{`C:\temp "x"`, `"C:\\temp \"x\""`},
		{"${var.x}", `var.x`},
		{`say "${upper("a")}"`, `"say \"${upper("a")}\""`},
		{"$${HOME}", `"$${HOME}"`},
		{"one\nEOT\n${var.x}\n", "<<EOT_\none\nEOT\n${var.x}\nEOT_"},
		{"%{if true~}\n  a%{endif}", `"%{if true}  a%{endif}"`},
		{"12", `"12"`},
		{1e21, "1000000000000000000000"},
		{[]any{true, nil, ""}, `[true, null, ""]`},
		{map[string]any{"a:b": 1.0, "for": 2.0, "value": 3.0}, "{\n  \"a:b\" = 1\n  \"for\" = 2\n  value = 3\n}"},
	} {
		assert.Equal(t, "x = "+test.want+"\n", hcl.Body(map[string]any{"x": test.value}, nil))
	}
}

var pieces = []string{
	"$", "%", "{", "}", "$${", "%%{", "~", "\r", "\n", "\n", "\r\n", "\t", " ", " ", "\ufeff", "\x00", "\u2028", `"`, `\`, `\n`,
	"a", "é", "😀", "EOT", "<<EOT\n", "#", "//", "/*", "-", ":", "for", "null", "0",
	"${s}", "${ s }", "${~s}", "${s~}", "${n}", "${~n~}", `${"\"}"}`, `${"${s}"}`, `${{ a = "}" }.a}`, "${true\n? s\n: n}", "${s # why\n}",
	`%{if n > 0}"yes"%{else}no%{endif}`, "%{for v in [1, 2]~}\n  ${v}\n%{~endfor~}",
}

func randomTemplate(random *rand.Rand) string {
	var template strings.Builder
	for range random.IntN(7) {
		template.WriteString(pieces[random.IntN(len(pieces))])
	}
	if random.IntN(4) == 0 {
		template.WriteString("\n\n")
	}
	return template.String()
}

func randomValue(random *rand.Rand, depth int) any {
	switch choice := random.IntN(10); {
	case choice == 0:
		return []any{nil, true, false, 0.0, -1.5, 1e21, 1e-7}[random.IntN(7)]
	case choice < 3 && depth > 0:
		return []any{randomValue(random, depth-1), randomValue(random, depth-1)}[:random.IntN(3)]
	case choice < 5 && depth > 0:
		object := map[string]any{}
		for range random.IntN(3) {
			object[randomTemplate(random)] = randomValue(random, depth-1)
		}
		return object
	default:
		return randomTemplate(random)
	}
}

func TestHCLEvaluatesLikeJSON(t *testing.T) {
	scope := &hashicorp.EvalContext{Variables: map[string]cty.Value{"s": cty.StringVal("text"), "n": cty.NumberIntVal(1)}}
	random := rand.New(rand.NewPCG(2, 2))
	const rounds = 10_000
	compared := 0
	for range rounds {
		value := randomValue(random, 2)
		encoded, err := json.Marshal(value)
		require.NoError(t, err)
		fromJSON, diagnostics := hcljson.ParseExpression(encoded, "")
		require.Empty(t, diagnostics)
		want, diagnostics := fromJSON.Value(scope)
		if diagnostics.HasErrors() {
			continue // The pieces made a template that Terraform refuses.
		}
		compared++

		for _, source := range []string{hcl.Body(map[string]any{"x": value}, nil), `x = "${` + hcl.Inline(value) + `}"`} {
			file, diagnostics := hclsyntax.ParseConfig([]byte(source), "", hashicorp.InitialPos)
			require.Empty(t, diagnostics, "%s\n%s", encoded, source)
			got, diagnostics := file.Body.(*hclsyntax.Body).Attributes["x"].Expr.Value(scope)
			require.Empty(t, diagnostics, "%s\n%s", encoded, source)
			require.True(t, want.Equals(got).True(), "%s\n%s\nwant %#v\ngot  %#v", encoded, source, want, got)
		}
	}
	assert.Greater(t, compared, rounds*9/10)
}
