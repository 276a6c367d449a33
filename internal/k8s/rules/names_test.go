package rules_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
)

// At run time a field that a block lacks reads as unset, since one rule serves every version of a
// resource. So a misspelt name would turn its rule off without a sound, but for this test. A name
// passes if at least one of the blocks that it is used on has it.
func TestEveryNameInARuleIsInTheSchemas(t *testing.T) {
	assert.Empty(t, wrongNames(parseRules(t, ""), rules.Declarations()))
}

func TestEveryFieldInASentenceOrAnEnumIsInTheSchemas(t *testing.T) {
	for key := range rules.ServerEnums {
		at := strings.LastIndex(key, ".")
		assert.NotEmpty(t, schemas().byKind[key[:at]].field(key[at+1:]), key)
	}
	inBraces := regexp.MustCompile(`\{([a-z][\w.]*)\}`)
	for _, file := range parseRules(t, "").files {
		for n := range ast.Preorder(file) {
			if literal, is := n.(*ast.BasicLit); is {
				for _, match := range inBraces.FindAllStringSubmatch(literal.Value, -1) {
					for name := range strings.SplitSeq(match[1], ".") {
						assert.True(t, schemas().fields[name], "%s in %s", name, literal.Value)
					}
				}
			}
		}
	}
}

func TestAWrongNameInADeclarationIsFound(t *testing.T) {
	source, pod, text := parseRules(t, ""), []string{"podspec.PodSpec"}, []schema.Kind{schema.String}
	for want, declaration := range map[string]rules.Declaration{
		"no block is a podspec.Pod":              {Kinds: []string{"podspec.Pod"}},
		"has no host_name":                       {Kinds: pod, Paths: []string{"host_name"}},
		"has no container.image":                 {Kinds: pod, Paths: []string{"container.image"}},
		"has no nam in its items":                {Kinds: pod, Paths: []string{"volume"}, ItemFields: []string{"nam"}},
		"wrong type for active_deadline_seconds": {Kinds: pod, Paths: []string{"active_deadline_seconds"}, Takes: text, PerItem: true},
	} {
		assert.Contains(t, fmt.Sprint(wrongNames(source, []rules.Declaration{declaration})), want)
	}
}

func TestAWrongNameInAFunctionIsFound(t *testing.T) {
	declarations := []rules.Declaration{{Kinds: []string{"podspec.PodSpec"}, Calls: "sample"}}
	for body, want := range map[string]string{
		`if false { pod.At("dns_config", "server") }`:                   `"server"`,
		`for _, v := range pod.Get("volume").Items() { v.Get("args") }`: `"args"`,
		`first(pod.Get("volume")).Owner().Get("name")`:                  `"name"`,
		`for _, name := range []string{"os", "oss"} { pod.Get(name) }`:  `"oss"`,
		`r.atLeastOne(pod, "os", "name")`:                               `"name"`,
		`switch kindOf(pod.Owner()) { case "pod", "pods": }`:            `"pods"`,
		`_ = pod.Schema().Subject == "kubernetes_pod_v3"`:               `"kubernetes_pod_v3"`,
		`r.valid(pod.Get("active_deadline_seconds"), dnsName)`:          "wrong type",
		`pod.Get(os.Getenv(variable))`:                                  "cannot tell",
		`}; func stray(pod *node) { pod.Get("os")`:                      "cannot tell",
	} {
		source := parseRules(t, "package rules; func sample(pod *node, r reporter) {"+body+"}")
		wrong := slices.DeleteFunc(wrongNames(source, declarations), func(fault string) bool { return !strings.Contains(fault, "extra.go") })
		if assert.NotEmpty(t, wrong, body) {
			assert.Contains(t, wrong[0], want)
		}
	}
}

// wrongNames returns each name, in declarations and in the functions that they call, that the schemas lack.
func wrongNames(source source, declarations []rules.Declaration) (wrong []string) {
	flow := newFlow(source)
	for _, d := range declarations {
		fail := func(format string, args ...any) { wrong = append(wrong, d.Rule+": "+fmt.Sprintf(format, args...)) }
		blocks := typeSet{}
		for _, kind := range d.Kinds {
			if !schemas().judged[judgedKind{kind, d.InBody}] && kind != "*" {
				fail("no block is a %s", kind)
			}
			maps.Copy(blocks, schemas().byKind[kind])
		}
		passed := typeSet{}
		if len(d.Paths) == 0 {
			passed = blocks
		}
		for _, path := range d.Paths {
			values := blocks
			for name := range strings.SplitSeq(path, ".") {
				values = values.field(name)
			}
			if d.PerItem {
				values = values.leaves()
			}
			if len(values) == 0 {
				fail("%s has no %s", d.Kinds, path)
			} else if len(d.Takes) > 0 && !slices.ContainsFunc(d.Takes, values.hold) {
				fail("the requirement is of the wrong type for %s", path)
			}
			for _, name := range d.ItemFields {
				if len(values.items().field(name)) == 0 {
					fail("%s has no %s in its items", path, name)
				}
			}
			maps.Copy(passed, values)
		}
		flow.call(nil, d.Calls, []value{{typeSet: passed}})
	}
	flow.call(nil, "checkDecoded", []value{{typeSet: schemas().byKind["manifest"]}, {typeSet: schemas().byKind["*"]}})
	flow.call(nil, "unjudged", []value{{typeSet: schemas().byKind["*"]}})
	return append(wrong, flow.faults()...)
}

// An ownedType is a type of value in the schemas. Its owner is nil where any block that holds the type may be it.
type (
	ownedType struct{ typ, owner *schema.Type }
	typeSet   map[ownedType]bool
)

func (s typeSet) field(name string) typeSet {
	found := typeSet{}
	for at := range s {
		if field := at.typ.Struct.Field(name); field != nil {
			found[ownedType{field.Type, at.typ}] = true
		}
	}
	return found
}

func (s typeSet) items() typeSet {
	found := typeSet{}
	for at := range s {
		switch {
		case at.typ.Kind == schema.Dynamic:
			found[at] = true
		case at.typ.Elem != nil:
			found[ownedType{at.typ.Elem, at.owner}] = true
		case at.typ.Struct != nil:
			for _, field := range at.typ.Struct.Fields {
				found[ownedType{field.Type, at.typ}] = true
			}
		}
	}
	return found
}

// leaves puts the items of each list or map in its place.
func (s typeSet) leaves() typeSet {
	found := typeSet{}
	for at := range s {
		if at.typ.Elem != nil {
			at.typ = at.typ.Elem
		}
		found[at] = true
	}
	return found
}

func (s typeSet) owners() typeSet {
	found := typeSet{}
	for at := range s {
		if at.owner != nil {
			found[ownedType{typ: at.owner}] = true
			continue
		}
		for _, owner := range schemas().owners[at.typ.Struct] {
			found[ownedType{typ: owner}] = true
		}
	}
	return found
}

func (s typeSet) hold(kind schema.Kind) bool {
	for at := range s {
		if at.typ.Kind == kind || at.typ.Kind == schema.Dynamic {
			return true
		}
	}
	return false
}

type schemaIndex struct {
	roots                   typeSet
	byKind                  map[string]typeSet
	owners                  map[*schema.Struct][]*schema.Type
	kinds, subjects, fields map[string]bool
	judged                  map[judgedKind]bool
}

// judgedKind is an API type, or a kind of block in a config.
type judgedKind struct {
	name   string
	inBody bool
}

var schemas = sync.OnceValue(func() *schemaIndex {
	index := &schemaIndex{
		roots: typeSet{}, byKind: map[string]typeSet{"*": {}}, owners: map[*schema.Struct][]*schema.Type{},
		kinds: map[string]bool{"": true}, judged: map[judgedKind]bool{}, subjects: map[string]bool{}, fields: map[string]bool{},
	}
	configs := []reflect.Type{reflect.TypeFor[provider.KubernetesProviderConfig]()}
	for _, entry := range catalog.Resources {
		configs = append(configs, entry.Config)
	}
	for _, entry := range catalog.DataSources {
		configs = append(configs, entry.Config)
	}
	for _, config := range configs {
		root := schema.TypeOf(reflect.PointerTo(config))
		index.roots[ownedType{typ: root}] = true
		index.add(root)
	}
	for _, resource := range append([]*fields.Resource{{APIVersion: "apps/v1", Kind: "ReplicaSet"}}, fields.Resources...) {
		roots := []*fields.Block{fields.RootFor(resource.APIVersion, resource.Kind)}
		if resource.Type != "" {
			roots = append(roots, resource.Root())
		}
		for _, root := range roots {
			index.roots[ownedType{typ: root.Body}] = true
			index.add(root.Body)
		}
	}
	index.add(fields.BlockOf("volume.PersistentSource").Body)
	return index
})

func (index *schemaIndex) add(block *schema.Type) {
	at, kind := ownedType{typ: block}, fields.Kind(block.Struct.Subject)
	if index.byKind["*"][at] {
		return
	}
	if index.byKind[kind] == nil {
		index.byKind[kind] = typeSet{}
	}
	index.byKind["*"][at], index.byKind[kind][at] = true, true
	index.judged[judgedKind{kind, fields.BlockIn(block.Struct) != nil}] = true
	index.kinds[kind], index.subjects[block.Struct.Subject] = true, true
	for _, field := range block.Struct.Fields {
		index.fields[field.Name] = true
		if inner := field.Type.Innermost(); inner != nil {
			index.owners[inner] = append(index.owners[inner], block)
			typ := field.Type
			for typ.Elem != nil {
				typ = typ.Elem
			}
			index.add(typ)
		}
	}
}

// source is the package's own code.
type source struct {
	positions *token.FileSet
	files     []*ast.File
}

func parseRules(t *testing.T, extra string) source {
	t.Helper()
	names, err := filepath.Glob("*.go")
	require.NoError(t, err)
	parsed := source{positions: token.NewFileSet()}
	add := func(name, text string) {
		file, err := parser.ParseFile(parsed.positions, name, text, parser.SkipObjectResolution)
		require.NoError(t, err)
		parsed.files = append(parsed.files, file)
	}
	for _, name := range names {
		// What the requirements read is in their declarations.
		if !strings.HasSuffix(name, "_test.go") && name != "requirements.go" && name != "reporter.go" {
			add(name, read(t, name))
		}
	}
	if extra != "" {
		add("extra.go", extra)
	}
	return parsed
}
