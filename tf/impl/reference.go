package impl

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/tf"
)

// Place is an attribute, a block or an element of a construct.
type Place = bridge.Place

// Holder is a State, or a generated type that embeds a reference.
type Holder interface{ place() *Place }

// Self returns the place that a holder stands for.
func Self(holder Holder) *Place { return holder.place() }

// At returns the place of one of a holder's attributes or blocks.
func At(holder Holder, name string) *Place { return holder.place().Attribute(name) }

// Input returns a copy of what is configured at a place.
func Input[T any](place *Place) T {
	value, _ := place.Input().(T)
	return value
}

// Call returns the call of a Terraform function.
func Call(function string, arguments ...any) *tf.Value {
	return tf.ValueOf(bridge.Call(function, arguments))
}

// Spread turns a variadic function's arguments into more arguments for Call.
func Spread[T any](arguments []any, rest []T) []any {
	for _, argument := range rest {
		arguments = append(arguments, argument)
	}
	return arguments
}

type reference struct{ at *Place }

func (r *reference) place() *Place { return r.at }

// Fqn returns the reference to the whole value as a string token.
func (r *reference) Fqn() *string { return r.at.AsString() }

// ComputeFqn is Fqn.
func (r *reference) ComputeFqn() *string { return r.Fqn() }

// ToString is Fqn.
func (r *reference) ToString() *string { return r.Fqn() }

// Resolve implements cdktf.IResolvable.
func (r *reference) Resolve(cdktf.IResolveContext) any { return r.Fqn() }

// CreationStack implements cdktf.IResolvable.
func (r *reference) CreationStack() *[]*string { return &[]*string{} }

// MapReference is embedded by every generated Map type.
type MapReference struct{ reference }

// Map refers to a map of blocks or objects.
func Map(place *Place) MapReference { return MapReference{reference{place}} }

// ListReference is embedded by every generated List type.
type ListReference struct{ reference }

// List refers to a list or a set of blocks or objects.
func List(place *Place) ListReference { return ListReference{reference{place}} }

// AllWithMapKey returns an iterator over the elements, keyed by one of their attributes.
func (r *ListReference) AllWithMapKey(attribute *string) cdktf.DynamicListTerraformIterator {
	return cdktf.TerraformIterator_FromComplexList(r.at.AsResolvable(), attribute)
}

// BlockReference is embedded by every generated OutputReference type.
type BlockReference struct{ reference }

// Block refers to one block or object.
func Block(place *Place) BlockReference { return BlockReference{reference{place}} }

// InterpolationForAttribute refers to an attribute by its Terraform name.
func (r *BlockReference) InterpolationForAttribute(name *string) cdktf.IResolvable {
	return At(r, *name).AsResolvable()
}

// GetBooleanAttribute refers to a bool attribute by its Terraform name.
func (r *BlockReference) GetBooleanAttribute(name *string) cdktf.IResolvable {
	return At(r, *name).AsResolvable()
}

// GetStringAttribute refers to a string attribute by its Terraform name.
func (r *BlockReference) GetStringAttribute(name *string) *string { return At(r, *name).AsString() }

// GetNumberAttribute refers to a number attribute by its Terraform name.
func (r *BlockReference) GetNumberAttribute(name *string) *float64 { return At(r, *name).AsNumber() }

// GetListAttribute refers to a list of strings by its Terraform name.
func (r *BlockReference) GetListAttribute(name *string) *[]*string {
	return At(r, *name).AsStringList()
}

// GetNumberListAttribute refers to a list of numbers by its Terraform name.
func (r *BlockReference) GetNumberListAttribute(name *string) *[]*float64 {
	return At(r, *name).AsNumberList()
}

// GetStringMapAttribute refers to a map of strings by its Terraform name.
func (r *BlockReference) GetStringMapAttribute(name *string) *map[string]*string {
	return At(r, *name).AsStringMap()
}

// GetNumberMapAttribute refers to a map of numbers by its Terraform name.
func (r *BlockReference) GetNumberMapAttribute(name *string) *map[string]*float64 {
	return At(r, *name).AsNumberMap()
}

// GetBooleanMapAttribute refers to a map of bools by its Terraform name.
func (r *BlockReference) GetBooleanMapAttribute(name *string) *map[string]*bool {
	return At(r, *name).AsBoolMap()
}

// GetAnyMapAttribute refers to a map or an object by its Terraform name.
func (r *BlockReference) GetAnyMapAttribute(name *string) *map[string]any {
	return At(r, *name).AsAnyMap()
}
