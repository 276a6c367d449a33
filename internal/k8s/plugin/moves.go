package plugin

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

var movedType = &check.Rule{Name: "moved-type", Summary: "`MoveFromId` and `MoveToId` name a resource of the same type, since the provider converts no state."}

var typeInAddress = regexp.MustCompile(`^(?:module\.[^.\[]+(?:\[[^\]]*\])?\.)*(\w+)\.`)

func checkMove(r *inspect.Resource, config *tree.Node, report *check.Reporter) {
	method, address := "MoveFromId", cmp.Or(r.MovedFrom, r.MovedTo)
	if r.MovedTo != "" {
		method = "MoveToId"
	}
	if match := typeInAddress.FindStringSubmatch(address); match != nil && match[1] != r.Type {
		report.Add(config.Beside(method), movedType.Finding(fmt.Sprintf("%q is not a %s, and the provider cannot move an object between types", address, r.Type),
			"Forget the old address with a removed block, and call ImportFrom on the new resource."))
	}
}
