package parity

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/gen/gonames"
)

// author writes a random program. It runs the program as it goes, since which steps are possible
// depends on those before.
type author struct {
	*maker
	run     *programRun
	program []*declaration

	// The rest describe the latest declaration.
	subject   subject
	names     outline
	current   *declaration
	construct reflect.Value
}

func (a *author) declare(s subject, names outline, meta []string) {
	a.subject, a.names = s, names
	a.current = &declaration{
		Subject: s.String(),
		Scopes:  pick(a.maker, nil, []string{"team"}, []string{"team", "Default"}, []string{"a b", "Resource", "c.d"}),
		ID:      fmt.Sprint(pick(a.maker, "r", "my-", "My App.", "é/"), len(a.program)),
		Config:  a.object(s.configType().Struct, names),
		Meta:    meta,
	}
	a.program = append(a.program, a.current)
	a.construct = a.run.create(a.current)
}

func (a *author) add(action action, path []any, values ...any) {
	next := step{action, slices.Clone(path), values}
	a.current.Steps = append(a.current.Steps, next)
	a.run.perform(a.current, a.construct, next)
}

func (a *author) randomMeta() (meta []string) {
	for _, name := range []string{pick(a.maker, "count", "countToken", "countObject", "forEach", "forEachBlock"), "dependsOn", "provider", "lifecycle", "provisioners"} {
		if a.IntN(3) == 0 {
			meta = append(meta, name)
		}
	}
	return meta
}

// useConstructMethods adds overrides, an import or a move.
func (a *author) useConstructMethods() {
	serial := fmt.Sprint(len(a.program))
	choices := [][]step{
		{{call, []any{"addOverride"}, []any{"metadata.extra.key", a.text()}}},
		{{call, []any{"addOverride"}, []any{"id", token{"attribute"}}}},
		{{call, []any{"addOverride"}, []any{"lifecycle", object{"ignore_changes": []any{"id"}, "prevent_destroy": false}}}},
		{{call, []any{"overrideLogicalId"}, []any{"renamed" + serial}}},
		{{set, []any{"count"}, []any{0}}},
	}
	if slices.Contains(a.current.Meta, "forEach") || slices.Contains(a.current.Meta, "forEachBlock") {
		choices = choices[:len(choices)-1]
	}
	if a.subject.keyword == "resource" {
		choices = append(choices,
			[]step{{call, []any{"importFrom"}, []any{"default/" + serial}}},
			[]step{{call, []any{"importFrom"}, []any{token{"string"}, token{"provider"}}}},
			[]step{{call, []any{"moveFromId"}, []any{a.subject.name + ".old" + serial}}},
			[]step{{call, []any{"moveToId"}, []any{a.subject.name + ".new" + serial}}},
			[]step{{call, []any{"addMoveTarget"}, []any{serial}}, {call, []any{"moveTo"}, []any{serial, "key"}}},
		)
	}
	for _, s := range pick(a.maker, choices...) {
		a.add(s.Action, s.Path, s.Values...)
	}
}

// addReference follows random getters, and stops at any depth.
func (a *author) addReference(action action) {
	var path []any
	holder, names := a.construct, a.names
	follow := func(next any) {
		path = append(path, next)
		holder = a.run.follow(holder, []any{next})
	}
	for len(names) > 0 && (path == nil || a.IntN(10) > 0) {
		// The better of two draws leads deep more often.
		all := slices.Sorted(maps.Keys(names))
		name := pick(a.maker, all...)
		if other := pick(a.maker, all...); len(names[other]) > len(names[name]) {
			name = other
		}
		names = names[name]
		follow(getterName(holder, name))
		if holder.MethodByName("Get").IsValid() {
			if a.IntN(8) == 0 {
				break
			}
			follow(float64(a.IntN(3)))
		}
	}
	if _, isMap := holder.Interface().(cdktf.StringMap); isMap && a.IntN(2) == 0 {
		follow(lookup{a.key()})
	}
	if holder.MethodByName("Fqn").IsValid() && a.IntN(2) == 0 {
		follow("fqn")
	}
	a.add(action, path)
}

func getterName(holder reflect.Value, attribute string) string {
	name := gonames.Exported(attribute)
	if holder.MethodByName(name + "Attribute").IsValid() {
		name += "Attribute"
	}
	return memberName(name)
}

// mutate changes or reads one field, in single blocks at any depth. Setters on the elements of a
// list are a deliberate difference.
func (a *author) mutate() {
	var path []any
	var fields []*schema.Field
	plan, names := a.subject.configType().Struct, a.names
	var field *schema.Field
	for {
		candidates := slices.DeleteFunc(slices.Clone(plan.Fields), func(f *schema.Field) bool { return names[f.Name] == nil })
		if len(candidates) == 0 {
			return
		}
		if field = pick(a.maker, candidates...); field.Type.Kind != schema.Object {
			field = pick(a.maker, candidates...)
		}
		names, fields = names[field.Name], append(fields, field)
		if field.Type.Kind != schema.Object || field.Type.Struct.Complete || a.IntN(5) == 0 {
			break
		}
		path, plan = append(path, memberName(field.GoName)), field.Type.Struct
	}

	name, isComplex := memberName(field.GoName), field.Type.Innermost() != nil
	switch choice := a.IntN(6); {
	case choice < 2 && !field.Required && !a.emptiesRequiredBlock(path, fields):
		a.add(call, append(path, "reset"+field.GoName))
	case choice == 2 && isComplex:
		a.add(set, append(path, name, "internalValue"), a.value(field.Type, names))
	case choice < 5 && isComplex:
		a.add(call, append(path, "put"+field.GoName), a.value(field.Type, names))
	case choice < 5:
		a.add(set, append(path, name), a.value(field.Type, names))
	}
	a.add(read, append(path, name+"Input"))
	if isComplex {
		a.add(read, append(path, name, "internalValue"))
	}
	if len(path) > 0 {
		a.add(read, append(path, "internalValue"))
	}
}

// emptiesRequiredBlock foresees the reset that is a deliberate difference.
func (a *author) emptiesRequiredBlock(path []any, fields []*schema.Field) bool {
	for depth := len(path); depth > 0; depth-- {
		members, _ := untyped(a.run.follow(a.construct, append(slices.Clone(path[:depth]), "internalValue"))).(object)
		if delete(members, memberName(fields[depth].GoName)); len(members) > 0 {
			return false
		}
		if fields[depth-1].Required {
			return true
		}
	}
	return false
}

// write declares each subject several times: whole, with references, and to be changed by setters.
func (a *author) write(s subject, names outline) {
	a.density, a.tokens = 1, false
	a.declare(s, names, nil)
	for range 10 {
		a.addReference(refer)
	}
	a.addReference(export)

	for range 3 {
		a.density, a.tokens = 0.1+0.4*a.Float64(), true
		a.declare(s, names, a.randomMeta())
		a.addReference(refer)
		a.useConstructMethods()
	}

	a.density, a.tokens = 0.15, false
	a.declare(s, names, nil)
	for range 30 {
		a.mutate()
	}
}
