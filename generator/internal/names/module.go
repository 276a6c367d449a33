package names

import (
	"strings"

	"github.com/kubesynth/kubesynth/generator/internal/model"
	"github.com/kubesynth/kubesynth/internal/gen/gonames"
)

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
