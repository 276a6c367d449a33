// Package flow indexes how values move through a type-checked program.
package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

// Flow is an expression together with the place that takes its value.
type Flow struct {
	Value ast.Expr
	Want  types.Type
	// Into is the variable, field, parameter or result that takes the value, if there is one.
	Into *types.Var
	// Callee is set for an argument.
	Callee types.Object
}

// declaration says where a variable gets its type. With neither field set, it cannot be changed alone.
type declaration struct {
	Type, Value ast.Expr
	// Unset marks a field or a variable that starts as its zero value.
	Unset bool
}

// Index holds how values move through the program.
type Index struct {
	Info    *types.Info
	All     []*Flow
	FlowOf  map[ast.Expr]*Flow
	Parents map[ast.Node]ast.Node
	// Sources are the expressions that give a variable its values, or a part of which does.
	Sources map[*types.Var][]ast.Expr
	// Mentions are the expressions that stand for a variable. A call stands for its function's only result.
	Mentions     map[*types.Var][]ast.Expr
	Declarations map[*types.Var]declaration
	// InterfaceMethods holds the names of the methods of the program's own interfaces.
	InterfaceMethods map[string]bool
}

// NewIndex returns an empty index.
func NewIndex(info *types.Info) *Index {
	return &Index{
		Info: info, FlowOf: map[ast.Expr]*Flow{}, Parents: map[ast.Node]ast.Node{},
		Sources: map[*types.Var][]ast.Expr{}, Mentions: map[*types.Var][]ast.Expr{},
		Declarations: map[*types.Var]declaration{}, InterfaceMethods: map[string]bool{},
	}
}

// AddFile indexes a file whose types are in Info.
func (f *Index) AddFile(file *ast.File) {
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			f.Parents[node] = stack[len(stack)-1]
		}
		if expr, ok := node.(ast.Expr); ok {
			f.indexMention(expr)
		}
		switch node := node.(type) {
		case *ast.CompositeLit:
			f.indexLiteral(node)
		case *ast.CallExpr:
			f.indexCall(node)
		case *ast.AssignStmt:
			f.indexAssignment(node)
		case *ast.ValueSpec:
			f.indexValueSpec(node)
		case *ast.ReturnStmt:
			f.indexReturn(node)
		case *ast.Field:
			f.indexField(node)
		case *ast.RangeStmt:
			f.addSource(f.VariableOf(node.Value), node.X)
		case *ast.SendStmt:
			if channel, ok := f.TypeOf(node.Chan).Underlying().(*types.Chan); ok {
				f.add(&Flow{Value: node.Value, Want: channel.Elem()})
			}
		}
		return true
	})
}

func (f *Index) add(added *Flow) {
	f.All = append(f.All, added)
	f.FlowOf[added.Value] = added
	f.addSource(added.Into, added.Value)
}

func (f *Index) addSource(variable *types.Var, value ast.Expr) {
	if variable != nil {
		f.Sources[variable] = append(f.Sources[variable], value)
	}
}

func (f *Index) indexMention(expr ast.Expr) {
	switch parent := f.Parents[expr].(type) {
	case *ast.SelectorExpr:
		if parent.Sel == expr {
			return
		}
	case *ast.KeyValueExpr:
		if variable := f.VariableOf(expr); parent.Key == expr && variable != nil && variable.IsField() {
			return
		}
	}
	if name, ok := expr.(*ast.Ident); ok && f.Info.Defs[name] != nil {
		return
	}
	if variable := f.VariableOf(expr); variable != nil {
		f.Mentions[variable] = append(f.Mentions[variable], expr)
	}
}

func (f *Index) indexLiteral(literal *ast.CompositeLit) {
	typ := gotype.Pointee(f.TypeOf(literal)).Underlying()
	for i, element := range literal.Elts {
		var field *types.Var
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element, field = pair.Value, f.VariableOf(pair.Key)
		} else if fields, ok := typ.(*types.Struct); ok && i < fields.NumFields() {
			field = fields.Field(i)
		}
		if collection, ok := typ.(interface{ Elem() types.Type }); ok {
			f.add(&Flow{Value: element, Want: collection.Elem()})
		} else if field != nil {
			f.add(&Flow{Value: element, Want: field.Type(), Into: field})
		}
	}
}

func (f *Index) indexCall(call *ast.CallExpr) {
	if f.IsBuiltin(call, "append") {
		if list, ok := f.TypeOf(call.Args[0]).Underlying().(*types.Slice); ok {
			want := list.Elem()
			if call.Ellipsis.IsValid() {
				want = list
			}
			for _, argument := range call.Args[1:] {
				f.add(&Flow{Value: argument, Want: want})
			}
		}
		return
	}
	signature := f.signatureOf(call)
	if signature == nil {
		return
	}
	parameters := signature.Params()
	for i, argument := range call.Args {
		if last := parameters.Len() - 1; signature.Variadic() && i >= last && !call.Ellipsis.IsValid() {
			if list, ok := parameters.At(last).Type().(*types.Slice); ok {
				f.add(&Flow{Value: argument, Want: list.Elem(), Callee: f.CalleeOf(call)})
				f.addSource(parameters.At(last), argument)
			}
		} else if i <= last {
			f.add(&Flow{Value: argument, Want: parameters.At(i).Type(), Into: parameters.At(i), Callee: f.CalleeOf(call)})
		}
	}
}

func (f *Index) indexAssignment(assignment *ast.AssignStmt) {
	for i, target := range assignment.Lhs {
		variable := f.VariableOf(target)
		if len(assignment.Lhs) != len(assignment.Rhs) {
			f.addSource(variable, assignment.Rhs[0])
			continue
		}
		if name, ok := target.(*ast.Ident); ok && f.Info.Defs[name] != nil {
			f.Declarations[variable] = declaration{Value: assignment.Rhs[i]}
		}
		if assignment.Tok == token.ASSIGN || assignment.Tok == token.DEFINE {
			f.add(&Flow{Value: assignment.Rhs[i], Want: f.TypeOf(target), Into: variable})
		}
	}
}

func (f *Index) indexValueSpec(spec *ast.ValueSpec) {
	for i, name := range spec.Names {
		variable := f.VariableOf(name)
		if variable == nil {
			continue
		}
		declared := declaration{Unset: len(spec.Values) == 0}
		if len(spec.Names) == 1 {
			declared.Type = spec.Type
		}
		if len(spec.Values) == len(spec.Names) {
			f.add(&Flow{Value: spec.Values[i], Want: variable.Type(), Into: variable})
			if spec.Type == nil {
				declared.Value = spec.Values[i]
			}
		}
		f.Declarations[variable] = declared
	}
}

func (f *Index) indexReturn(statement *ast.ReturnStmt) {
	results := f.signatureOfFunction(f.EnclosingFunction(statement)).Results()
	if results.Len() == len(statement.Results) {
		for i, value := range statement.Results {
			f.add(&Flow{Value: value, Want: results.At(i).Type(), Into: results.At(i)})
		}
	}
}

func (f *Index) indexField(field *ast.Field) {
	list, _ := f.Parents[field].(*ast.FieldList)
	switch owner := f.Parents[list].(type) {
	case *ast.InterfaceType:
		for _, name := range field.Names {
			f.InterfaceMethods[name.Name] = true
		}
	case *ast.StructType:
		for _, name := range field.Names {
			declared := declaration{Unset: true}
			if len(field.Names) == 1 {
				declared.Type = field.Type
			}
			f.Declarations[f.VariableOf(name)] = declared
		}
	case *ast.FuncType:
		_, variadic := field.Type.(*ast.Ellipsis)
		switch signature := f.signatureOfFunction(f.Parents[owner]); {
		case variadic:
		case list == owner.Params && len(field.Names) == 1 && signature.Params().Len() > 0:
			f.Declarations[f.VariableOf(field.Names[0])] = declaration{Type: field.Type}
		case list == owner.Results && signature.Results().Len() == 1:
			f.Declarations[signature.Results().At(0)] = declaration{Type: field.Type}
		}
	}
}
