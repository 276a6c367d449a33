package golang

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/model"
	"github.com/kubesynth/kubesynth/internal/gen/names"
)

func (f *file) structs() {
	for _, s := range f.pkg.Structs {
		if s.Shared == nil {
			f.structType(s)
		}
	}
	for i, constant := range f.pkg.Constants {
		if i == 0 || f.pkg.Constants[i-1].Field != constant.Field {
			f.printf("\n// Values of %s.\nconst (", constant.Field)
		}
		f.printf("%s = %#v", constant.GoName, constant.Value)
		if i+1 == len(f.pkg.Constants) || f.pkg.Constants[i+1].Field != constant.Field {
			f.printf(")")
		}
	}
}

func (f *file) isConfig(s *model.Struct) bool {
	return f.pkg.Construct != nil && f.pkg.Construct.Config == s
}

func (f *file) structType(s *model.Struct) {
	f.printf("")
	switch {
	case f.isConfig(s):
		f.comment(fmt.Sprintf("%s configures a [%s].", s.GoName, f.pkg.Construct.GoName))
	case !s.Settable && f.isModule():
		f.printf("// %s has no fields, since it is part of an output.\ntype %[1]s struct{}", s.GoName)
		return
	case !s.Settable:
		f.printf("// %s has no fields, since the provider computes all of it.\ntype %[1]s struct{}", s.GoName)
		return
	case f.pkg.Construct == nil:
		f.comment(fmt.Sprintf("%s is a value of %s. %s", s.GoName, s.Path[len(s.Path)-1], sentence(s.Description)))
	default:
		f.comment(fmt.Sprintf("%s is a value of %s.", s.GoName, strings.Join(s.Path, ".")))
	}
	f.printf("type %s struct {", s.GoName)
	f.marker(s)
	f.keyedMarker(s)
	for i, field := range s.Fields {
		if s.Keyed || field.Inline {
			f.keyedField(s, i)
		} else if field.Settable {
			f.comment(fieldDoc(field))
			f.printf("%s %s `tf:%q`", field.GoName, f.goType(field.Type), tag(field))
		}
	}
	f.rest(s)
	if f.isConfig(s) {
		f.metaArguments()
	}
	f.printf("}\n")
	for _, method := range []struct{ name, result, doc string }{
		{"ToTerraform", "map[string]any", "returns the value in Terraform's JSON syntax"},
		{"ToHcl", "string", "returns the value as the body of an HCL block"},
		{"Validate", "error", "returns the value's errors as tf.Problems, or nil"},
	} {
		if f.isConfig(s) || f.pkg.Construct == nil {
			f.printf("// %s %s.", method.name, method.doc)
		}
		f.printf("func (b *%s) %s() %s { return %s(b) }", s.GoName, method.name, method.result, f.impl(method.name))
	}
}

// marker prints the blank field that describes a struct to the runtime.
func (f *file) marker(s *model.Struct) {
	if description := s.Subject + when(s.Complete, ",complete") + when(s.Tuple, ",tuple"); description != "" {
		f.printf("_ %s `tf:%q`", f.qualified(cmp.Or(f.RuleSet, "struct{}")), description)
	}
}

func tag(field *model.Field) string {
	return field.Name +
		when(field.Required, ",required") +
		when(field.Required && field.Nullable, ",nullable") +
		when(field.Block, ",block") +
		when(field.Type.Kind == model.Set, ",set") +
		when(field.Sensitive, ",sensitive") +
		when(field.MinItems > 0, ",min="+strconv.Itoa(field.MinItems)) +
		when(field.MaxItems > 0, ",max="+strconv.Itoa(field.MaxItems))
}

func fieldDoc(field *model.Field) (text, deprecation string) {
	text = sentence(field.Description) +
		when(field.Required, " Required.") +
		when(field.MaxItems > 0, fmt.Sprintf(" At most %d.", field.MaxItems)) +
		when(field.Enum != nil, " One of: "+strings.ReplaceAll(strings.Trim(fmt.Sprintf("%q", field.Enum), "[]"), `" "`, `", "`)+".") +
		when(field.Default != "", " Default: "+field.Default+".") +
		when(field.Sensitive && !field.WriteOnly, " Sensitive.") +
		when(field.WriteOnly, " Write-only: Terraform keeps it out of the plan and the state.") +
		when(field.Updates != "", " "+field.Updates)
	return text, when(field.Deprecated, "Deprecated: "+cmp.Or(field.Advice, "The provider has deprecated this field."))
}

func (f *file) metaArguments() {
	role := f.pkg.Construct.Role
	if role == model.Module {
		f.moduleArguments()
		return
	}
	if role == model.Provider {
		f.printf("\n// VersionConstraint goes into required_providers in place of %q.\nVersionConstraint *string", f.Origin.Constraint)
		return
	}
	if f.pkg.Construct.TypeName == f.TakesAnyObject {
		f.printf("\n// OwnRules is set by manifest.Load, so that Validate checks a custom resource against its definition.\n%s", f.impl("OwnRules"))
	}
	f.printf("\n// The rest are Terraform's meta-arguments, as in cdktf.TerraformMetaArguments.\n")
	f.printf("Count any // a number, a number token or a cdktf.TerraformCount")
	f.printf("DependsOn *[]%s", f.cdktf("ITerraformDependable"))
	f.printf("ForEach %s", f.cdktf("ITerraformIterator"))
	f.printf("Lifecycle *%s", f.cdktf("TerraformResourceLifecycle"))
	f.printf("Provider %s", f.cdktf("TerraformProvider"))
	if role != model.Ephemeral {
		f.printf("Connection any // a *cdktf.SSHProvisionerConnection or *cdktf.WinrmProvisionerConnection")
		f.printf("Provisioners *[]any // each a *cdktf.FileProvisioner, LocalExecProvisioner or RemoteExecProvisioner")
	}
}

// goType returns the type of a field. Collections of primitives are pointers, as cdktf's
// variables and functions return them.
func (f *file) goType(t *model.Type) string {
	if t.Go != "" {
		return f.qualified(t.Go)
	}
	pointer := when(t.Innermost() == nil, "*")
	switch t.Kind {
	case model.String:
		return "*string"
	case model.Number:
		return "*float64"
	case model.Bool:
		return "*bool"
	case model.List, model.Set:
		return pointer + "[]" + f.goType(t.Elem)
	case model.Map:
		return pointer + "map[string]" + f.goType(t.Elem)
	case model.Object:
		return "*" + f.declared(t.Struct, "")
	default:
		return "any"
	}
}

func (f *file) aliases() {
	for _, s := range f.pkg.Structs {
		if s.Shared == nil {
			continue
		}
		if f.body.Len() == 0 {
			f.comment(cmp.Or(when(s.Keyed, "Each place has a name of its own for a type that several share."),
				"The names that the official bindings give to types which resources share."))
			f.printf("type (")
		}
		for _, suffix := range append([]string{""}, names.Companions(s)...) {
			f.printf("%s%s = %s", s.GoName, suffix, f.declared(s.Shared, suffix))
		}
	}
	if f.body.Len() > 0 {
		f.printf(")")
	}
}
