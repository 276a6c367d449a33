package updates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

var valueInherited = newRule("value-inherited", diag.Warning,
	"An item of a list does not take a value that it leaves out from the item that had its index before.",
	func(r *run, _ *Change) {
		for _, l := range r.left {
			if l.inherited {
				r.reportIf(true, l.at, "is not set, so it takes "+l.shown()+" from the item that had this index before", "Write the value out in each item, or add new items at the end. kubesynth deploy needs neither.")
			}
		}
	})

// ValueStays is the name of the rule on what the provider keeps.
const ValueStays = "value-stays"

var valueStays = newRule(ValueStays, diag.Warning,
	"An object keeps no value whose line is gone, other than a default or what the cluster assigns.",
	func(r *run, c *Change) {
		for _, l := range r.left {
			if !l.inherited {
				r.reportIf(true, l.at, "is not set, but the object keeps "+l.shown()+", which a new one would not get", l.remedy(c))
			}
		}
	})

// A leftover is a value that the object will have, though the configuration lacks it.
type leftover struct {
	// at is where it would be written, and value is what stays.
	at, value *node
	key       string
	inherited bool
	presumed  bool
}

func (l leftover) shown() string {
	if _, isScalar := l.value.AsText(); isScalar {
		return "the value " + cmp.Or(l.value.Display(), secret.Hidden)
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
		remedy = "Write it again, or " + c.howToReplace()
	case c.After.Kind == model.Claim || c.After.Kind == model.Volume:
		remedy = "Write it again."
	}
	if c.After.Kind == model.Secret {
		remedy += " kubesynth deploy removes it, unless a controller has written it."
	} else if l.key != "core.ServiceSpec.clusterIP" && c.After.Kind != model.Claim && c.After.Kind != model.Volume {
		remedy += " kubesynth deploy removes it."
	}
	if l.presumed {
		remedy += " Pass " + shell.Join("--allow", ValueStays+":"+c.Address) + " if a dynamic block sets it, which a plan does not show."
	}
	return remedy
}

// findLeftovers walks a change once for both rules.
func (r *run) findLeftovers(c *Change) {
	switch r.left = nil; {
	case c.IsDirect():
	case c.IsManifest() && c.Action == Update:
		r.manifestLeftovers(c)
	case !c.IsManifest() && (c.Action == Update || c.Action == Keep):
		r.typedLeftovers(versions{c.Terraform.Before, c.Terraform.After, nil, false}, c.Resource.Root())
	}
}

// versions has one block as it was and will be, and in a manifest as it is written. shifted is set in and below a list's
// item that has the index of another.
type versions struct {
	before, after, written *node
	shifted                bool
}

// items returns the versions of each item of a list, or of the one block, under a key.
func (v versions) items(key string) []versions {
	olds, nows, written := Items(v.before.Lookup(key)), Items(v.after.Lookup(key)), Items(v.written.Lookup(key))
	oldNames, newNames := namesIn(olds), namesIn(nows)
	all := make([]versions, len(nows))
	for i, now := range nows {
		old := item(olds, i)
		shifted := old != nil && nameOf(old) != nameOf(now) && (oldNames[nameOf(now)] || newNames[nameOf(old)])
		all[i] = versions{old, now, item(written, i), v.shifted || shifted}
	}
	return all
}

func nameOf(block *node) string { return text(block.Lookup("name")) }

func namesIn(list []*node) map[string]bool {
	names := make(map[string]bool, len(list))
	for _, block := range list {
		names[nameOf(block)] = nameOf(block) != ""
	}
	return names
}

// typedLeftovers takes the versions of the block's siblings, if it is in a list.
func (r *run) typedLeftovers(v versions, block *fields.Block, siblings ...versions) {
	for _, value := range v.after.Items() {
		name, _ := value.Key()
		field, source := block.Field(name), r.change.Terraform.Sources[value]
		switch {
		case field.API.Name == "" && !field.Inline:
		case source == Unwritten || source == Presumed || source == Untold && v.inherits(name, siblings):
			update := fields.UpdateOf(r.change.Resource.Type, fieldPath(value))
			if (field.Computed || update.Remove == fields.Stays || update.Inherited && v.shifted) && r.isLeftover(v, block, field) && !isIgnored(r.change, value) {
				r.left = append(r.left, leftover{value, value, keyOf(block, field), v.shifted, source == Presumed})
			}
		case field.Child != nil && source == Written:
			list := v.items(name)
			for _, each := range list {
				r.typedLeftovers(each, field.Child, list...)
			}
		}
	}
}

// isIgnored reports whether ignore_changes covers a typed resource's value, or a part of it.
func isIgnored(c *Change, value *node) bool {
	path, _ := c.Resource.Root().APIPath(value.Path().Keys())
	names := tree.Path(path).Names()
	return slices.ContainsFunc(c.After.Ignored, func(ignored []string) bool {
		common := min(len(ignored), len(names))
		return slices.Equal(ignored[:common], names[:common])
	})
}

// inherits reports whether a dynamic block does not set a field. The plan does not say that, but the
// item that has left this index shows it: if that one loses a value, the block does not set it.
func (v versions) inherits(field string, siblings []versions) bool {
	return v.shifted && v.before.Get(field).Equals(v.after.Get(field)) && slices.ContainsFunc(siblings, func(other versions) bool {
		loses := nameOf(other.after) == nameOf(v.before) && other.after.Get(field).IsAbsent()
		swaps := nameOf(other.before) == nameOf(v.after) && !other.before.Get(field).Equals(v.after.Get(field))
		return loses || swaps
	})
}

// isLeftover reports whether an unwritten field holds anything that a new object would not get.
func (r *run) isLeftover(v versions, block *fields.Block, field *fields.Field) bool {
	value, key := v.after.Get(field.Terraform.Name), keyOf(block, field)
	switch {
	case IsZero(value) || value.IsUnknown() || isDefault(block, field, value, v.after):
		return false
	case v.shifted && key == "core.ServicePort.nodePort":
		return r.change.After.Get("spec.type").Text() != "ClusterIP"
	case r.mayBeAssigned(key, value, v.after), isDropped(key, r.change.After), !r.exact && !v.shifted && pullsAlways(key, value) && isDefault(block, field, value, v.before):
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
	r.carried(versions{c.Before.Body, c.After.Body, c.Terraform.After.Get("manifest"), false})

	// The server fills these two in again from what else the object has.
	keeps := func(at model.Value, key string, value model.Value) {
		r.left = append(r.left, leftover{at: at.Node, key: key, value: value.Node})
	}
	if ip := c.After.Get("spec.clusterIP"); c.After.Kind == model.Service && ip.IsAbsent() && c.Before.Get("spec.clusterIP").Text() == "None" {
		keeps(ip, "core.ServiceSpec.clusterIP", c.Before.Get("spec.clusterIP"))
	}
	if !c.After.MakesPods() {
		return
	}
	if name, alias := c.After.Pod("spec.serviceAccountName"), c.After.Pod("spec.serviceAccount"); name.IsAbsent() && alias.Is("", "default") == model.No {
		keeps(name, "core.PodSpec.serviceAccountName", alias)
	}
}

func (r *run) carried(v versions) {
	if !v.written.IsMap() {
		return
	}
	block := fields.BlockIn(v.after.Schema())
	names, _ := v.after.Keys()
	for _, name := range names {
		field, _ := block.APIField(name)
		switch value, isWritten := v.after.Get(name), !v.written.Lookup(name).IsAbsent(); {
		case field == nil:
		case isWritten && field.Child != nil:
			for _, each := range v.items(name) {
				r.carried(each)
			}
		case isWritten || value.Written().IsAbsent() || IsZero(value) || isDefault(block, field, value, v.after):
		case v.shifted || !pullsAlways(keyOf(block, field), value) && isDefault(block, field, value, v.before):
			r.left = append(r.left, leftover{value, value, keyOf(block, field), v.shifted, false})
		}
	}
}
