package object

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Defines returns the kind that a CustomResourceDefinition adds to a cluster.
func (o *Object) Defines() (model.Kind, bool) {
	return model.Kind{Group: o.text("spec", "group"), Name: o.text("spec", "names", "kind")}, o.Kind() == model.Definition
}

func (o *Object) text(path ...string) string {
	text, _, _ := unstructured.NestedString(o.Rest, path...)
	return text
}

// SetNamespaces gives each namespaced object that names no namespace the one that the user chose,
// or "default", and takes it from each cluster-wide object, as kubectl does. Only a cluster knows
// the scope of a custom kind whose definition is among neither the objects nor the further
// definitions, so those get a notice.
func SetNamespaces(objects []*Object, chosen string, definitions ...*Object) (notices []diag.Finding) {
	scopes := map[model.Kind]string{}
	for _, o := range slices.Concat(definitions, objects) {
		if kind, ok := o.Defines(); ok {
			scopes[kind] = o.text("spec", "scope")
		}
	}
	const unknownScope = "its CustomResourceDefinition is not in the input or named by the CRDs option, so it is not checked, and was "
	for _, o := range objects {
		kind, chosen := o.Kind(), o.releaseNamespaceOr(chosen)
		switch {
		case kind.ClusterWide() || scopes[kind] == "Cluster":
			o.Meta.Namespace = ""
		case o.Meta.Namespace != "":
		case o.Rest == nil || scopes[kind] != "":
			o.Meta.Namespace = cmp.Or(chosen, "default")
		case chosen == "" || strings.HasPrefix(kind.Name, "Cluster"):
			notices = append(notices, o.Finding(diag.Notice, "metadata.namespace", unknownScope+"left without a namespace; add one if the kind is namespaced"))
		default:
			o.Meta.Namespace = chosen
			notices = append(notices, o.Finding(diag.Notice, "metadata.namespace", unknownScope+"put in the namespace "+strconv.Quote(chosen)+"; remove that if the kind is cluster-wide"))
		}
	}
	return notices
}
