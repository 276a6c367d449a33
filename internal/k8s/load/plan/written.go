package plan

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// findSources finds the planned values that the configuration lacks, and takes them out of a second
// tree of the same config. A plan's values do not tell: they have the provider's defaults, and for an
// existing object also zeros and the server's values.
func (p *Plan) findSources(c *updates.Change, written *tree.Node, expressions map[string]any) {
	c.Terraform.Sources = map[*tree.Node]updates.Source{}
	s := sourceFinder{sources: c.Terraform.Sources, exists: c.Action == updates.Keep || c.Action == updates.Update}
	if names, found := p.root.DynamicBlocks(updates.WithoutKeys(c.Address)); found {
		s.mayBeDynamic = func(name string) bool { return slices.Contains(names, name) }
	} else {
		dynamic := usesDynamicBlocks(c.Terraform.After, expressions, c.Resource.Root())
		s.mayBeDynamic, s.presumed = func(string) bool { return dynamic }, true
	}
	var before *tree.Node
	if s.exists {
		before = c.Terraform.Before
	}
	s.block(before, c.Terraform.After, written, expressions, c.Resource.Root())
	for _, argument := range written.Items() {
		if !argument.Field().Sensitive { // The schema keeps a typed Secret's data out of findings.
			hideSensitive(argument, &s.edits)
		}
	}
}

// A sourceFinder walks one resource. Its expressions are nil where the plan does not describe a block.
type sourceFinder struct {
	sources      map[*tree.Node]updates.Source
	edits        tree.Correction
	exists       bool
	mayBeDynamic func(block string) bool
	// presumed is set if mayBeDynamic is only a guess.
	presumed bool
}

func (s *sourceFinder) block(before, after, written *tree.Node, expressions map[string]any, block *fields.Block) {
	for _, value := range after.Items() {
		name := value.Field().Name
		field, old := block.Field(name), before.Get(name)
		classify := s.attribute
		if field.Terraform.Block {
			classify = s.blocks
		}
		switch source, isValue := classify(old, value, expressions, field); {
		case !isValue:
			s.edits.Remove(written.Get(name))
		case source != updates.Written:
			s.sources[value] = source
			s.edits.Set(written.Get(name), tree.Unknown{})
		case field.Terraform.Block:
			olds, blocks, copies := updates.Items(old), updates.Items(value), updates.Items(written.Get(name))
			for i, each := range blocks {
				var was *tree.Node
				if i < len(olds) {
					was = olds[i]
				}
				s.block(was, each, copies[i], describedBlock(expressions[name], i, len(blocks), field), field.Child)
			}
		}
	}
}

// attribute says where a value comes from. It is no value if it only stands for one that is unset.
func (s *sourceFinder) attribute(old, value *tree.Node, expressions map[string]any, field *fields.Field) (_ updates.Source, isValue bool) {
	expression, isWritten := expressions[field.Terraform.Name].(map[string]any)
	constant, isConstant := expression["constant_value"]
	// The provider takes a null, and for a computed field also "", as no value.
	unwritten := expressions != nil && (!isWritten || isConstant && (constant == nil || constant == "" && field.Computed))
	isZero := updates.IsZero(value)
	// The server may generate an object's own name, but never that of a template.
	isName := field.Terraform.Name == "name"
	switch {
	case unwritten && (!s.exists || isZero || field.Default != nil && value.Data() == field.Default):
		return updates.Unwritten, false
	case unwritten && (!isName || len(value.Path().Names()) > 2):
		return updates.Unwritten, true
	case !s.exists || isConstant || field.Terraform.Required:
	case isZero && updates.IsZero(tree.FromData(field.Default)):
		return updates.Unwritten, false
	case field.Computed && !isName && expressions == nil && old.Equals(value):
		return updates.Untold, true
	}
	return updates.Written, true
}

func (s *sourceFinder) blocks(old, value *tree.Node, expressions map[string]any, field *fields.Field) (_ updates.Source, isValue bool) {
	switch name := field.Terraform.Name; {
	case value.IsList() && len(value.Items()) == 0:
		return updates.Unwritten, false
	case value.IsUnknown() || !field.Computed || expressions[name] != nil || !old.Equals(value):
		return updates.Written, true
	case isBlank(value):
		return updates.Unwritten, false
	case expressions == nil || s.mayBeDynamic(name):
		return updates.Untold, true
	case s.presumed:
		return updates.Presumed, true
	}
	return updates.Unwritten, true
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

func isBlank(value *tree.Node) bool {
	return updates.IsZero(value) || (value.IsList() || value.HasKeys()) && !slices.ContainsFunc(value.Items(), func(part *tree.Node) bool { return !isBlank(part) })
}

// usesDynamicBlocks reports whether a resource has a block that neither its expressions nor the server account for.
func usesDynamicBlocks(after *tree.Node, expressions map[string]any, block *fields.Block) bool {
	for _, value := range after.Items() {
		name := value.Field().Name
		field, blocks := block.Field(name), updates.Items(value)
		if !field.Terraform.Block || field.Computed && expressions[name] == nil {
			continue
		}
		if described, _ := expressions[name].([]any); len(described) < len(blocks) {
			return true
		}
		for i, each := range blocks {
			if described := describedBlock(expressions[name], i, len(blocks), field); described != nil && usesDynamicBlocks(each, described, field.Child) {
				return true
			}
		}
	}
	return false
}
