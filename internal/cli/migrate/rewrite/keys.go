package rewrite

import (
	"go/types"
	"reflect"
	"strings"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

// keyStyle is how a map names a block's fields.
type keyStyle int

const (
	// camelKeys are jsii's names, which the official bindings read from a map in a list of blocks.
	camelKeys keyStyle = iota
	// terraformKeys pass straight through, as in the content of a dynamic block.
	terraformKeys
)

func (style keyStyle) key(fields *types.Struct, i int) string {
	if style == terraformKeys {
		name, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("tf"), ",")
		return name
	}
	name := fields.Field(i).Name()
	return strings.ToLower(name[:1]) + name[1:]
}

// field returns the field of a block that a key names. If there is none, it may return the key that was meant.
func (style keyStyle) field(block types.Type, key string) (field *types.Var, meant string) {
	fields := gotype.GeneratedStruct(block)
	for i := range fields.NumFields() {
		switch candidate := fields.Field(i); {
		case !candidate.Exported():
		case style.key(fields, i) == key:
			return candidate, ""
		case strings.EqualFold(candidate.Name(), strings.ReplaceAll(key, "_", "")):
			meant = style.key(fields, i)
		}
	}
	return nil, meant
}
