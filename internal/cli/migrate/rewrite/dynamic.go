package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/flow"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

func (m *mender) isDynamicCall(expr ast.Expr) bool {
	_, name := m.MethodCall(expr)
	return name == "Dynamic" && gotype.IsFrom(m.CalleeOf(expr), gotype.CdktfPath)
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
		return m.refuse(at, "this dynamic block cannot be rewritten: "+reason,
			fmt.Sprintf("Change that, or migrate with --partial and write %s{tf.Dynamic(collection, func(each tf.Iterator) %s {...})}.", gotype.Describe(want), gotype.Describe(gotype.ElementOf(want))))
	}
	receiver, _ := m.MethodCall(call)
	iterator := m.VariableOf(receiver)
	origin, _ := m.Declarations[iterator].Value.(*ast.CallExpr)
	if origin == nil || len(m.Sources[iterator]) != 1 || !m.keepCollection(origin) {
		return refused(call, "its iterator is not a variable that is set once, by TerraformIterator_FromList or TerraformIterator_FromMap")
	}
	var blocks, getters []*ast.CallExpr
	for _, mention := range m.Mentions[iterator] {
		use, _ := m.Parents[m.Parents[mention]].(*ast.CallExpr)
		if _, isMethod := m.Parents[mention].(*ast.SelectorExpr); !isMethod || use == nil {
			return refused(mention, "its iterator is also used for something else")
		}
		if m.isDynamicCall(use) {
			blocks = append(blocks, use)
		} else {
			getters = append(getters, use)
		}
	}
	each := freeName("each", m.FileOf(call.Pos()))
	for _, getter := range getters {
		inside := slices.ContainsFunc(blocks, func(block *ast.CallExpr) bool { return flow.Contains(block.Args[0], getter.Pos()) })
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
			if m.FlowOf[block] == nil || !gotype.IsBlockList(m.FlowOf[block].Want) {
				return refused(block, "its iterator also fills something that is no list of blocks")
			}
			list = m.FlowOf[block].Want
		}
		content := block.Args[0]
		if literal := literalOf(content); literal == nil || !gotype.IsMap(m.TypeOf(literal)) {
			return refused(content, "its content is not a map literal")
		}
		receiver, _ := m.MethodCall(block)
		tf := m.name(block, gotype.TFPath, "")
		m.replace(block.Pos(), content.Pos(), fmt.Sprintf("%s{%sDynamic(%s, func(%s %[2]sIterator) %[5]s {\nreturn ",
			m.spell(block, list), tf, m.FileOf(receiver.Pos()).TextOf(receiver), each, m.spell(block, gotype.ElementOf(list))))
		if refusedKey := m.retarget(content, gotype.ElementOf(list), terraformKeys); refusedKey != nil {
			return refusedKey
		}
		m.replace(content.End(), block.End(), "\n})}")
	}
	return nil
}

// keepCollection turns the making of an iterator into the collection that it gave to for_each.
func (m *mender) keepCollection(origin *ast.CallExpr) bool {
	switch callee := m.CalleeOf(origin); {
	case !gotype.IsFrom(callee, gotype.CdktfPath):
		return false
	case callee.Name() == "TerraformIterator_FromList":
		m.replace(origin.Fun.Pos(), origin.Fun.End(), m.name(origin, gotype.CdktfPath, "Fn_Toset"))
	case callee.Name() == "TerraformIterator_FromMap":
		m.replace(origin.Pos(), origin.Args[0].Pos(), "")
		m.replace(origin.Args[0].End(), origin.End(), "")
	default:
		return false
	}
	return true
}

func (m *mender) readElement(getter *ast.CallExpr, each string) bool {
	_, name := m.MethodCall(getter)
	conversion, known := iteratorGetters[name]
	switch {
	case name == "Key" && gotype.IsPointer(m.TypeOf(getter)):
		m.replace(getter.Pos(), getter.End(), each+".Key.AsString()")
	case name == "Key" || name == "Value":
		m.replace(getter.Pos(), getter.End(), each+"."+name)
	case known:
		key, dereference := getter.Args[0], "*"
		if callee := m.CalleeOf(key); gotype.IsFrom(callee, gotype.JSIIPath) && callee.Name() == "String" {
			key, dereference = ast.Unparen(key).(*ast.CallExpr).Args[0], ""
		}
		m.replace(getter.Pos(), key.Pos(), each+".Get("+dereference)
		m.replace(key.End(), getter.End(), ")"+conversion)
	default:
		return false
	}
	return true
}
