// Package customtypes loads CustomResourceDefinitions into the generator's model, and so makes
// typed Go of them: a package for each group and served version, and in it a construct for each kind.
package customtypes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/gen/golang"
	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/gen/model"
	"github.com/kubesynth/kubesynth/internal/gen/names"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/k8s/custom"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Owner is what the first line of each generated file names as its source.
const Owner = "CustomResourceDefinitions"

const (
	runtimeModule = "github.com/kubesynth/kubesynth"
	crdPackage    = runtimeModule + "/crd"
)

// Generate returns the files by their slash-separated paths, and a note on each field whose type is
// looser than its schema. No two definitions may have the same name, or the same group and kind.
func Generate(definitions []*custom.Definition) (files map[string][]byte, notes []diag.Finding, err error) {
	folders := map[string][]*model.Package{}
	byKind := func(a, b *custom.Definition) int {
		return cmp.Or(strings.Compare(a.Spec.Names.Kind, b.Spec.Names.Kind), strings.Compare(a.Name, b.Name))
	}
	for _, definition := range slices.SortedFunc(slices.Values(definitions), byKind) {
		for _, version := range definition.Served {
			r := reader{subject: version.APIVersion + " " + version.Kind}
			pkg := newPackage(version.APIVersion)
			pkg.FilePrefix, pkg.Construct = definition.Spec.Names.Plural, r.construct(version)
			if folders[pkg.Folder] == nil {
				pkg.Doc = "holds the custom resources of " + version.APIVersion + ". Its names and descriptions come from their definitions"
			}
			folders[pkg.Folder], notes = append(folders[pkg.Folder], pkg), append(notes, r.notes...)
		}
	}
	var all []*model.Package
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		model.ShareKeyed(folders[folder])
		names.Keyed(folders[folder])
		all = append(all, folders[folder]...)
	}
	printer := &golang.Printer{Origin: model.Origin{Name: "kubernetes"}, Header: outdir.Header(Owner), RuleSet: runtimeModule + "/kubernetes/rules.Kubernetes"}
	files, err = printer.PrintAll(all)
	return files, notes, err
}

// newPackage gives cert-manager.io/v1 the folder of that name, and the name certmanagerv1.
func newPackage(apiVersion string) *model.Package {
	group, version, _ := strings.Cut(apiVersion, "/")
	label, _, _ := strings.Cut(group, ".")
	if module.CheckImportPath(group) != nil { // The go command refuses a folder that Windows would, such as aux.io.
		group = "x_" + group
	}
	return &model.Package{Name: gonames.Package(label + version), Folder: group + "/" + version}
}

func (r *reader) construct(version *custom.Version) *model.Construct {
	config := r.object(version.Schema, nil)
	// The provider refuses a status in a manifest, and leaves it out of the object that it reads back.
	config.Fields = slices.DeleteFunc(config.Fields, func(field *model.Field) bool {
		return slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, field.Name)
	})
	metadata := &model.Field{Name: "metadata", Type: shared("ClusterMetadata"), Settable: true, Required: true,
		Doc: []string{"The object's name, labels and annotations. Required."}}
	if version.Namespaced {
		metadata.Type = shared("Metadata")
	}
	config.Fields = slices.Insert(config.Fields, 0, metadata)
	for _, field := range config.Fields {
		field.Inline = true
	}
	config.Keyed, config.Subject, config.Fields = false, fields.ManifestType, append(config.Fields, arguments()...)
	return &model.Construct{
		Role: model.Resource, TypeName: fields.ManifestType, GoName: version.Kind, Config: config,
		Description: "Its object is a " + version.Kind + " of " + version.APIVersion + ". " + version.Schema.Description,
		Deprecation: version.Deprecation,
		Inline: &model.Inline{
			Attribute: "manifest", Result: "object", Marker: crdPackage + ".Object", Version: crdPackage + ".Version1", Schema: version.JSON(),
		},
	}
}

// arguments returns those of kubernetes_manifest that are no part of the object.
func arguments() []*model.Field {
	block := func(name, description string) *model.Field {
		return &model.Field{Name: name, Description: description, Type: shared(gonames.Exported(name)), Settable: true, Block: true, Wrapper: model.List}
	}
	return []*model.Field{
		{Name: "computed_fields", Type: &model.Type{Kind: model.List, Elem: &model.Type{Kind: model.String}}, Settable: true,
			Description: `The paths, such as "spec.replicas", whose values the cluster may change. Default: "metadata.annotations" and "metadata.labels".`},
		block("field_manager", "Who owns the fields on the server, and whether to take them from another owner."),
		block("timeouts", "How long a create, an update or a delete may take."),
		block("wait", "The conditions or values that an apply waits for."),
	}
}

// shared returns a struct of package crd.
func shared(name string) *model.Type {
	return &model.Type{Kind: model.Object, Struct: &model.Struct{GoName: name, Settable: true, Package: &model.Package{ImportPath: crdPackage}}}
}
