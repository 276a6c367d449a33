package manifest

import (
	"reflect"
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

// ignoredChanges returns the entries of a config's ignore_changes.
func ignoredChanges(config Config) (paths []string) {
	if lifecycle := reflect.ValueOf(config).Elem().FieldByName("Lifecycle").Interface().(*cdktf.TerraformResourceLifecycle); lifecycle != nil {
		order.EachString(tree.Normalize(lifecycle.IgnoreChanges), func(path string) { paths = append(paths, path) })
	}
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
