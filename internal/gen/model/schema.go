package model

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// FromProvider returns a package for the provider block, each resource, each data source, each
// ephemeral resource, and the functions if there are any.
func FromProvider(name string, schema *tfjson.ProviderSchema) ([]*Package, error) {
	var r reader
	var packages []*Package
	for role, schemas := range []map[string]*tfjson.Schema{
		Resource:   schema.ResourceSchemas,
		DataSource: schema.DataSourceSchemas,
		Ephemeral:  schema.EphemeralResourceSchemas,
		Provider:   {name: schema.ConfigSchema},
	} {
		for _, typeName := range slices.Sorted(maps.Keys(schemas)) {
			packages = append(packages, &Package{Construct: r.construct(Role(role), typeName, schemas[typeName])}) //nolint:gosec // The index is a Role.
			if r.err != nil {
				return nil, fmt.Errorf("the schema of %q: %w", typeName, r.err)
			}
		}
	}
	if len(schema.Functions) == 0 {
		return packages, nil
	}
	functions := &Package{Name: "functions", Doc: "calls the functions of the " + name + " provider, which need Terraform 1.8 or OpenTofu 1.7"}
	for _, functionName := range slices.Sorted(maps.Keys(schema.Functions)) {
		functions.Functions = append(functions.Functions, r.function(functionName, schema.Functions[functionName]))
		if r.err != nil {
			return nil, fmt.Errorf("the function %q: %w", functionName, r.err)
		}
	}
	return append(packages, functions), nil
}

// reader turns schemas and types into the model. It keeps its first error, after which its results are of no use.
type reader struct{ err error }

func (r *reader) fail(format string, arguments ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, arguments...)
	}
}

func (r *reader) construct(role Role, typeName string, schema *tfjson.Schema) *Construct {
	block := &tfjson.SchemaBlock{}
	if schema != nil && schema.Block != nil {
		block = schema.Block
	}
	if !validTypeName.MatchString(typeName) {
		r.fail("that is not a valid name")
	}
	config := r.block(block, nil)
	if role == Provider {
		config.Fields = slices.DeleteFunc(config.Fields, func(field *Field) bool { return field.Name == "alias" })
		config.Fields = slices.Insert(config.Fields, 0, &Field{
			Name: "alias", Description: "Tells this configuration of the provider from the default one.", Type: &Type{Kind: String}, Settable: true,
		})
	}
	construct := &Construct{Role: role, TypeName: typeName, Description: block.Description, Config: config}
	if block.Deprecated {
		construct.Deprecation = "The provider has deprecated " + typeName + "."
	}
	return construct
}

// These refuse what Terraform would refuse too, so that a name is safe in a tag and a
// reference, and a type's name in a package clause and a path.
var (
	validName     = regexp.MustCompile(`^[\pL\pM\pN_-]+$`)
	validTypeName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
)

func (r *reader) checkName(name string) {
	if !validName.MatchString(name) {
		r.fail("%q is not a valid name", name)
	}
}

// maxNesting bounds the names of nested types, which grow with their depth.
const maxNesting = 100

// descends is false past the limit, and after any error.
func (r *reader) descends(path []string, collections int) bool {
	if len(path)+collections > maxNesting {
		r.fail("%s is nested deeper than the limit of %d levels", path[0], maxNesting)
	}
	return r.err == nil
}

func (r *reader) block(block *tfjson.SchemaBlock, path []string) *Struct {
	s := r.attributes(block.Attributes, path, true)
	s.Description = block.Description
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		if nested := block.NestedBlocks[name]; nested == nil {
			r.fail("the block %s is null", strings.Join(child(path, name), "."))
		} else if r.err == nil {
			s.Fields = append(s.Fields, r.nestedBlock(name, nested, child(path, name)))
		}
	}
	slices.SortFunc(s.Fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	return s
}

func (r *reader) nestedBlock(name string, nested *tfjson.SchemaBlockType, path []string) *Field {
	r.checkName(name)
	block := cmp.Or(nested.Block, &tfjson.SchemaBlock{})
	field := &Field{Name: name, Description: block.Description, Deprecated: block.Deprecated, Block: true, Settable: true, Required: nested.MinItems > 0}
	field.Type = r.nest(nested.NestingMode, r.block(block, path))
	if kind := field.Type.Kind; nested.MaxItems == 1 && (kind == List || kind == Set) {
		field.Wrapper, field.Type = kind, field.Type.Elem
	} else {
		field.limit(nested.MinItems, nested.MaxItems)
	}
	return field
}

func (f *Field) limit(least, most uint64) {
	if f.Type.Kind == List || f.Type.Kind == Set {
		f.MinItems, f.MaxItems = int(least), int(most) //nolint:gosec // Terraform holds them as int.
	}
}

func (r *reader) nest(mode tfjson.SchemaNestingMode, inner *Struct) *Type {
	object := &Type{Kind: Object, Struct: inner}
	switch mode {
	case tfjson.SchemaNestingModeSingle, tfjson.SchemaNestingModeGroup:
	case tfjson.SchemaNestingModeList:
		return &Type{Kind: List, Elem: object}
	case tfjson.SchemaNestingModeSet:
		return &Type{Kind: Set, Elem: object}
	case tfjson.SchemaNestingModeMap:
		return &Type{Kind: Map, Elem: object}
	default:
		r.fail("%s has the unknown nesting mode %q", strings.Join(inner.Path, "."), mode)
	}
	return object
}

func (r *reader) attributes(attributes map[string]*tfjson.SchemaAttribute, path []string, settable bool) *Struct {
	s := &Struct{Path: path, Settable: settable}
	if r.descends(path, 0) {
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			s.Fields = append(s.Fields, r.attribute(name, cmp.Or(attributes[name], &tfjson.SchemaAttribute{}), child(path, name), settable))
		}
	}
	return s
}

func (r *reader) attribute(name string, attribute *tfjson.SchemaAttribute, path []string, settable bool) *Field {
	r.checkName(name)
	field := &Field{
		Name: name, Description: attribute.Description, Deprecated: attribute.Deprecated,
		Settable: settable && (attribute.Required || attribute.Optional), Required: settable && attribute.Required,
		Sensitive: attribute.Sensitive || attribute.WriteOnly, WriteOnly: attribute.WriteOnly,
	}
	if nested := attribute.AttributeNestedType; nested != nil {
		inner := r.attributes(nested.Attributes, path, field.Settable)
		inner.Description = attribute.Description
		field.Type = r.nest(nested.NestingMode, inner)
		field.limit(nested.MinItems, nested.MaxItems)
	} else {
		field.Type = r.plain(attribute.AttributeType, path, field.Settable)
	}
	return field
}

// plain converts a plain Terraform type. The members of its objects are all optional, and null when unset.
func (r *reader) plain(t cty.Type, path []string, settable bool) *Type {
	collections := 0
	for inner := t; inner.IsCollectionType(); inner = inner.ElementType() {
		collections++
	}
	switch {
	case !r.descends(path, collections):
	case t == cty.NilType:
		r.fail("%s has no type", strings.Join(path, "."))
	case t == cty.String:
		return &Type{Kind: String}
	case t == cty.Number:
		return &Type{Kind: Number}
	case t == cty.Bool:
		return &Type{Kind: Bool}
	case t.IsListType():
		return &Type{Kind: List, Elem: r.plain(t.ElementType(), path, settable)}
	case t.IsSetType():
		return &Type{Kind: Set, Elem: r.plain(t.ElementType(), path, settable)}
	case t.IsMapType():
		return &Type{Kind: Map, Elem: r.plain(t.ElementType(), path, settable)}
	case t.IsObjectType():
		s := &Struct{Path: path, Settable: settable, Complete: true}
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			r.addMember(s, name, t.AttributeType(name))
		}
		return &Type{Kind: Object, Struct: s}
	case t.IsTupleType():
		s := &Struct{Path: path, Settable: settable, Tuple: true}
		for i, element := range t.TupleElementTypes() {
			r.addMember(s, strconv.Itoa(i), element)
		}
		return &Type{Kind: Object, Struct: s}
	}
	return &Type{Kind: Dynamic}
}

func (r *reader) addMember(s *Struct, name string, t cty.Type) {
	r.checkName(name)
	s.Fields = append(s.Fields, &Field{Name: name, Type: r.plain(t, child(s.Path, name), s.Settable), Settable: s.Settable})
}

func (r *reader) function(name string, signature *tfjson.FunctionSignature) *Function {
	signature = cmp.Or(signature, &tfjson.FunctionSignature{})
	r.checkName(name)
	parameters := &Struct{Path: []string{name}}
	for _, parameter := range append(slices.Clone(signature.Parameters), signature.VariadicParameter) {
		if parameter != nil {
			typ := r.plain(parameter.Type, []string{name, parameter.Name}, true)
			parameters.Fields = append(parameters.Fields, &Field{Name: parameter.Name, Description: parameter.Description, Type: typ, Settable: true})
		}
	}
	return &Function{
		Name: name, Description: cmp.Or(signature.Description, signature.Summary), Deprecation: signature.DeprecationMessage,
		Parameters: parameters, Variadic: signature.VariadicParameter != nil, Result: r.plain(signature.ReturnType, []string{name}, false),
	}
}

func child(path []string, name string) []string { return append(slices.Clip(path), name) }
