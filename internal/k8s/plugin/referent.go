package plugin

import (
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

func (kubernetes) Referent(n *tree.Node) (any, bool) {
	resource := fields.ResourceOf(n.Root().Schema().Subject)
	if resource == nil || n.Owner() == nil {
		return nil, false
	}
	if resource.Type == fields.ManifestType {
		return customReferent(n)
	}
	field := fieldOf(n, resource)
	text, isText := n.Text()
	switch {
	// Only the provider decides what has no field in the API, and the server spells quantities and modes its own way.
	case field == nil || field.API.Name == "" || field.Child != nil || field.API.Shape == fields.Quantity || field.API.Shape == fields.Octal:
		return nil, false
	case n.IsAbsent():
		return field.Default, field.Default != nil && n.Parent().IsKnown()
	case isText && text == "":
		return nil, false
	}
	value := n.JSON(tree.Encoding{Templates: true})
	return value, value != nil && value != ""
}

// customReferent knows the strings, numbers and bools of a typed custom resource: if the cluster
// changed one that is not among the computed fields, the apply would fail.
func customReferent(n *tree.Node) (any, bool) {
	field := n.Field()
	switch {
	case field == nil || n.IsAbsent() || n.Parent().Schema() == nil || !n.Parent().Schema().Keyed,
		field.Type.Kind != schema.String && field.Type.Kind != schema.Number && field.Type.Kind != schema.Bool,
		!n.Root().Get("computed_fields").IsAbsent() && n.Parent() != n.Root().Get("manifest", "metadata"):
		return nil, false
	}
	value := n.JSON(tree.Encoding{Templates: true})
	return value, value != nil && value != ""
}

// fieldOf returns the attribute that holds a node.
func fieldOf(n *tree.Node, resource *fields.Resource) *fields.Field {
	if n.Field() == nil {
		return fieldOf(n.Parent(), resource)
	}
	block := resource.Root()
	if owner := n.Parent(); owner.Parent() != nil {
		outer := fieldOf(owner, resource)
		if outer == nil {
			return nil
		}
		block = outer.Child
	}
	return block.Field(n.Field().Name)
}
