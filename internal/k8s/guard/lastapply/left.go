package lastapply

import (
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// LeftAsIs is a setting: the address of a patch that the stack may have had, and whose effect is to stay.
type LeftAsIs string

func addRemovals(stack *synthesized.Stack, settings inspect.Settings, guards *inspect.Guards) {
	left := map[string]bool{}
	for _, setting := range settings {
		if address, ok := setting.Value.(LeftAsIs); ok {
			if declared, _ := stack.Block(string(address)).(body); declared == nil {
				left[string(address)] = true
			}
		}
	}
	for _, address := range slices.Sorted(maps.Keys(left)) {
		guards.Lists["removed"] = append(guards.Lists["removed"], body{"from": address, "lifecycle": body{"destroy": false}})
	}
}
