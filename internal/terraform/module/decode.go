package module

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/terraform/module/address"
)

// The schemas are partial: what a later Terraform adds to these blocks is passed over.
var (
	fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "variable", LabelNames: []string{"name"}},
		{Type: "output", LabelNames: []string{"name"}},
		{Type: "module", LabelNames: []string{"name"}},
		{Type: "locals"},
	}}
	callSchema        = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "source"}}}
	declarationSchema = &hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{
			{Name: "description"}, {Name: "deprecated"}, {Name: "sensitive"}, {Name: "type"}, {Name: "default"}, {Name: "nullable"},
		},
		Blocks: []hcl.BlockHeaderSchema{{Type: "validation"}},
	}
	validationSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{
		{Name: "condition", Required: true}, {Name: "error_message", Required: true},
	}}

	// metaArguments are the names that a module block keeps for itself.
	metaArguments = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"}
)

type decoder struct {
	file      file
	diags     hcl.Diagnostics
	declared  map[string]hcl.Range
	variables map[string]*Variable
	outputs   map[string]*Output
	locals    map[string]expression
	calls     []string
}

// decode reads files in order, so overrides must come last.
func decode(files []file) (*Module, error) {
	d := &decoder{
		declared:  map[string]hcl.Range{},
		variables: map[string]*Variable{},
		outputs:   map[string]*Output{},
		locals:    map[string]expression{},
	}
	for _, d.file = range files {
		if parsed, diags := d.file.parse(); d.ok(diags) {
			d.blocks(parsed.Body)
		}
	}
	module := &Module{Variables: sortedValues(d.variables), Outputs: sortedValues(d.outputs), localCalls: d.calls, locals: d.locals}
	for _, variable := range module.Variables {
		d.checkDefault(variable)
	}
	if d.diags.HasErrors() {
		return nil, asError(d.diags)
	}
	return module, nil
}

func sortedValues[T any](byName map[string]T) []T {
	var values []T
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		values = append(values, byName[name])
	}
	return values
}

func (d *decoder) ok(diags hcl.Diagnostics) bool {
	d.diags = d.diags.Extend(diags)
	return !diags.HasErrors()
}

func (d *decoder) fail(at hcl.Range, summary, detail string, args ...any) {
	d.diags = d.diags.Append(problem(at, summary, detail, args...))
}

func (d *decoder) content(body hcl.Body, schema *hcl.BodySchema) (*hcl.BodyContent, bool) {
	content, _, diags := body.PartialContent(schema)
	return content, d.ok(diags)
}

func (d *decoder) blocks(body hcl.Body) {
	content, _ := d.content(body, fileSchema)
	for _, block := range content.Blocks {
		switch {
		case block.Type == "locals":
			d.localsBlock(block)
		case block.Type == "module":
			d.call(block)
		case !d.declare(block):
		case block.Type == "variable":
			d.variable(block)
		default:
			d.output(block)
		}
	}
}

// declare reports whether a variable or output block may stand where it does.
func (d *decoder) declare(block *hcl.Block) bool {
	name := block.Labels[0]
	first, seen := d.declared[block.Type+" "+name]
	switch {
	case !hclsyntax.ValidIdentifier(name):
		d.fail(block.DefRange, "Invalid name", "%q must start with a letter or _, and hold only letters, digits, _ and -.", name)
	case block.Type == "variable" && slices.Contains(metaArguments, name):
		d.fail(block.DefRange, "Reserved name", "A module block gives %q a meaning of its own. Rename the variable.", name)
	case seen && !d.file.override:
		d.fail(block.DefRange, "Duplicate "+block.Type, "%q is already declared at %s:%d.", name, first.Filename, first.Start.Line)
	case !seen && d.file.override:
		d.fail(block.DefRange, "Nothing to override", "No other file declares the %s %q.", block.Type, name)
	default:
		d.declared[block.Type+" "+name] = block.DefRange
		return true
	}
	return false
}

// constants stores the attributes that are present, which is also how an override merges.
func (d *decoder) constants(content *hcl.BodyContent, targets map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(targets)) {
		if attribute := content.Attributes[name]; attribute != nil {
			d.ok(gohcl.DecodeExpression(attribute.Expr, nil, targets[name]))
		}
	}
}

func (d *decoder) variable(block *hcl.Block) {
	name := block.Labels[0]
	if d.variables[name] == nil {
		d.variables[name] = &Variable{Name: name, Type: cty.DynamicPseudoType, Required: true, Nullable: true}
	}
	v := d.variables[name]
	content, _ := d.content(block.Body, declarationSchema)
	d.constants(content, map[string]any{
		"description": &v.Description, "deprecated": &v.Deprecated, "sensitive": &v.Sensitive, "nullable": &v.Nullable,
	})
	if attribute := content.Attributes["type"]; attribute != nil {
		v.Type, v.Defaults, v.typeSource = d.typeConstraint(attribute.Expr)
	}
	if attribute := content.Attributes["default"]; attribute != nil {
		if value, diags := attribute.Expr.Value(nil); d.ok(diags) {
			v.Default, v.Required = value, false
		}
	}
	for _, rule := range content.Blocks {
		if d.file.override {
			d.fail(rule.DefRange, "Validation in an override file", "Terraform allows validation blocks only where the variable is declared.")
		} else if parts, ok := d.content(rule.Body, validationSchema); ok {
			v.validations = append(v.validations, validation{
				condition: d.expression(parts.Attributes["condition"].Expr),
				message:   d.expression(parts.Attributes["error_message"].Expr),
			})
		}
	}
}

func (d *decoder) checkDefault(v *Variable) {
	at := d.declared["variable "+v.Name]
	if v.Required {
		return
	}
	if v.Default.IsNull() && !v.Nullable {
		d.fail(at, "Invalid default", "The variable %q is not nullable, so its default cannot be null.", v.Name)
	} else if _, err := v.convert(v.Default); err != nil {
		d.fail(at, "Invalid default", "The default of %q does not fit its type: %v.", v.Name, err)
	}
}

func (d *decoder) output(block *hcl.Block) {
	name := block.Labels[0]
	if d.outputs[name] == nil {
		d.outputs[name] = &Output{Name: name, Type: cty.DynamicPseudoType}
	}
	o := d.outputs[name]
	content, _ := d.content(block.Body, declarationSchema)
	d.constants(content, map[string]any{"description": &o.Description, "deprecated": &o.Deprecated, "sensitive": &o.Sensitive})
	if attribute := content.Attributes["type"]; attribute != nil {
		o.Type, _, _ = d.typeConstraint(attribute.Expr)
	}
}

func (d *decoder) call(block *hcl.Block) {
	var source string
	content, _ := d.content(block.Body, callSchema)
	// A source that is not a constant is Terraform's to judge.
	if attribute := content.Attributes["source"]; attribute != nil && !gohcl.DecodeExpression(attribute.Expr, nil, &source).HasErrors() && address.IsLocal(source) {
		d.calls = append(d.calls, source)
	}
}

func (d *decoder) localsBlock(block *hcl.Block) {
	attributes, diags := block.Body.JustAttributes()
	d.ok(diags)
	for _, attribute := range sortedValues(attributes) {
		d.locals[attribute.Name] = d.expression(attribute.Expr)
	}
}

func (d *decoder) typeConstraint(expr hcl.Expression) (cty.Type, *typeexpr.Defaults, string) {
	source := string(expr.Range().SliceBytes(d.file.text))
	if _, native := expr.(hclsyntax.Expression); !native {
		if !d.ok(gohcl.DecodeExpression(expr, nil, &source)) {
			return cty.DynamicPseudoType, nil, ""
		}
	}
	// Terraform still takes these two words from before collections had element types.
	if source == "list" || source == "map" {
		source += "(any)"
	}
	parsed := d.parse(source, expr.Range())
	constraint, defaults, diags := typeexpr.TypeConstraintWithDefaults(parsed.Expression)
	if !d.ok(diags) {
		return cty.DynamicPseudoType, nil, ""
	}
	return constraint, defaults, strings.TrimSpace(source)
}
