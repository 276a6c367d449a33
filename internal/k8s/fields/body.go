package fields

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// declareBody describes the API's side of a block whose fields are read, and ties each field to its twin.
func (b *Block) declareBody() {
	var members []*schema.Field
	for _, field := range b.Fields {
		switch {
		case field.Inline:
			field.Terraform.Twin = []string{}
			for _, inner := range field.Child.Body.Struct.Fields {
				lifted := *inner
				lifted.Twin = append([]string{field.Terraform.Name}, inner.Twin...)
				members = append(members, &lifted)
			}
		case field.API.Name != "":
			field.Body = &schema.Field{Name: field.API.Name, Type: field.bodyType()}
			if typed := field.Terraform; typed != nil {
				field.Body.Twin, field.Body.Sensitive, typed.Twin = []string{typed.Name}, typed.Sensitive, []string{field.API.Name}
			}
			members = append(members, field.Body)
		}
	}
	b.Body = &schema.Type{Kind: schema.Object, Struct: schema.Declare(b.APIType, members)}
	b.Body.Struct.Marker = b
	if b.Config != nil && b.Config.Subject == "volume.PersistentSource" { // The table has it under the struct that embeds it.
		b.Body.Struct.Subject = "core.PersistentVolumeSource"
	}
}

var shapeTypes = [...]*schema.Type{
	Opaque: schema.Any, IntOrString: schema.Any, Bool: leafTypes["bool"],
	String: leafTypes["string"], Quantity: leafTypes["string"], Bytes: leafTypes["string"],
	Int32: leafTypes["number"], Int64: leafTypes["number"], Octal: leafTypes["number"],
}

func (f *Field) bodyType() *schema.Type {
	typ := shapeTypes[f.API.Shape]
	if f.Child != nil {
		typ = f.Child.Body
	}
	switch {
	case f.API.List:
		return &schema.Type{Kind: schema.List, Elem: typ}
	case f.API.Map:
		return &schema.Type{Kind: schema.Map, Elem: typ}
	}
	return cmp.Or(typ, schema.Any)
}

// BlockIn returns the block whose Body a struct is, or nil.
func BlockIn(body *schema.Struct) *Block {
	if body == nil {
		return nil
	}
	block, _ := body.Marker.(*Block)
	return block
}

// OtherKind is the APIType of an object of which the table has only the metadata.
const OtherKind = "meta.PartialObjectMetadata"

// RootFor returns the fields of a kind's objects, whether or not the provider has a resource for it.
func RootFor(apiVersion, kind string) *Block {
	if resource := ResourceFor(apiVersion, kind); resource != nil {
		return resource.Root()
	}
	return cmp.Or(untypedRoots()[apiVersion+"/"+kind], untypedRoots()[""])
}

var untypedRoots = sync.OnceValue(func() map[string]*Block {
	deployment := ResourceFor("apps/v1", "Deployment").Root()
	metadata, spec := deployment.Field("metadata"), deployment.Field("spec")
	root := func(apiType string, members ...*Field) *Block {
		block := &Block{APIType: apiType, byAPI: map[string]*Field{}}
		for _, field := range append(members, deployment.byAPI["apiVersion"], deployment.byAPI["kind"]) {
			own := &Field{API: field.API, Child: field.Child}
			block.Fields, block.byAPI[own.API.Name] = append(block.Fields, own), own
		}
		block.declareBody()
		return block
	}
	return map[string]*Block{
		"":                   root(OtherKind, metadata),
		"apps/v1/ReplicaSet": root("apps.ReplicaSet", metadata, spec),
		"v1/PodTemplate":     root("core.PodTemplate", metadata, spec.Child.Field("template")),
	}
})

// APIPath spells a path in a block's config as the API does, for as far as the API has it.
func (b *Block) APIPath(inConfig []any) (path []any, whole bool) {
	var field *Field
	for _, step := range inConfig {
		name, isName := step.(string)
		switch {
		case !isName && field != nil && field.API.List, isName && field != nil && field.API.Map:
			path = append(path, step)
		case isName:
			if field = b.Field(name); field == nil || field.API.Name == "" && !field.Inline {
				return path, false
			}
			if b = field.Child; !field.Inline {
				path = append(path, field.API.Name)
			}
			if field.API.List && field.Terraform.Type.Kind == schema.Object {
				path = append(path, 0)
			}
		}
	}
	return path, true
}

// ConfigPath spells some of the API's names as ignore_changes takes them, up to the first list.
func (b *Block) ConfigPath(names []string) (path string) {
	for i, name := range names {
		field, _ := b.APIField(name)
		if field == nil || field.Terraform == nil {
			break
		}
		if path, b = path+field.Terraform.Name, field.Child; field.API.Map && i+1 < len(names) {
			return fmt.Sprintf("%s[%q]", path, names[i+1])
		} else if field.API.List || b == nil {
			break
		}
		path += "[0]."
	}
	return strings.TrimSuffix(path, "[0].")
}
