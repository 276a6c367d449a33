package tf

import (
	"reflect"
	"regexp"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

type expression = resolvable.Expression

// Value is a Terraform expression whose type only Terraform knows, such as an iterator's element
// or a decoded manifest. It is a cdktf.IResolvable, so it also fits outputs, cdktf's functions,
// [Bool] and [Expr].
type Value struct {
	expression
	// mayBeNull is set by Optional, so that a dynamic block over the value is then empty.
	mayBeNull bool
}

// ValueOf returns a reference, a token, a template or Go data as a Value.
func ValueOf(value any) *Value {
	if same, ok := value.(*Value); ok {
		return same
	}
	return newValue(bridge.Source(value))
}

func newValue(source string) *Value { return &Value{expression: *resolvable.NewExpression(source)} }

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Get returns an attribute or a map entry that must exist.
func (v *Value) Get(key string) *Value {
	if identifier.MatchString(key) {
		return newValue(bridge.Source(v) + "." + key)
	}
	return newValue(bridge.Source(v) + "[" + bridge.Operand(key) + "]")
}

// Index returns an element of a list or a tuple.
func (v *Value) Index(index int) *Value {
	return newValue(bridge.Source(v) + "[" + bridge.Operand(index) + "]")
}

// Optional returns an attribute or a map entry, or null if it is missing. A null leaves a field
// unset, and gives no blocks in [Dynamic] and [IfPresent].
func (v *Value) Optional(key string) *Value {
	optional := newValue("try(" + bridge.Source(v.Get(key)) + ", null)")
	optional.mayBeNull = true
	return optional
}

// AsString returns the value as a string token.
func (v *Value) AsString() *string { return asToken(v, cdktf.Token_AsString) }

// AsNumber returns the value as a number token.
func (v *Value) AsNumber() *float64 {
	return asToken(v, func(value any, _ *cdktf.EncodingOptions) *float64 { return cdktf.Token_AsNumber(value) })
}

// AsList returns the value as a token for a list of strings.
func (v *Value) AsList() *[]*string { return asToken(v, cdktf.Token_AsList) }

// AsStringMap returns the value as a token for a map of strings.
func (v *Value) AsStringMap() *map[string]*string { return asToken(v, cdktf.Token_AsStringMap) }

// asToken makes a real token, which cdktf's functions accept. Used directly as a field, it is
// written as its expression, which reads better and saves cdktf's callbacks.
func asToken[T any](v *Value, as func(any, *cdktf.EncodingOptions) *T) *T {
	token := reflect.ValueOf(resolvable.Register(as, v))
	placeholder.Mark(token, &placeholder.Meaning{Expression: resolvable.Template(v), Token: tree.Clone(token).Elem().Interface()})
	return token.Interface().(*T)
}
