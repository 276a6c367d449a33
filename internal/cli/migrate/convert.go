package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// convert takes one step towards giving an expression the wanted type. Later rounds take the rest.
func (m *mender) convert(expr ast.Expr, want types.Type) *refusal {
	expr = ast.Unparen(expr)
	have := m.typeOf(expr)
	switch {
	case types.AssignableTo(have, want):
		return nil
	case isHandle(pointee(want)):
		return m.unwrap(expr, want)
	case m.isDynamicCall(expr) && isBlockList(want):
		return m.dynamic(expr.(*ast.CallExpr), want)
	case m.isBuiltin(expr, "make") && isBlockList(want) && isLoose(have):
		typ := expr.(*ast.CallExpr).Args[0]
		m.replace(typ.Pos(), typ.End(), m.spell(typ, want))
		return nil
	case m.isBuiltin(expr, "append") && isBlockList(want) && isLoose(have):
		return m.convert(expr.(*ast.CallExpr).Args[0], want)
	}
	if literal := literalOf(expr); literal != nil && canRetarget(m.typeOf(literal), want) {
		return m.retarget(expr, want, camelKeys)
	}
	if isBlock(innermost(want)) {
		return m.convertBlocks(expr, want)
	}
	return m.convertAttribute(expr, want)
}

// convertAttribute fills a bool field, or any attribute of a block that used to be a map.
func (m *mender) convertAttribute(expr ast.Expr, want types.Type) *refusal {
	have, held := m.typeOf(expr), pointee(want)
	switch {
	case !isPointer(want):
		return m.mismatch(expr, want)
	case isBasic(have, types.IsBoolean) && isBasic(held, types.IsBoolean):
		m.pointTo(expr, "Bool", held)
	case isBasic(have, types.IsString) && isBasic(held, types.IsString):
		m.pointTo(expr, "String", held)
	case isBasic(have, types.IsInteger|types.IsFloat) && isBasic(held, types.IsFloat):
		m.call(jsiiPath, "Number", expr)
	case types.Identical(have, held):
		m.surround(expr, "new(", ")")
	case isSlice(held) && types.Identical(have, types.NewSlice(innermost(want))):
		m.surround(expr, m.name(expr, tfPath, "List")+"(", "...)")
		return m.checkCopied(expr)
	case isMap(held) && types.Identical(have, types.NewMap(types.Typ[types.String], innermost(want))):
		m.call(tfPath, "Map", expr)
		return m.checkCopied(expr)
	case isBoolPointer(want) && isAny(have) && m.retype(expr, want):
	case isBoolPointer(want) && (isAny(have) || isResolvable(have)):
		m.call(tfPath, "Bool", expr)
	case isBoolPointer(want):
		return m.mismatch(expr, want)
	case describe(have) == "*tf.Value" && valueConverters[describe(want)] != "":
		m.postfix(expr, "."+valueConverters[describe(want)]+"()")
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
	if types.AssignableTo(m.typeOf(expr), held) {
		m.call(jsiiPath, function, expr)
	} else {
		m.surround(expr, fmt.Sprintf("%s(%s(", m.name(expr, jsiiPath, function), held), "))")
	}
}

func (m *mender) expression(expr ast.Expr, want types.Type) {
	m.call(tfPath, "Expr["+m.spell(expr, want)+"]", expr)
}

// convertBlocks gives a block or a list of blocks from anything but a literal that can be retargeted.
func (m *mender) convertBlocks(expr ast.Expr, want types.Type) *refusal {
	have, isDynamic := m.typeOf(expr), m.comesFrom(expr, m.isDynamicCall)
	address, _ := expr.(*ast.UnaryExpr)
	switch {
	case !isBlockList(want) && !isBlockPointer(want):
		return m.mismatch(expr, want)
	case address != nil && address.Op == token.AND && elementOf(pointee(have)) != nil:
		m.replace(address.Pos(), address.X.Pos(), "")
		return m.checkSettled(expr)
	case isLoose(have) && (isDynamic || !isResolvable(have)) && m.retype(expr, want):
		return nil
	case isDynamic:
		return refuse(expr, "this dynamic block passes through code that also handles other values", "Write the call of Dynamic in the field itself.")
	case isResolvable(have) || isAny(have) && isFrom(m.calleeOf(expr), cdktfPath):
		m.expression(expr, want)
		return nil
	case isBlockList(want):
		return m.convertToList(expr, want)
	default:
		return m.convertToBlock(expr, want)
	}
}

func (m *mender) convertToList(expr ast.Expr, want types.Type) *refusal {
	have, block := m.typeOf(expr), innermost(want)
	switch {
	case isPointer(have) && isSlice(pointee(have)) && !isLoose(pointee(have)):
		m.surround(expr, m.stockHelper(expr, valueOrZero)+"(", ")")
		return m.checkSettled(expr)
	case isSlice(have) && types.Identical(elementOf(have), block):
		m.surround(expr, m.stockHelper(expr, pointersTo)+"(", ")")
	case isSlice(have) && isOwnStruct(elementOf(have)):
		return m.convertOwn(expr, block)
	case isBlockPointer(have) && literalOf(expr) == nil:
		m.surround(expr, m.stockHelper(expr, listOfOne)+"(", ")")
	case types.Identical(pointee(have), block) || isOwnStruct(have) || isMap(pointee(have)):
		m.surround(expr, m.spell(expr, want)+"{", "}")
	default:
		return m.mismatch(expr, want)
	}
	return nil
}

func (m *mender) convertToBlock(expr ast.Expr, want types.Type) *refusal {
	switch have, block := m.typeOf(expr), pointee(want); {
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
