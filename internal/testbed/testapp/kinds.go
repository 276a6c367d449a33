package testapp

import (
	"reflect"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	admissionv1beta1 "k8s.io/api/admissionregistration/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	resourcev1 "k8s.io/api/resource/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// Kind is a built-in kind in its newest version.
type Kind struct {
	Version string
	Type    reflect.Type
}

// definition is as much of a CustomResourceDefinition, which k8s.io/api lacks, as names another object.
type definition struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Conversion struct {
			Webhook struct {
				ClientConfig admissionv1.WebhookClientConfig `json:"clientConfig"`
			} `json:"webhook"`
		} `json:"conversion"`
	} `json:"spec"`
}

// Kinds returns the built-in kinds by name.
var Kinds = sync.OnceValue(func() map[string]Kind {
	kinds := map[string]Kind{
		"APIService":               {"apiregistration.k8s.io/v1", reflect.TypeFor[object.APIService]()},
		"CustomResourceDefinition": {"apiextensions.k8s.io/v1", reflect.TypeFor[definition]()},
	}
	for _, add := range []func(*runtime.Scheme) error{
		admissionv1beta1.AddToScheme, admissionv1.AddToScheme, appsv1.AddToScheme, authenticationv1.AddToScheme,
		autoscalingv2.AddToScheme, batchv1.AddToScheme, corev1.AddToScheme, discoveryv1.AddToScheme,
		flowcontrolv1.AddToScheme, networkingv1.AddToScheme, nodev1.AddToScheme, policyv1.AddToScheme,
		rbacv1.AddToScheme, resourcev1.AddToScheme, schedulingv1.AddToScheme, storagev1.AddToScheme,
	} {
		scheme := runtime.NewScheme()
		utilruntime.Must(add(scheme))
		for gvk, t := range scheme.AllKnownTypes() {
			if _, isObject := t.FieldByName("ObjectMeta"); isObject {
				kinds[gvk.Kind] = Kind{gvk.GroupVersion().String(), t}
			}
		}
	}
	return kinds
})

func isClusterWide(kind string) bool {
	return fields.ClusterWide(fields.Group(Kinds()[kind].Version), kind)
}
