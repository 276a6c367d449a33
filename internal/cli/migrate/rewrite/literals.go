package rewrite

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

// literalOf returns the literal of T{...} or &T{...}, or nil.
func literalOf(expr ast.Expr) *ast.CompositeLit {
	expr = ast.Unparen(expr)
	if address, ok := expr.(*ast.UnaryExpr); ok && address.Op == token.AND {
		expr = address.X
	}
	literal, _ := expr.(*ast.CompositeLit)
	return literal
}

// canRetarget reports whether a literal can be given another type and keep its elements.
func canRetarget(literal, want types.Type) bool {
	have, held := gotype.Pointee(literal), gotype.Pointee(want)
	switch {
	case gotype.IsSlice(have):
		return gotype.IsSlice(held) && !isOwnStruct(gotype.ElementOf(have)) && (gotype.IsBlockList(want) || gotype.IsPointer(want))
	case gotype.IsMap(have):
		return gotype.IsPointer(want) && (gotype.IsMap(held) || gotype.IsBlock(held))
	default:
		return false
	}
}

// retarget gives a slice or map literal the wanted type. A map that stands for a block gets its fields' names.
func (m *mender) retarget(expr ast.Expr, want types.Type, keys keyStyle) *refusal {
	literal := literalOf(expr)
	have, held := gotype.Pointee(m.TypeOf(literal)), gotype.Pointee(want)
	prefix := ""
	if gotype.IsPointer(want) {
		prefix = "&"
	}
	written, _ := literal.Type.(*ast.ArrayType)
	switch {
	case literal.Type == nil:
	case types.Identical(have, held):
		m.replace(expr.Pos(), literal.Pos(), prefix)
	case written != nil && types.Identical(gotype.ElementOf(have), gotype.Pointee(gotype.ElementOf(held))):
		m.replace(expr.Pos(), written.Elt.Pos(), prefix+"[]*")
	case gotype.IsBlock(held) && m.isElementOfLiteral(expr):
		m.replace(expr.Pos(), literal.Lbrace, "")
	default:
		m.replace(expr.Pos(), literal.Lbrace, prefix+m.spell(expr, held))
	}
	for _, element := range literal.Elts {
		pair, _ := element.(*ast.KeyValueExpr)
		elementType := gotype.ElementOf(held)
		if gotype.IsBlock(held) {
			field, refused := m.renameKey(pair, held, keys)
			if refused != nil {
				return refused
			}
			elementType = field.Type()
		}
		if pair != nil {
			element = pair.Value
		}
		if refused := m.retargetElement(element, elementType, keys, gotype.IsBlock(held)); refused != nil {
			return refused
		}
	}
	return nil
}

// isElementOfLiteral is true where Go lets a literal leave out its type.
func (m *mender) isElementOfLiteral(expr ast.Expr) bool {
	list, ok := m.Parents[expr].(*ast.CompositeLit)
	return ok && gotype.IsSlice(gotype.Pointee(m.TypeOf(list)))
}

// retargetElement does at once what a later round could not: it no longer knows the style of the
// keys, or the type of a literal that leaves it out.
func (m *mender) retargetElement(element ast.Expr, want types.Type, keys keyStyle, isField bool) *refusal {
	literal, have := literalOf(element), m.TypeOf(element)
	switch {
	case types.AssignableTo(have, want) || types.Identical(have, gotype.Pointee(want)) && gotype.IsBlock(have):
		return nil
	case literal != nil && literal.Type == nil && (isField || !canRetarget(have, want)):
		return m.refuse(element, "this literal leaves out its type, which is about to change", "Write its type before the brace.")
	case !gotype.IsBlock(gotype.Innermost(want)) && (literal == nil || literal.Type != nil):
		return nil
	case literal != nil && canRetarget(m.TypeOf(literal), want):
		return m.retarget(element, want, keys)
	case literal != nil && gotype.IsBlockList(want) && canRetarget(m.TypeOf(literal), gotype.ElementOf(want)):
		m.replace(element.Pos(), element.Pos(), m.spell(element, want)+"{")
		defer m.replace(element.End(), element.End(), "}")
		return m.retarget(element, gotype.ElementOf(want), keys)
	case keys == terraformKeys && !gotype.IsResolvable(have) && !m.Info.Types[element].IsNil():
		return m.refuse(element, "a block in the content of a dynamic block must be a map literal", "Write the map here, with Terraform's names as its keys.")
	}
	return nil
}

func (m *mender) renameKey(pair *ast.KeyValueExpr, block types.Type, keys keyStyle) (*types.Var, *refusal) {
	value := m.Info.Types[pair.Key].Value
	if value == nil || value.Kind() != constant.String {
		return nil, m.refuse(pair.Key, "this key is known only when the program runs", fmt.Sprintf("Use a constant key, or a %s.", gotype.Describe(block)))
	}
	key := constant.StringVal(value)
	field, meant := keys.field(block, key)
	if field == nil {
		return nil, m.unknownKey(pair.Key, fmt.Sprintf("the key %q", key), block, keys, meant)
	}
	m.replace(pair.Key.Pos(), pair.Key.End(), field.Name())
	return field, nil
}

func (m *mender) unknownKey(at ast.Node, subject string, block types.Type, keys keyStyle, meant string) *refusal {
	message, fix := fmt.Sprintf("%s names no field of %s", subject, gotype.Describe(block)), "Remove it."
	if keys == camelKeys {
		message += ", so the official bindings left its value out"
	}
	if meant != "" {
		fix = fmt.Sprintf("Remove it to keep what is deployed, or spell it %q to make it count.", meant)
	}
	return m.refuse(at, message, fix)
}
