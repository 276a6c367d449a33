package stacks

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

var (
	goStep     = regexp.MustCompile(`\w+|\[(?:\d+|"(?:[^"\\]|\\.)*")\]`)
	identifier = regexp.MustCompile(`^[A-Za-z]\w*$`)
)

// Respell turns a path of Go fields into Terraform's, which serves a plan from any language.
func Respell(block *fields.Block, goPath string) string {
	var path string
	for _, step := range goStep.FindAllString(goPath, -1) {
		var known []*fields.Field
		if block != nil {
			known = block.Fields
		}
		if at := slices.IndexFunc(known, func(f *fields.Field) bool { return f.Terraform != nil && f.Terraform.GoName == step }); at >= 0 {
			path, block = path+"."+known[at].Terraform.Name, known[at].Child
		} else if key, err := strconv.Unquote(strings.Trim(step, "[]")); err == nil {
			path += keyStep(key)
		} else if strings.HasPrefix(step, "[") {
			path += step
		} else {
			path += keyStep(step)
		}
	}
	return strings.TrimPrefix(path, ".")
}

// spell writes a path of a plan, without the index of a block that stands alone.
func spell(block *fields.Block, steps []any) string {
	var path string
	var field *fields.Field
	for _, step := range steps {
		if name, isName := step.(string); isName {
			if path, field, block = path+keyStep(name), block.Field(name), nil; field != nil {
				block = field.Child
			}
		} else if index, isIndex := step.(float64); isIndex && (field == nil || field.Terraform.Type.Kind != schema.Object) {
			path += fmt.Sprintf("[%.0f]", index)
		}
	}
	return strings.TrimPrefix(path, ".")
}

func keyStep(key string) string {
	if identifier.MatchString(key) {
		return "." + key
	}
	return fmt.Sprintf("[%q]", key)
}
