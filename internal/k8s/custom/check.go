package custom

import (
	"maps"
	"math"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// Check returns what the provider and the API server would say to the creation of an object. It does not change the object.
func (v *Version) Check(object map[string]any) []Finding {
	var found findings
	c, err := v.compile()
	if err != nil {
		found.add(plugin.CustomDefinition, nil, "has a schema that cannot be compiled: "+err.Error(), "")
		return found
	}
	if v.Deprecation != "" {
		found.add(plugin.CustomDeprecated, tree.Path{"apiVersion"}, "is deprecated: "+oneLine(v.Deprecation), "")
	}
	found.checkSendable(c.root, object, nil, false)
	object = found.admit(c, object)
	if v.Subresources.Status != nil {
		delete(object, "status")
	}
	found.checkMetadata(c, object, v.Namespaced)
	found.checkListKeys(c, object)
	found.checkReplicas(v, object)
	before := len(found)
	found.checkValues(c.root, object, nil)
	// As on the server, rules do not see an object that lacks what they may take for granted.
	if !slices.ContainsFunc(found[before:], func(f Finding) bool { return f.isMistyped || valueAt(object, f.At...) == nil }) {
		found = append(found, c.evaluate(plugin.CustomCEL, object, nil)...)
	}
	return found.sorted()
}

// CheckUpdate returns what the rules on oldSelf say to a change. It leaves out what [Version.Check] finds.
// Neither side has the status, which an apply keeps. If a rule may read it, status is asked for that, for nil or for a [tree.Unknown].
func (v *Version) CheckUpdate(before, after map[string]any, status func() any) []Finding {
	c, err := v.compile()
	if err != nil || c.cel == nil {
		return nil
	}
	var ignored findings
	before, after = ignored.admit(c, before), ignored.admit(c, after)
	evaluate := func(old map[string]any, status any) findings {
		for _, object := range []map[string]any{old, after} {
			if delete(object, "status"); object != nil && status != nil {
				object["status"] = status
			}
		}
		return c.evaluate(plugin.CustomUpdate, after, old)
	}
	var live any
	if slices.ContainsFunc(c.root.XValidations, func(rule apiextensionsv1.ValidationRule) bool { return strings.Contains(rule.Rule, "status") }) {
		live = status()
	}
	found, anyway := evaluate(before, live), evaluate(nil, nil)
	if isUnknown(live) { // There may be none at all.
		without := evaluate(before, nil)
		found = slices.DeleteFunc(found, func(f Finding) bool { return !without.has(f) })
	}
	return slices.DeleteFunc(found, func(f Finding) bool { return anyway.has(f) || f.At.HasPrefix(tree.Path{"status"}) }).sorted()
}

// admit returns a copy of an object as the server validates it: without unknown fields, and with defaults.
func (f *findings) admit(c *compiled, written map[string]any) map[string]any {
	object := f.asSent(c.root, written, nil).(map[string]any)
	for _, pruned := range pruning.PruneWithOptions(object, c.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		at := resolve(written, pruned)
		parent, key := at[:len(at)-1], at[len(at)-1]
		switch n := c.root.at(parent...); {
		case key == tree.UnknownKey:
			if entries, ok := valueAt(object, parent...).(map[string]any); ok {
				entries[tree.UnknownKey] = tree.Unknown{}
			}
		case n == nil:
			f.addStray(at, nil)
		case n.Type == "object": // Otherwise the fault is the parent's type.
			f.addStray(at, slices.Sorted(maps.Keys(n.fields)))
		}
	}
	defaulting.Default(object, c.structural)
	return object
}

func (f *findings) checkListKeys(c *compiled, object map[string]any) {
	for _, err := range listtype.ValidateListSetsAndMaps(nil, c.structural, object) {
		at := resolve(object, err.Field)
		if err.Type != field.ErrorTypeDuplicate || holds(err.BadValue, isUnknown) || isOpen(valueAt(object, at...)) {
			continue
		}
		if list := c.root.at(at[:len(at)-1]...); list != nil && len(list.XListMapKeys) > 0 {
			f.add(plugin.CustomValue, at, "has the same "+strings.Join(list.XListMapKeys, " and ")+" as an earlier item", "Give each its own, or remove one.")
		} else {
			f.add(plugin.CustomValue, at, "repeats an earlier item", "Remove it.")
		}
	}
}

func (f *findings) checkReplicas(v *Version, object map[string]any) {
	if v.Subresources.Scale == nil {
		return
	}
	at := resolve(object, v.Subresources.Scale.SpecReplicasPath)
	if value := valueAt(object, at...); value != nil && !isUnknown(value) {
		if replicas, whole := value.(int64); !whole || replicas < 0 || replicas > math.MaxInt32 {
			f.add(plugin.CustomValue, at, "is not a number of replicas", "Give a whole number from 0 to 2147483647.")
		}
	}
}

func (f *findings) addStray(at tree.Path, declared []string) {
	key, _ := at[len(at)-1].(string)
	f.add(plugin.CustomField, at, "is not a field here", "Check its spelling and its level, and the definition's version.").Suggestion = diag.Nearest(key, declared)
}
