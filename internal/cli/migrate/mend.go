package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// mender builds one change.
type mender struct {
	*round
	change *change
}

// refusal says why a place cannot be rewritten safely.
type refusal struct {
	at           token.Pos
	message, fix string
}

func refuse(node ast.Node, message, fix string) *refusal { return &refusal{node.Pos(), message, fix} }

// mend returns a change for each place that our types refuse and that has a safe rewrite.
func (r *round) mend() []*change {
	var changes []*change
	attempt := func(rewrite func(*mender) *refusal) {
		m := &mender{r, &change{}}
		if refused := rewrite(m); refused != nil {
			r.refusals = append(r.refusals, r.remarkAt(refused.at, refused.message, refused.fix))
		} else if len(m.change.edits) > 0 {
			changes = append(changes, m.change)
		}
	}
	for _, f := range r.all {
		if r.isRefused(f.value, f.want) {
			attempt(func(m *mender) *refusal { return m.convert(f.value, f.want) })
		}
	}
	for _, file := range r.files() {
		for node := range ast.Preorder(file.syntax) {
			switch node := node.(type) {
			case *ast.TypeAssertExpr:
				attempt(func(m *mender) *refusal { return m.assertion(node) })
			case *ast.BinaryExpr:
				attempt(func(m *mender) *refusal { return m.comparison(node) })
			}
		}
	}
	return changes
}

// isRefused reports whether a value does not fit a place whose type one of our fields could have.
func (r *round) isRefused(value ast.Expr, want types.Type) bool {
	have := r.typeOf(value)
	if !isValid(have) || !isValid(want) || types.AssignableTo(have, want) {
		return false
	}
	inner := innermost(want)
	return (isPointer(want) || isBlockList(want)) &&
		(generatedStruct(inner) != nil || isAny(inner) || isBasic(inner, types.IsBoolean|types.IsString|types.IsFloat))
}

// try keeps what a rewrite did only if it succeeds.
func (m *mender) try(rewrite func() bool) bool {
	before := *m.change
	if rewrite() {
		return true
	}
	*m.change = before
	return false
}

func (m *mender) textOf(node ast.Node) string { return m.fileOf(node.Pos()).textOf(node) }

func (m *mender) replace(start, end token.Pos, text string) {
	m.change.replace(m.fileOf(start), start, end, text)
}

func (m *mender) surround(node ast.Node, before, after string) {
	m.change.wrap(m.fileOf(node.Pos()), node, before, after)
}

// call passes an expression to a function of one of our dependencies.
func (m *mender) call(path, function string, argument ast.Expr) {
	m.surround(argument, m.name(argument, path, function)+"(", ")")
}

func (m *mender) postfix(expr ast.Expr, text string) {
	switch expr.(type) {
	case *ast.StarExpr, *ast.UnaryExpr, *ast.BinaryExpr:
		m.surround(expr, "(", ")"+text)
	default:
		m.surround(expr, "", text)
	}
}

func (m *mender) name(at ast.Node, path, name string) string {
	return m.qualifier(m.change, m.fileOf(at.Pos()), at.Pos(), path, defaultName(path)) + name
}

// spell writes a type as the file can name it at a place.
func (m *mender) spell(at ast.Node, typ types.Type) string {
	return m.spellIn(m.change, m.fileOf(at.Pos()), at.Pos(), typ)
}

func (r *round) spellIn(c *change, file *source, at token.Pos, typ types.Type) string {
	return types.TypeString(typ, func(pkg *types.Package) string {
		if prefix := r.qualifier(c, file, at, pkg.Path(), pkg.Name()); prefix != "" {
			return prefix[:len(prefix)-1]
		}
		return ""
	})
}

func describe(typ types.Type) string { return types.TypeString(typ, (*types.Package).Name) }

func (m *mender) mismatch(expr ast.Expr, want types.Type) *refusal {
	if have := m.typeOf(expr); isLoose(have) && isBlock(innermost(want)) {
		return refuse(expr, fmt.Sprintf("%s has the type %s, and is also used in ways that %s would not allow", types.ExprString(expr), describe(have), describe(want)),
			fmt.Sprintf("Declare it as %s, and build it from struct literals.", describe(want)))
	}
	fix := fmt.Sprintf("Give the value the type %s where it is made.", describe(want))
	if isBoolPointer(want) {
		fix = "Use jsii.Bool for a value, or cdktf.Token_AsAny for an expression."
	}
	return refuse(expr, fmt.Sprintf("%s has the type %s, and there is no safe way to make a %s of it",
		types.ExprString(expr), describe(m.typeOf(expr)), describe(want)), fix)
}
