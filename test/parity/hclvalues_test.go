package parity

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tf"
)

var awkwardPieces = []string{
	"$", "%", "{", "}", "${", "%{", "$${", "~", "\r", "\n", "\n", "\r\n", "\t", " ", "\ufeff", "\x01", "\u2028", `"`, `\`, `\n`, "'",
	"a", "é", "😀", "EOT", "EOF", "<<EOT\n", "#", "//", "/*", "-", ":", ".", "[", "=", "for", "null", "value", "dynamic", "1", "1e3",
}

// awkwardText joins pieces that mean something in HCL, in a template or to cdktf's renderer.
func (m *maker) awkwardText(more ...string) string {
	var text strings.Builder
	for range m.IntN(7) {
		if len(more) > 0 && m.IntN(4) == 0 {
			text.WriteString(pick(m, more...))
		} else {
			text.WriteString(pick(m, awkwardPieces...))
		}
	}
	if m.IntN(5) == 0 {
		text.WriteString("\n\n")
	}
	return text.String()
}

// awkwardMaker makes templates of awkward text around an expression.
func awkwardMaker(seed uint64, density float64, expression string) *maker {
	m := newMaker(seed, density)
	m.text = func() string {
		if m.IntN(3) == 0 {
			return *tf.Literal(m.awkwardText() + "-") + expression + *tf.Literal(m.awkwardText())
		}
		return *tf.Literal(m.awkwardText())
	}
	m.key = m.text
	return m
}

var variables = &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{"input": cty.StringVal("INPUT")})}}

// evaluate returns the values in a body, which must have nothing that the plan lacks.
func evaluate(t *testing.T, body hcl.Body, plan *schema.Struct) object {
	t.Helper()
	var wanted hcl.BodySchema
	for _, field := range plan.Fields {
		if field.Block {
			wanted.Blocks = append(wanted.Blocks, hcl.BlockHeaderSchema{Type: field.Name})
		} else {
			wanted.Attributes = append(wanted.Attributes, hcl.AttributeSchema{Name: field.Name})
		}
	}
	content, diagnostics := body.Content(&wanted)
	require.Empty(t, diagnostics)
	values := object{}
	for name, attribute := range content.Attributes {
		value, diagnostics := attribute.Expr.Value(variables)
		require.Empty(t, diagnostics)
		values[name] = value.GoString()
	}
	for _, block := range content.Blocks {
		blocks, _ := values[block.Type].([]any)
		values[block.Type] = append(blocks, evaluate(t, block.Body, plan.Field(block.Type).Type.Innermost()))
	}
	return values
}

func bodyOfHCL(t *testing.T, source string) *hclsyntax.Body {
	t.Helper()
	file, diagnostics := hclsyntax.ParseConfig([]byte(source), "cdk.tf", hcl.InitialPos)
	require.Empty(t, diagnostics, source)
	return file.Body.(*hclsyntax.Body)
}

func bodyOfJSON(t *testing.T, data any) hcl.Body {
	t.Helper()
	file, diagnostics := hcljson.Parse([]byte(toJSON(t, data)), "cdk.tf.json")
	require.Empty(t, diagnostics)
	return file.Body
}

func assertFormatted(t *testing.T, source string) {
	t.Helper()
	format := testbed.Command(t, "", "terraform", "fmt", "-")
	format.Stdin = strings.NewReader(source)
	assert.Equal(t, source, testbed.Run(t, format), "terraform fmt should change nothing")
}

func TestToHclEvaluatesLikeToTerraform(t *testing.T) {
	t.Parallel()
	var blocks []string
	for seed, density := range []float64{1, 0.4, 0.3, 0.2} {
		m := awkwardMaker(uint64(seed), density, `${var["input"]}`)
		for _, s := range subjects {
			config := m.config(s).(catalog.Config)
			source, plan := config.ToHcl(), s.configType().Struct
			assertSame(t, evaluate(t, bodyOfJSON(t, config.ToTerraform()), plan), evaluate(t, bodyOfHCL(t, source), plan), s.String()+" (- JSON, + HCL)")
			blocks = append(blocks, source)
		}
	}

	t.Run("terraform fmt changes nothing", func(t *testing.T) {
		// The bodies repeat names, which one file may not, so each becomes a file.
		dir := t.TempDir()
		for i, source := range blocks {
			testbed.WriteFile(t, fmt.Sprintf("%s/%d.tf", dir, i), source)
		}
		testbed.Run(t, testbed.Command(t, dir, "terraform", "fmt", "-check", "-diff", "-no-color"))
	})
}

func TestAStackEvaluatesTheSameInBothSyntaxes(t *testing.T) {
	plans := map[string]*schema.Struct{}
	result := synthesize(t, func(stack cdktf.TerraformStack) {
		input := cdktf.NewTerraformVariable(stack, new("input"), &cdktf.TerraformVariableConfig{})
		m := newMaker(5, 0.3)
		m.text = func() string { return *tf.Literal(m.awkwardText(*input.StringValue())) }
		m.key = m.text
		for _, s := range subjects {
			plans[s.String()] = s.configType().Struct
			s.create(stack, new(s.keyword+"_"+s.name), m.config(s))
		}
	})
	source := result.hcl()
	t.Parallel()

	document := parseJSON(t, result.json)
	for _, block := range bodyOfHCL(t, source).Blocks {
		if block.Type == "terraform" || block.Type == "variable" {
			continue
		}
		name := block.Type + "." + block.Labels[0]
		fromJSON := dig(document, block.Type, block.Labels[0], 0)
		if block.Type != "provider" {
			fromJSON = dig(document, block.Type, block.Labels[0], block.Labels[1])
		}
		// A correction may add ignore_changes, which no schema has.
		var ignored []any
		block.Body.Blocks = slices.DeleteFunc(block.Body.Blocks, func(inner *hclsyntax.Block) bool {
			if inner.Type == "lifecycle" {
				for _, path := range inner.Body.Attributes["ignore_changes"].Expr.(*hclsyntax.TupleConsExpr).Exprs {
					ignored = append(ignored, string(path.Range().SliceBytes([]byte(source))))
				}
			}
			return inner.Type == "lifecycle"
		})
		wanted, _ := dig(fromJSON, "lifecycle", "ignore_changes").([]any)
		assert.Equal(t, wanted, ignored, name)
		delete(fromJSON.(object), "lifecycle")
		assertSame(t, evaluate(t, bodyOfJSON(t, fromJSON), plans[name]), evaluate(t, block.Body, plans[name]), name+" (- JSON, + HCL)")
		delete(plans, name)
	}
	assert.Empty(t, plans, "the types that the HCL lacks")
	assertFormatted(t, source)
}
