package rules_test

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// flow runs the rules' functions on the schemas in place of a config. It takes every branch, and
// so finds a wrong name where no case goes.
type flow struct {
	source    source
	functions map[string]*ast.FuncDecl
	globals   map[string]ast.Expr
	running   map[string]bool
	// passed holds each claim that the code makes, and whether it held in any call.
	passed map[claim]bool
}

type claim struct {
	at    token.Pos
	fault string
}

const unfollowed = "the test cannot tell which names this reads: call it from a rule, with constant names"

// value is all that an expression may be. A slice or a map counts as its elements.
type value struct {
	typeSet     typeSet
	words, keys []string        // constant strings, and the constant keys of a map
	among       map[string]bool // for a kind, a subject or a field's name, those that exist
}

func union(values ...value) value {
	all := value{typeSet: typeSet{}}
	for _, v := range values {
		maps.Copy(all.typeSet, v.typeSet)
		all.words, all.keys = append(all.words, v.words...), append(all.keys, v.keys...)
		if v.among != nil {
			all.among = v.among
		}
	}
	return all
}

func newFlow(source source) *flow {
	f := &flow{source, map[string]*ast.FuncDecl{}, map[string]ast.Expr{}, map[string]bool{}, map[claim]bool{}}
	for _, file := range source.files {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				if n.Recv == nil {
					f.functions[n.Name.Name] = n
				} else if len(n.Recv.List[0].Names) > 0 {
					f.functions[n.Recv.List[0].Names[0].Name+"."+n.Name.Name] = n
				}
				return false
			case *ast.ValueSpec:
				for i, initial := range n.Values {
					f.globals[n.Names[i].Name] = initial
				}
			}
			return true
		})
		ast.Inspect(file, func(n ast.Node) bool {
			if method, is := n.(*ast.SelectorExpr); is && (method.Sel.Name == "Get" || method.Sel.Name == "At") {
				f.claim(method.Sel, false, unfollowed)
			}
			return true
		})
	}
	return f
}

func (f *flow) claim(at ast.Node, holds bool, fault string) {
	key := claim{at.Pos(), fault}
	f.passed[key] = f.passed[key] || holds
}

func (f *flow) faults() (faults []string) {
	for claim, passed := range f.passed {
		if !passed {
			faults = append(faults, fmt.Sprintf("%s: %s", f.source.positions.Position(claim.at), claim.fault))
		}
	}
	slices.Sort(faults)
	return faults
}

// compare claims that the words which are compared with a kind, a subject or a field's name exist.
func (f *flow) compare(at ast.Node, among map[string]bool, words []string) {
	for _, word := range words {
		f.claim(at, among == nil || among[word], fmt.Sprintf("the schemas have no %q", word))
	}
}

// call returns the results of one of the package's functions, or nil if there is no such function.
func (f *flow) call(caller ast.Node, name string, args []value) []value {
	function := f.functions[name]
	if function == nil || f.running[name] {
		return nil
	}
	f.running[name] = true
	defer delete(f.running, name)
	inner := &frame{f, caller, map[string]value{}, make([]value, function.Type.Results.NumFields()+1)}
	for _, group := range function.Type.Params.List {
		for _, parameter := range group.Names {
			count := min(1, len(args))
			if _, variadic := group.Type.(*ast.Ellipsis); variadic {
				count = len(args)
			}
			inner.assign(parameter, union(args[:count]...))
			args = args[count:]
		}
	}
	ast.Inspect(function.Body, inner.visit)
	return inner.results
}

// frame is one call of a function. A variable holds all that was ever assigned to its name.
type frame struct {
	*flow
	caller    ast.Node // nil for a function that a declaration names
	variables map[string]value
	results   []value
}

// calledAt keeps a helper's callers apart, so that one's right name does not excuse another's wrong one.
func (f *frame) calledAt() string {
	if f.caller == nil {
		return ""
	}
	return ", in the call at " + f.source.positions.Position(f.caller.Pos()).String()
}

func (f *frame) assign(to ast.Expr, v value) {
	if name, is := to.(*ast.Ident); is && name.Name != "_" {
		f.variables[name.Name] = union(f.variables[name.Name], v)
	}
}

func (f *frame) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, v := range f.evalAll(n.Rhs, len(n.Lhs)) {
			f.assign(n.Lhs[i], v)
		}
	case *ast.ValueSpec:
		for i, v := range f.evalAll(n.Values, len(n.Names)) {
			f.assign(n.Names[i], v)
		}
	case *ast.ReturnStmt:
		for i, v := range f.evalAll(n.Results, len(f.results)) {
			f.results[i] = union(f.results[i], v)
		}
	case *ast.RangeStmt:
		f.assign(n.Value, f.eval(n.X))
		for range 2 { // The second round sees what the first one assigned.
			ast.Inspect(n.Body, f.visit)
		}
	case *ast.SwitchStmt:
		if n.Init != nil {
			ast.Inspect(n.Init, f.visit)
		}
		among := f.eval(n.Tag).among
		for _, branch := range n.Body.List {
			for _, label := range branch.(*ast.CaseClause).List {
				f.compare(label, among, f.eval(label).words)
			}
		}
		ast.Inspect(n.Body, f.visit)
	case ast.Expr:
		f.eval(n)
	default:
		return true
	}
	return false
}

// evalAll returns count values: of as many expressions, or of one call.
func (f *frame) evalAll(expressions []ast.Expr, count int) []value {
	var values []value
	for _, expression := range expressions {
		if call, is := expression.(*ast.CallExpr); is && len(expressions) == 1 {
			values = f.evalCall(call)
		} else {
			values = append(values, f.eval(expression))
		}
	}
	return append(values, make([]value, count)...)[:count]
}

func (f *frame) eval(expression ast.Expr) value {
	switch e := expression.(type) {
	case *ast.BasicLit:
		if word, err := strconv.Unquote(e.Value); err == nil {
			return value{words: []string{word}}
		}
	case *ast.Ident:
		if v, local := f.variables[e.Name]; local {
			return v
		}
		return (&frame{flow: f.flow, variables: map[string]value{}}).eval(f.globals[e.Name])
	case *ast.CallExpr:
		return f.evalCall(e)[0]
	case *ast.FuncLit:
		ast.Inspect(e.Body, (&frame{flow: f.flow, caller: f.caller, variables: f.variables}).visit)
	case *ast.CompositeLit:
		return union(f.evalAll(e.Elts, len(e.Elts))...)
	case *ast.KeyValueExpr:
		return union(value{keys: f.eval(e.Key).words}, f.eval(e.Value))
	case *ast.SelectorExpr:
		f.eval(e.X)
		return value{among: map[string]map[string]bool{"Subject": schemas().subjects, "Name": schemas().fields}[e.Sel.Name]}
	case *ast.IndexExpr:
		table, index := f.eval(e.X), f.eval(e.Index)
		if len(index.words) > 0 {
			index.among = schemas().fields
		}
		if index.among != nil {
			f.compare(e, index.among, table.keys)
		}
		return table
	case *ast.BinaryExpr:
		return f.evalBinary(e)
	case *ast.SliceExpr:
		return f.eval(e.X)
	case *ast.ParenExpr:
		return f.eval(e.X)
	case *ast.UnaryExpr:
		return f.eval(e.X)
	}
	return value{}
}

func (f *frame) evalBinary(e *ast.BinaryExpr) value {
	left, right := f.eval(e.X), f.eval(e.Y)
	if e.Op == token.ADD && len(left.words) == 1 && len(right.words) == 1 {
		return value{words: []string{left.words[0] + right.words[0]}}
	}
	if e.Op == token.EQL || e.Op == token.NEQ {
		f.compare(e.Y, left.among, right.words)
		f.compare(e.X, right.among, left.words)
	}
	return value{}
}

// firstArgument holds the kind of value that a function is for.
var firstArgument = map[string]schema.Kind{
	"is": schema.String, "isNot": schema.String, "textOr": schema.String, "numberOr": schema.Number,
	"r.valid": schema.String, "r.optional": schema.String, "r.oneOf": schema.String,
	"r.inRange": schema.Number, "r.validKeys": schema.Map, "r.unique": schema.List,
}

func (f *frame) evalCall(call *ast.CallExpr) []value {
	var args []value
	for _, arg := range call.Args {
		// A closure, as in slices.ContainsFunc, gets the items of the arguments before it.
		if closure, is := arg.(*ast.FuncLit); is {
			for _, group := range closure.Type.Params.List {
				f.assign(group.Names[0], union(args...))
			}
		}
		args = append(args, f.eval(arg))
	}
	name := types.ExprString(call.Fun)
	if kind, limited := firstArgument[name]; limited {
		f.claim(call, args[0].typeSet.hold(kind) || name == "r.valid" && args[0].typeSet.leaves().hold(kind), name+" gets the wrong type of field")
	}
	switch name {
	case "kindOf":
		return []value{{among: schemas().kinds}}
	case "slices.Contains":
		f.compare(call, args[1].among, args[0].words)
	case "r.valid", "r.optional":
		return []value{{}}
	}
	if results := f.call(call, name, args); results != nil {
		return results
	}
	if method, is := call.Fun.(*ast.SelectorExpr); is {
		if found := f.evalMethod(call, method, args); found != nil {
			return []value{{typeSet: found}}
		}
	}
	return []value{union(args...)}
}

// evalMethod follows a method of a node, and returns nil for any other.
func (f *frame) evalMethod(call *ast.CallExpr, method *ast.SelectorExpr, args []value) typeSet {
	from := f.eval(method.X).typeSet
	switch method.Sel.Name {
	case "Get", "At":
		if call.Ellipsis.IsValid() {
			path := args[0].words
			args = nil
			for _, name := range path {
				args = append(args, value{words: []string{name}})
			}
		}
		f.claim(method.Sel, len(args) > 0 && !slices.ContainsFunc(args, func(step value) bool { return len(step.words) == 0 }), unfollowed)
		for _, step := range args {
			next := typeSet{}
			for _, name := range step.words {
				found := from.field(name)
				f.claim(method.Sel, len(found) > 0, fmt.Sprintf("the block has no field %q%s", name, f.calledAt()))
				maps.Copy(next, found)
			}
			from = next
		}
		return from
	case "Items", "Lookup":
		return from.items()
	case "Owner":
		return from.owners()
	case "Root":
		return schemas().roots
	}
	return nil
}
