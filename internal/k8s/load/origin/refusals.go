package origin

import (
	"maps"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
)

// Refusals returns the errors that synth would find in a typed resource, if the API server would take
// its object as it is written. They are then reasons to fall back.
func Refusals(r *mapping.Resource) (reasons []diag.Finding) {
	config := catalog.Resources[r.Type].NewConfig()
	if tree.Decode(r.Attributes, config) != nil {
		return nil // Loading reports this.
	}
	root := tree.Build(config)
	defer root.Release()
	faults, written := diag.Only(diag.Error, check.Run(root, check.Options{})), New(r)
	if faults == nil || written.named().faultsAsWritten() != nil {
		return nil
	}
	for _, fault := range faults {
		fault = written.Restate(fault)
		reasons = append(reasons, r.Object.Finding(diag.Notice, fault.Path, "in "+r.Type+", this "+strings.TrimSuffix(fault.Message, ".")))
	}
	return reasons
}

// named returns the origin with a name made from its generateName, as a fallback has.
func (o *Origin) named() *Origin {
	metadata := maps.Clone(o.manifest["metadata"].(map[string]any))
	if prefix, generates := metadata["generateName"].(string); generates {
		metadata["name"] = prefix + "00000"
	}
	named := *o
	named.manifest = maps.Clone(o.manifest)
	named.manifest["metadata"] = metadata
	return &named
}
