package migrate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// isOwnStruct is true of a program's own struct, or a pointer to one. jsii read those by their json tags.
func isOwnStruct(typ types.Type) bool {
	_, isStruct := pointee(typ).Underlying().(*types.Struct)
	return isStruct && generatedStruct(pointee(typ)) == nil && !isResolvable(typ)
}

// convertOwn makes blocks of one of the program's own structs, or of a slice of them.
func (m *mender) convertOwn(expr ast.Expr, block types.Type) *refusal {
	have := m.typeOf(expr)
	converter, refused := m.structConverter(expr, cmp.Or(elementOf(have), have), block)
	switch {
	case refused != nil:
		return refused
	case isSlice(have):
		m.surround(expr, m.stockHelper(expr, convertEach)+"(", ", "+converter+")")
	default:
		m.surround(expr, converter+"(", ")")
	}
	return m.checkCopied(expr)
}

// structConverter returns the name of a helper that makes a block of one of the program's own
// structs. It copies fields as they are, and later rounds convert them like any other value.
func (m *mender) structConverter(at ast.Expr, own, block types.Type) (string, *refusal) {
	useBlock := fmt.Sprintf("Use %s in its place.", describe(block))
	if named, ok := types.Unalias(pointee(own)).(*types.Named); ok && named.Obj().Parent() != named.Obj().Pkg().Scope() {
		return "", refuse(at, fmt.Sprintf("%s is declared inside a function, where a converter cannot name it", named.Obj().Name()), "Declare it at the top of the file.")
	}
	methods := types.NewMethodSet(types.NewPointer(pointee(own)))
	if methods.Lookup(nil, "MarshalJSON") != nil || methods.Lookup(nil, "MarshalText") != nil {
		return "", refuse(at, fmt.Sprintf("%s has its own JSON encoding", describe(own)), useBlock)
	}
	var body strings.Builder
	if isPointer(own) {
		body.WriteString("if value == nil {\nreturn nil\n}\n")
	}
	if fields := pointee(own).Underlying().(*types.Struct); types.Identical(fields, block.Underlying()) {
		fmt.Fprintf(&body, "return new(BLOCK(%svalue))\n", strings.Repeat("*", strings.Count(describe(own), "*")))
	} else {
		body.WriteString("block := &BLOCK{}\n")
		for i := range fields.NumFields() {
			statement, refused := m.copyField(at, own, i, block)
			if refused != nil {
				return "", refused
			}
			body.WriteString(statement)
		}
		body.WriteString("return block\n")
	}
	name := "to" + types.Unalias(block).(*types.Named).Obj().Name()
	return m.helper(at, own.String()+" to "+block.String(), name, func(h *helper, c *change) string {
		blockName := m.spellIn(c, h.file, token.NoPos, block)
		return fmt.Sprintf("// %s copies a value into the block that it stands for.\nfunc %[1]s(value %s) *%s {\n%s}\n",
			h.name, m.spellIn(c, h.file, token.NoPos, own), blockName, strings.Replace(body.String(), "BLOCK", blockName, 1))
	}), nil
}

func (m *mender) copyField(at ast.Expr, own types.Type, i int, block types.Type) (string, *refusal) {
	fields := pointee(own).Underlying().(*types.Struct)
	field, tag := fields.Field(i), strings.Split(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
	subject := fmt.Sprintf("the field %s of %s", field.Name(), describe(pointee(own)))
	omitsEmpty := slices.Contains(tag[1:], "omitempty")
	// jsii encoded a struct with encoding/json, but read a pointer to one field by field, whatever
	// its options. Inside another struct, a pointer could have gone either way.
	ambiguous := omitsEmpty && isPointer(own) && m.fileOf(at.Pos()).holdsHelpers() && !isPointer(field.Type())
	switch {
	case field.Embedded() || ambiguous || len(tag) > 2 || len(tag) == 2 && !omitsEmpty:
		return "", refuse(at, subject+" is embedded, or has a json option whose effect is unclear", fmt.Sprintf("Use %s in place of the struct.", describe(block)))
	case !field.Exported() || tag[0] == "-":
		return "", nil
	}
	target, meant := camelKeys.field(block, cmp.Or(tag[0], field.Name()))
	if target == nil {
		return "", unknownKey(at, "the json name of "+subject, block, camelKeys, meant)
	}
	value, typ := "value."+field.Name(), field.Type()
	statement := fmt.Sprintf("block.%s = %s\n", target.Name(), value)
	var condition string
	switch omitsEmpty = omitsEmpty && !isPointer(own); {
	case elementOf(typ) != nil && omitsEmpty:
		condition = "len(" + value + ") > 0"
	case elementOf(typ) != nil && !isPointer(own), types.IsInterface(typ):
		condition = value + " != nil"
	case !omitsEmpty || !isBasic(typ, types.IsConstType):
		return statement, nil
	case isBasic(typ, types.IsBoolean):
		condition = value
	case isBasic(typ, types.IsString):
		condition = value + ` != ""`
	default:
		condition = value + " != 0"
	}
	return fmt.Sprintf("if %s {\n%s}\n", condition, statement), nil
}
