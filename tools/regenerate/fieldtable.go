package main

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// fieldTable returns the generated part of package fields, whose type entry describes the format.
func fieldTable(schema *tfjson.ProviderSchema) ([]byte, error) {
	types, err := apiTypes()
	if err != nil {
		return nil, err
	}
	blocks := blockTable{}
	for _, terraformType := range slices.Sorted(maps.Keys(schema.ResourceSchemas)) {
		apiType, listed := types[terraformType]
		if !listed {
			return nil, fmt.Errorf("fields.Resources lacks %s; add it", terraformType)
		}
		blocks.add(terraformType, schema.ResourceSchemas[terraformType].Block, apiType, apiFields(apiType))
	}
	source := fmt.Appendf(nil, "%s\n\npackage fields\n\nvar table = []entry{\n", strings.TrimSpace(outdir.Header(owner)))
	for _, id := range slices.Sorted(maps.Keys(blocks)) {
		source = fmt.Appendf(source, "\t{%q, `\n%s`},\n", id, blocks[id])
	}
	return append(source, "}\n"...), nil
}

// blockTable holds the rows of each block by its id.
type blockTable map[string]string

// add joins a Terraform block with fields of an API struct, and returns the id. Either may be nil.
func (t blockTable) add(subject string, block *tfjson.SchemaBlock, apiType reflect.Type, unmatched []object.Field) string {
	typeName := ""
	if apiType != nil {
		typeName = fields.TypeName(apiType)
	}
	var rows []string
	for _, a := range arguments(block) {
		api, shape, child := "-", "-", "-"
		var matched []object.Field
		if fields.IsExtraLevel(subject, a.name) {
			a.flag("inline", true)
			matched, unmatched = match(arguments(a.inner), typeName, unmatched)
			child = t.add(childSubject(subject, a), a.inner, apiType, matched)
		} else if matched, unmatched = match([]*argument{a}, typeName, unmatched); len(matched) > 0 {
			var inner reflect.Type
			api = matched[0].Name
			if shape, inner = shapeOf(typeName, matched[0]); a.inner != nil {
				child = t.add(childSubject(subject, a), a.inner, inner, apiFields(inner))
			}
		} else if a.inner != nil {
			child = t.add(childSubject(subject, a), a.inner, nil, nil)
		}
		rows = append(rows, fmt.Sprintln(a.name, a.typ, cmp.Or(strings.Join(a.flags, ","), "-"), api, shape, child))
	}
	for _, lacked := range unmatched {
		shape, inner := shapeOf(typeName, lacked)
		child := "-"
		if inner != nil {
			child = t.add("", nil, inner, apiFields(inner))
		}
		rows = append(rows, fmt.Sprintln("- - -", lacked.Name, shape, child))
	}
	return t.store(subject+"/"+typeName, strings.Join(rows, ""))
}

func (t blockTable) store(pair, rows string) string {
	id := pair
	for shapes := 2; ; shapes++ {
		if stored, taken := t[id]; !taken || stored == rows {
			t[id] = rows
			return id
		}
		id = fmt.Sprint(pair, "#", shapes)
	}
}

func childSubject(subject string, a *argument) string {
	if !a.isBlock() {
		return subject + "." + a.name
	}
	return fields.Subject(subject+"."+a.name, fieldNames(a.inner))
}

func apiFields(apiType reflect.Type) []object.Field {
	if apiType == nil {
		return nil
	}
	return object.Fields(apiType)
}

// match parts the API fields that some arguments stand for from the rest.
func match(candidates []*argument, apiType string, all []object.Field) (matched, rest []object.Field) {
	for _, api := range all {
		if slices.ContainsFunc(candidates, func(a *argument) bool { return standsFor(a, apiType, api.Name) }) {
			matched = append(matched, api)
		} else {
			rest = append(rest, api)
		}
	}
	return matched, rest
}

// standsFor ignores case and underscores, since the two sides split acronyms differently. The
// provider names most blocks in the singular.
func standsFor(a *argument, apiType, apiName string) bool {
	if rename := fields.ExceptionOf(apiType, apiName).Rename; rename != "" {
		return a.name == rename
	}
	letters, wanted := strings.ReplaceAll(a.name, "_", ""), strings.ToLower(apiName)
	plurals := []string{letters + "s", letters + "es", strings.TrimSuffix(letters, "y") + "ies"}
	return letters == wanted || a.isBlock() && slices.Contains(plurals, wanted)
}

var leafShapes = map[reflect.Type]fields.Shape{
	reflect.TypeFor[resource.Quantity]():  fields.Quantity,
	reflect.TypeFor[intstr.IntOrString](): fields.IntOrString,
	reflect.TypeFor[metav1.Time]():        fields.String,
	reflect.TypeFor[[]byte]():             fields.Bytes,
}

var kindShapes = map[reflect.Kind]fields.Shape{reflect.String: fields.String, reflect.Bool: fields.Bool, reflect.Int32: fields.Int32, reflect.Int64: fields.Int64}

// shapeOf spells the shape of an API field, and returns the struct in it, if the table describes that.
func shapeOf(apiType string, api object.Field) (text string, inner reflect.Type) {
	t := api.Type
	if t.Kind() == reflect.Pointer {
		text, t = "*", t.Elem()
	}
	switch _, isLeaf := leafShapes[t]; {
	case t.Kind() == reflect.Slice && !isLeaf:
		text, t = text+"[]", t.Elem()
	case t.Kind() == reflect.Map:
		text, t = text+"{}", t.Elem()
	}
	shape := cmp.Or(leafShapes[t], kindShapes[t.Kind()])
	switch {
	case fields.ExceptionOf(apiType, api.Name).Octal:
		shape = fields.Octal
	case object.IsNested(t) && api.Name != "status" && api.Name != "managedFields":
		shape, inner = fields.Object, t
	}
	if text += shape.String(); !api.Optional {
		text += "!"
	}
	return text, inner
}
