package object

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// APIService is declared here because k8s.io/api lacks it.
type APIService struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              APIServiceSpec `json:"spec"`
}

// APIServiceSpec says who serves an API group.
type APIServiceSpec struct {
	Service               *APIServiceBackend `json:"service,omitempty"`
	Group                 string             `json:"group,omitempty"`
	Version               string             `json:"version,omitempty"`
	InsecureSkipTLSVerify bool               `json:"insecureSkipTLSVerify,omitempty"`
	CABundle              []byte             `json:"caBundle,omitempty"`
	GroupPriorityMinimum  int32              `json:"groupPriorityMinimum"`
	VersionPriority       int32              `json:"versionPriority"`
}

// APIServiceBackend is the Service behind an APIService.
type APIServiceBackend struct {
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Port      *int32 `json:"port,omitempty"`
}

// scheme holds only the groups that we need: client-go's takes a minute to compile.
var scheme = sync.OnceValue(func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(
		admissionv1.AddToScheme, appsv1.AddToScheme, authenticationv1.AddToScheme, autoscalingv1.AddToScheme,
		autoscalingv2.AddToScheme, batchv1.AddToScheme, certificatesv1.AddToScheme, coordinationv1.AddToScheme,
		corev1.AddToScheme, discoveryv1.AddToScheme, networkingv1.AddToScheme, nodev1.AddToScheme,
		policyv1.AddToScheme, rbacv1.AddToScheme, schedulingv1.AddToScheme, storagev1.AddToScheme,
	)
	utilruntime.Must(groups.AddToScheme(scheme))
	return scheme
})

var apiTypes = sync.OnceValue(func() map[schema.GroupVersionKind]reflect.Type {
	types := map[schema.GroupVersionKind]reflect.Type{
		{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"}: reflect.TypeFor[APIService](),
	}
	for gvk, t := range scheme().AllKnownTypes() {
		if _, isObject := t.FieldByName("ObjectMeta"); isObject {
			types[gvk] = t
		}
	}
	return types
})

// TypeOf returns the type of an API object whose own apiVersion and kind may be empty.
func TypeOf(object runtime.Object) (schema.GroupVersionKind, bool) {
	if gvk := object.GetObjectKind().GroupVersionKind(); gvk.Kind != "" && gvk.Version != "" {
		return gvk, true
	}
	kinds, _, err := scheme().ObjectKinds(object)
	if err != nil {
		return schema.GroupVersionKind{}, false
	}
	return kinds[0], true
}

// UseKustomize is the fault of a kustomization.
const UseKustomize = "this file is for Kustomize, not for a cluster; load its folder with manifest.Kustomize, or use the output of kustomize build"

// byHand is the way on for what only a later Kubernetes has.
const byHand = "If your cluster is newer and has it, write the object as a kubernetes_manifest"

var kindName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)

// typeFor returns the API struct of a kind, or nil for a kind that only a cluster can know. When no
// cluster would serve the kind, it returns the field at fault and the problem.
func typeFor(gvk schema.GroupVersionKind) (t reflect.Type, field, problem string) {
	if t := apiTypes()[gvk]; t != nil {
		return t, "", ""
	}
	if !kindName.MatchString(gvk.Kind) {
		return nil, "kind", "must be a name of letters and digits, such as Deployment"
	}
	if gvk.Group == "kustomize.config.k8s.io" {
		return nil, "kind", UseKustomize
	}
	// The group of a custom kind always has a dot.
	reserved := !strings.Contains(gvk.Group, ".")
	var versions []string
	siblings := map[string]bool{}
	for known := range apiTypes() {
		if known.Kind == gvk.Kind && (reserved || known.Group == gvk.Group) {
			versions = append(versions, known.GroupVersion().String())
		}
		if known.GroupVersion() == gvk.GroupVersion() {
			siblings[known.Kind] = true
		}
	}
	if len(versions) > 0 {
		return nil, "apiVersion", fmt.Sprintf("current clusters do not serve %s as %s; use %s", gvk.Kind, gvk.GroupVersion(), slices.Max(versions))
	}
	if hint := suggest(gvk.Kind, slices.Sorted(maps.Keys(siblings))); hint != "" {
		return nil, "kind", fmt.Sprintf("current clusters have no kind %s in %s%s", gvk.Kind, gvk.GroupVersion(), hint)
	}
	if reserved {
		return nil, "kind", fmt.Sprintf("Kubernetes %s has no kind %s in %s. %s", fields.KubernetesVersion, gvk.Kind, gvk.GroupVersion(), byHand)
	}
	return nil, "", ""
}

// ServedAPIs returns each version and kind that a cluster serves by itself or by some definitions, as a chart's .Capabilities has them.
func ServedAPIs(objects []*Object) (apis []string) {
	for gvk := range apiTypes() {
		apis = append(apis, gvk.GroupVersion().String(), gvk.GroupVersion().String()+"/"+gvk.Kind)
	}
	apis = append(apis, "apiextensions.k8s.io/v1/CustomResourceDefinition")
	for _, o := range objects {
		kind, defines := o.Defines()
		spec, _ := o.Rest["spec"].(map[string]any)
		versions, _ := spec["versions"].([]any)
		for _, each := range versions {
			if version, _ := each.(map[string]any); defines && version["served"] == true {
				apis = append(apis, fmt.Sprint(kind.Group, "/", version["name"]), fmt.Sprint(kind.Group, "/", version["name"], "/", kind.Name))
			}
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
}
