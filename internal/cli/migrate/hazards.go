package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

// report lists what is left after the last round: refusals, code that compiles but would mean
// something else, and errors that no rewrite knows.
func (r *round) report() {
	r.problems = append(r.problems, r.refusals...)
	for _, f := range r.all {
		r.checkEncodedBlock(f)
		r.checkBoolAsAny(f)
	}
	for _, file := range r.files() {
		for node := range ast.Preorder(file.syntax) {
			switch node := node.(type) {
			case *ast.CallExpr:
				r.checkListElement(node)
			case *ast.BinaryExpr:
				r.checkTypedNil(node)
			case *ast.TypeAssertExpr:
				r.checkAssertion(node.Type)
			case *ast.CaseClause:
				for _, typ := range node.List {
					r.checkAssertion(typ)
				}
			}
		}
	}
	r.reportTypeErrors()
}

func (r *round) problem(at token.Pos, message, fix string) {
	r.problems = append(r.problems, r.remarkAt(at, message, fix))
}

var (
	accessor = regexp.MustCompile(`^(Set|Put|Reset)[A-Z]|.Input$`)
	encoder  = regexp.MustCompile(`^(Marshal|Unmarshal|Encode|Decode)`)
)

func (r *round) checkListElement(call *ast.CallExpr) {
	receiver, name := r.methodCall(call)
	if !accessor.MatchString(name) || !isOurs(r.calleeOf(call)) || !r.comesFrom(receiver, func(origin ast.Expr) bool {
		_, name := r.methodCall(origin)
		return name == "Get" && isOurs(r.calleeOf(origin))
	}) {
		return
	}
	if strings.HasSuffix(name, "Input") {
		r.problem(call.Pos(), name+" on an element of a list returned nil in the official bindings, and now returns the value",
			"Remove what depends on it, or migrate with --partial if that is what you want.")
	} else {
		r.problem(call.Pos(), name+" on an element of a list did nothing in the official bindings, and would now change the resource",
			"Remove the call to keep what is deployed, or migrate with --partial to let it take effect.")
	}
}

// checkEncodedBlock finds blocks that are read by their json tags, which ours do not have.
func (r *round) checkEncodedBlock(f *flow) {
	var reader types.Object
	switch {
	case !isAny(innermost(f.want)) || isFrom(f.callee, tfPath):
		return
	case f.callee != nil && encoder.MatchString(f.callee.Name()):
		reader = f.callee
	case f.into != nil && (isOurs(f.into) || isFrom(f.into, cdktfPath)):
		reader = f.into
		if f.callee != nil {
			reader = f.callee
		}
	default:
		return
	}
	if r.comesFrom(f.value, func(origin ast.Expr) bool { return holdsBlock(r.typeOf(origin)) }) {
		r.problem(f.value.Pos(), fmt.Sprintf("%s read the official struct by its camelCase tags, and would read ours differently", reader.Name()),
			"Use a map or a struct of your own here, or put the block straight into its field.")
	}
}

func (r *round) checkBoolAsAny(f *flow) {
	if !isAny(f.want) || !isBoolPointer(r.typeOf(f.value)) || isOurs(f.callee) {
		return
	}
	if r.comesFrom(f.value, func(origin ast.Expr) bool {
		field := r.variableOf(origin)
		return r.isInputCall(origin) || field != nil && field.IsField() && isOurs(field)
	}) {
		r.problem(f.value.Pos(), types.ExprString(f.value)+" held a bool or an expression, and is a *bool now",
			"Pass the value that the field was set from, or migrate with --partial and read it with tf.Known.")
	}
}

// checkTypedNil finds an interface that was nil with an unset construct in it, and no longer is.
func (r *round) checkTypedNil(comparison *ast.BinaryExpr) {
	if !r.isNilComparison(comparison) || !types.IsInterface(r.typeOf(comparison.X)) {
		return
	}
	if r.comesFrom(comparison.X, func(origin ast.Expr) bool {
		if r.info.Types[origin].IsNil() {
			return r.flowOf[origin] != nil && isHandle(pointee(r.flowOf[origin].want))
		}
		return isHandle(pointee(r.typeOf(origin))) && r.declarations[r.variableOf(origin)].unset
	}) {
		r.problem(comparison.Pos(), types.ExprString(comparison.X)+" may hold a nil pointer to a construct now, and is then not nil itself",
			"Compare with nil before the construct goes into the interface, or declare both with one type.")
	}
}

var missingConstructor = regexp.MustCompile(`^undefined: (\w+\.)?New\w+(_Override|OutputReference|List)$`)

func (r *round) reportTypeErrors() {
	// A refusal inside an expression is the reason why the whole expression has the wrong type.
	explained := map[token.Pos]bool{}
	for _, f := range r.all {
		explained[f.value.Pos()] = explained[f.value.Pos()] || r.isRefused(f.value, f.want)
	}
	for _, typeError := range r.typeErrors {
		// An indented message continues the one before it.
		if r.fileOf(typeError.Pos) == nil || explained[typeError.Pos] && len(r.refusals) > 0 || strings.HasPrefix(typeError.Msg, "\t") {
			continue
		}
		fix := "Change this so that it compiles with both sets of bindings, or migrate with --partial and mend it afterwards."
		if missingConstructor.MatchString(typeError.Msg) {
			fix = "Call the resource's own constructor, keep its result in a field, and reach its blocks through its getters."
		}
		message, _, _ := strings.Cut(typeError.Msg, "\n")
		r.problem(typeError.Pos, "with kubesynth this does not compile: "+message, fix)
	}
}
