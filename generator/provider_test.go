package generator_test

import (
	"encoding/json"
	"flag"
	"go/parser"
	"go/printer"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/kubesynth/kubesynth/generator"
)

func folders(files generator.Files) []string {
	found := map[string]bool{}
	for name := range files {
		found[path.Dir(name)] = true
	}
	return slices.Sorted(maps.Keys(found))
}

func TestEveryTypeGetsAFolderOfItsOwn(t *testing.T) {
	files, err := generator.Provider(awkwardSchema(t), awkwardOptions)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"auxresource", "data_odd_shapes_tf", "ephemeraloddshapes", "funcresource", "functions", "functionsresource", "impl", "internalresource",
		"meta", "names", "namesconfig", "namesrule", "odd", "odd_a_bc_tf", "odd_ab_c_tf", "odd_data_odd_shapes_tf",
		"provider", "providerresource", "shapes", "x3d",
	}, folders(files))
}

func TestOnlyGivesTheSameFilesAsTheWhole(t *testing.T) {
	whole, err := generator.Provider(awkwardSchema(t), awkwardOptions)
	require.NoError(t, err)
	for only, want := range map[string][]string{
		"odd_names_rule,odd_a_bc": {"functions", "namesrule", "odd_a_bc_tf", "provider"},
		"odd_shapes":              {"data_odd_shapes_tf", "ephemeraloddshapes", "functions", "provider", "shapes"},
		"data.odd_shapes":         {"data_odd_shapes_tf", "functions", "provider"},
	} {
		options := awkwardOptions
		options.Only = strings.Split(only, ",")
		files, err := generator.Provider(awkwardSchema(t), options)
		require.NoError(t, err)
		assert.Equal(t, want, folders(files))
		for name, source := range files {
			assert.Equal(t, string(whole[name]), string(source), name)
		}
	}
}

func TestVersionConstraint(t *testing.T) {
	for version, want := range map[string]string{"7.33.0": "~> 7.33", "0.4.1": "~> 0.4.1", "2.0.0-beta1": "2.0.0-beta1"} {
		files, err := generator.Provider(&tfjson.ProviderSchema{}, generator.ProviderOptions{Source: "acme/odd", Version: version})
		require.NoError(t, err)
		assert.Contains(t, string(files["provider/package.gen.go"]), `"acme/odd", "`+want+`"`)
	}
}

func TestBadSchemasAreRefused(t *testing.T) {
	nested := func(open, innermost, end string) string {
		return strings.Repeat(open, 200) + innermost + strings.Repeat(end, 200)
	}
	attribute := func(body string) string { return `{"odd_x": {"block": {"attributes": {"a": ` + body + `}}}}` }
	for _, test := range []struct{ resources, want string }{
		{`{"../odd_x": {}}`, "not a valid name"},
		{`{"odd_x;func(){}": {}}`, "not a valid name"},
		{`{"odd_x": {"block": {"attributes": {"a` + "`" + `b": {"type": "string"}}}}}`, "not a valid name"},
		{`{"odd_x": {"block": {"block_types": {"a": null}}}}`, "the block a is null"},
		{`{"odd_x": {"block": {"block_types": {"a": {"nesting_mode": "ring"}}}}}`, `a has the unknown nesting mode "ring"`},
		{`{"odd_x": {"block": ` + nested(`{"block_types": {"a": {"nesting_mode": "list", "block": `, "{}", "}}}") + `}}`, "limit of 100 levels"},
		{attribute(`null`), "a has no type"},
		{attribute(`{"type": ["object", {"b,required": "string"}]}`), "not a valid name"},
		{attribute(`{"type": ` + nested(`["list", `, `"string"`, "]") + `}`), "limit of 100 levels"},
		{attribute(`{"type": ` + nested(`["object", {"a": `, `"string"`, "}]") + `}`), "limit of 100 levels"},
	} {
		var schema tfjson.ProviderSchema
		require.NoError(t, json.Unmarshal([]byte(test.resources), &schema.ResourceSchemas))
		_, err := generator.Provider(&schema, awkwardOptions)
		assert.ErrorContains(t, err, test.want)
	}
}

// code returns generated files without their comments, having checked that none is a directive.
func code(t require.TestingT, files generator.Files) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		assert.NotRegexp(t, `(?m)^\s*//(\S| ?\+build)`, string(files[name]))
		file, err := parser.ParseFile(token.NewFileSet(), name, files[name], 0)
		require.NoError(t, err)
		require.NoError(t, printer.Fprint(&text, token.NewFileSet(), file))
	}
	return text.String()
}

func TestDescriptionsStayInComments(t *testing.T) {
	generate := func(t require.TestingT, text string) string {
		attributes := map[string]*tfjson.SchemaAttribute{
			"set": {AttributeType: cty.String, Optional: true, Description: text},
			"got": {AttributeType: cty.String, Computed: true, Description: text},
		}
		block := &tfjson.SchemaBlock{Description: text, Attributes: attributes, NestedBlocks: map[string]*tfjson.SchemaBlockType{
			"inner": {NestingMode: tfjson.SchemaNestingModeList, Block: &tfjson.SchemaBlock{Description: text, Attributes: attributes}},
		}}
		files, err := generator.Provider(&tfjson.ProviderSchema{
			ResourceSchemas: map[string]*tfjson.Schema{"odd_x": {Block: block}},
			Functions: map[string]*tfjson.FunctionSignature{"f": {
				Description: text, DeprecationMessage: text, ReturnType: cty.String,
				Parameters: []*tfjson.FunctionParameter{{Name: "p", Description: text, Type: cty.String}},
			}},
		}, awkwardOptions)
		require.NoError(t, err)
		return code(t, files)
	}
	want := generate(t, "Plain.")
	pieces := rapid.SampledFrom([]string{
		"\n", "\r", " ", "\t", "\x00", "\xff", "\uFEFF", "\u2028", "*/", "/*", "//", "`", `"`, "%s", "}", "#", "- ", "[a]: b",
		"go:generate x", "go:build x", "+build x", "line a.go:1", "var X int", strings.Repeat("long", 30),
	})
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		assert.Equal(t, want, generate(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "description"), "")))
	})
}
