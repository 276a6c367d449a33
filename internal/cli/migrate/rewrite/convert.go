package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

// convert takes one step towards giving an expression the wanted type. Later rounds take the rest.
func (m *mender) convert(expr ast.Expr, want types.Type) *refusal {
	expr = ast.Unparen(expr)
	have := m.TypeOf(expr)
	switch {
	case types.AssignableTo(have, want):
		return nil
	case gotype.IsHandle(gotype.Pointee(want)):
		return m.unwrap(expr, want)
	case m.isDynamicCall(expr) && gotype.IsBlockList(want):
		return m.dynamic(expr.(*ast.CallExpr), want)
	case m.IsBuiltin(expr, "make") && gotype.IsBlockList(want) && isLoose(have):
		typ := expr.(*ast.CallExpr).Args[0]
		m.replace(typ.Pos(), typ.End(), m.spell(typ, want))
		return nil
	case m.IsBuiltin(expr, "append") && gotype.IsBlockList(want) && isLoose(have):
		return m.convert(expr.(*ast.CallExpr).Args[0], want)
	}
	if literal := literalOf(expr); literal != nil && canRetarget(m.TypeOf(literal), want) {
		return m.retarget(expr, want, camelKeys)
	}
	if gotype.IsBlock(gotype.Innermost(want)) {
		return m.convertBlocks(expr, want)
	}
	return m.convertAttribute(expr, want)
}

// convertAttribute fills a bool field, or any attribute of a block that used to be a map.
func (m *mender) convertAttribute(expr ast.Expr, want types.Type) *refusal {
	have, held := m.TypeOf(expr), gotype.Pointee(want)
	switch {
	case !gotype.IsPointer(want):
		return m.mismatch(expr, want)
	case gotype.IsBasic(have, types.IsBoolean) && gotype.IsBasic(held, types.IsBoolean):
		m.pointTo(expr, "Bool", held)
	case gotype.IsBasic(have, types.IsString) && gotype.IsBasic(held, types.IsString):
		m.pointTo(expr, "String", held)
	case gotype.IsBasic(have, types.IsInteger|types.IsFloat) && gotype.IsBasic(held, types.IsFloat):
		m.call(gotype.JSIIPath, "Number", expr)
	case types.Identical(have, held):
		m.surround(expr, "new(", ")")
	case gotype.IsSlice(held) && types.Identical(have, types.NewSlice(gotype.Innermost(want))):
		m.surround(expr, m.name(expr, gotype.TFPath, "List")+"(", "...)")
		return m.checkCopied(expr)
	case gotype.IsMap(held) && types.Identical(have, types.NewMap(types.Typ[types.String], gotype.Innermost(want))):
		m.call(gotype.TFPath, "Map", expr)
		return m.checkCopied(expr)
	case gotype.IsBoolPointer(want) && gotype.IsAny(have) && m.retype(expr, want):
	case gotype.IsBoolPointer(want) && (gotype.IsAny(have) || gotype.IsResolvable(have)):
		m.call(gotype.TFPath, "Bool", expr)
	case gotype.IsBoolPointer(want):
		return m.mismatch(expr, want)
	case gotype.Describe(have) == "*tf.Value" && valueConverters[gotype.Describe(want)] != "":
		m.postfix(expr, "."+valueConverters[gotype.Describe(want)]+"()")
	default:
		// The value reaches Terraform as it did before, and Terraform converts it.
		m.expression(expr, want)
	}
	return nil
}

var valueConverters = map[string]string{
	"*string": "AsString", "*float64": "AsNumber", "*[]*string": "AsList", "*map[string]*string": "AsStringMap",
}

func (m *mender) pointTo(expr ast.Expr, function string, held types.Type) {
	if types.AssignableTo(m.TypeOf(expr), held) {
		m.call(gotype.JSIIPath, function, expr)
	} else {
		m.surround(expr, fmt.Sprintf("%s(%s(", m.name(expr, gotype.JSIIPath, function), held), "))")
	}
}

func (m *mender) expression(expr ast.Expr, want types.Type) {
	m.call(gotype.TFPath, "Expr["+m.spell(expr, want)+"]", expr)
}

// convertBlocks gives a block or a list of blocks from anything but a literal that can be retargeted.
func (m *mender) convertBlocks(expr ast.Expr, want types.Type) *refusal {
	have, isDynamic := m.TypeOf(expr), m.ComesFrom(expr, m.isDynamicCall)
	address, _ := expr.(*ast.UnaryExpr)
	switch {
	case !gotype.IsBlockList(want) && !gotype.IsBlockPointer(want):
		return m.mismatch(expr, want)
	case address != nil && address.Op == token.AND && gotype.ElementOf(gotype.Pointee(have)) != nil:
		m.replace(address.Pos(), address.X.Pos(), "")
		return m.checkSettled(expr)
	case isLoose(have) && (isDynamic || !gotype.IsResolvable(have)) && m.retype(expr, want):
		return nil
	case isDynamic:
		return m.refuse(expr, "this dynamic block passes through code that also handles other values", "Write the call of Dynamic in the field itself.")
	case gotype.IsResolvable(have) || gotype.IsAny(have) && gotype.IsFrom(m.CalleeOf(expr), gotype.CdktfPath):
		m.expression(expr, want)
		return nil
	case gotype.IsBlockList(want):
		return m.convertToList(expr, want)
	default:
		return m.convertToBlock(expr, want)
	}
}

func (m *mender) convertToList(expr ast.Expr, want types.Type) *refusal {
	have, block := m.TypeOf(expr), gotype.Innermost(want)
	switch {
	case gotype.IsPointer(have) && gotype.IsSlice(gotype.Pointee(have)) && !isLoose(gotype.Pointee(have)):
		m.surround(expr, m.stockHelper(expr, valueOrZero)+"(", ")")
		return m.checkSettled(expr)
	case gotype.IsSlice(have) && types.Identical(gotype.ElementOf(have), block):
		m.surround(expr, m.stockHelper(expr, pointersTo)+"(", ")")
	case gotype.IsSlice(have) && isOwnStruct(gotype.ElementOf(have)):
		return m.convertOwn(expr, block)
	case gotype.IsBlockPointer(have) && literalOf(expr) == nil:
		m.surround(expr, m.stockHelper(expr, listOfOne)+"(", ")")
	case types.Identical(gotype.Pointee(have), block) || isOwnStruct(have) || gotype.IsMap(gotype.Pointee(have)):
		m.surround(expr, m.spell(expr, want)+"{", "}")
	default:
		return m.mismatch(expr, want)
	}
	return nil
}

func (m *mender) convertToBlock(expr ast.Expr, want types.Type) *refusal {
	switch have, block := m.TypeOf(expr), gotype.Pointee(want); {
	case isOwnStruct(have):
		return m.convertOwn(expr, block)
	case !types.Identical(have, block):
		return m.mismatch(expr, want)
	case literalOf(expr) != nil:
		m.surround(expr, "&", "")
	default:
		// The official list held a copy too.
		m.surround(expr, "new(", ")")
	}
	return nil
}
