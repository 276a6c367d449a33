package origin

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

var goStep = regexp.MustCompile(`\w+|\[(\d+|"(?:[^"\\]|\\.)*")\]`)

// apiPath spells a Go path, such as Spec.Container[0].Image, as the API does, for as far as the API
// has it. It also returns the blocks on the way.
func apiPath(resource *fields.Resource, goPath string) (path []any, blocks []*fields.Block) {
	blocks = []*fields.Block{resource.Root()}
	var field *fields.Field
	for _, step := range goStep.FindAllStringSubmatch(goPath, -1) {
		key, notKey := strconv.Unquote(step[1])
		index, notIndex := strconv.Atoi(step[1])
		switch {
		case notKey == nil:
			path = append(path, key)
		case notIndex == nil:
			if field != nil && (field.API.List || resource.Type == fields.ManifestType) {
				path = append(path, index)
			}
		default:
			field = fieldNamed(blocks[len(blocks)-1], step[0])
			if resource.Type == fields.ManifestType && step[0] == "Manifest" {
				continue
			}
			if field == nil || field.API.Name == "" && !field.Inline {
				return path, blocks
			}
			if blocks = append(blocks, field.Child); !field.Inline {
				path = append(path, field.API.Name)
			}
			if field.API.List && field.Terraform.Type.Kind == schema.Object {
				path = append(path, 0)
			}
		}
	}
	return path, blocks
}

func fieldNamed(block *fields.Block, goName string) *fields.Field {
	if block != nil {
		for _, field := range block.Fields {
			if field.Terraform != nil && field.Terraform.GoName == goName {
				return field
			}
		}
	}
	return nil
}

// capitalized finds quoted text, the first word of a sentence, and any other word that may be a Go name.
var capitalized = regexp.MustCompile(`"[^"]*"|(?:^|\. )[A-Z][a-z]*\b|\b[A-Z]\w+`)

// withAPINames respells the Go names in a sentence that are fields of some blocks, of which the last
// comes first. The name of a kind stays as it is.
func withAPINames(sentence string, blocks []*fields.Block) string {
	var respelt strings.Builder
	end := 0
	for _, at := range capitalized.FindAllStringIndex(sentence, -1) {
		word := sentence[at[0]:at[1]]
		isKind := slices.ContainsFunc(fields.Resources, func(r *fields.Resource) bool { return r.Kind == word })
		if isKind || at[0] == 0 && strings.ToLower(word[1:]) == word[1:] {
			continue
		}
		for _, block := range slices.Backward(blocks) {
			if field := fieldNamed(block, word); field != nil && field.API.Name != "" {
				respelt.WriteString(sentence[end:at[0]] + field.API.Name)
				end = at[1]
				break
			}
		}
	}
	return respelt.String() + sentence[end:]
}
