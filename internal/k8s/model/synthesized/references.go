package synthesized

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

const (
	// crossStackInput starts the name of the data source through which cdktf reads another stack's outputs.
	crossStackInput = "cross-stack-reference-input-"
	// maxJoinedText is more than a cluster stores, and stops references that double a text at each step.
	maxJoinedText = 4 << 20
)

// Resolve returns a copy of a JSON value in which each reference to a literal is that literal.
func (s *Stack) Resolve(value any) any {
	return tree.MapLeaves(value, func(key string) string {
		if resolved, isText := AsTemplate(s.resolveTemplate(key)); isText {
			return resolved
		}
		return key
	}, func(leaf any) any {
		if template, isText := leaf.(string); isText {
			if resolved := s.resolveTemplate(template); resolved != nil {
				return resolved
			}
		}
		return leaf
	})
}

// resolveTemplate returns nil for a template that is to stay as it is.
func (s *Stack) resolveTemplate(template string) any {
	if !tokens.HasExpression(template) {
		return nil
	}
	parsed, problems := hclsyntax.ParseTemplate([]byte(template), "", hcl.InitialPos)
	if problems.HasErrors() {
		return nil
	}
	switch parsed := parsed.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return s.evaluate(parsed.Wrapped)
	case *hclsyntax.TemplateExpr:
		var joined strings.Builder
		for _, part := range parsed.Parts {
			template, isText := AsTemplate(s.evaluate(part))
			text, known := tokens.Text(template)
			if joined.WriteString(text); !isText || !known || joined.Len() > maxJoinedText {
				return nil
			}
		}
		return tokens.Literal(joined.String())
	default:
		return nil
	}
}

// AsTemplate returns a string, a number or a bool as Terraform converts it to a string.
func AsTemplate(value any) (template string, isPrimitive bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case bool:
		return strconv.FormatBool(value), true
	default:
		return "", false
	}
}

// evaluate returns the value of a text or a reference, or nil.
func (s *Stack) evaluate(expression hclsyntax.Expression) any {
	if literal, ok := expression.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
		return tokens.Literal(literal.Val.AsString())
	}
	traversal, problems := hcl.AbsTraversalForExpr(expression)
	if problems.HasErrors() {
		return nil
	}
	path := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			path = append(path, step.Name)
		case hcl.TraverseIndex:
			key, err := convert.Convert(step.Key, cty.String)
			if err != nil || key.IsNull() {
				return nil
			}
			path = append(path, key.AsString())
		}
	}
	return s.lookup(path)
}

func (s *Stack) lookup(path []string) any {
	key := strings.Join(path, "\x00")
	value, seen := s.resolved[key]
	if seen {
		return value
	}
	if s.resolved == nil {
		s.resolved = map[string]any{}
	}
	s.resolved[key] = nil // A cycle is not known.
	switch {
	case len(path) < 2:
	case path[0] == "local":
		value = s.within(s.Locals[path[1]], path[2:])
	case len(path) > 4 && path[0] == "data" && path[1] == "terraform_remote_state" && path[3] == "outputs":
		value = s.imported(path[2], path[4], path[5:])
	default:
		value = s.attribute(fields.ResourceOf(path[0]), s.Resource[path[0]][path[1]], path[2:])
	}
	s.resolved[key] = value
	return value
}

// within returns a part of a value that is no block.
func (s *Stack) within(value any, path []string) any {
	for _, step := range path {
		if template, isText := value.(string); isText {
			value = s.resolveTemplate(template)
		}
		if list, isList := value.([]any); isList {
			value = Element(list, step)
		} else {
			value = Dig(value, step)
		}
	}
	return s.Resolve(value)
}

// Element returns the item of a list at an index that is given as text, or nil.
func Element(list []any, index string) any {
	if at, err := strconv.Atoi(index); err == nil && at >= 0 && at < len(list) {
		return list[at]
	}
	return nil
}

// imported returns an output of another stack, if it is wholly known: an expression would mean something else here.
func (s *Stack) imported(input, outputName string, path []string) any {
	wanted, isCrossStack := strings.CutPrefix(input, crossStackInput)
	sources := slices.DeleteFunc(s.Dependencies(), func(other *Stack) bool { return other.Output[outputName] == nil })
	if len(sources) > 1 {
		sources = slices.DeleteFunc(sources, func(other *Stack) bool { return other.ID != wanted })
	}
	if !isCrossStack || len(sources) != 1 {
		return nil
	}
	value, known := sources[0].within(Dig(sources[0].Output[outputName], "value"), path), true
	order.EachString(value, func(template string) { known = known && !tokens.HasExpression(template) })
	if !known {
		return nil
	}
	return value
}

// attribute returns what a resource's config sets, where Terraform will read back the same, and that is no secret.
func (s *Stack) attribute(resource *fields.Resource, body map[string]any, path []string) any {
	switch {
	case resource == nil || body == nil || IsRepeated(body) || len(path) == 0:
		return nil
	case resource.Type == fields.ManifestType:
		return s.manifestAttribute(body, path)
	}
	for block := resource.Root(); len(path) > 0; {
		field := block.Field(path[0])
		if field == nil || field.Terraform.Sensitive || field.Terraform.Set || Dig(body, "dynamic", path[0]) != nil {
			return nil
		}
		value := body[path[0]]
		switch path = path[1:]; {
		case field.API.Shape == fields.Quantity || field.API.Shape == fields.Octal:
			return nil // The server spells these its own way.
		case field.Child == nil && value == nil && len(path) == 0:
			return field.Default
		case field.Child == nil:
			return s.within(value, path)
		case field.Terraform.Block && len(path) > 0:
			blocks, isList := value.([]any)
			if !isList {
				blocks = []any{value}
			}
			value, path = Element(blocks, path[0]), path[1:]
		}
		if body, _ = value.(map[string]any); body == nil {
			return nil
		}
		block = field.Child
	}
	return nil
}

// manifestAttribute knows all of "manifest", and of "object" only what the server never changes:
// the name, the namespace, and text that is not computed, since a change would fail the apply.
func (s *Stack) manifestAttribute(body map[string]any, path []string) any {
	manifest := body["manifest"]
	isIdentity := len(path) == 3 && path[1] == "metadata" && (path[2] == "name" || path[2] == "namespace")
	kind, _ := s.within(manifest, []string{"kind"}).(string)
	mayBeSecret := kind == "Secret" || tokens.HasExpression(kind)
	if path[0] == "manifest" && !mayBeSecret || isIdentity && (path[0] == "manifest" || path[0] == "object") {
		return s.within(manifest, path[1:])
	}
	if path[0] == "object" && len(path) > 1 && path[1] != "metadata" && !mayBeSecret && body["computed_fields"] == nil {
		if text, isText := s.within(manifest, path[1:]).(string); isText {
			return text
		}
	}
	return nil
}
