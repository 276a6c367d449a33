package customtypes

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/k8s/custom"
)

func define(t require.TestingT, kind string, versions ...string) *custom.Definition {
	var manifest map[string]any
	require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %ss.a-b.io},
spec: {group: a-b.io, scope: Namespaced, names: {kind: %s, plural: %[1]ss}, versions: [%[3]s]}}`, strings.ToLower(kind), kind, strings.Join(versions, ", ")), &manifest))
	definition, faults := custom.ReadDefinition(manifest)
	require.Empty(t, faults)
	return definition
}

func stored(properties string) string {
	return "{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {" + properties + "}}}}"
}

// declarations returns what each name of a package stands for: a constant's value, an alias's
// type, or as Type.Member a field's type and tag. It fails on a name that is declared twice.
func declarations(t require.TestingT, definitions ...*custom.Definition) map[string]string {
	files, _, err := Generate(definitions)
	require.NoError(t, err)
	declared := map[string]string{}
	add := func(name, meaning string) {
		require.NotContains(t, declared, name)
		declared[name] = meaning
	}
	for name, text := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		require.NoError(t, err)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Recv == nil {
					add(node.Name.Name, "func")
				} else {
					add(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*")+"."+node.Name.Name, "method")
				}
			case *ast.ValueSpec:
				if node.Names[0].Name != "_" {
					add(node.Names[0].Name, types.ExprString(node.Values[0]))
				}
			case *ast.TypeSpec:
				body, isStruct := node.Type.(*ast.StructType)
				if !isStruct {
					add(node.Name.Name, "= "+types.ExprString(node.Type))
					break
				}
				add(node.Name.Name, "struct")
				for _, field := range body.Fields.List {
					if field.Tag != nil && field.Names[0].IsExported() {
						add(node.Name.Name+"."+field.Names[0].Name, types.ExprString(field.Type)+" "+field.Tag.Value)
					}
				}
			}
			return true
		})
	}
	return declared
}

func TestEachServedVersionGetsAPackageWhateverTheOrder(t *testing.T) {
	other := func(name string, served bool) string {
		return fmt.Sprintf("{name: %s, served: %t, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object}}}", name, served)
	}
	a, _, err := Generate([]*custom.Definition{define(t, "Box", other("v1beta1", true), stored(""), other("v2", false)), define(t, "Jar", stored(""))})
	require.NoError(t, err)
	b, _, err := Generate([]*custom.Definition{define(t, "Jar", stored("")), define(t, "Box", other("v2", false), stored(""), other("v1beta1", true))})
	require.NoError(t, err)
	assert.Equal(t, a, b)
	assert.Equal(t, []string{"a-b.io/v1/boxs.package.gen.go", "a-b.io/v1/jars.package.gen.go", "a-b.io/v1beta1/boxs.package.gen.go"},
		slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(name string) bool { return !strings.Contains(name, ".package.") }))
	assert.Contains(t, string(a["a-b.io/v1beta1/boxs.package.gen.go"]), "\npackage abv1beta1\n")
	assert.Contains(t, string(a["a-b.io/v1beta1/boxs.package.gen.go"]), "// Deprecated: a-b.io/v1beta1 Box is deprecated.\nfunc NewBox(")
}

func TestALaterVersionKeepsEveryName(t *testing.T) {
	const place = "{type: object, properties: {host: {type: string}}}"
	before := declarations(t, define(t, "Box", stored("spec: {type: object, properties: {pod_class: {type: string}, mode: {type: string, enum: [keep]}, to: "+place+", via: "+place+"}}")),
		define(t, "JarConfig", stored("")))
	assert.Equal(t, "= BoxSpecTo", before["BoxSpecVia"])
	after := declarations(t, define(t, "Box", stored("spec: {type: object, properties: {podClass: {type: string}, pod_class: {type: string}, mode: {type: string, enum: [Keep, keep]}, "+
		"from: "+place+", to: "+place+", via: {type: object, properties: {host: {type: string}, port: {type: integer}}}}}")),
		define(t, "JarConfig", stored("")), define(t, "Jar", stored("")), define(t, "Bag", stored("first: "+place)))
	for name, meaning := range before {
		owner, member, _ := strings.Cut(name, ".")
		if shared, isAlias := strings.CutPrefix(after[owner], "= "); isAlias {
			name = strings.TrimSuffix(shared+"."+member, ".")
		}
		if assert.Contains(t, after, name) && !strings.HasPrefix(meaning, "= ") {
			assert.Equal(t, meaning, after[name], name)
		}
	}
}

func TestNamesThatCollide(t *testing.T) {
	const empty = "{type: object}"
	assert.Subset(t, declarations(t, define(t, "Box", stored(
		"Name: {type: string}, name: {type: string}, a-b: {type: string}, a_b: {type: string}, 2fa: {type: string}, count: {type: string}, setName: {type: string}, "+
			"tlsKey: "+empty+", tls: {type: object, properties: {key: "+empty+"}}, config: "+empty+", code: {type: integer, enum: [301, -1]}"))), map[string]string{
		"BoxConfig.Name": "*string `tf:\"name,inline\"`", "BoxConfig.Name_": "*string `tf:\"Name,inline\"`",
		"BoxConfig.A_b": "*string `tf:\"a_b,inline\"`", "BoxConfig.ADashB": "*string `tf:\"a-b,inline\"`",
		"BoxConfig.X2fa": "*string `tf:\"2fa,inline\"`", "BoxConfig.CountAttribute": "*string `tf:\"count,inline\"`", "Box.SetTfName": "method",
		"BoxConfig.TlsKey": "*BoxTlsKey `tf:\"tlsKey,inline\"`", "BoxTls.Key": "*Box_Tls_Key `tf:\"key\"`", "BoxConfig.Config": "*Box_Config `tf:\"config,inline\"`",
		"BoxCode301": "301", "BoxCode_Dash1": "-1",
	})
}

func TestASharedTypeHasTheDescriptionsOfAllItsPlaces(t *testing.T) {
	place := func(text string) string {
		return "{type: object, properties: {name: {type: string, description: " + text + "}}}"
	}
	files, _, err := Generate([]*custom.Definition{define(t, "Box", stored("a: "+place("A Secret.")+", b: "+place("A ConfigMap.")+", c: "+place("A Secret.")))})
	require.NoError(t, err)
	assert.Contains(t, string(files["a-b.io/v1/boxs.structs.gen.go"]), "\t// A Secret.\n\t//\n\t// In a [BoxB]: A ConfigMap.\n\tName *string")
	assert.NotContains(t, string(files["a-b.io/v1/boxs.schema.gen.go"]), "Secret")
}

func TestAnyKeysAndTextGiveDistinctNamesAndStayText(t *testing.T) {
	text := rapid.OneOf(rapid.StringOfN(rapid.RuneFrom([]rune("aA_.-`\"\\,/*\n\r1é名\ufeff")), 0, 4, -1),
		rapid.SampledFrom([]string{"list", "aList", "aMap", "aInput", "setA", "putA", "config", "validate", "validateAttribute", "additionalProperties", "wait", "\n}\nfunc init() {"}))
	var properties func(t *rapid.T, depth int) string
	properties = func(t *rapid.T, depth int) string {
		var all []string
		for _, key := range rapid.SliceOfNDistinct(text, 0, 5, rapid.ID).Draw(t, "keys") {
			value := fmt.Sprintf("{type: string, description: %+q, enum: [%+q, %+q]}", text.Draw(t, "description"), text.Draw(t, "value"), text.Draw(t, "value"))
			if depth > 0 && rapid.Bool().Draw(t, "nested") {
				value = fmt.Sprintf(rapid.SampledFrom([]string{"%s", "{type: array, items: %s}", "{type: object, additionalProperties: %s}"}).Draw(t, "holder"),
					"{type: object, properties: {"+properties(t, depth-1)+"}}")
			}
			all = append(all, fmt.Sprintf("%+q: %s", key, value))
		}
		return strings.Join(all, ", ")
	}
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		assert.NotContains(t, declarations(t, define(t, "Box", stored(properties(t, 2)))), "init")
	})
}
