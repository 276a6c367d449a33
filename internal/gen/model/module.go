package model

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/terraform/module"
)

// Call is what a module's construct has beyond its config.
type Call struct {
	// Source and Version go into the module block.
	Source, Version string
	// InPlace marks a local module that cannot be copied without the folders around it.
	InPlace bool
	Outputs *Struct
	// Declarations is the text by which inputs are checked at synth, or "" if there is nothing to check.
	Declarations string
}

// FromModule returns the construct that calls a module.
func FromModule(name string, called *module.Module, call Call) (*Construct, error) {
	var r reader
	config := &Struct{Settable: true}
	for _, variable := range called.Variables {
		config.Fields = append(config.Fields, r.variable(variable))
		if r.err != nil {
			return nil, fmt.Errorf("the variable %q: %w", variable.Name, r.err)
		}
	}
	call.Outputs = &Struct{}
	for _, output := range called.Outputs {
		typ := r.plain(output.Type, []string{output.Name, "output"}, false)
		if r.err != nil {
			return nil, fmt.Errorf("the output %q: %w", output.Name, r.err)
		}
		call.Outputs.Fields = append(call.Outputs.Fields, &Field{
			Name: output.Name, Description: output.Description, Type: typ, Sensitive: output.Sensitive,
			Deprecated: output.Deprecated != "", Advice: output.Deprecated,
		})
	}
	if called.NeedsCheck() {
		call.Declarations = called.Declarations()
		if _, err := module.Parse(call.Declarations); err != nil {
			return nil, fmt.Errorf("its variables cannot be carried into Go: %w", err)
		}
	}
	return &Construct{Role: Module, TypeName: name, Config: config, Call: &call}, nil
}

func (r *reader) variable(variable *module.Variable) *Field {
	typ := r.plain(variable.Type, []string{variable.Name}, true)
	constrain(typ, variable.Type, variable.Defaults)
	field := &Field{
		Name: variable.Name, Description: variable.Description, Type: typ, Settable: true,
		Required: variable.Required, Nullable: variable.Nullable, Sensitive: variable.Sensitive,
		Deprecated: variable.Deprecated != "", Advice: variable.Deprecated,
	}
	if !variable.Required && !variable.Sensitive {
		field.Default = module.ValueSource(variable.Default)
	}
	return field
}

// constrain gives the objects in a type the meaning that they have in a variable: a member is
// required unless it is optional, and one that is unset is left out, so that its default applies.
func constrain(t *Type, constraint cty.Type, defaults *typeexpr.Defaults) {
	if defaults == nil {
		defaults = &typeexpr.Defaults{}
	}
	if t.Elem != nil {
		constrain(t.Elem, constraint.ElementType(), defaults.Children[""])
	}
	if t.Kind != Object {
		return
	}
	t.Struct.Complete = false
	for i, field := range t.Struct.Fields {
		field.Required, field.Nullable = t.Struct.Tuple || !constraint.AttributeOptional(field.Name), true
		if value, ok := defaults.DefaultValues[field.Name]; ok {
			field.Default = module.ValueSource(value)
		}
		if t.Struct.Tuple {
			constrain(field.Type, constraint.TupleElementType(i), defaults.Children[field.Name])
		} else {
			constrain(field.Type, constraint.AttributeType(field.Name), defaults.Children[field.Name])
		}
	}
}
