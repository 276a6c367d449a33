package stacks

import (
	"reflect"
	"slices"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// written returns a change's planned arguments as the configuration has them. A plan's values do not
// tell: they have the provider's defaults, and for an existing object also zeros and the server's values.
func (p *Plan) written(c *updates.Change, after, expressions map[string]any) map[string]any {
	w := writing{exists: c.Action == updates.Keep || c.Action == updates.Update}
	if names, found := p.root.DynamicBlocks(updates.WithoutKeys(c.Address)); found {
		w.mayBeDynamic = func(name string) bool { return slices.Contains(names, name) }
	} else {
		dynamic := usesDynamicBlocks(after, expressions, c.Resource.Root())
		w.mayBeDynamic, w.presumed = func(string) bool { return dynamic }, true
	}
	var before map[string]any
	if w.exists {
		before = c.Terraform.Before
	}
	return w.block(before, after, expressions, c.Resource.Root())
}

// A writing is the walk of one resource. Its expressions are nil where the plan does not describe a block.
type writing struct {
	exists       bool
	mayBeDynamic func(block string) bool
	// presumed is set if mayBeDynamic is only a guess.
	presumed bool
	// depth counts the blocks that the walk has entered.
	depth int
}

func (w writing) block(before, after, expressions map[string]any, block *fields.Block) map[string]any {
	body := map[string]any{}
	for name, value := range after {
		field := block.Field(name)
		if field.Terraform.Block {
			value = w.blocks(before[name], value, expressions, field)
		} else {
			value = w.attribute(before[name], value, expressions, field)
		}
		if value != nil {
			body[name] = value
		}
	}
	return body
}

func (w writing) attribute(old, value any, expressions map[string]any, field *fields.Field) any {
	expression, isWritten := expressions[field.Terraform.Name].(map[string]any)
	constant, isConstant := expression["constant_value"]
	// The provider takes a null, and for a computed field also "", as no value.
	unwritten := expressions != nil && (!isWritten || isConstant && (constant == nil || constant == "" && field.Computed))
	isZero := updates.IsZero(value)
	// The server may generate an object's own name, but never that of a template.
	isOwnName := field.Terraform.Name == "name" && w.depth <= 1
	switch {
	case unwritten && (!w.exists || isZero || field.Default != nil && value == field.Default):
		return nil
	case unwritten && !isOwnName:
		return updates.Unwritten{}
	case !w.exists || isConstant || field.Terraform.Required:
		return value
	case isZero && updates.IsZero(field.Default):
		return nil
	case field.Computed && field.Terraform.Name != "name" && expressions == nil && reflect.DeepEqual(old, value):
		return model.Unknown{}
	default:
		return value
	}
}

func (w writing) blocks(old, value any, expressions map[string]any, field *fields.Field) any {
	list, isList := value.([]any)
	name := field.Terraform.Name
	switch {
	case !isList:
		return value
	case len(list) == 0:
		return nil
	case !field.Computed || expressions[name] != nil || !reflect.DeepEqual(old, value):
	case isBlank(value):
		return nil
	case expressions == nil || w.mayBeDynamic(name):
		return model.Unknown{}
	default:
		return updates.Unwritten{Presumed: w.presumed}
	}
	w.depth++
	olds, _ := old.([]any)
	blocks := slices.Clone(list)
	for i, block := range list {
		if after, isKnown := block.(map[string]any); isKnown {
			var before map[string]any
			if i < len(olds) {
				before, _ = olds[i].(map[string]any)
			}
			blocks[i] = w.block(before, after, describedBlock(expressions[name], i, len(list), field), field.Child)
		}
	}
	return blocks
}

// describedBlock returns the expressions of one block in a list, or nil if the plan does not say which they are.
func describedBlock(written any, index, count int, field *fields.Field) map[string]any {
	described, _ := written.([]any)
	if len(described) != count || field.Terraform.Set && count > 1 {
		return nil
	}
	expressions, _ := described[index].(map[string]any)
	return expressions
}

func isBlank(value any) bool {
	list, _ := value.([]any)
	entries, _ := value.(map[string]any)
	for _, entry := range entries {
		list = append(list, entry)
	}
	return updates.IsZero(value) || list != nil && !slices.ContainsFunc(list, func(part any) bool { return !isBlank(part) })
}

// usesDynamicBlocks reports whether a resource has a block that neither its expressions nor the server account for.
func usesDynamicBlocks(after, expressions map[string]any, block *fields.Block) bool {
	for name, value := range after {
		field := block.Field(name)
		list, _ := value.([]any)
		if !field.Terraform.Block || field.Computed && expressions[name] == nil {
			continue
		}
		if described, _ := expressions[name].([]any); len(described) < len(list) {
			return true
		}
		for i, element := range list {
			inner, _ := element.(map[string]any)
			if described := describedBlock(expressions[name], i, len(list), field); described != nil && usesDynamicBlocks(inner, described, field.Child) {
				return true
			}
		}
	}
	return false
}
