package golang

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/generator/internal/model"
)

func (f *file) isModule() bool { return f.pkg.Construct != nil && f.pkg.Construct.Role == model.Module }

func (f *file) module(c *model.Construct) {
	name, call := c.GoName, c.Call
	writeComment(&f.doc, []string{
		fmt.Sprintf("Package %s calls the Terraform module %s.", f.pkg.Name, strings.TrimSpace(call.Source+" "+f.Origin.Version)),
		"Its names and descriptions come from that module.",
	})
	f.comment(fmt.Sprintf("%s is a call of the module. Over the instances of Count each output is a list, and over those of ForEach a map.", name))
	f.printf("type %s struct {\n%s\nstate %s\n}\n", name, f.cdktf("TerraformModule"), f.impl("State"))

	from := fmt.Sprintf("Source: %q", call.Source)
	if call.Version != "" {
		from += fmt.Sprintf(", Version: %q", call.Version)
	}
	if call.InPlace {
		from += ", InPlace: true"
	}
	f.comment(fmt.Sprintf("New%s adds the module to a stack, with a copy of the config. Synth reports any problem with it.", name))
	f.printf("func New%s(scope %s, id *string, config *%[1]sConfig) *%[1]s {", name, f.scope())
	f.printf("r := &%s{}\nr.state = %s(r, scope, id, %s{%s}, config)\nreturn r\n}\n", name, f.impl("Module"), f.impl("ModuleSource"), from)

	for _, output := range call.Outputs.Fields {
		description := fmt.Sprintf("%s refers to the output %s.", output.GoName, output.Name)
		f.comment(append([]string{description + " " + fieldDoc(output)[0]}, fieldDoc(output)[1:]...)...)
		result, value := f.reference(output.Type, fmt.Sprintf("r.state.Output(%q)", output.Name), false)
		f.printf("func (r *%s) %s() %s { return %s }\n", name, output.GoName, result, value)
	}
	f.callbacks(name, "ModuleAttributes")
	f.printf("")
	f.accessors(name, "r.state", c.Config)

	if call.Declarations != "" {
		f.printf("\n// declarations holds the module's variable blocks, by which its inputs are checked.\ntype declarations struct{}\n")
		f.printf("func (declarations) HCL() string {\nreturn %s\n}", textLiteral("\n"+call.Declarations))
	}
}

// textLiteral keeps lines readable where a raw string can hold them.
func textLiteral(text string) string {
	if strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// outputReference is [file.reference] for an output without objects. What has no token is a tf.Value.
func (f *file) outputReference(t *model.Type, place string) (result, value string) {
	if t.Kind == model.Bool {
		return f.cdktf("IResolvable"), place + ".AsResolvable()"
	}
	if token, ok := tokenForms[primitiveShape(t)]; ok && t.Kind != model.Dynamic {
		return token.result, place + "." + token.method + "()"
	}
	const tf = runtimeModule + "/tf"
	return "*" + f.from(tf, "Value"), fmt.Sprintf("%s(%s.AsString())", f.from(tf, "ValueOf"), place)
}

func (f *file) moduleArguments() {
	f.printf("\n// The rest belong to the module block, as in cdktf.TerraformModuleConfig.\n")
	f.printf("Count any // a number, a number token or a cdktf.TerraformCount")
	f.printf("DependsOn *[]%s", f.cdktf("ITerraformDependable"))
	f.printf("ForEach %s", f.cdktf("ITerraformIterator"))
	f.printf("Providers *[]any // each a cdktf.TerraformProvider or a *cdktf.TerraformModuleProvider")
	f.printf("Source *string // replaces the source that this package was generated from")
	f.printf("Version *string // replaces the version of a registry module")
	f.printf("SkipAssetCreationFromLocalModules *bool // writes a local source as it is, and copies nothing")
	if f.pkg.Construct.Call.Declarations != "" {
		f.printf("\n_ %s[declarations] `tf:\"module\"`", f.from(runtimeModule+"/tf/impl/variables", "Rules"))
	}
}
