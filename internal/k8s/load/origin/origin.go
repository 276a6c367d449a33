// Package origin leads from a config that was loaded from YAML back to that YAML, so that a finding
// can name the file, the line and the field that the user wrote.
package origin

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
)

// Origin is where and how one object was written.
type Origin struct {
	position diag.Position
	outline  document.Outline
	manifest map[string]any
	// config has the fields of the resource that stands for it.
	config *fields.Block
}

// New returns the origin of a resource.
func New(r *mapping.Resource) *Origin {
	return &Origin{r.Object.Position, r.Object.Outline, r.Manifest, fields.ResourceOf(r.Type).Root()}
}

// OfConfig returns the origin of the trees of the resource's config.
func (o *Origin) OfConfig() *tree.Origin {
	return &tree.Origin{
		Locate: func(inConfig tree.Path) (string, diag.Position) {
			path, inYAML := o.Written(inConfig)
			if !inYAML {
				return inConfig.InGo(), o.position
			}
			at := o.position
			at.Line = o.outline.Line(path)
			return path.String(), at
		},
		Name: func(inConfig tree.Path) string {
			if path, whole := o.inAPI(inConfig); whole {
				return path.Last()
			}
			return tree.GoName(inConfig)
		},
	}
}

func (o *Origin) inAPI(inConfig tree.Path) (path tree.Path, whole bool) {
	keys := inConfig.Keys()
	if keys.HasPrefix(tree.Path{"manifest"}) {
		return keys[1:], true
	}
	return o.config.APIPath(keys)
}

// synonyms has the fields that loading folds into one.
var synonyms = map[any]string{"data": "stringData", "stringData": "data", "serviceAccountName": "serviceAccount"}

// Written returns a path in the config as the YAML has it, for as far as that goes. A field that only Terraform has is not in the YAML.
func (o *Origin) Written(inConfig tree.Path) (path tree.Path, inYAML bool) {
	path, whole := o.inAPI(inConfig)
	if _, isWritten := o.outline.At(path); !isWritten {
		for i, step := range path {
			if synonym := synonyms[step]; synonym != "" {
				other := slices.Concat(path[:i], tree.Path{synonym}, path[i+1:])
				if _, isWritten := o.outline.At(other); isWritten {
					path = other
				}
			}
		}
	}
	return path, len(path) > 0 || whole && len(inConfig) > 0
}
