package model_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/testbed/testapp"
)

// fieldsOf returns a struct's fields by their names in JSON.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" {
			fields[name] = indirect(field.Type)
		} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
			for name, inner := range fieldsOf(field.Type) {
				fields[name] = inner
			}
		}
	}
	return fields
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// typeAt returns nil if the API has nothing at a path.
func typeAt(t reflect.Type, path []any) reflect.Type {
	for _, step := range path {
		field, isField := step.(string)
		switch {
		case isField && t.Kind() == reflect.Struct:
			if t = fieldsOf(t)[field]; t == nil {
				return nil
			}
		case isField && t.Kind() == reflect.Map, !isField && t.Kind() == reflect.Slice:
			t = indirect(t.Elem())
		default:
			return nil
		}
	}
	return t
}

// declare returns an object that has a value at a path of the table, and nothing else.
func declare(kind model.Kind, path string, value any) *model.Declaration {
	for _, step := range slices.Backward(strings.Split(path, ".")) {
		field, isList := strings.CutSuffix(step, "[]")
		if isList {
			value = []any{value}
		}
		value = map[string]any{field: value}
	}
	body := value.(map[string]any)
	body["apiVersion"], body["kind"] = testapp.Kinds()[kind.Name].Version, kind.Name
	return testapp.Declare(body)
}

func TestEveryReferenceIsAFieldOfTheAPI(t *testing.T) {
	for kind, rows := range model.References() {
		require.Contains(t, testapp.Kinds(), kind.Name)
		for _, row := range rows {
			var path []any
			for step := range strings.SplitSeq(strings.ReplaceAll(row.Path, "[]", ".[]"), ".") {
				if path = append(path, step); step == "[]" {
					path[len(path)-1] = 0
				}
			}
			allowed := []reflect.Type{reflect.TypeFor[string]()}
			var value any = "x"
			if row.Key != "" {
				allowed, value = []reflect.Type{reflect.TypeFor[map[string]string]()}, map[string]any{row.Key: "x"}
			} else if row.Selects {
				allowed, value = []reflect.Type{reflect.TypeFor[map[string]string](), reflect.TypeFor[metav1.LabelSelector]()}, tree.Unknown{}
			}
			assert.Contains(t, allowed, typeAt(testapp.Kinds()[kind.Name].Type, path), "%s %s", kind.Name, row.Path)

			assert.Equal(t, kind, model.New([]*model.Declaration{declare(kind, row.Path, value)}).Objects[0].Kind)
		}
	}
}

var (
	looksLikeReference = regexp.MustCompile(`(Ref|Selector|Selectors\[\]|ClassName|[cC]laimName|[sS]ecretName|AccountName|nodeName|serviceName|policyName)$`)
	// leftOut has the fields that look like references, and are none or are left out on purpose.
	leftOut = regexp.MustCompile(`\bstatus$|[fF]ield(Ref|Selector)$|fileKeyRef$|ephemeralContainers|\.objectSelector$|\.paramRef$|` +
		`scopeSelector$|manualSelector$|inlineVolumeSpec|^spec\.templateRef$`)
	writtenByControllers = []string{"Binding", "CSINode", "Event", "IPAddress", "Node", "ResourceSlice"}
)

func TestTheTableHasEveryFieldThatLooksLikeAReference(t *testing.T) {
	covered := map[string]bool{}
	for kind, rows := range model.References() {
		for _, row := range rows {
			covered[kind.Name+" "+strings.TrimSuffix(row.Path, ".name")] = true
		}
	}
	var walk func(kind, path string, at reflect.Type)
	walk = func(kind, path string, at reflect.Type) {
		switch {
		case leftOut.MatchString(path) || covered[kind+" "+path]:
		case at.Kind() == reflect.Slice:
			walk(kind, path+"[]", indirect(at.Elem()))
		case looksLikeReference.MatchString(path):
			t.Errorf("%s %s is not in the table", kind, path)
		case at.Kind() == reflect.Struct:
			for name, field := range fieldsOf(at) {
				walk(kind, strings.TrimPrefix(path+"."+name, "."), field)
			}
		}
	}
	for name, kind := range testapp.Kinds() {
		if !slices.Contains(writtenByControllers, name) {
			walk(name, "", kind.Type)
		}
	}
}

// A misspelt field would read as absent, and its rule would pass in silence.
func TestEveryPathInARuleIsAFieldOfTheAPI(t *testing.T) {
	structs := map[reflect.Type]bool{}
	var add func(reflect.Type)
	add = func(at reflect.Type) {
		if at.Kind() == reflect.Slice || at.Kind() == reflect.Map {
			add(indirect(at.Elem()))
		} else if at.Kind() == reflect.Struct && !structs[at] {
			structs[at] = true
			for _, field := range fieldsOf(at) {
				add(field)
			}
		}
	}
	for _, kind := range testapp.Kinds() {
		add(kind.Type)
	}
	add(reflect.TypeFor[autoscalingv1.HorizontalPodAutoscaler]())
	add(reflect.TypeFor[apiextensionsv1.CustomResourceDefinition]())
	exists := func(fields string) bool {
		path, _ := tree.ParsePath(fields)
		return slices.ContainsFunc(slices.Collect(maps.Keys(structs)), func(at reflect.Type) bool { return typeAt(at, path) != nil })
	}
	require.False(t, exists("spec.replica"))

	sources, err := filepath.Glob("../apprules/*.go")
	require.NoError(t, err)
	sources = append(sources, "references.go", "link.go", "app.go", "patches.go")
	files := token.NewFileSet()
	for _, source := range slices.DeleteFunc(sources, func(path string) bool {
		return strings.HasSuffix(path, "_test.go") || strings.HasSuffix(path, "monitors.go") // That one reads custom kinds.
	}) {
		file, err := parser.ParseFile(files, source, nil, 0)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall || len(call.Args) != 1 {
				continue
			}
			method, isMethod := call.Fun.(*ast.SelectorExpr)
			literal, isLiteral := call.Args[0].(*ast.BasicLit)
			if isMethod && isLiteral && (method.Sel.Name == "Get" || method.Sel.Name == "Pod") {
				fields, _ := strconv.Unquote(literal.Value)
				assert.True(t, exists(fields), "%s: no struct of the API has %s", files.Position(call.Pos()), fields)
			}
		}
	}
}
