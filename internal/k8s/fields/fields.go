// Package fields is the one table of the Kubernetes provider's fields: what each is called in
// Terraform and in the API, its shape on both sides, and how the provider treats it.
//
// What the two schemas say is generated into table.gen.go, and read on first use, as is
// updates.gen.go, which test/updates learns from the real provider and API server. The other files hold
// the rest. Every resource package imports this one, so it imports neither k8s.io/api nor generated code.
//
// Tables find a block by its subject. A block of a family has a name such as "podspec.Container".
// Any other has the subject of its parent, a dot and its own name, starting from "provider", a
// resource's type, or "data." or "ephemeral." and a type. A block keeps its family's subject even
// where its fields differ from the family's, and it is therefore a Go type of its own.
package fields

import (
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/gen/profile"
)

// Block is a Terraform block together with the API struct that it stands for. Either may be missing.
// Blocks are shared, and must not be changed.
type Block struct {
	// Config has the block's subject and Terraform fields, without Go types. It is nil where the provider lacks the struct.
	Config *schema.Struct
	// Body has the struct's fields in the API's spelling. Its subject is the APIType, and its marker this block.
	Body *schema.Type
	// APIType names the struct as [TypeName] does. It is empty for a block such as timeouts.
	APIType string
	// Fields holds Terraform's fields by name, then the API fields that the provider lacks.
	Fields []*Field
	// NeverBlank is set where a default or a computed field makes even an empty block count as filled.
	NeverBlank bool

	byName, byAPI map[string]*Field
}

// Field returns the field with a Terraform name, or nil. A nil Block has no fields.
func (b *Block) Field(name string) *Field {
	if b == nil {
		return nil
	}
	return b.byName[name]
}

// APIField returns the field with a name in the API, or nil. Where Terraform keeps the field one
// level further down, under is the Inline field that holds it.
func (b *Block) APIField(name string) (field, under *Field) {
	if b == nil {
		return nil, nil
	}
	if field = b.byAPI[name]; field != nil && field.Inline {
		return field.Child.byAPI[name], field
	}
	return field, nil
}

// Field is a Terraform field, an API field, or the two that stand for each other.
type Field struct {
	// Terraform is nil where the provider lacks the field.
	Terraform *schema.Field
	// Computed is set where the provider takes the server's value for a field that is not set.
	Computed bool
	// API is zero for what only Terraform has.
	API APIField
	// Body is the field in its block's Body, or nil.
	Body *schema.Field
	// Inline marks a level that only Terraform has: in the API, the fields of Child are this block's own.
	Inline bool
	// Child describes an object, or each object of a list.
	Child *Block

	// Facts has the enum. [UpdateOf] says what an update does.
	Facts profile.Facts
	// Default is the provider's at this place: a bool, a float64, a string or nil.
	Default any
	Sending
	Exception
}

// FirstOnly reports whether the field is a list in Terraform and one object in the API. The provider
// sends the first block.
func (f *Field) FirstOnly() bool {
	return f.Terraform != nil && f.Terraform.Type.Kind == schema.List && f.API.Shape == Object && !f.API.List && !f.OneOfSplit
}

// SendsZero reports whether the provider sends an attribute that is 0, false or "", or else leaves it out.
func (f *Field) SendsZero() bool {
	switch f.Terraform.Type.Kind {
	case schema.String:
		return f.SendsEmpty || f.API.Shape == String && f.API.KeepsZero && !f.API.Pointer
	case schema.Number, schema.Bool:
		return !f.DropsZero && f.Least == 0 && (f.API.Pointer || f.API.KeepsZero)
	default:
		return false
	}
}

// APIField is a field as the API has it.
type APIField struct {
	Name string
	// Shape is that of the value, or of each element of a List or a Map.
	Shape     Shape
	List, Map bool
	// Pointer is set where the API tells a zero value from none.
	Pointer bool
	// KeepsZero is set where clients write the field even when it is zero.
	KeepsZero bool
}

// Shape is the sort of value that an API field holds.
type Shape uint8

// The shapes. Terraform holds IntOrString, Quantity, Octal and some integers as strings.
const (
	// Opaque is a value that the table does not describe, such as a status.
	Opaque Shape = iota
	Object
	String
	Bool
	Int32
	Int64
	IntOrString
	Quantity
	// Octal is an integer that Terraform takes as octal text.
	Octal
	// Bytes is base64 in the API. Terraform takes the base64 in a map, and elsewhere the plain text.
	Bytes
)

var shapeNames = [...]string{"opaque", "object", "string", "bool", "int32", "int64", "int-or-string", "quantity", "octal", "bytes"}

func (s Shape) String() string { return shapeNames[s] }

// Bits returns the size of an integer shape.
func (s Shape) Bits() int {
	if s == Int64 {
		return 64
	}
	return 32
}
