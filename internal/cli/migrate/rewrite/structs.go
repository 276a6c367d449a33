package rewrite

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

// isOwnStruct is true of a program's own struct, or a pointer to one. jsii read those by their json tags.
func isOwnStruct(typ types.Type) bool {
	_, isStruct := gotype.Pointee(typ).Underlying().(*types.Struct)
	return isStruct && gotype.GeneratedStruct(gotype.Pointee(typ)) == nil && !gotype.IsResolvable(typ)
}

// convertOwn makes blocks of one of the program's own structs, or of a slice of them.
func (m *mender) convertOwn(expr ast.Expr, block types.Type) *refusal {
	have := m.TypeOf(expr)
	converter, refused := m.structConverter(expr, cmp.Or(gotype.ElementOf(have), have), block)
	switch {
	case refused != nil:
		return refused
	case gotype.IsSlice(have):
		m.surround(expr, m.stockHelper(expr, convertEach)+"(", ", "+converter+")")
	default:
		m.surround(expr, converter+"(", ")")
	}
	return m.checkCopied(expr)
}

// structConverter returns the name of a helper that makes a block of one of the program's own
// structs. It copies fields as they are, and later rounds convert them like any other value.
func (m *mender) structConverter(at ast.Expr, own, block types.Type) (string, *refusal) {
	useBlock := fmt.Sprintf("Use %s in its place.", gotype.Describe(block))
	if named, ok := types.Unalias(gotype.Pointee(own)).(*types.Named); ok && named.Obj().Parent() != named.Obj().Pkg().Scope() {
		return "", m.refuse(at, fmt.Sprintf("%s is declared inside a function, where a converter cannot name it", named.Obj().Name()), "Declare it at the top of the file.")
	}
	methods := types.NewMethodSet(types.NewPointer(gotype.Pointee(own)))
	if methods.Lookup(nil, "MarshalJSON") != nil || methods.Lookup(nil, "MarshalText") != nil {
		return "", m.refuse(at, fmt.Sprintf("%s has its own JSON encoding", gotype.Describe(own)), useBlock)
	}
	var body strings.Builder
	if gotype.IsPointer(own) {
		body.WriteString("if value == nil {\nreturn nil\n}\n")
	}
	if fields := gotype.Pointee(own).Underlying().(*types.Struct); types.Identical(fields, block.Underlying()) {
		fmt.Fprintf(&body, "return new(BLOCK(%svalue))\n", strings.Repeat("*", strings.Count(gotype.Describe(own), "*")))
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
	fields := gotype.Pointee(own).Underlying().(*types.Struct)
	field, tag := fields.Field(i), strings.Split(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
	subject := fmt.Sprintf("the field %s of %s", field.Name(), gotype.Describe(gotype.Pointee(own)))
	omitsEmpty := slices.Contains(tag[1:], "omitempty")
	// jsii encoded a struct with encoding/json, but read a pointer to one field by field, whatever
	// its options. Inside another struct, a pointer could have gone either way.
	ambiguous := omitsEmpty && gotype.IsPointer(own) && m.FileOf(at.Pos()).HoldsHelpers() && !gotype.IsPointer(field.Type())
	switch {
	case field.Embedded() || ambiguous || len(tag) > 2 || len(tag) == 2 && !omitsEmpty:
		return "", m.refuse(at, subject+" is embedded, or has a json option whose effect is unclear", fmt.Sprintf("Use %s in place of the struct.", gotype.Describe(block)))
	case !field.Exported() || tag[0] == "-":
		return "", nil
	}
	target, meant := camelKeys.field(block, cmp.Or(tag[0], field.Name()))
	if target == nil {
		return "", m.unknownKey(at, "the json name of "+subject, block, camelKeys, meant)
	}
	value, typ := "value."+field.Name(), field.Type()
	statement := fmt.Sprintf("block.%s = %s\n", target.Name(), value)
	var condition string
	switch omitsEmpty = omitsEmpty && !gotype.IsPointer(own); {
	case gotype.ElementOf(typ) != nil && omitsEmpty:
		condition = "len(" + value + ") > 0"
	case gotype.ElementOf(typ) != nil && !gotype.IsPointer(own), types.IsInterface(typ):
		condition = value + " != nil"
	case !omitsEmpty || !gotype.IsBasic(typ, types.IsConstType):
		return statement, nil
	case gotype.IsBasic(typ, types.IsBoolean):
		condition = value
	case gotype.IsBasic(typ, types.IsString):
		condition = value + ` != ""`
	default:
		condition = value + " != 0"
	}
	return fmt.Sprintf("if %s {\n%s}\n", condition, statement), nil
}
