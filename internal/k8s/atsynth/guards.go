package atsynth

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/snapshot"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
)

func (kubernetes) Outline() snapshot.Outline { return guard.Outline }

func (kubernetes) Guard(stacks []*snapshot.Outlined, settings []snapshot.Setting) (map[string]snapshot.Guards, []diag.Finding) {
	return guard.For(stacks, settings)
}
