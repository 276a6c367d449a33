package diff

import (
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

func isProgram(manager string) bool {
	return merge.RoleOf(manager) == merge.Provider || strings.HasPrefix(manager, merge.DeployManager)
}

// whoChanged names the manager of a field that has drifted. One that was removed has none, but the last to write the object is likely.
func whoChanged(managed []metav1.ManagedFieldsEntry, d updates.Difference) string {
	path := d.Path
	if path[0] == "stringData" { // The server moves it.
		path = append(tree.Path{"data"}, path[1:]...)
	}
	var last *metav1.ManagedFieldsEntry
	for i, entry := range managed {
		if entry.Subresource == "status" || entry.FieldsV1 == nil {
			continue
		}
		var owned map[string]any
		if !isProgram(entry.Manager) && !d.Old.IsAbsent() && json.Unmarshal(entry.FieldsV1.Raw, &owned) == nil && owns(owned, path) {
			return "changed by " + entry.Manager
		}
		// Times are in seconds.
		if entry.Time != nil && entry.Subresource == "" && (last == nil || last.Time.Before(entry.Time) || last.Time.Equal(entry.Time) && isProgram(last.Manager)) {
			last = &managed[i]
		}
	}
	switch {
	case !d.Old.IsAbsent():
		return "changed outside the program"
	case last == nil || isProgram(last.Manager):
		return "removed outside the program"
	}
	return "removed, probably by " + last.Manager
}

func isPersons(managed []metav1.ManagedFieldsEntry, d updates.Difference) bool {
	name, isChanged := strings.CutPrefix(whoChanged(managed, d), "changed by ")
	return isChanged && merge.RoleOf(name) == merge.Person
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
