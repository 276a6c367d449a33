package custom

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	strictjson "sigs.k8s.io/json"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// Definition is a CustomResourceDefinition, with the API server's defaults.
type Definition struct {
	apiextensionsv1.CustomResourceDefinition
	// Served has the versions that a cluster serves, in the definition's order.
	Served []*Version
}

// ReadDefinition returns the definition in a manifest, or else why the API server would refuse it.
func ReadDefinition(manifest map[string]any) (*Definition, []Finding) {
	d, found := decode(manifest)
	if found == nil {
		found = d.validate(manifest)
	}
	if found != nil {
		return nil, found.sorted()
	}
	return d, nil
}

// Definitions reads the definitions among objects from YAML, and skips the other objects. Each
// fault has its file and line.
func Definitions(objects []*object.Object) (definitions []*Definition, faults []diag.Finding) {
	for _, o := range objects {
		if _, defines := o.Defines(); !defines {
			continue
		}
		d, found := ReadDefinition(o.Manifest())
		if d != nil {
			definitions = append(definitions, d)
		}
		for _, fault := range found {
			fault.Subject, fault.Position = o.String(), o.Position
			fault.Position.Line = o.Outline.Line(fault.At)
			faults = append(faults, fault.Finding)
		}
	}
	return definitions, faults
}

func decode(manifest map[string]any) (_ *Definition, found findings) {
	if manifest["apiVersion"] != apiextensionsv1.SchemeGroupVersion.String() {
		found.add(plugin.CustomDefinition, tree.Path{"apiVersion"}, "is not apiextensions.k8s.io/v1, the only version that clusters have served since Kubernetes 1.22",
			"Use a newer release of the definition.")
		return nil, found
	}
	manifest = maps.Clone(manifest)
	delete(manifest, "status")
	d := &Definition{}
	text, err := json.Marshal(manifest)
	var strays []error
	if err == nil {
		strays, err = strictjson.UnmarshalStrict(text, &d.CustomResourceDefinition, strictjson.DisallowUnknownFields)
	}
	if err != nil {
		found.add(plugin.CustomDefinition, nil, "has a value of the wrong type: "+strings.TrimPrefix(err.Error(), "json: "), "")
	}
	for _, stray := range strays {
		if named, ok := errors.AsType[strictjson.FieldError](stray); ok {
			found.add(plugin.CustomDefinition, resolve(manifest, named.FieldPath()), "is not a field of a definition or its schema", "Check its spelling and its level.")
		}
	}
	if found != nil {
		return nil, found
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&d.CustomResourceDefinition)
	for _, version := range d.Spec.Versions {
		if version.Served && version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
			d.Served = append(d.Served, newVersion(&d.Spec, version))
		}
	}
	return d, nil
}

func (d *Definition) validate(manifest map[string]any) (found findings) {
	var internal apiextensions.CustomResourceDefinition
	if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(d.DeepCopy(), &internal, nil); err != nil {
		found.add(plugin.CustomDefinition, nil, "cannot be read: "+err.Error(), "")
		return found
	}
	internal.Namespace = "" // The server clears it.
	for _, err := range validation.ValidateCustomResourceDefinition(context.Background(), &internal) {
		if strings.HasPrefix(err.Field, "status.") || err.Field == "spec.version" { // These repeat a fault in spec.versions.
			continue
		}
		finding := found.add(plugin.CustomDefinition, resolve(manifest, hoisted.Replace(err.Field)), describe(err), "")
		if isStructuralFault(err) {
			finding.Remedy = "The schema must be structural: each field has a type, and anyOf, allOf, oneOf and not only restrict values."
		}
	}
	return found
}

// hoisted undoes the library's moving to spec of what all versions share.
var hoisted = strings.NewReplacer(
	"spec.validation", "spec.versions[0].schema",
	"spec.subresources", "spec.versions[0].subresources",
	"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns",
	"spec.selectableFields", "spec.versions[0].selectableFields",
)

func isStructuralFault(err *field.Error) bool {
	return slices.ContainsFunc([]string{"structural", "must not be empty for specified", "must not be empty at the root", "because it is defined in"},
		func(words string) bool { return strings.Contains(err.Detail, words) })
}

// describe returns one of the library's errors as a message, without the value.
func describe(err *field.Error) string {
	message := "is invalid"
	switch err.Type {
	case field.ErrorTypeRequired:
		message = "is required"
	case field.ErrorTypeForbidden:
		message = "is forbidden"
	case field.ErrorTypeDuplicate:
		message = "is a duplicate"
	case field.ErrorTypeNotSupported:
		message = "is not an allowed value"
	default:
	}
	if err.Detail == "" {
		return message
	}
	return message + ": " + oneLine(err.Detail)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
