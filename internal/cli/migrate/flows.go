package migrate

import (
	"go/ast"
	"go/token"
	"go/types"
)

// flow is an expression together with the place that takes its value.
type flow struct {
	value ast.Expr
	want  types.Type
	// into is the variable, field, parameter or result that takes the value, if there is one.
	into *types.Var
	// callee is set for an argument.
	callee types.Object
}

// declaration says where a variable gets its type. With neither field set, it cannot be changed alone.
type declaration struct {
	typ, value ast.Expr
	// unset marks a field or a variable that starts as its zero value.
	unset bool
}

// flows indexes how values move through the program.
type flows struct {
	info    *types.Info
	all     []*flow
	flowOf  map[ast.Expr]*flow
	parents map[ast.Node]ast.Node
	// sources are the expressions that give a variable its values, or a part of which does.
	sources map[*types.Var][]ast.Expr
	// mentions are the expressions that stand for a variable. A call stands for its function's only result.
	mentions     map[*types.Var][]ast.Expr
	declarations map[*types.Var]declaration
	// interfaceMethods holds the names of the methods of the program's own interfaces.
	interfaceMethods map[string]bool
}

func newFlows(info *types.Info) *flows {
	return &flows{
		info: info, flowOf: map[ast.Expr]*flow{}, parents: map[ast.Node]ast.Node{},
		sources: map[*types.Var][]ast.Expr{}, mentions: map[*types.Var][]ast.Expr{},
		declarations: map[*types.Var]declaration{}, interfaceMethods: map[string]bool{},
	}
}

func (f *flows) index(file *ast.File) {
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			f.parents[node] = stack[len(stack)-1]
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
			f.addSource(f.variableOf(node.Value), node.X)
		case *ast.SendStmt:
			if channel, ok := f.typeOf(node.Chan).Underlying().(*types.Chan); ok {
				f.add(&flow{value: node.Value, want: channel.Elem()})
			}
		}
		return true
	})
}

func (f *flows) add(added *flow) {
	f.all = append(f.all, added)
	f.flowOf[added.value] = added
	f.addSource(added.into, added.value)
}

func (f *flows) addSource(variable *types.Var, value ast.Expr) {
	if variable != nil {
		f.sources[variable] = append(f.sources[variable], value)
	}
}

func (f *flows) indexMention(expr ast.Expr) {
	switch parent := f.parents[expr].(type) {
	case *ast.SelectorExpr:
		if parent.Sel == expr {
			return
		}
	case *ast.KeyValueExpr:
		if variable := f.variableOf(expr); parent.Key == expr && variable != nil && variable.IsField() {
			return
		}
	}
	if name, ok := expr.(*ast.Ident); ok && f.info.Defs[name] != nil {
		return
	}
	if variable := f.variableOf(expr); variable != nil {
		f.mentions[variable] = append(f.mentions[variable], expr)
	}
}

func (f *flows) indexLiteral(literal *ast.CompositeLit) {
	typ := pointee(f.typeOf(literal)).Underlying()
	for i, element := range literal.Elts {
		var field *types.Var
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element, field = pair.Value, f.variableOf(pair.Key)
		} else if fields, ok := typ.(*types.Struct); ok && i < fields.NumFields() {
			field = fields.Field(i)
		}
		if collection, ok := typ.(interface{ Elem() types.Type }); ok {
			f.add(&flow{value: element, want: collection.Elem()})
		} else if field != nil {
			f.add(&flow{value: element, want: field.Type(), into: field})
		}
	}
}

func (f *flows) indexCall(call *ast.CallExpr) {
	if f.isBuiltin(call, "append") {
		if list, ok := f.typeOf(call.Args[0]).Underlying().(*types.Slice); ok {
			for _, argument := range call.Args[1:] {
				if call.Ellipsis.IsValid() {
					f.add(&flow{value: argument, want: list})
				} else {
					f.add(&flow{value: argument, want: list.Elem()})
				}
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
				f.add(&flow{value: argument, want: list.Elem(), callee: f.calleeOf(call)})
				f.addSource(parameters.At(last), argument)
			}
		} else if i <= last {
			f.add(&flow{value: argument, want: parameters.At(i).Type(), into: parameters.At(i), callee: f.calleeOf(call)})
		}
	}
}

func (f *flows) indexAssignment(assignment *ast.AssignStmt) {
	for i, target := range assignment.Lhs {
		variable := f.variableOf(target)
		if len(assignment.Lhs) != len(assignment.Rhs) {
			f.addSource(variable, assignment.Rhs[0])
			continue
		}
		if name, ok := target.(*ast.Ident); ok && f.info.Defs[name] != nil {
			f.declarations[variable] = declaration{value: assignment.Rhs[i]}
		}
		if assignment.Tok == token.ASSIGN || assignment.Tok == token.DEFINE {
			f.add(&flow{value: assignment.Rhs[i], want: f.typeOf(target), into: variable})
		}
	}
}

func (f *flows) indexValueSpec(spec *ast.ValueSpec) {
	for i, name := range spec.Names {
		variable := f.variableOf(name)
		if variable == nil {
			continue
		}
		declared := declaration{unset: len(spec.Values) == 0}
		if len(spec.Names) == 1 {
			declared.typ = spec.Type
		}
		if len(spec.Values) == len(spec.Names) {
			f.add(&flow{value: spec.Values[i], want: variable.Type(), into: variable})
			if spec.Type == nil {
				declared.value = spec.Values[i]
			}
		}
		f.declarations[variable] = declared
	}
}

func (f *flows) indexReturn(statement *ast.ReturnStmt) {
	results := f.signatureOfFunction(f.enclosingFunction(statement)).Results()
	if results.Len() == len(statement.Results) {
		for i, value := range statement.Results {
			f.add(&flow{value: value, want: results.At(i).Type(), into: results.At(i)})
		}
	}
}

func (f *flows) indexField(field *ast.Field) {
	list, _ := f.parents[field].(*ast.FieldList)
	switch owner := f.parents[list].(type) {
	case *ast.InterfaceType:
		for _, name := range field.Names {
			f.interfaceMethods[name.Name] = true
		}
	case *ast.StructType:
		for _, name := range field.Names {
			declared := declaration{unset: true}
			if len(field.Names) == 1 {
				declared.typ = field.Type
			}
			f.declarations[f.variableOf(name)] = declared
		}
	case *ast.FuncType:
		_, variadic := field.Type.(*ast.Ellipsis)
		switch signature := f.signatureOfFunction(f.parents[owner]); {
		case variadic:
		case list == owner.Params && len(field.Names) == 1 && signature.Params().Len() > 0:
			f.declarations[f.variableOf(field.Names[0])] = declaration{typ: field.Type}
		case list == owner.Results && signature.Results().Len() == 1:
			f.declarations[signature.Results().At(0)] = declaration{typ: field.Type}
		}
	}
}

// typeOf never returns nil, so that code with errors needs no special case.
func (f *flows) typeOf(expr ast.Expr) types.Type {
	if typ := f.info.TypeOf(expr); typ != nil {
		return typ
	}
	return types.Typ[types.Invalid]
}

// variableOf returns the variable or field that an expression names, or a call's only result.
func (f *flows) variableOf(expr ast.Expr) *types.Var {
	switch expr := expr.(type) {
	case *ast.Ident:
		variable, _ := f.info.ObjectOf(expr).(*types.Var)
		return variable
	case *ast.SelectorExpr:
		return f.variableOf(expr.Sel)
	case *ast.CallExpr:
		if signature := f.signatureOf(expr); signature != nil && signature.Results().Len() == 1 {
			return signature.Results().At(0)
		}
	}
	return nil
}

func (f *flows) signatureOf(call *ast.CallExpr) *types.Signature {
	if !f.info.Types[call.Fun].IsValue() {
		return nil
	}
	signature, _ := f.typeOf(call.Fun).Underlying().(*types.Signature)
	return signature
}

// signatureOfFunction returns an empty signature for anything but a function with a body.
func (f *flows) signatureOfFunction(function ast.Node) *types.Signature {
	var typ types.Type
	switch function := function.(type) {
	case *ast.FuncDecl:
		typ = f.typeOf(function.Name)
	case *ast.FuncLit:
		typ = f.typeOf(function)
	}
	if signature, ok := typ.(*types.Signature); ok {
		return signature
	}
	return types.NewSignatureType(nil, nil, nil, nil, nil, false)
}

func (f *flows) calleeOf(expr ast.Expr) types.Object {
	call, ok := ast.Unparen(expr).(*ast.CallExpr)
	if !ok {
		return nil
	}
	function := ast.Unparen(call.Fun)
	if instance, ok := function.(*ast.IndexExpr); ok {
		function = instance.X
	}
	switch function := function.(type) {
	case *ast.Ident:
		return f.info.Uses[function]
	case *ast.SelectorExpr:
		return f.info.Uses[function.Sel]
	}
	return nil
}

func (f *flows) isBuiltin(node ast.Node, name string) bool {
	call, ok := node.(*ast.CallExpr)
	return ok && len(call.Args) > 0 && f.calleeOf(call) == types.Universe.Lookup(name)
}

// methodCall returns the receiver and the name of the method that an expression calls.
func (f *flows) methodCall(expr ast.Expr) (receiver ast.Expr, name string) {
	if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok && f.info.Selections[selector] != nil {
			return selector.X, selector.Sel.Name
		}
	}
	return nil, ""
}

func (f *flows) enclosingFunction(node ast.Node) ast.Node {
	for ; node != nil; node = f.parents[node] {
		switch node.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return node
		}
	}
	return nil
}

// comesFrom reports whether a value, or a part of it, can come from an expression that matches.
func (f *flows) comesFrom(expr ast.Expr, matches func(ast.Expr) bool) bool {
	for origin := range reachable([]ast.Expr{expr}, f.origins) {
		if matches(origin) {
			return true
		}
	}
	return false
}

func (f *flows) origins(expr ast.Expr) []ast.Expr {
	switch expr := expr.(type) {
	case *ast.ParenExpr:
		return []ast.Expr{expr.X}
	case *ast.UnaryExpr:
		return []ast.Expr{expr.X}
	case *ast.StarExpr:
		return []ast.Expr{expr.X}
	case *ast.IndexExpr:
		return []ast.Expr{expr.X}
	case *ast.TypeAssertExpr:
		return []ast.Expr{expr.X}
	case *ast.KeyValueExpr:
		return []ast.Expr{expr.Value}
	case *ast.CompositeLit:
		if _, isStruct := pointee(f.typeOf(expr)).Underlying().(*types.Struct); isStruct {
			return nil
		}
		return expr.Elts
	case *ast.CallExpr:
		if f.isBuiltin(expr, "append") {
			return expr.Args
		}
		if receiver, _ := f.methodCall(expr); receiver != nil && isHandle(pointee(f.typeOf(expr))) && isOurs(f.calleeOf(expr)) {
			return []ast.Expr{receiver}
		}
	}
	return f.sources[f.variableOf(expr)]
}
