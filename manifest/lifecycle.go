package manifest

import (
	"reflect"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
)

func setLifecycle(config Config, from mapping.Lifecycle) {
	var lifecycle cdktf.TerraformResourceLifecycle
	if from.CreateBeforeDestroy {
		lifecycle.CreateBeforeDestroy = new(true)
	}
	switch {
	case from.IgnoreAll:
		lifecycle.IgnoreChanges = "all"
	case from.IgnoreChanges != nil:
		lifecycle.IgnoreChanges = from.IgnoreChanges
	case !from.CreateBeforeDestroy:
		return
	}
	reflect.ValueOf(config).Elem().FieldByName("Lifecycle").Set(reflect.ValueOf(&lifecycle))
}

// pathStep matches a quoted key or a name in a path of ignore_changes, and no index.
var pathStep = regexp.MustCompile(`"([^"]*)"|([\pL_][\pL\pN_-]*)`)

// ignoredChanges returns the steps of each path that a config ignores. "all" has none.
func ignoredChanges(config Config) (paths [][]string) {
	lifecycle := reflect.ValueOf(config).Elem().FieldByName("Lifecycle").Interface().(*cdktf.TerraformResourceLifecycle)
	if lifecycle == nil {
		return nil
	}
	order.EachString(tree.Normalize(lifecycle.IgnoreChanges), func(path string) {
		var steps []string
		for _, match := range pathStep.FindAllStringSubmatch(path, -1) {
			steps = append(steps, match[1]+match[2])
		}
		if path == "all" {
			paths = append(paths, nil)
		} else if steps != nil {
			paths = append(paths, steps)
		}
	})
	return paths
}

// pastDeletedHooks adds what each hook that is not in the set depended on, since hooks form a chain.
func pastDeletedHooks(dependencies []*Object, set map[*Object]bool) []*Object {
	all := slices.Clip(dependencies)
	for i := 0; i < len(all); i++ {
		if _, kept := set[all[i]]; kept || !all[i].isHook {
			continue
		}
		for _, earlier := range all[i].DependsOn {
			if !slices.Contains(all, earlier) {
				all = append(all, earlier)
			}
		}
	}
	return all
}
