package migrate

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

func (f *flows) isDynamicCall(expr ast.Expr) bool {
	_, name := f.methodCall(expr)
	return name == "Dynamic" && isFrom(f.calleeOf(expr), cdktfPath)
}

// iteratorGetters maps cdktf's getters to what follows each.Get(key).
var iteratorGetters = map[string]string{
	"GetString": ".AsString()", "GetNumber": ".AsNumber()", "GetList": ".AsList()", "GetStringMap": ".AsStringMap()",
	"GetBoolean": "", "GetAny": "",
}

// dynamic rewrites iterator.Dynamic(content) to tf.Dynamic. The iterator's variable comes to
// hold the collection, so every use of it must be rewritten in the same change.
func (m *mender) dynamic(call *ast.CallExpr, want types.Type) *refusal {
	refused := func(at ast.Node, reason string) *refusal {
		return refuse(at, "this dynamic block cannot be rewritten: "+reason,
			fmt.Sprintf("Change that, or migrate with --partial and write %s{tf.Dynamic(collection, func(each tf.Iterator) %s {...})}.", describe(want), describe(elementOf(want))))
	}
	receiver, _ := m.methodCall(call)
	iterator := m.variableOf(receiver)
	origin, _ := m.declarations[iterator].value.(*ast.CallExpr)
	if origin == nil || len(m.sources[iterator]) != 1 || !m.keepCollection(origin) {
		return refused(call, "its iterator is not a variable that is set once, by TerraformIterator_FromList or TerraformIterator_FromMap")
	}
	var blocks, getters []*ast.CallExpr
	for _, mention := range m.mentions[iterator] {
		use, _ := m.parents[m.parents[mention]].(*ast.CallExpr)
		if _, isMethod := m.parents[mention].(*ast.SelectorExpr); !isMethod || use == nil {
			return refused(mention, "its iterator is also used for something else")
		}
		if m.isDynamicCall(use) {
			blocks = append(blocks, use)
		} else {
			getters = append(getters, use)
		}
	}
	each := m.fileOf(call.Pos()).freeName("each")
	for _, getter := range getters {
		inside := slices.ContainsFunc(blocks, func(block *ast.CallExpr) bool { return contains(block.Args[0], getter.Pos()) })
		if !inside {
			return refused(getter, "its iterator is read outside the map that Dynamic is given")
		}
		if !m.readElement(getter, each) {
			return refused(getter, "tf.Iterator has no such getter, though GetAny has a counterpart")
		}
	}
	for _, block := range blocks {
		list := want
		if block != call {
			if m.flowOf[block] == nil || !isBlockList(m.flowOf[block].want) {
				return refused(block, "its iterator also fills something that is no list of blocks")
			}
			list = m.flowOf[block].want
		}
		content := block.Args[0]
		if literal := literalOf(content); literal == nil || !isMap(m.typeOf(literal)) {
			return refused(content, "its content is not a map literal")
		}
		receiver, _ := m.methodCall(block)
		tf := m.name(block, tfPath, "")
		m.replace(block.Pos(), content.Pos(), fmt.Sprintf("%s{%sDynamic(%s, func(%s %[2]sIterator) %[5]s {\nreturn ",
			m.spell(block, list), tf, m.textOf(receiver), each, m.spell(block, elementOf(list))))
		if refusedKey := m.retarget(content, elementOf(list), terraformKeys); refusedKey != nil {
			return refusedKey
		}
		m.replace(content.End(), block.End(), "\n})}")
	}
	return nil
}

// keepCollection turns the making of an iterator into the collection that it gave to for_each.
func (m *mender) keepCollection(origin *ast.CallExpr) bool {
	switch callee := m.calleeOf(origin); {
	case !isFrom(callee, cdktfPath):
		return false
	case callee.Name() == "TerraformIterator_FromList":
		m.replace(origin.Fun.Pos(), origin.Fun.End(), m.name(origin, cdktfPath, "Fn_Toset"))
	case callee.Name() == "TerraformIterator_FromMap":
		m.replace(origin.Pos(), origin.Args[0].Pos(), "")
		m.replace(origin.Args[0].End(), origin.End(), "")
	default:
		return false
	}
	return true
}

func (m *mender) readElement(getter *ast.CallExpr, each string) bool {
	_, name := m.methodCall(getter)
	conversion, known := iteratorGetters[name]
	switch {
	case name == "Key" && isPointer(m.typeOf(getter)):
		m.replace(getter.Pos(), getter.End(), each+".Key.AsString()")
	case name == "Key" || name == "Value":
		m.replace(getter.Pos(), getter.End(), each+"."+name)
	case known:
		key, dereference := getter.Args[0], "*"
		if callee := m.calleeOf(key); isFrom(callee, jsiiPath) && callee.Name() == "String" {
			key, dereference = ast.Unparen(key).(*ast.CallExpr).Args[0], ""
		}
		m.replace(getter.Pos(), key.Pos(), each+".Get("+dereference)
		m.replace(key.End(), getter.End(), ")"+conversion)
	default:
		return false
	}
	return true
}
