package golang

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/model"
)

func (f *file) isModule() bool { return f.pkg.Construct != nil && f.pkg.Construct.Role == model.Module }

func (f *file) module(c *model.Construct) {
	name, call := c.GoName, c.Call
	writeComment(&f.doc, []string{
		fmt.Sprintf("Package %s calls the Terraform module %s.", f.pkg.Name, strings.TrimSpace(call.Source+" "+f.Origin.Version)),
		"Its names and descriptions come from that module.",
	})
	f.comment(fmt.Sprintf("%s is a call of the module. Over the instances of Count each output is a list, and over those of ForEach a map.", name))
	from := fmt.Sprintf("Source: %q", call.Source) +
		when(call.Version != "", fmt.Sprintf(", Version: %q", call.Version)) +
		when(call.InPlace, ", InPlace: true")
	f.typeAndConstructor(c, f.impl("ModuleSource")+"{"+from+"}")

	for _, output := range call.Outputs.Fields {
		doc, deprecation := fieldDoc(output)
		f.comment(fmt.Sprintf("%s refers to the output %s. %s", output.GoName, output.Name, doc), deprecation)
		result, value := f.reference(output.Type, fmt.Sprintf("r.state.Output(%q)", output.Name), false)
		f.printf("func (r *%s) %s() %s { return %s }\n", name, output.GoName, result, value)
	}
	f.callbacks(name)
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

// outputReference is [file.reference] for an output, or a part of an inline attribute, without objects. What has no token is a tf.Value.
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
