// Package atsynth joins the model to the runtime, so that a synth runs the rules between objects.
package atsynth

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/snapshot"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/apprules"
	"github.com/kubesynth/kubesynth/internal/k8s/corrections"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
)

var movedType = &check.Rule{Name: "moved-type", Summary: "`MoveFromId` and `MoveToId` name a resource of the same type, since the provider converts no state."}

func init() {
	snapshot.Registered = kubernetes{}
	check.Register("Moves", movedType)
}

// Policy is a setting: a user's rule over the objects of a scope.
type Policy func(objects []*model.Object) []diag.Finding

type kubernetes struct{}

func (kubernetes) Correct(config *tree.Node, known snapshot.Context) *tree.Correction {
	return corrections.Apply(config, known)
}

func (kubernetes) Facts(objects []snapshot.Object) map[snapshot.Object]any {
	declarations, byDeclaration := make([]*model.Declaration, 0, len(objects)), make(map[*model.Declaration]snapshot.Object, len(objects))
	for _, each := range objects {
		if o := each.(*object); !o.isPatch {
			declarations, byDeclaration[&o.Declaration] = append(declarations, &o.Declaration), o
		}
	}
	facts := map[snapshot.Object]any{}
	for _, d := range apprules.DeniedTokens(declarations) {
		facts[byDeclaration[d]] = corrections.NoToken{}
	}
	return facts
}

func (kubernetes) Read(r *snapshot.Resource, config *tree.Node) (snapshot.Object, []diag.Finding) {
	if config.Plan() == nil || fields.ResourceOf(config.Plan().Subject) == nil {
		return nil, nil
	}
	findings := checkMove(config.Plan().Subject, r)
	o := &object{resource: r, Declaration: model.Declaration{Cluster: r.Provider, Stack: r.Stack, Address: r.Address, Subject: r.Path, Repeated: r.Repeated}}
	var added sent.Objects
	if r.MovedTo != "" || !added.Add(&o.Declaration, config, r.IgnoreChanges) {
		return nil, findings
	}
	o.isPatch, o.LeavesTokenToAccount = added.Patches != nil, corrections.LeavesTokenToAccount(config)
	inGo := o.Locate
	o.Locate = func(path []any) (string, diag.Position) {
		goPath, _ := inGo(path)
		return r.Locate(goPath)
	}
	return o, findings
}

func (kubernetes) StableID(provider string, config *tree.Node) string {
	var added sent.Objects
	if added.Add(&model.Declaration{}, config, nil); added.Declared == nil {
		return ""
	}
	key, known := model.New(added.Declared, nil).Objects[0].Key()
	if !known {
		return ""
	}
	if _, alias, hasAlias := strings.Cut(provider, "."); hasAlias {
		return alias + "__" + key.ID()
	}
	return key.ID()
}

func (kubernetes) Types() []string {
	types := slices.Clone(fields.OtherTypes)
	for _, resource := range fields.Resources {
		types = append(types, resource.Type)
	}
	return types
}

func (kubernetes) Kinds() (kinds []string) {
	for _, resource := range fields.Resources {
		if resource.Kind != "" {
			kinds = append(kinds, resource.Kind)
		}
	}
	return kinds
}

var typeInAddress = regexp.MustCompile(`^(?:module\.[^.\[]+(?:\[[^\]]*\])?\.)*(\w+)\.`)

func checkMove(ownType string, r *snapshot.Resource) []diag.Finding {
	method, address := "MoveFromId", cmp.Or(r.MovedFrom, r.MovedTo)
	if r.MovedTo != "" {
		method = "MoveToId"
	}
	if match := typeInAddress.FindStringSubmatch(address); match != nil && match[1] != ownType {
		return []diag.Finding{movedType.Finding(method, fmt.Sprintf("%q is not a %s, and the provider cannot move an object between types", address, ownType),
			"Forget the old address with a removed block, and call ImportFrom on the new resource.")}
	}
	return nil
}

func (kubernetes) Referent(n *tree.Node) (any, bool) {
	resource := fields.ResourceOf(n.Root().Plan().Subject)
	if resource == nil || n.Owner() == nil {
		return nil, false
	}
	if resource.Type == fields.ManifestType {
		return customReferent(n)
	}
	field := fieldOf(n, resource)
	text, isText := n.Text()
	switch {
	// Only the provider decides what has no field in the API, and the server spells quantities and modes its own way.
	case field == nil || field.API.Name == "" || field.Child != nil || field.API.Shape == fields.Quantity || field.API.Shape == fields.Octal:
		return nil, false
	case n.IsAbsent():
		return field.Default, field.Default != nil && n.Parent().IsKnown()
	case isText && text == "":
		return nil, false
	}
	value := n.JSON(tree.Encoding{Templates: true})
	return value, value != nil && value != ""
}

// customReferent knows the strings, numbers and bools of a typed custom resource: if the cluster
// changed one that is not among the computed fields, the apply would fail.
func customReferent(n *tree.Node) (any, bool) {
	field := n.Field()
	switch {
	case field == nil || n.IsAbsent() || n.Parent().Plan() == nil || !n.Parent().Plan().Keyed,
		field.Type.Kind != schema.String && field.Type.Kind != schema.Number && field.Type.Kind != schema.Bool,
		!n.Root().Get("computed_fields").IsAbsent() && n.Parent() != n.Root().Get("manifest", "metadata"):
		return nil, false
	}
	value := n.JSON(tree.Encoding{Templates: true})
	return value, value != nil && value != ""
}

// fieldOf returns the attribute that holds a node.
func fieldOf(n *tree.Node, resource *fields.Resource) *fields.Field {
	if n.Field() == nil {
		return fieldOf(n.Parent(), resource)
	}
	block := resource.Root()
	if owner := n.Parent(); owner.Parent() != nil {
		outer := fieldOf(owner, resource)
		if outer == nil {
			return nil
		}
		block = outer.Child
	}
	return block.Field(n.Field().Name)
}

func (kubernetes) Check(objects []snapshot.Object, settings []snapshot.Setting) (findings []diag.Finding) {
	var all sent.Objects
	resources := make(map[*model.Declaration]*snapshot.Resource, len(objects))
	for _, each := range objects {
		o := each.(*object)
		resources[&o.Declaration] = o.resource
		o.Follows = func(other *model.Declaration) bool { return o.resource.Follows(resources[other]) }
		if o.isPatch {
			all.Patches = append(all.Patches, &o.Declaration)
		} else {
			all.Declared = append(all.Declared, &o.Declaration)
		}
	}
	options := apprules.Options{Off: func(d *model.Declaration, rule string) bool { return resources[d].Off(rule) }}
	for _, setting := range settings {
		if external, ok := setting.Value.(apprules.External); ok {
			options.External = append(options.External, external)
		}
	}
	app := model.New(all.ForRules(), func(d *model.Declaration) bool { return resources[d].Faulty })
	for _, found := range apprules.CheckApp(app, options) {
		findings = append(findings, found.Finding)
	}
	for _, setting := range settings {
		if policy, ok := setting.Value.(Policy); ok {
			var inScope []*model.Object
			for _, o := range app.Objects {
				if snapshot.Contains(setting.Path, o.Subject) && !resources[o.Declaration].Off(setting.Rule) {
					inScope = append(inScope, o)
				}
			}
			findings = append(findings, policy(inScope)...)
		}
	}
	return findings
}
