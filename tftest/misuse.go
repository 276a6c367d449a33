package tftest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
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

// refuseUnknownType catches a misspelt type or kind, where the program knows all that its provider has.
func (b *Blocks) refuseUnknownType(address string) error {
	if b.at(address) != nil {
		return nil
	}
	names := pathOf(address).names
	if b.holder == objectsHolder {
		// A custom kind may have any name, so only a slip counts.
		kinds := inspect.Registered.Kinds()
		for _, kind := range kinds {
			if !slices.Contains(kinds, names[0]) && levenshtein.Distance(strings.ToLower(kind), strings.ToLower(names[0]), nil) <= 1+len(kind)/10 && b.at(names[0]) == nil {
				return fmt.Errorf("there is no kind %s: did you mean %q?", names[0], kind)
			}
		}
		return nil
	}
	typ := names[0]
	if (typ == "data" || typ == "ephemeral") && len(names) > 1 {
		typ += "." + names[1]
	}
	known := inspect.Registered.Types()
	provider, _, hasProvider := strings.Cut(typ, "_")
	switch nearest := diag.Nearest(typ, known); {
	case slices.Contains(known, typ) || b.at(typ) != nil:
		return nil
	case nearest != "":
		return fmt.Errorf("there is no type %s: did you mean %q?", typ, nearest)
	case hasProvider && slices.ContainsFunc(known, func(other string) bool { return strings.HasPrefix(other, provider+"_") }):
		return fmt.Errorf("its provider has no type %s", typ)
	}
	return nil
}

// configsOf returns the schemas that the blocks at an address may have, if they are of a generated type.
func (b *Blocks) configsOf(address string) []*schema.Struct {
	for typeAddress, configs := range b.configs {
		if _, ok := cutAddress(address, typeAddress); ok {
			return configs
		}
	}
	return nil
}

// refuseOtherType catches a typed value that is not the config of the blocks at an address.
func (b *Blocks) refuseOtherType(address string, want any) error {
	configs := b.configsOf(address)
	if !isTyped(want) || configs == nil {
		return nil
	}
	// A config with an inline attribute matches that attribute, however the program filled it.
	wanted := schema.Of(reflect.TypeOf(want))
	if slices.ContainsFunc(configs, func(config *schema.Struct) bool {
		return wanted.Go.Name() == config.Go.Name() || wanted.Subject != "" && wanted.Subject == config.Subject && (wanted.Inline() != nil || config.Inline() != nil)
	}) {
		return nil
	}
	return fmt.Errorf("%s is configured by a *%v, not a %T: start from that config, or use HasValue", address, configs[0].Go, want)
}

var metaArguments = []string{"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"}

// refuseUnknownNames catches a name in a pattern that the schema of the blocks at an address
// lacks. It lets all pass in a plan, which also has the attributes that no config can set.
func (b *Blocks) refuseUnknownNames(address string, pattern any) (err error) {
	if b.scope == nil {
		return nil
	}
	members := maps.Clone(object(pattern))
	maps.DeleteFunc(members, func(name string, _ any) bool { return slices.Contains(metaArguments, name) })
	for _, config := range b.configsOf(address) {
		if err = unknownName(address, &schema.Type{Kind: schema.Object, Struct: config}, members); err == nil {
			break
		}
	}
	return err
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
		} else if typ.Kind == schema.Object && name != "dynamic" && typ.Struct.Rest == nil && typ.Struct.Presets[name] == "" {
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
