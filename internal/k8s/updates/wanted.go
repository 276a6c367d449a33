package updates

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// Wanted returns the object that a first apply of a change's configuration would send, as JSON data.
// It keeps what the cluster assigns, and what the configuration ignores. stale is set if the plan has more.
func (p *Plan) Wanted(c *Change) (object map[string]any, stale bool) {
	if c.IsManifest() {
		object, _ = asWritten(c.Terraform.After.Get("manifest"), c.After.Body, computedIn(c)).(map[string]any)
		return object, false
	}
	r := &run{Plan: p, change: c, exact: true}
	r.findLeftovers(c)
	unwritten := map[*node]bool{}
	for _, l := range r.left {
		unwritten[l.value] = true
	}
	object, _ = dataWithout(c.After.Body, unwritten).(map[string]any)
	withoutCarried(c, object)
	return object, r.left != nil
}

// withoutCarried takes out what a plan has from the old object, and is no leftover since the provider would not send it.
func withoutCarried(c *Change, object map[string]any) {
	spec, _ := object["spec"].(map[string]any)
	switch c.After.Kind {
	case model.Deployment:
		if strategy, _ := spec["strategy"].(map[string]any); strategy["type"] == "Recreate" {
			delete(strategy, "rollingUpdate")
		}
	case model.Service:
		for _, assigned := range []string{"clusterIPs", "ipFamilies", "ipFamilyPolicy"} { // They go with the address.
			if spec["clusterIP"] == nil && isUnwritten(c, c.After.Body.At("spec", assigned)) {
				delete(spec, assigned)
			}
		}
	case model.Autoscaler: // The state has a zero for a window that is not set.
		down := c.After.Body.Get("spec", "behavior", "scaleDown")
		if rules, _ := synthesized.Dig(spec, "behavior", "scaleDown").(map[string]any); rules["stabilizationWindowSeconds"] == 0.0 && isUnwritten(c, down) {
			delete(rules, "stabilizationWindowSeconds")
		}
	}
}

// isUnwritten reports whether a value of After, or one that holds it, is not in the configuration.
func isUnwritten(c *Change, value *node) bool {
	for from := value.From(); from != nil; from = from.Parent() {
		if c.Terraform.Sources[from] != Written {
			return true
		}
	}
	return false
}

func dataWithout(n *node, unwritten map[*node]bool) any {
	for from := n.From(); from != nil; from = from.Parent() {
		if unwritten[from] {
			return nil
		}
	}
	data := n.Data()
	for i, part := range n.Items() {
		switch data := data.(type) {
		case []any:
			data[i] = dataWithout(part, unwritten)
		case map[string]any:
			if key, _ := part.Key(); data[key] != nil {
				if data[key] = dataWithout(part, unwritten); data[key] == nil {
					delete(data, key)
				}
			}
		}
	}
	if list, isList := data.([]any); isList && slices.Contains(list, nil) {
		return nil
	}
	return data
}

// computedIn returns the paths that a manifest leaves to others once they are written. Labels, annotations and finalizers can be told apart by writer.
func computedIn(c *Change) (paths []tree.Path) {
	for _, item := range c.Terraform.After.Get("computed_fields").Items() {
		if path, valid := tree.ParsePath(text(item)); valid && !slices.Contains(path, "metadata") {
			paths = append(paths, path)
		}
	}
	return paths
}

// asWritten returns a manifest with the types that the provider gives its values.
func asWritten(written, planned *node, computed []tree.Path) any {
	switch {
	case !planned.IsAbsent() && slices.ContainsFunc(computed, func(path tree.Path) bool { return path.Compare(planned.Path().Keys()) == 0 }):
		return planned.Data()
	case written.IsList():
		list := make([]any, len(written.Items()))
		for i, element := range written.Items() {
			list[i] = asWritten(element, item(planned.Items(), i), computed)
		}
		return list
	case written.HasKeys():
		entries := map[string]any{}
		for _, entry := range written.Items() {
			if key, _ := entry.Key(); !entry.IsAbsent() && !entry.IsNull() {
				entries[key] = asWritten(entry, planned.Lookup(key), computed)
			}
		}
		return entries
	case planned.IsKnown() && text(planned) == text(written):
		return planned.Data()
	}
	return written.Data()
}

// Mishandles reports whether the provider is known to fail at an update of a typed resource, or to leave some of it undone.
func (p *Plan) Mishandles(c *Change) bool {
	r := &run{Plan: p, change: c}
	for _, r.rule = range []*rule{updateIgnored, updateRefused} {
		r.rule.judge(r, c)
	}
	return r.findings != nil
}
