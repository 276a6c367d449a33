package tftest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// An assertion that could match nothing would make Lacks and LacksValue hold for ever.

// refusePath catches an address that goes on into a block.
func (b *Blocks) refusePath(address string) error {
	if b.at(address) != nil || strings.HasPrefix(address, "provider.") { // what follows a provider is an alias
		return nil
	}
	for _, candidate := range b.blocks {
		if rest, ok := cutAddress(address, candidate.address); ok && rest[0] == '.' {
			return fmt.Errorf("%s is a path into %s, not an address: use HasValue or LacksValue", address, candidate.address)
		}
	}
	return nil
}

// configOf returns the schema of the blocks at an address, if they are of a generated type.
func (b *Blocks) configOf(address string) *schema.Struct {
	for typeAddress, config := range b.configs {
		if _, ok := cutAddress(address, typeAddress); ok {
			return config
		}
	}
	return nil
}

// refuseOtherType catches a typed value that is not the config of the blocks at an address.
func (b *Blocks) refuseOtherType(address string, want any) error {
	config := b.configOf(address)
	if !isTyped(want) || config == nil || reflect.TypeOf(want).Elem().Name() == config.Go.Name() {
		return nil
	}
	return fmt.Errorf("%s is configured by a *%v, not a %T: start from that config, or use HasValue", address, config.Go, want)
}

var metaArguments = []string{"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"}

// refuseUnknownNames catches a name in a pattern that the schema of the blocks at an address
// lacks. It lets all pass in a plan, which also has the attributes that no config can set.
func (b *Blocks) refuseUnknownNames(address string, pattern any) error {
	config := b.configOf(address)
	if config == nil || b.scope == nil {
		return nil
	}
	members := maps.Clone(object(pattern))
	maps.DeleteFunc(members, func(name string, _ any) bool { return slices.Contains(metaArguments, name) })
	return unknownName(address, &schema.Type{Kind: schema.Object, Struct: config}, members)
}

func unknownName(at string, typ *schema.Type, pattern any) error {
	for typ.Kind == schema.List {
		typ = typ.Elem
	}
	if typ.Kind == schema.Object && typ.Struct.Tuple {
		return nil
	}
	items, _ := pattern.([]any)
	for _, item := range items {
		if err := unknownName(at, typ, item); err != nil {
			return err
		}
	}
	members := object(pattern)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		inner := typ.Elem
		if field := typ.Struct.Field(name); field != nil {
			inner = field.Type
		} else if typ.Kind == schema.Object && name != "dynamic" {
			return fmt.Errorf("%s can have no %q%s", at, name, suggestion(name, typ.Struct))
		}
		if inner != nil {
			if err := unknownName(memberPath(at, name), inner, members[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

func suggestion(name string, in *schema.Struct) string {
	names := make([]string, len(in.Fields))
	for i, field := range in.Fields {
		names[i] = field.Name
	}
	if nearest := diag.Nearest(name, names); nearest != "" {
		return fmt.Sprintf(": did you mean %q?", nearest)
	}
	return ". It can have: " + listed(names)
}
