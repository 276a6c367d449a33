// Package golang prints a named model as Go. It decides nothing.
package golang

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/kubesynth/kubesynth/internal/gen/model"
)

const runtimeModule = "github.com/kubesynth/kubesynth"

// Printer prints the packages of one provider or module.
type Printer struct {
	Origin model.Origin
	// Header is each file's first line.
	Header string
	// ImportPath is that of the folder in which the packages' folders lie.
	ImportPath string
	// RuleSet is the import path, a dot and the name of the type that ties structs to their rules, or "".
	RuleSet string
	// TakesAnyObject is the type of the resource whose config can be given rules of its own, or "".
	TakesAnyObject string
}

// PrintAll returns the files of several packages.
func (p *Printer) PrintAll(packages []*model.Package) (map[string][]byte, error) {
	printed := make([]map[string][]byte, len(packages))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pkg := range packages {
		group.Go(func() (err error) {
			printed[i], err = p.Print(pkg)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, some := range printed {
		maps.Copy(files, some)
	}
	return files, nil
}

// Print returns a package's files by their paths, which start with its folder.
func (p *Printer) Print(pkg *model.Package) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, part := range []struct {
		name  string
		print func(*file)
	}{
		{"package.gen.go", (*file).main},
		{"structs.gen.go", (*file).structs},
		{"references.gen.go", (*file).references},
		{"aliases.gen.go", (*file).aliases},
		{"schema.gen.go", (*file).schema},
	} {
		f := &file{Printer: p, pkg: pkg, imports: map[string]bool{}}
		if part.print(f); f.body.Len() == 0 {
			continue
		}
		name := path.Join(pkg.Folder, when(pkg.FilePrefix != "", pkg.FilePrefix+".")+part.name)
		source, err := format.Source(f.source())
		if err != nil {
			return nil, fmt.Errorf("formatting %s: %w", name, err)
		}
		files[name] = source
	}
	return files, nil
}

type file struct {
	*Printer
	pkg     *model.Package
	doc     bytes.Buffer
	body    bytes.Buffer
	imports map[string]bool
}

func (f *file) source() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s\n\n%spackage %s\n\n", strings.TrimSpace(f.Header), &f.doc, f.pkg.Name)
	if len(f.imports) > 0 {
		out.WriteString("import (\n")
		for _, imported := range slices.Sorted(maps.Keys(f.imports)) {
			fmt.Fprintf(&out, "%q\n", imported)
		}
		out.WriteString(")\n\n")
	}
	return append(out.Bytes(), f.body.Bytes()...)
}

func (f *file) printf(format string, arguments ...any) {
	fmt.Fprintf(&f.body, format+"\n", arguments...)
}

// from returns a name qualified by its package, which it imports.
func (f *file) from(importPath, name string) string {
	f.imports[importPath] = true
	return path.Base(strings.TrimSuffix(importPath, "/v10")) + "." + name
}

// qualified is [file.from] for an import path, a dot and a name. Text without a dot stays as it is.
func (f *file) qualified(name string) string {
	if dot := strings.LastIndex(name, "."); dot >= 0 {
		return f.from(name[:dot], name[dot+1:])
	}
	return name
}

func (f *file) impl(name string) string { return f.from(runtimeModule+"/tf/impl", name) }

func (f *file) cdktf(name string) string {
	return f.from("github.com/hashicorp/terraform-cdk-go/cdktf", name)
}

func (f *file) scope() string {
	return f.from("github.com/aws/constructs-go/constructs/v10", "Construct")
}

// declared returns the name of a struct's own type, or of one named after it, as this file must write it.
func (f *file) declared(s *model.Struct, suffix string) string {
	if s.Keyed { // The alias of its own place stays right if a later schema ends the sharing.
		return s.GoName + suffix
	}
	if s = s.Declared(); s.Package.Folder != f.pkg.Folder {
		return f.from(cmp.Or(s.Package.ImportPath, path.Join(f.ImportPath, s.Package.Folder)), s.GoName+suffix)
	}
	return s.GoName + suffix
}

func (f *file) comment(paragraphs ...string) { writeComment(&f.body, paragraphs) }

// writeComment wraps text into line comments. Whatever the text holds stays inside them.
func writeComment(out *bytes.Buffer, paragraphs []string) {
	const width = 110
	started := false
	for _, paragraph := range paragraphs {
		words := strings.FieldsFunc(strings.ToValidUTF8(paragraph, " "), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
		if len(words) == 0 {
			continue
		}
		if started {
			out.WriteString("//\n")
		}
		started = true
		line := "//"
		for _, word := range words {
			if len(line)+len(word) >= width && line != "//" {
				out.WriteString(line + "\n")
				line = "//"
			}
			if line == "//" && strings.HasPrefix(word, "+build") {
				word = `"` + word + `"` // The go command would read it as a build constraint.
			}
			line += " " + word
		}
		out.WriteString(line + "\n")
	}
}

// sentence ends text with a full stop, so that more can follow it.
func sentence(text string) string {
	if text = strings.TrimSpace(text); text == "" || strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}

// when returns text, or nothing.
func when(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}
