package sent

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// A step is a field's name in the API, or else an index.
type step struct {
	name  string
	index int
}

func (t *translation) enter(next step) { t.path = append(t.path, next) }
func (t *translation) leave()          { t.path = t.path[:len(t.path)-1] }

// moved records where the value that is being made was written.
func (t *translation) moved(from *tree.Node) {
	var key strings.Builder
	for _, s := range t.path {
		if key.WriteString("/" + s.name); s.name == "" {
			key.WriteString(strconv.Itoa(s.index))
		}
	}
	if t.moves == nil {
		t.moves = map[string]string{}
	}
	t.moves[key.String()] = from.Path()
}

// goPath spells a path in a body as Go fields. It stops at a field that the config does not have.
func goPath(block *fields.Block, moves map[string]string, path []any) string {
	var written, key string
	var field *fields.Field
	for _, next := range path {
		name, isName := next.(string)
		switch {
		case !isName && field != nil && field.Terraform.Type.Kind == schema.Object:
		case !isName || field != nil && field.API.Map:
			written += subscript(next)
		default:
			var under *fields.Field
			if field, under = block.APIField(name); field == nil || field.Terraform == nil {
				return strings.TrimPrefix(written, ".")
			}
			if under != nil {
				written += "." + under.Terraform.GoName
			}
			if written, block = written+"."+field.Terraform.GoName, field.Child; field.FirstOnly() {
				written += "[0]"
			}
		}
		if key += fmt.Sprint("/", next); moves[key] != "" {
			written = moves[key]
		}
	}
	return strings.TrimPrefix(written, ".")
}

func subscript(keyOrIndex any) string { return fmt.Sprintf("[%#v]", keyOrIndex) }

// namesIn returns the names and keys in a Terraform path such as spec[0].template[0].metadata[0].labels["app"].
func namesIn(path string) (names []string) {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return strings.ContainsRune(`.[]"${}`, r) }) {
		if _, err := strconv.Atoi(name); err != nil {
			names = append(names, name)
		}
	}
	return names
}

// apiPath spells an entry of ignore_changes as the API's fields, without indexes. It is empty for "all".
func apiPath(block *fields.Block, path string) (spelled string, inAPI bool) {
	if path == "all" {
		return "", true
	}
	var names []string
	for _, name := range namesIn(path) {
		switch field := block.Field(name); {
		case block == nil:
			names = append(names, name)
		case field == nil || field.API.Name == "" && !field.Inline:
			return "", false
		case field.Inline:
			block = field.Child
		default:
			names, block = append(names, field.API.Name), field.Child
		}
	}
	return strings.Join(names, "."), len(names) > 0
}
