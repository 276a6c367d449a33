package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// helper is a function that a rewrite adds to the user's package, where no expression would do.
type helper struct {
	file       *source
	name, text string
	imports    []newImport
	written    bool
	// caller is the place that first needed the helper.
	caller remark
}

type helperKey struct {
	file    *source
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
			text = strings.ReplaceAll(text, "TF.", m.qualifier(c, h.file, token.NoPos, tfPath, "tf"))
		}
		return text
	})
}

// helper returns the name of the function that serves a purpose, and has the change add it if it is new.
func (m *mender) helper(at ast.Node, purpose, name string, write func(*helper, *change) string) string {
	key := helperKey{m.helperFile(at), purpose}
	h := m.helpers[key]
	if h == nil {
		h = &helper{file: key.file, name: m.helperName(key.file.pkg, name), caller: m.remarkAt(at.Pos(), "", "")}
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

func (m *mender) helperName(pkg *unit, wanted string) string {
	taken := func(name string) bool {
		for _, h := range m.helpers {
			if h.file.pkg == pkg && h.name == name {
				return true
			}
		}
		return slices.ContainsFunc(pkg.files, func(file *source) bool { return file.names()[name] })
	}
	name := wanted
	for i := 2; taken(name); i++ {
		name = wanted + strconv.Itoa(i)
	}
	return name
}

// helperFile returns the new file that holds the helpers of a package, or those of its tests.
func (m *mender) helperFile(at ast.Node) *source {
	user := m.fileOf(at.Pos())
	pkg, suffix := user.pkg, ".go"
	for _, file := range pkg.files {
		if file.holdsHelpers() && file.isTest() == user.isTest() {
			return file
		}
	}
	if user.isTest() {
		suffix = "_test.go"
	}
	path := filepath.Join(pkg.dir, "kubesynth_helpers"+suffix)
	for i := 2; m.exists(path); i++ {
		path = filepath.Join(pkg.dir, fmt.Sprintf("kubesynth_helpers%d%s", i, suffix))
	}
	text := []byte("package " + pkg.name + "\n")
	file := &source{path: path, pkg: pkg, first: text, text: text}
	_ = file.parse(m.fset) // A package clause alone always parses.
	pkg.files = append(pkg.files, file)
	return file
}

func (p *program) exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || slices.ContainsFunc(p.files(), func(file *source) bool { return file.path == path })
}

// remarkAt puts a remark about a helper, which the user has never seen, where the helper is called.
func (r *round) remarkAt(at token.Pos, message, fix string) remark {
	file := r.fileOf(at)
	for _, decl := range file.syntax.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok || !file.holdsHelpers() || !contains(function, at) {
			continue
		}
		for _, h := range r.helpers {
			if h.file == file && h.name == function.Name.Name {
				moved := h.caller
				moved.message, moved.fix = message, fix
				return moved
			}
		}
	}
	return file.remark(at, message, fix)
}
