package parity

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
)

// planOutline has every field of a Go struct, whatever the provider's schema says.
func planOutline(plan *schema.Struct) outline {
	names := outline{}
	if plan != nil {
		for _, field := range plan.Fields {
			names[field.Name] = planOutline(field.Type.Innermost())
		}
	}
	return names
}

func (m *maker) config(s subject) any {
	typ := s.configType()
	return typed(m.value(typ, planOutline(typ.Struct)), typ, nil).Interface()
}

func TestEveryField(t *testing.T) {
	blocks := blocksOf(testbed.Schema(t, testbed.Kubernetes))
	m := newMaker(1, 1)
	// Terraform is slow to print thousands of complaints, and the provider has few about these values.
	m.text, m.key, m.numbers = func() string { return "${var.text}" }, func() string { return "key" }, []float64{1}
	result := synthesize(t, func(stack cdktf.TerraformStack) {
		for _, s := range subjects {
			created := s.create(stack, new(s.keyword+"_"+s.name), m.config(s))
			if provider, ok := created.(*provider.KubernetesProvider); ok {
				provider.ResetAlias() // It is Terraform's own, and in no schema.
			}
		}
	})
	t.Parallel()
	document := parseJSON(t, result.json)

	t.Run("matches the schema", func(t *testing.T) {
		audit := &audit{t: t}
		var names []string
		for _, s := range subjects {
			names = append(names, s.String())
			body := dig(document, s.keyword, s.name, s.keyword+"_"+s.name)
			if s.keyword == "provider" {
				body = dig(document, s.keyword, s.name, 0)
			}
			require.Contains(t, blocks, s.String())
			audit.block(s.String(), body, blocks[s.String()])
		}
		assert.ElementsMatch(t, slices.Collect(maps.Keys(blocks)), names)
		t.Logf("%d constructs, %d attributes, %d blocks", len(names), audit.attributes, audit.blocks)
	})

	t.Run("terraform validate finds no fault of structure", func(t *testing.T) {
		workspace := testbed.NewWorkspace(t, testbed.Terraform)
		workspace.Write("main.tf.json", toJSON(t, object{
			"terraform": dig(document, "terraform"), "provider": dig(document, "provider"), "variable": object{"text": object{"type": "string"}},
		}))
		// It parses a complaint's file anew each time, so the files are small.
		for _, s := range subjects {
			if s.keyword != "provider" {
				workspace.Write(s.String()+".tf.json", toJSON(t, object{s.keyword: object{s.name: dig(document, s.keyword, s.name)}}))
			}
		}
		// These show that Terraform got as far as decoding, and that its complaints are recognised.
		workspace.Write("wrong.tf.json", `{"resource": {"kubernetes_namespace_v1": {
			"unknown":  {"metadata": {"nam": "a"}},
			"mistyped": {"metadata": {"labels": ["a"]}},
			"missing":  {}
		}}}`)
		workspace.Init()

		faults := map[string][]string{}
		for _, diagnostic := range workspace.Diagnostics() {
			if isStructural(diagnostic) {
				faults[diagnostic.Range.Filename] = append(faults[diagnostic.Range.Filename], diagnostic.Summary+": "+diagnostic.Detail)
			}
		}
		assert.Len(t, faults["wrong.tf.json"], 3)
		delete(faults, "wrong.tf.json")
		assert.Empty(t, faults)
	})
}

// isStructural tells Terraform's complaints about names, types and numbers of blocks from the provider's about values.
func isStructural(diagnostic tfjson.Diagnostic) bool {
	starts := []string{
		"Extraneous", "Unsupported", "Incorrect", "Unsuitable", "Missing required", "Missing block", "Insufficient", "Too many", "Duplicate",
		"Invalid resource type", "Invalid data source", "Invalid ephemeral", "Value for unconfigurable",
	}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(diagnostic.Summary, start) })
}

// audit compares JSON with a schema. Unlike Terraform it converts nothing, and wants all that can be set.
type audit struct {
	t                  *testing.T
	attributes, blocks int
}

func (a *audit) block(path string, data any, block *tfjson.SchemaBlock) {
	body, isObject := data.(object)
	if !assert.True(a.t, isObject, "%s should be an object, but is %v", path, data) {
		return
	}
	a.blocks++
	for name := range body {
		attribute := block.Attributes[name]
		if name != "//" && block.NestedBlocks[name] == nil && (attribute == nil || !attribute.Required && !attribute.Optional) {
			a.t.Errorf("%s.%s cannot be set in the provider's schema", path, name)
		}
	}
	for name, attribute := range block.Attributes {
		if !attribute.Required && !attribute.Optional {
			continue
		}
		a.attributes++
		if nested := attribute.AttributeNestedType; nested != nil {
			a.nested(path+"."+name, body[name], nested.NestingMode == tfjson.SchemaNestingModeSingle, &tfjson.SchemaBlock{Attributes: nested.Attributes})
		} else if !hasType(body[name], attribute.AttributeType) {
			a.t.Errorf("%s.%s should be a %s, but is %v", path, name, attribute.AttributeType.FriendlyName(), body[name])
		}
	}
	for name, nested := range block.NestedBlocks {
		a.nested(path+"."+name, body[name], nested.NestingMode == tfjson.SchemaNestingModeSingle || nested.MaxItems == 1, nested.Block)
	}
}

func (a *audit) nested(path string, data any, single bool, block *tfjson.SchemaBlock) {
	if !single {
		data = dig(data, 0)
	}
	a.block(path, data, block)
}

func hasType(data any, typ cty.Type) bool {
	if typ == cty.DynamicPseudoType {
		return data != nil
	}
	switch data := data.(type) {
	case string:
		return typ == cty.String
	case float64:
		return typ == cty.Number
	case bool:
		return typ == cty.Bool
	case []any:
		return (typ.IsListType() || typ.IsSetType()) && hasType(data[0], typ.ElementType())
	case object:
		for key, member := range data {
			fits := typ.IsMapType() && hasType(member, typ.ElementType()) ||
				typ.IsObjectType() && typ.HasAttribute(key) && hasType(member, typ.AttributeType(key))
			if !fits {
				return false
			}
		}
		return typ.IsMapType() || typ.IsObjectType() && len(data) == len(typ.AttributeTypes())
	default:
		return false
	}
}
