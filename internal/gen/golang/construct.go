package golang

import (
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/model"
)

// roles gives each role its noun, the cdktf class that it embeds, and its constructor in impl.
var roles = [...]struct{ noun, class, constructor string }{
	model.Resource:   {"resource", "TerraformResource", "Resource"},
	model.DataSource: {"data source", "TerraformDataSource", "DataSource"},
	model.Ephemeral:  {"ephemeral resource", "TerraformDataSource", "Ephemeral"},
	model.Provider:   {"provider", "TerraformProvider", "Provider"},
	model.Module:     {"module", "TerraformModule", "Module"},
}

// main prints the package's doc comment, and its construct or functions.
func (f *file) main() {
	switch {
	case f.isModule():
		f.module(f.pkg.Construct)
	case f.inline() != nil:
		f.inlinePackage()
	default:
		f.providerPackage()
	}
	f.printf("\nconst _ = %s", f.impl("Version1"))
}

func (f *file) providerPackage() {
	overview := []string{fmt.Sprintf("Package %s %s.", f.pkg.Name, f.pkg.Doc)}
	if construct := f.pkg.Construct; construct != nil {
		overview = []string{
			fmt.Sprintf("Package %s holds the %s %s.", f.pkg.Name, construct.TypeName, roles[construct.Role].noun),
			fmt.Sprintf("[New%[1]s] declares one in a stack. A nil field of its config is unset, and a string may hold references. "+
				"The methods of [%[1]s] read and set its fields later.", construct.GoName),
		}
		f.construct(construct)
	}
	for _, function := range f.pkg.Functions {
		f.function(function)
	}
	writeComment(&f.doc, append(overview,
		sentence(fmt.Sprintf("Its names and descriptions come from the schema of the Terraform provider %s %s", f.Origin.Source, f.Origin.Version))))
}

func (f *file) construct(c *model.Construct) {
	name, identity := c.GoName, fmt.Sprintf("%q, %q", f.Origin.Name, c.TypeName)
	if c.Role == model.Provider {
		identity = fmt.Sprintf("%q, %q", f.Origin.Source, f.Origin.Constraint)
	}
	f.comment(fmt.Sprintf("%s is a %s %s. %s", name, c.TypeName, roles[c.Role].noun, sentence(c.Description)))
	f.typeAndConstructor(c, identity)
	f.statics(c)
	f.callbacks(name)
	if c.Role == model.Ephemeral {
		f.printf("func (r *%s) ToTerraform() any { return r.state.EphemeralJSON() }", name)
		f.printf("func (r *%s) Fqn() *string { return r.state.EphemeralReference(nil).ToString() }", name)
		f.printf("func (r *%s) InterpolationForAttribute(path *string) %s { return r.state.EphemeralReference(path) }", name, f.cdktf("IResolvable"))
	}
	f.printf("")
	f.accessors(name, "r.state", c.Config)
}

// typeAndConstructor takes the arguments that tell the runtime what the construct is.
func (f *file) typeAndConstructor(c *model.Construct, identity string) {
	role, name := roles[c.Role], c.GoName
	f.printf("type %s struct {\n%s\nstate %s\n}\n", name, f.cdktf(role.class), f.impl("State"))
	f.comment(fmt.Sprintf("%s adds the %s to a stack, with a copy of the config. Synth reports any problem with it.", c.Constructor, role.noun),
		when(c.Deprecation != "", "Deprecated: "+sentence(c.Deprecation)))
	f.printf("func %s(scope %s, id *string, config *%s) *%s {", c.Constructor, f.scope(), c.Config.GoName, name)
	f.printf("r := &%s{}\nr.state = %s(r, scope, id, %s, config)\nreturn r\n}\n", name, f.impl(role.constructor), identity)
}

// callbacks prints the methods of cdktf's that every construct overrides.
func (f *file) callbacks(name string) {
	f.printf("\nfunc (r *%s) SynthesizeAttributes() *map[string]any { return r.state.Attributes() }", name)
	f.printf("func (r *%s) ToHclTerraform() any { return r.state.HCL() }", name)
	f.printf("func (r *%s) AddOverride(path *string, value any) { r.state.AddOverride(path, value) }", name)
}

// statics prints the functions that stand for a jsii class's static members.
func (f *file) statics(c *model.Construct) {
	f.printf("// %s_TfResourceType returns %q.\nfunc %[1]s_TfResourceType() *string { return new(%[2]q) }\n", c.GoName, c.TypeName)
	if c.Role == model.Ephemeral {
		return
	}
	f.printf("// %s_GenerateConfigForImport adds an import block, for which a plan can generate the configuration.", c.GoName)
	f.printf("func %s_GenerateConfigForImport(scope %s, importToId, importFromId *string, provider %s) %s {", c.GoName, f.scope(), f.cdktf("TerraformProvider"), f.cdktf("ImportableResource"))
	f.printf("return %s(scope, importToId, %q, importFromId, provider)\n}\n", f.impl("Import"), c.TypeName)
	class := roles[c.Role].class
	for _, test := range []string{"IsConstruct", "IsTerraformElement", "Is" + class} {
		f.printf("func %s_%s(x any) *bool { return %s(x) }", c.GoName, test, f.cdktf(class+"_"+test))
	}
}

func (f *file) function(function *model.Function) {
	var parameters, arguments []string
	doc := []string{fmt.Sprintf("%s calls provider::%s::%s. %s", function.GoName, f.Origin.Name, function.Name, sentence(function.Description))}
	for _, parameter := range function.Parameters.Fields {
		parameters = append(parameters, parameter.GoName+" "+f.goType(parameter.Type))
		arguments = append(arguments, parameter.GoName)
		doc = append(doc, when(parameter.Description != "", parameter.GoName+": "+sentence(parameter.Description)))
	}
	doc = append(doc, when(function.Deprecation != "", "Deprecated: "+function.Deprecation))
	passed := strings.Join(arguments, ", ")
	if last := len(arguments) - 1; function.Variadic {
		parameters[last] = strings.Replace(parameters[last], " ", " ...", 1)
		passed = fmt.Sprintf("%s([]any{%s}, %s)...", f.impl("Spread"), strings.Join(arguments[:last], ", "), arguments[last])
	}
	result, conversion := f.functionResult(function.Result)
	f.comment(doc...)
	f.printf("func %s(%s) %s {", function.GoName, strings.Join(parameters, ", "), result)
	f.printf("return %s(%q, %s)%s\n}\n", f.impl("Call"), "provider::"+f.Origin.Name+"::"+function.Name, passed, conversion)
}

func (f *file) functionResult(t *model.Type) (result, conversion string) {
	if t.Innermost() == nil && t.Kind != model.Set {
		shape := primitiveShape(t)
		if method, ok := map[string]string{"String": "AsString", "Number": "AsNumber", "StringList": "AsList", "StringMap": "AsStringMap"}[shape]; ok {
			return tokenForms[shape].result, "." + method + "()"
		}
	}
	return "*" + f.from(runtimeModule+"/tf", "Value"), ""
}
