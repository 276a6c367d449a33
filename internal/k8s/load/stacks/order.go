package stacks

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/graph"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// follows reports whether Terraform may create another object before the resource at an address.
func (s *stack) follows(address string, other *model.Declaration) bool {
	if other.Stack != s.id {
		return graph.Reachable([]string{s.id}, func(id string) []string { return s.folder.entries[id].Dependencies })[other.Stack]
	}
	return s.order.Follows(address, other.Address)
}

func (s *stack) block(address string) any {
	first, rest, _ := strings.Cut(address, ".")
	switch first {
	case "local":
		return s.Locals[rest]
	case "module":
		return s.Module[rest]
	case "data":
		dataType, name, _ := strings.Cut(rest, ".")
		return s.Data[dataType][name]
	default:
		return s.Resource[first][rest]
	}
}
