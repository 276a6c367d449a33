package generator_test

import (
	"encoding/json"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
)

var awkwardOptions = generator.ProviderOptions{Source: "acme/odd", Version: "0.4.1", ImportPath: "example.com/app/odd"}

func awkwardSchema(t *testing.T) *tfjson.ProviderSchema {
	t.Helper()
	schema, err := cli.ReadSchemaFile("testdata/awkward.json", awkwardOptions.Source)
	require.NoError(t, err)
	return schema
}

func testAwkwardSchema(t *testing.T, app userApp) {
	jsonText := readFile(t, app.synth(t, "awkward", asJSON), "cdk.tf.json")
	var stack map[string]any
	require.NoError(t, json.Unmarshal(jsonText, &stack))
	delete(stack["terraform"].(map[string]any), "backend")
	dropComments(stack)
	assert.JSONEq(t, string(readFile(t, "testdata/awkward.tf.json")), toJSON(t, stack))

	// No real provider has this schema, so HCL's own decoder reads both forms as Terraform would.
	fromJSON, diags := hcljson.Parse(jsonText, "cdk.tf.json")
	require.Empty(t, diags)
	fromHCL, diags := hclsyntax.ParseConfig(readFile(t, app.synth(t, "awkward", asHCL), "cdk.tf"), "cdk.tf", hcl.InitialPos)
	require.Empty(t, diags)
	schemas := awkwardSchema(t).ResourceSchemas
	for _, typeName := range []string{"odd_shapes", "odd_names"} {
		spec := specOf(schemas[typeName].Block)
		assert.Equal(t, decodeResource(t, fromJSON, typeName, spec), decodeResource(t, fromHCL, typeName, spec))
	}
}

func dropComments(data any) {
	if object, ok := data.(map[string]any); ok {
		delete(object, "//")
		for _, member := range object {
			dropComments(member)
		}
	}
}

func decodeResource(t *testing.T, file *hcl.File, typeName string, spec hcldec.Spec) string {
	t.Helper()
	content, _, diags := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "resource", LabelNames: []string{"type", "name"}}}})
	require.Empty(t, diags)
	for _, block := range content.Blocks {
		if block.Labels[0] == typeName {
			value, diags := hcldec.Decode(block.Body, spec, &hcl.EvalContext{})
			require.Empty(t, diags)
			return value.GoString()
		}
	}
	require.Fail(t, "no resource of type "+typeName)
	return ""
}

func specOf(block *tfjson.SchemaBlock) hcldec.Spec {
	spec := hcldec.ObjectSpec{}
	for name, attribute := range block.Attributes {
		spec[name] = &hcldec.AttrSpec{Name: name, Type: attribute.AttributeType}
		if attribute.AttributeNestedType != nil {
			spec[name] = &hcldec.AttrSpec{Name: name, Type: cty.DynamicPseudoType}
		}
	}
	for name, nested := range block.NestedBlocks {
		spec[name] = &hcldec.BlockListSpec{TypeName: name, Nested: specOf(nested.Block)}
		if nested.NestingMode == tfjson.SchemaNestingModeMap {
			spec[name] = &hcldec.BlockMapSpec{TypeName: name, LabelNames: []string{"key"}, Nested: specOf(nested.Block)}
		}
	}
	return spec
}
