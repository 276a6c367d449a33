// Package hazard finds what is still wrong with a rewritten program: code that compiles but would
// mean something else, and errors that no rewrite knows.
package hazard

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/flow"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
)

type finder struct{ *load.Round }

// Report adds the hazards in the last round of a rewrite to the program's problems. If that round
// refused some places, it leaves out the type errors that follow from those.
func Report(last *load.Round, hasRefusals bool) {
	h := &finder{last}
	for _, f := range h.All {
		h.checkEncodedBlock(f)
		h.checkBoolAsAny(f)
	}
	for _, file := range h.Files() {
		for node := range ast.Preorder(file.Syntax) {
			switch node := node.(type) {
			case *ast.CallExpr:
				h.checkListElement(node)
			case *ast.BinaryExpr:
				h.checkTypedNil(node)
			case *ast.TypeAssertExpr:
				h.checkAssertion(node.Type)
			case *ast.CaseClause:
				for _, typ := range node.List {
					h.checkAssertion(typ)
				}
			}
		}
	}
	h.reportTypeErrors(hasRefusals)
}

var (
	accessor = regexp.MustCompile(`^(Set|Put|Reset)[A-Z]|.Input$`)
	encoder  = regexp.MustCompile(`^(Marshal|Unmarshal|Encode|Decode)`)
)

func (h *finder) checkListElement(call *ast.CallExpr) {
	receiver, name := h.MethodCall(call)
	if !accessor.MatchString(name) || !gotype.IsOurs(h.CalleeOf(call)) || !h.ComesFrom(receiver, func(origin ast.Expr) bool {
		_, name := h.MethodCall(origin)
		return name == "Get" && gotype.IsOurs(h.CalleeOf(origin))
	}) {
		return
	}
	if strings.HasSuffix(name, "Input") {
		h.Problem(call.Pos(), name+" on an element of a list returned nil in the official bindings, and now returns the value",
			"Remove what depends on it, or migrate with --partial if that is what you want.")
	} else {
		h.Problem(call.Pos(), name+" on an element of a list did nothing in the official bindings, and would now change the resource",
			"Remove the call to keep what is deployed, or migrate with --partial to let it take effect.")
	}
}

// checkEncodedBlock finds blocks that are read by their json tags, which ours do not have.
func (h *finder) checkEncodedBlock(f *flow.Flow) {
	encodes := f.Callee != nil && encoder.MatchString(f.Callee.Name())
	synthesizes := f.Into != nil && (gotype.IsOurs(f.Into) || gotype.IsFrom(f.Into, gotype.CdktfPath))
	if !encodes && !synthesizes || !gotype.IsAny(gotype.Innermost(f.Want)) || gotype.IsFrom(f.Callee, gotype.TFPath) {
		return
	}
	reader := cmp.Or[types.Object](f.Callee, f.Into)
	if h.ComesFrom(f.Value, func(origin ast.Expr) bool { return gotype.HoldsBlock(h.TypeOf(origin)) }) {
		h.Problem(f.Value.Pos(), fmt.Sprintf("%s read the official struct by its camelCase tags, and would read ours differently", reader.Name()),
			"Use a map or a struct of your own here, or put the block straight into its field.")
	}
}

func (h *finder) checkBoolAsAny(f *flow.Flow) {
	if !gotype.IsAny(f.Want) || !gotype.IsBoolPointer(h.TypeOf(f.Value)) || gotype.IsOurs(f.Callee) {
		return
	}
	if h.ComesFrom(f.Value, func(origin ast.Expr) bool {
		field := h.VariableOf(origin)
		return h.IsInputCall(origin) || field != nil && field.IsField() && gotype.IsOurs(field)
	}) {
		h.Problem(f.Value.Pos(), types.ExprString(f.Value)+" held a bool or an expression, and is a *bool now",
			"Pass the value that the field was set from, or migrate with --partial and read it with tf.Known.")
	}
}

// checkTypedNil finds an interface that was nil with an unset construct in it, and no longer is.
func (h *finder) checkTypedNil(comparison *ast.BinaryExpr) {
	if !h.IsNilComparison(comparison) || !types.IsInterface(h.TypeOf(comparison.X)) {
		return
	}
	if h.ComesFrom(comparison.X, func(origin ast.Expr) bool {
		if h.Info.Types[origin].IsNil() {
			return h.FlowOf[origin] != nil && gotype.IsHandle(gotype.Pointee(h.FlowOf[origin].Want))
		}
		return gotype.IsHandle(gotype.Pointee(h.TypeOf(origin))) && h.Declarations[h.VariableOf(origin)].Unset
	}) {
		h.Problem(comparison.Pos(), types.ExprString(comparison.X)+" may hold a nil pointer to a construct now, and is then not nil itself",
			"Compare with nil before the construct goes into the interface, or declare both with one type.")
	}
}

var missingConstructor = regexp.MustCompile(`^undefined: (\w+\.)?New\w+(_Override|OutputReference|List)$`)

func (h *finder) reportTypeErrors(hasRefusals bool) {
	// A refusal inside an expression is the reason why the whole expression has the wrong type.
	explained := map[token.Pos]bool{}
	for _, f := range h.All {
		explained[f.Value.Pos()] = explained[f.Value.Pos()] || h.IsRefused(f.Value, f.Want)
	}
	for _, typeError := range h.TypeErrors {
		// An indented message continues the one before it.
		if h.FileOf(typeError.Pos) == nil || explained[typeError.Pos] && hasRefusals || strings.HasPrefix(typeError.Msg, "\t") {
			continue
		}
		fix := "Change this so that it compiles with both sets of bindings, or migrate with --partial and mend it afterwards."
		if missingConstructor.MatchString(typeError.Msg) {
			fix = "Call the resource's own constructor, keep its result in a field, and reach its blocks through its getters."
		}
		message, _, _ := strings.Cut(typeError.Msg, "\n")
		h.Problem(typeError.Pos, "with kubesynth this does not compile: "+message, fix)
	}
}
