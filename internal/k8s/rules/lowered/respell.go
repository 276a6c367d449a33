package lowered

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/gen/gonames"
)

// goWord matches quoted text, the first word of a sentence, or a word that may be a field's name in Go.
var goWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(?:^|\. )[A-Z][a-z]+ |\b[A-Z][a-z]\w*`)

// kindNames are spelt like fields in Go, and stand for kinds in a sentence.
var kindNames = strings.Fields("ConfigMap Pods Secret Service")

// Respell gives the fields in a sentence about a lowered value their names in the API.
func Respell(sentence string, at *tree.Node) string {
	return goWord.ReplaceAllStringFunc(sentence, func(word string) string {
		if slices.Contains(kindNames, word) || strings.ContainsAny(word, `" `) {
			return word
		}
		for block := at; block != nil; block = block.Owner() {
			if name := nearestField(block.Plan(), word); name != "" {
				return name
			}
		}
		return word
	})
}

// nearestField returns the API's name for the shallowest field, at or below a plan, that has a name in Go.
func nearestField(plan *schema.Struct, goName string) string {
	for queue := []*schema.Struct{plan}; plan != nil && len(queue) > 0; queue = queue[1:] {
		for _, field := range queue[0].Fields {
			if field.GoName != "" && gonames.Exported(field.Name) == goName {
				return field.GoName
			}
			if inner := field.Type.Innermost(); inner != nil {
				queue = append(queue, inner)
			}
		}
	}
	return ""
}
