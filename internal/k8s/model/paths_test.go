package model_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/k8s/apprules"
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

// holdToAPI fails the test for each path that is read and that the object's type lacks. It returns the steps that were taken.
func holdToAPI(t *testing.T) map[string]bool {
	taken, failed := map[string]bool{}, map[string]bool{}
	model.Watch(t, func(v model.Value, step string) {
		o := v.Object()
		kind, builtIn := testapp.Kinds()[o.Kind.Name]
		if o.Body["apiVersion"] == "autoscaling/v1" {
			kind.Type = reflect.TypeFor[autoscalingv1.HorizontalPodAutoscaler]()
		} else if o.Kind.Name == "CustomResourceDefinition" {
			kind.Type = reflect.TypeFor[apiextensionsv1.CustomResourceDefinition]()
		}
		if !builtIn || step == "apiVersion" && len(v.Path()) == 1 || typeAt(kind.Type, v.Path()) != nil {
			taken[step] = true
		} else if problem := fmt.Sprint(o.Kind.Name, " has no ", v.Path()); !failed[problem] {
			failed[problem] = true
			t.Error(problem)
		}
	})
	return taken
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
	return &model.Declaration{Body: body}
}

func TestEveryReferenceIsAFieldOfTheAPI(t *testing.T) {
	holdToAPI(t)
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
				allowed, value = []reflect.Type{reflect.TypeFor[map[string]string](), reflect.TypeFor[metav1.LabelSelector]()}, model.Unknown{}
			}
			assert.Contains(t, allowed, typeAt(testapp.Kinds()[kind.Name].Type, path), "%s %s", kind.Name, row.Path)

			// This reads the fields beside the name too.
			declarations := []*model.Declaration{declare(kind, row.Path, value)}
			assert.Equal(t, kind, model.New(declarations, nil).Objects[0].Kind)
			apprules.Check(declarations, apprules.Options{})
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
	taken := holdToAPI(t)
	archives, err := filepath.Glob("../apprules/testdata/*.txtar")
	require.NoError(t, err)
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		for _, file := range archive.Files {
			if file.Name != "findings" {
				declarations, _ := testapp.Read(t, file.Name, string(file.Data))
				apprules.Check(declarations, apprules.Options{})
			}
		}
	}

	sources, err := filepath.Glob("../apprules/*.go")
	require.NoError(t, err)
	files := token.NewFileSet()
	for _, source := range slices.DeleteFunc(sources, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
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
				assert.True(t, taken[fields] || method.Sel.Name == "Pod" && taken["spec.template."+fields],
					"%s: no case reads %s", files.Position(call.Pos()), fields)
			}
		}
	}
}
