package updates

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

var valueInherited = newRule("value-inherited", diag.Warning,
	"An item of a list does not take a value that it leaves out from the item that had its index before.",
	func(r *run, c *Change) {
		for _, l := range r.left {
			if l.inherited {
				r.report(l.path, "is not set, so it takes "+l.shown(c)+" from the item that had this index before", "Write the value out in each item, or add new items at the end.")
			}
		}
	})

var valueStays = newRule("value-stays", diag.Warning,
	"An object keeps no value whose line is gone, other than a default or what the cluster assigns.",
	func(r *run, c *Change) {
		for _, l := range r.left {
			if !l.inherited {
				r.report(l.path, "is not set, but the object keeps "+l.shown(c)+", which a new one would not get", l.remedy(c))
			}
		}
	})

// A leftover is a value that the object will have, though the configuration lacks it.
type leftover struct {
	path      string
	key       string
	value     any
	inherited bool
	// presumed is as in [Unwritten].
	presumed bool
}

func (l leftover) shown(c *Change) string {
	if shown := c.Show(l.value); shown != "" {
		return "the value " + shown
	}
	return "the old value"
}

func (l leftover) remedy(c *Change) string {
	remedy := "Write the value that it should have, or remove it with kubectl edit."
	switch {
	case l.key == "core.Container.resources" || strings.HasPrefix(l.key, "core.ResourceRequirements."):
		remedy = "To clear it, write empty limits and requests."
	case l.key == "core.PodSpec.serviceAccountName":
		remedy = `To undo it, write "default".`
	case l.key == "core.ServiceSpec.clusterIP" || c.After.Kind == model.Job || c.After.Kind == model.Pod:
		remedy = fmt.Sprintf("Write it again, or have the object made anew: plan with -replace='%s'.", c.Address)
	case c.After.Kind == model.Claim || c.After.Kind == model.Volume:
		remedy = "Write it again."
	}
	if l.presumed {
		remedy += " If a dynamic block sets it, which a plan does not show, pass --allow value-stays:" + c.Address + "."
	}
	return remedy
}

// findLeftovers walks a change once for both rules.
func (r *run) findLeftovers(c *Change) {
	switch r.left = nil; {
	case c.IsManifest() && c.Action == Update:
		r.manifestLeftovers(c)
	case !c.IsManifest() && (c.Action == Update || c.Action == Keep):
		r.typedLeftovers(versions{c.Terraform.Before, c.Terraform.After, c.Terraform.Written, false}, c.Resource.Root(), place{})
	}
}

// versions has one block as it was, will be, and is written. shifted is set in and below a list's
// item that has the index of another.
type versions struct {
	before, after, written map[string]any
	shifted                bool
}

// items returns the versions of each item of a list, or of the one block, under a key.
func (v versions) items(key string) []versions {
	olds, nows, written := items(v.before[key]), items(v.after[key]), items(v.written[key])
	oldIndex, newIndex := indexByName(olds), indexByName(nows)
	all := make([]versions, len(nows))
	for i := range nows {
		old, now := item(olds, i), item(nows, i)
		_, wasElsewhere := oldIndex[text(now["name"])]
		_, isElsewhere := newIndex[text(old["name"])]
		shifted := old != nil && text(old["name"]) != text(now["name"]) && (wasElsewhere || isElsewhere)
		all[i] = versions{old, now, item(written, i), v.shifted || shifted}
	}
	return all
}

func (r *run) typedLeftovers(v versions, block *fields.Block, outer place) {
	for _, field := range block.Fields {
		if field.Terraform == nil || field.API.Name == "" && !field.Inline {
			continue
		}
		name := field.Terraform.Name
		switch unwritten, isUnwritten := v.written[name].(Unwritten); {
		case v.written[name] == nil:
		case isUnwritten:
			at := outer.enter(field)
			update := fields.UpdateOf(r.change.Resource.Type, at.field)
			if (field.Computed || update.Remove == fields.Stays || update.Inherited && v.shifted) && r.isLeftover(v, block, field) {
				r.left = append(r.left, leftover{at.path, keyOf(block, field), v.after[name], v.shifted, unwritten.Presumed})
			}
		case field.Child != nil:
			list := v.items(name)
			for i, each := range list {
				each.written = revealInherited(list, i)
				r.typedLeftovers(each, field.Child, outer.enter(field).index(field, i))
			}
		}
	}
}

// revealInherited returns an item as it is written. Of a dynamic block the plan does not say that, but
// the item that has left this index shows it: if that one loses a value, the block does not set it.
func revealInherited(list []versions, index int) map[string]any {
	v := list[index]
	if !v.shifted {
		return v.written
	}
	written := maps.Clone(v.written)
	for _, other := range list {
		for name, value := range v.written {
			loses := text(other.after["name"]) == text(v.before["name"]) && other.after[name] == nil
			swaps := text(other.before["name"]) == text(v.after["name"]) && !reflect.DeepEqual(other.before[name], v.after[name])
			if value == (model.Unknown{}) && reflect.DeepEqual(v.before[name], v.after[name]) && (loses || swaps) {
				written[name] = Unwritten{}
			}
		}
	}
	return written
}

// isLeftover reports whether an unwritten field holds anything that a new object would not get.
func (r *run) isLeftover(v versions, block *fields.Block, field *fields.Field) bool {
	value, key := v.after[field.Terraform.Name], keyOf(block, field)
	switch {
	case IsZero(value) || isUnknown(value) || isDefault(block, field, value, v.after):
		return false
	case v.shifted && key == "core.ServicePort.nodePort":
		return r.change.After.Get("spec.type").Text() != "ClusterIP"
	case r.mayBeAssigned(key, value, v.after), isDropped(key, r.change.After), !v.shifted && pullsAlways(key, value) && isDefault(block, field, value, v.before):
		return false
	}
	return field.Child == nil || slices.ContainsFunc(v.items(field.Terraform.Name), func(inner versions) bool {
		return slices.ContainsFunc(field.Child.Fields, func(part *fields.Field) bool {
			return part.Terraform != nil && r.isLeftover(inner, field.Child, part)
		})
	})
}

// isDropped reports whether a value goes by itself, since the field that it depends on has changed.
func isDropped(key string, o *model.Object) bool {
	switch key {
	case "core.ServiceSpec.externalTrafficPolicy":
		return o.Get("spec.type").Is("ClusterIP", "ExternalName") != model.No && o.Get("spec.externalIPs").IsAbsent()
	case "core.ServiceSpec.sessionAffinityConfig":
		return o.Get("spec.sessionAffinity").Is("ClientIP") != model.Yes
	case "apps.DeploymentStrategy.rollingUpdate":
		return o.Get("spec.strategy.type").Is("Recreate") != model.No
	}
	return false
}

// manifestLeftovers looks at what the provider carries over from the old object, which it does by index.
func (r *run) manifestLeftovers(c *Change) {
	written := asMap(c.Terraform.Written["manifest"])
	r.carried(versions{c.Before.Body, c.After.Body, written, false}, rootOf(c.After), nil)

	// The server fills these two in again from what else the object has.
	keeps := func(at model.Value, key string, value any) {
		path, _ := at.Locate()
		r.left = append(r.left, leftover{path: path, key: key, value: value})
	}
	if ip := c.After.Get("spec.clusterIP"); c.After.Kind == model.Service && ip.IsAbsent() && c.Before.Get("spec.clusterIP").Text() == "None" {
		keeps(ip, "core.ServiceSpec.clusterIP", "None")
	}
	if !c.After.MakesPods() {
		return
	}
	if name, alias := c.After.Pod("spec.serviceAccountName"), c.After.Pod("spec.serviceAccount"); name.IsAbsent() && alias.Is("", "default") == model.No {
		keeps(name, "core.PodSpec.serviceAccountName", alias.Text())
	}
}

func (r *run) carried(v versions, block *fields.Block, path []any) {
	if v.written == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(v.after)) {
		field, _ := block.APIField(name)
		switch value := v.after[name]; {
		case field == nil:
		case v.written[name] != nil && field.Child != nil:
			for i, each := range v.items(name) {
				inner := slices.Concat(path, []any{name})
				if field.API.List {
					inner = append(inner, i)
				}
				r.carried(each, field.Child, inner)
			}
		case v.written[name] != nil || IsZero(value) || isDefault(block, field, value, v.after):
		case v.shifted || !pullsAlways(keyOf(block, field), value) && isDefault(block, field, value, v.before):
			written, _ := r.change.After.Locate(append(path, name))
			r.left = append(r.left, leftover{written, keyOf(block, field), value, v.shifted, false})
		}
	}
}
