// Package names gives everything in a model its Go name. The names are those of the official
// bindings. Where two would collide, the result depends on the names alone, never on their order
// in a schema.
package names

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/gen/model"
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

// moduleMembers are what cdktf.TerraformModule and a module's config have beyond [ConstructMembers].
var moduleMembers = strings.Fields(`AddProvider GetString InterpolationForOutput Providers
	SkipAssetCreationFromLocalModules Source TerraformModule Version`)

// Module names all that is in a module's package. An output's getter ends in Output, as in the official bindings.
func Module(pkg *model.Package) {
	construct := pkg.Construct
	construct.GoName = gonames.Exported(construct.TypeName)
	Types(pkg)

	taken := reservedIn(construct.Config)
	for _, field := range construct.Config.Fields {
		field.Input = "" // The getter returns the input already.
		for _, name := range []string{field.GoName, field.Setter, field.Resetter} {
			taken[name] = true
		}
	}
	for _, output := range construct.Call.Outputs.Fields {
		output.GoName = taken.claim(gonames.Exported(output.Name)+"Output", "A")
	}
}
