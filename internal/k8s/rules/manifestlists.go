package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

var manifestListRules = []*rule{
	refuse("manifest-list-key", "No two items of a keyed list in a manifest, such as `env`, have one key. kubectl only warns, but server-side apply refuses it.",
		quirk("manifest", checkField("manifest", distinctListKeys))),
}

// listKeys has the keys of the lists in which only server-side apply refuses a repeat. A finalizer is its own key.
var listKeys = map[string][]string{
	"env": {"name"}, "imagePullSecrets": {"name"}, "secrets": {"name"}, "hostAliases": {"ip"}, "ports": {"containerPort", "protocol"},
	"ownerReferences": {"uid"}, "finalizers": nil,
}

func distinctListKeys(body *node, r reporter) {
	apiVersion, _ := body.Lookup("apiVersion").Text()
	scope := body
	if strings.Contains(fields.Group(apiVersion), ".") || apiVersion == "" { // No such group has a built-in kind with pods.
		scope = body.Lookup("metadata")
	}
	eachValue(scope, func(list *node) {
		name, _ := list.Key()
		keys, keyed := listKeys[name]
		// These are a ServiceAccount's and a Namespace's.
		atomic := name == "imagePullSecrets" && list.Parent() == body || name == "finalizers" && list.Parent() == body.Lookup("spec")
		if !keyed || atomic || !list.IsList() {
			return
		}
		seen := map[string]bool{}
		for _, item := range list.Items() {
			key := keyOf(item, keys)
			if key != "" && seen[key] {
				r.report(item, "has the same "+cmp.Or(strings.Join(keys, " and "), "value")+" as an earlier item, which server-side apply refuses", "Keep only one of them.")
			}
			seen[key] = true
		}
	})
}

// keyOf returns "" unless an item's key is known.
func keyOf(item *node, keys []string) (key string) {
	if keys == nil {
		key, _ = item.Text()
	}
	for _, name := range keys {
		switch part := item.Lookup(name); {
		case part.IsKnown():
			text, _ := part.Text()
			number, _ := part.Number()
			key += cmp.Or(text, fmt.Sprint(number)) + "/"
		case part.IsAbsent() && name == "protocol":
			key += "TCP/"
		default:
			return ""
		}
	}
	return key
}
