package sent

import (
	"cmp"
	"encoding/base64"
	"fmt"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// AsTyped returns a manifest's body in the shape of the typed resource for its kind, less the fields
// that this lacks. Only users' rules on typed blocks read it.
func AsTyped(body *tree.Node) *tree.Node {
	block := fields.BlockIn(body.Schema())
	config := cmp.Or(block.Config, &schema.Struct{})
	return typedBlock(body, block, &schema.Type{Kind: schema.Object, Struct: config})
}

func typedBlock(object *tree.Node, block *fields.Block, typ *schema.Type) *tree.Node {
	var members []*tree.Node
	for _, field := range block.Fields {
		argument := field.Terraform
		if block.Config == nil && field.Child != nil { // Its kind has no resource, but its blocks have types.
			argument = &schema.Field{Name: field.API.Name, Type: &schema.Type{Kind: schema.Object, Struct: field.Child.Config}}
		}
		switch value := object.Get(field.API.Name); {
		case argument == nil:
		case field.Inline:
			members = append(members, typedBlock(object, field.Child, argument.Type).AsField(argument))
		case field.Body != nil && !value.IsAbsent() && (field.Child != nil || !value.Written().IsAbsent()):
			members = append(members, typedValue(value, field, argument.Type).AsField(argument))
		}
	}
	return tree.Collect(typ, object, members)
}

func typedValue(n *tree.Node, field *fields.Field, typ *schema.Type) *tree.Node {
	text, isScalar := n.AsText()
	number, _ := n.Number()
	switch {
	case n.IsUnknown():
		return tree.Opaque(n)
	case typ.Elem != nil:
		items := n.Items()
		if !n.IsList() && !n.IsMap() { // Terraform has a list for one object.
			items = []*tree.Node{n}
		}
		members := make([]*tree.Node, len(items))
		for i, item := range items {
			if members[i] = typedValue(item, field, typ.Elem); n.IsMap() {
				_, key := item.Templates()
				members[i].AsEntry(key)
			}
		}
		return tree.Collect(typ, n, members)
	case n.IsList() && len(n.Items()) > 0: // Terraform has one block for a list.
		return typedValue(n.Items()[0], field, typ)
	case !isScalar:
		return typedBlock(n, field.Child, typ)
	case field.API.Shape == fields.Octal:
		return tree.Scalar(fmt.Sprintf("%#o", int64(number)), n)
	case field.API.Shape == fields.Bytes && !field.API.Map:
		decoded, _ := base64.StdEncoding.DecodeString(text)
		return tree.Scalar(string(decoded), n)
	}
	return derived(asKind(primitive(n), typ.Kind), n)
}
