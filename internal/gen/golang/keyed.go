package golang

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/model"
	"github.com/kubesynth/kubesynth/internal/gen/names"
)

// inline returns the inline attribute of the package's construct, or nil.
func (f *file) inline() *model.Inline {
	if f.pkg.Construct == nil {
		return nil
	}
	return f.pkg.Construct.Inline
}

func (f *file) inlinePackage() {
	if f.pkg.Doc != "" {
		writeComment(&f.doc, []string{fmt.Sprintf("Package %s %s.", f.pkg.Name, f.pkg.Doc)})
	}
	f.construct(f.pkg.Construct)
	f.printf("\nconst _ = %s", f.qualified(f.inline().Version))
}

func (f *file) schemaType() string { return "schemaOf" + f.pkg.Construct.GoName }

func (f *file) schema() {
	if inline := f.inline(); inline != nil {
		f.printf("// %s holds what a [%s] is checked against.\ntype %[1]s struct{}\n", f.schemaType(), f.pkg.Construct.Config.GoName)
		f.printf("func (%s) Schema() string {\nreturn %s\n}", f.schemaType(), textLiteral(inline.Schema))
	}
}

// keyedMarker prints the blank field of a keyed struct, or of a config's inline attribute.
func (f *file) keyedMarker(s *model.Struct) {
	if inline := f.inline(); s.Keyed {
		f.printf("_ struct{} `tf:\",keyed\"`")
	} else if inline != nil {
		f.printf("_ %s[%s] `tf:\"%s,keyed,inline,result=%s\"`", f.qualified(inline.Marker), f.schemaType(), inline.Attribute, inline.Result)
	}
}

var plainKey = regexp.MustCompile(`^[\w./$@-]+$`)

// keyedField prints a field of a keyed struct with its doc, and with each other doc that it has where the struct is shared.
func (f *file) keyedField(s *model.Struct, index int) {
	field := s.Fields[index]
	doc, said := slices.Clone(field.Doc), [][]string{field.Doc, nil}
	for _, alias := range s.Aliases {
		if other := alias.Fields[index].Doc; !slices.ContainsFunc(said, func(doc []string) bool { return slices.Equal(doc, other) }) {
			doc, said = append(doc, fmt.Sprintf("In a [%s]: %s", alias.GoName, strings.Join(other, " "))), append(said, other)
		}
	}
	f.comment(doc...)
	flags := when(field.Required, ",required") + when(field.Inline, ",inline")
	tag := fmt.Sprintf("tf:%q", field.Name+flags)
	if !plainKey.MatchString(field.Name) {
		tag = fmt.Sprintf("tf:%q key:%s", flags, strconv.QuoteToASCII(field.Name))
	}
	f.printf("%s %s %s", field.GoName, f.goType(field.Type), textLiteral(tag))
}

func (f *file) rest(s *model.Struct) {
	if s.Open {
		f.comment("Any further entries, by their keys.")
		f.printf("%s map[string]any `tf:\",rest%s\"`", names.Rest, when(!s.Keyed, ",inline"))
	}
}
