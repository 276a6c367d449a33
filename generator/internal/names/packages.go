// Package names gives everything in a model its Go name. The names are those of the official
// bindings. Where two would collide, the result depends on the names alone, never on their order
// in a schema.
package names

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/kubesynth/kubesynth/generator/internal/model"
	"github.com/kubesynth/kubesynth/internal/gen/gonames"
)

// Assign names the packages of one provider and all that is in them.
func Assign(provider string, packages []*model.Package) {
	taken := map[string]int{}
	for _, pkg := range packages {
		if construct := pkg.Construct; construct != nil {
			construct.GoName = gonames.Exported(baseName(provider, construct))
			if pkg.Name = strings.ToLower(construct.GoName); construct.Role == model.Provider {
				pkg.Name = "provider"
			}
		}
		taken[pkg.Name]++
	}
	for _, pkg := range packages {
		if construct := pkg.Construct; construct != nil && construct.Role != model.Provider && taken[pkg.Name] > 1 {
			// a_bc and ab_c would share a folder, so each keeps its whole name.
			pkg.Name = strings.NewReplacer(".", "_", "-", "__").Replace(construct.Role.Prefix()+construct.TypeName) + "_tf"
		}
		Types(pkg)
	}
}

// unfitNames cannot name a package: the official bindings avoid the first line, and Go the second.
var unfitNames = strings.Fields(`string object function implements interface let package private protected public static yield await license version provider
	main init internal vendor testdata documentation functions`)

func baseName(provider string, construct *model.Construct) string {
	switch construct.Role {
	case model.Provider:
		return provider + "_provider"
	case model.DataSource:
		return "data_" + construct.TypeName
	case model.Ephemeral:
		return "ephemeral_" + construct.TypeName
	default:
		name := strings.TrimPrefix(construct.TypeName, provider+"_")
		// The go command refuses a folder that Windows would, such as aux.
		if lower := strings.ToLower(gonames.Exported(name)); token.IsKeyword(lower) || slices.Contains(unfitNames, lower) || module.CheckImportPath(lower) != nil {
			return name + "_resource"
		}
		return name
	}
}
