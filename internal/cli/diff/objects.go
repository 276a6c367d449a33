package diff

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// object returns the lines about what the program has changed in an object, and about what others have.
func (p printer) object(c *updates.Change, writers Writers) (edits, drift []string) {
	switch {
	case c.Action == updates.Create && c.Applied != nil:
		return nil, []string{"+ it is missing from the cluster"}
	case c.Action == updates.Create && c.After.MakesPods() && !c.IsPatch():
		for _, container := range c.After.Containers() {
			edits = append(edits, "+ image: "+p.value(container.Get("image").Node, false))
		}
		return edits, nil
	case c.Action != updates.Update && c.Action != updates.Replace:
		return nil, nil
	}
	var drifted, edited []updates.Difference
	if c.Applied != nil {
		drifted, edited = updates.Compare(c.Applied.Body, c.Before.Body), updates.Compare(c.Applied.Body, c.After.Body)
	}
	managed := sync.OnceValue(func() []metav1.ManagedFieldsEntry {
		if writers == nil {
			return nil
		}
		return writers(c)
	})
	for _, d := range slices.Concat(updates.Compare(c.Before.Body, c.After.Body), c.WriteOnlyDifferences()) {
		if c.Action == updates.Replace && c.IsLeftToServer(d) {
			continue
		}
		if c.After.Kind == model.Secret && !d.Path.HasPrefix(tree.Path{"metadata"}) && len(d.Path) > 1 {
			d.Old, d.New = hidden(d.Old), hidden(d.New)
		}
		overlaps := func(other updates.Difference) bool {
			return d.Path.HasPrefix(other.Path) || other.Path.HasPrefix(d.Path)
		}
		if !slices.ContainsFunc(drifted, overlaps) {
			edits = append(edits, p.lines(d, "")...)
			continue
		}
		note := "changed outside the program"
		if writer := writerOf(managed(), d.Path); writer != "" {
			note = "changed by " + writer
		}
		if slices.ContainsFunc(edited, overlaps) {
			edits = append(edits, p.lines(d, "also "+note)...)
		} else {
			drift = append(drift, p.lines(d, note)...)
		}
	}
	return edits, drift
}

func hidden(value *tree.Node) *tree.Node {
	if value.IsAbsent() {
		return nil
	}
	return tree.FromData(tree.Unknown{Sensitive: true})
}

// IsTerraform reports whether a field manager is the provider's: that of its typed resources, or that of its manifests.
func IsTerraform(manager string) bool { return manager == "HashiCorp" || manager == "Terraform" }

// writerOf returns the manager of a field. One that was removed has none, so that is left unsaid.
func writerOf(managed []metav1.ManagedFieldsEntry, path tree.Path) (writer string) {
	for _, entry := range managed {
		var owned map[string]any
		if entry.FieldsV1 != nil && !IsTerraform(entry.Manager) && json.Unmarshal(entry.FieldsV1.Raw, &owned) == nil && owns(owned, path) {
			writer = entry.Manager
		}
	}
	return writer
}

// owns follows a path through a set of fields, which ends where a value is owned as a whole.
func owns(owned map[string]any, path tree.Path) bool {
	if len(path) == 0 || len(owned) == 0 {
		return true
	}
	for step, inner := range owned {
		var keys map[string]any
		_ = json.Unmarshal([]byte(strings.TrimPrefix(step, "k:")), &keys) // Any other step has none.
		matches := step == fmt.Sprint("f:", path[0])
		if item, isItem := path[0].(updates.ItemKey); isItem && keys != nil {
			matches = keys[item.Field] == nil || fmt.Sprint(keys[item.Field]) == item.Value
		}
		if inner, _ := inner.(map[string]any); matches && owns(inner, path[1:]) {
			return true
		}
	}
	return false
}
