package model

import (
	"cmp"
	"errors"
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
	var packages []*Package
	for role, schemas := range []map[string]*tfjson.Schema{
		Resource:   schema.ResourceSchemas,
		DataSource: schema.DataSourceSchemas,
		Ephemeral:  schema.EphemeralResourceSchemas,
		Provider:   {name: schema.ConfigSchema},
	} {
		for _, typeName := range slices.Sorted(maps.Keys(schemas)) {
			construct, err := fromSchema(Role(role), typeName, schemas[typeName]) //nolint:gosec // The index is a Role.
			if err != nil {
				return nil, fmt.Errorf("the schema of %q: %w", typeName, err)
			}
			packages = append(packages, &Package{Construct: construct})
		}
	}
	if len(schema.Functions) == 0 {
		return packages, nil
	}
	functions := &Package{Name: "functions", Doc: "calls the functions of the " + name + " provider, which need Terraform 1.8 or OpenTofu 1.7"}
	for _, functionName := range slices.Sorted(maps.Keys(schema.Functions)) {
		function, err := fromSignature(functionName, schema.Functions[functionName])
		if err != nil {
			return nil, fmt.Errorf("the function %q: %w", functionName, err)
		}
		functions.Functions = append(functions.Functions, function)
	}
	return append(packages, functions), nil
}

func fromSchema(role Role, typeName string, schema *tfjson.Schema) (*Construct, error) {
	block := &tfjson.SchemaBlock{}
	if schema != nil && schema.Block != nil {
		block = schema.Block
	}
	if !validTypeName.MatchString(typeName) {
		return nil, errors.New("that is not a valid name")
	}
	config, err := fromBlock(block, nil)
	if err != nil {
		return nil, err
	}
	if role == Provider {
		config.Fields = slices.DeleteFunc(config.Fields, func(field *Field) bool { return field.Name == "alias" })
		config.Fields = slices.Insert(config.Fields, 0, &Field{
			Name: "alias", Description: "Tells this configuration of the provider from the default one.", Type: &Type{Kind: String}, Settable: true,
		})
	}
	return &Construct{Role: role, TypeName: typeName, Description: block.Description, Deprecated: block.Deprecated, Config: config}, nil
}

// These refuse what Terraform would refuse too, so that a name is safe in a tag and a
// reference, and a type's name in a package clause and a path.
var (
	validName     = regexp.MustCompile(`^[\pL\pM\pN_-]+$`)
	validTypeName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
)

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%q is not a valid name", name)
	}
	return nil
}

// maxNesting bounds the names of nested types, which grow with their depth.
const maxNesting = 100

func checkNesting(path []string, collections int) error {
	if len(path)+collections > maxNesting {
		return fmt.Errorf("%s is nested deeper than the limit of %d levels", path[0], maxNesting)
	}
	return nil
}

func fromBlock(block *tfjson.SchemaBlock, path []string) (*Struct, error) {
	s, err := fromAttributes(block.Attributes, path, true)
	if err != nil {
		return nil, err
	}
	s.Description = block.Description
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		field, err := fromNestedBlock(name, block.NestedBlocks[name], child(path, name))
		if err != nil {
			return nil, err
		}
		s.Fields = append(s.Fields, field)
	}
	slices.SortFunc(s.Fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	return s, nil
}

func fromNestedBlock(name string, nested *tfjson.SchemaBlockType, path []string) (*Field, error) {
	if nested == nil {
		return nil, fmt.Errorf("the block %s is null", strings.Join(path, "."))
	}
	if err := checkName(name); err != nil {
		return nil, err
	}
	block := cmp.Or(nested.Block, &tfjson.SchemaBlock{})
	inner, err := fromBlock(block, path)
	if err != nil {
		return nil, err
	}
	field := &Field{Name: name, Description: block.Description, Deprecated: block.Deprecated, Block: true, Settable: true, Required: nested.MinItems > 0}
	if field.Type, err = nest(nested.NestingMode, inner); err != nil {
		return nil, err
	}
	if kind := field.Type.Kind; nested.MaxItems == 1 && (kind == List || kind == Set) {
		field.Wrapper, field.Type = kind, field.Type.Elem
	} else {
		field.limit(nested.MinItems, nested.MaxItems)
	}
	return field, nil
}

func (f *Field) limit(least, most uint64) {
	if f.Type.Kind == List || f.Type.Kind == Set {
		f.MinItems, f.MaxItems = int(least), int(most) //nolint:gosec // Terraform holds them as int.
	}
}

func nest(mode tfjson.SchemaNestingMode, inner *Struct) (*Type, error) {
	object := &Type{Kind: Object, Struct: inner}
	switch mode {
	case tfjson.SchemaNestingModeSingle, tfjson.SchemaNestingModeGroup:
		return object, nil
	case tfjson.SchemaNestingModeList:
		return &Type{Kind: List, Elem: object}, nil
	case tfjson.SchemaNestingModeSet:
		return &Type{Kind: Set, Elem: object}, nil
	case tfjson.SchemaNestingModeMap:
		return &Type{Kind: Map, Elem: object}, nil
	default:
		return nil, fmt.Errorf("%s has the unknown nesting mode %q", strings.Join(inner.Path, "."), mode)
	}
}

func fromAttributes(attributes map[string]*tfjson.SchemaAttribute, path []string, settable bool) (*Struct, error) {
	if err := checkNesting(path, 0); err != nil {
		return nil, err
	}
	s := &Struct{Path: path, Settable: settable}
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		field, err := fromAttribute(name, cmp.Or(attributes[name], &tfjson.SchemaAttribute{}), child(path, name), settable)
		if err != nil {
			return nil, err
		}
		s.Fields = append(s.Fields, field)
	}
	return s, nil
}

func fromAttribute(name string, attribute *tfjson.SchemaAttribute, path []string, settable bool) (field *Field, err error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	field = &Field{
		Name: name, Description: attribute.Description, Deprecated: attribute.Deprecated,
		Settable: settable && (attribute.Required || attribute.Optional), Required: settable && attribute.Required,
		Sensitive: attribute.Sensitive || attribute.WriteOnly, WriteOnly: attribute.WriteOnly,
	}
	nested := attribute.AttributeNestedType
	if nested == nil {
		field.Type, err = FromType(attribute.AttributeType, path, field.Settable)
		return field, err
	}
	inner, err := fromAttributes(nested.Attributes, path, field.Settable)
	if err != nil {
		return nil, err
	}
	inner.Description = attribute.Description
	if field.Type, err = nest(nested.NestingMode, inner); err == nil {
		field.limit(nested.MinItems, nested.MaxItems)
	}
	return field, err
}

// FromType converts a plain Terraform type. The members of its objects are all optional, and null when unset.
func FromType(t cty.Type, path []string, settable bool) (*Type, error) {
	collections := 0
	for inner := t; inner.IsCollectionType(); inner = inner.ElementType() {
		collections++
	}
	if err := checkNesting(path, collections); err != nil {
		return nil, err
	}
	switch {
	case t == cty.NilType:
		return nil, fmt.Errorf("%s has no type", strings.Join(path, "."))
	case t == cty.String:
		return &Type{Kind: String}, nil
	case t == cty.Number:
		return &Type{Kind: Number}, nil
	case t == cty.Bool:
		return &Type{Kind: Bool}, nil
	case t.IsCollectionType():
		element, err := FromType(t.ElementType(), path, settable)
		return &Type{Kind: collectionKind(t), Elem: element}, err
	case t.IsObjectType():
		names := slices.Sorted(maps.Keys(t.AttributeTypes()))
		return fromMembers(&Struct{Path: path, Settable: settable, Complete: true}, names, func(i int) cty.Type { return t.AttributeType(names[i]) })
	case t.IsTupleType():
		names := make([]string, t.Length())
		for i := range names {
			names[i] = strconv.Itoa(i)
		}
		return fromMembers(&Struct{Path: path, Settable: settable, Tuple: true}, names, t.TupleElementType)
	default:
		return &Type{Kind: Dynamic}, nil
	}
}

func collectionKind(t cty.Type) Kind {
	switch {
	case t.IsListType():
		return List
	case t.IsSetType():
		return Set
	default:
		return Map
	}
}

func fromMembers(s *Struct, names []string, typeOf func(int) cty.Type) (*Type, error) {
	for i, name := range names {
		if err := checkName(name); err != nil {
			return nil, err
		}
		member, err := FromType(typeOf(i), child(s.Path, name), s.Settable)
		if err != nil {
			return nil, err
		}
		s.Fields = append(s.Fields, &Field{Name: name, Type: member, Settable: s.Settable})
	}
	return &Type{Kind: Object, Struct: s}, nil
}

func fromSignature(name string, signature *tfjson.FunctionSignature) (*Function, error) {
	signature = cmp.Or(signature, &tfjson.FunctionSignature{})
	if err := checkName(name); err != nil {
		return nil, err
	}
	function := &Function{
		Name: name, Description: cmp.Or(signature.Description, signature.Summary), Deprecation: signature.DeprecationMessage,
		Parameters: &Struct{Path: []string{name}}, Variadic: signature.VariadicParameter != nil,
	}
	for _, parameter := range append(slices.Clone(signature.Parameters), signature.VariadicParameter) {
		if parameter == nil {
			continue
		}
		typ, err := FromType(parameter.Type, []string{name, parameter.Name}, true)
		if err != nil {
			return nil, err
		}
		function.Parameters.Fields = append(function.Parameters.Fields, &Field{Name: parameter.Name, Description: parameter.Description, Type: typ, Settable: true})
	}
	var err error
	function.Result, err = FromType(signature.ReturnType, []string{name}, false)
	return function, err
}

func child(path []string, name string) []string { return append(slices.Clip(path), name) }
