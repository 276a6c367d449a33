package rewrite

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
)

// helper is a function that a rewrite adds to the user's package, where no expression would do.
type helper struct {
	file       *load.Source
	name, text string
	imports    []newImport
	written    bool
}

type helperKey struct {
	file    *load.Source
	purpose string
}

// stock is a helper that is the same in every program. In its text, NAME is its name and TF the package tf.
type stock struct{ name, text string }

var (
	valueOrZero = stock{"valueOrZero", `// NAME returns what a pointer points to, and the zero value for nil.
func NAME[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
`}
	pointersTo = stock{"pointersTo", `// NAME returns a pointer to each element.
func NAME[T any](list []T) (pointers []*T) {
	for i := range list {
		pointers = append(pointers, &list[i])
	}
	return pointers
}
`}
	listOfOne = stock{"listOfOne", `// NAME returns a list of one block, and nil for nil.
func NAME[T any](block *T) []*T {
	if block == nil {
		return nil
	}
	return []*T{block}
}
`}
	convertEach = stock{"convertEach", `// NAME makes a block of each element.
func NAME[S, T any](list []S, convert func(S) *T) (blocks []*T) {
	for _, element := range list {
		blocks = append(blocks, convert(element))
	}
	return blocks
}
`}
	isSetTo = stock{"isSetTo", `// NAME is false for a field that is unset or holds an expression.
func NAME(field *bool, want bool) bool {
	value, known := TF.Known(field)
	return known && value == want
}
`}
)

func (m *mender) stockHelper(at ast.Node, wanted stock) string {
	return m.helper(at, wanted.name, wanted.name, func(h *helper, c *change) string {
		text := strings.ReplaceAll(wanted.text, "NAME", h.name)
		if strings.Contains(text, "TF.") {
			text = strings.ReplaceAll(text, "TF.", m.qualifier(c, h.file, token.NoPos, gotype.TFPath, "tf"))
		}
		return text
	})
}

// helper returns the name of the function that serves a purpose, and has the change add it if it is new.
func (m *mender) helper(at ast.Node, purpose, name string, write func(*helper, *change) string) string {
	key := helperKey{m.HelperFile(at.Pos()), purpose}
	h := m.helpers[key]
	if h == nil {
		h = &helper{file: key.file, name: m.helperName(key.file.Package, name)}
		h.file.Callers[h.name] = m.RemarkAt(at.Pos(), "", "")
		m.helpers[key] = h
	}
	if !h.written {
		own := &change{}
		h.text = write(h, own)
		h.imports = own.imports
		m.change.helpers = append(m.change.helpers, h)
	}
	return h.name
}

func (m *mender) helperName(pkg *load.Unit, wanted string) string {
	return numbered(wanted, func(name string) bool {
		return slices.ContainsFunc(pkg.Files, func(file *load.Source) bool {
			_, isHelper := file.Callers[name]
			return isHelper || file.Names()[name]
		})
	})
}
