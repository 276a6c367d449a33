package main

import (
	"reflect"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	autoscalingv2beta2 "k8s.io/api/autoscaling/v2beta2"
	batchv1 "k8s.io/api/batch/v1"
	batchv1beta1 "k8s.io/api/batch/v1beta1"
	certificatesv1 "k8s.io/api/certificates/v1"
	certificatesv1beta1 "k8s.io/api/certificates/v1beta1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	extensionsv1beta1 "k8s.io/api/extensions/v1beta1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	policyv1beta1 "k8s.io/api/policy/v1beta1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	storagev1beta1 "k8s.io/api/storage/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// Patch stands in for the API struct of the resources that patch any kind.
type Patch struct {
	metav1.TypeMeta     `json:",inline"`
	Metadata            metav1.ObjectMeta `json:"metadata"`
	Labels              map[string]string `json:"labels,omitempty"`
	Annotations         map[string]string `json:"annotations,omitempty"`
	TemplateAnnotations map[string]string `json:"templateAnnotations,omitempty"`
	Container           string            `json:"container,omitempty"`
	InitContainer       string            `json:"initContainer,omitempty"`
	Env                 []corev1.EnvVar   `json:"env,omitempty"`
	Taints              []corev1.Taint    `json:"taints,omitempty"`
}

// apiTypes returns the API struct of each resource type that has one.
func apiTypes() (map[string]reflect.Type, error) {
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(
		admissionv1.AddToScheme, appsv1.AddToScheme, authenticationv1.AddToScheme, autoscalingv1.AddToScheme,
		autoscalingv2.AddToScheme, autoscalingv2beta2.AddToScheme, batchv1.AddToScheme, batchv1beta1.AddToScheme,
		certificatesv1.AddToScheme, certificatesv1beta1.AddToScheme, corev1.AddToScheme, discoveryv1.AddToScheme,
		extensionsv1beta1.AddToScheme, networkingv1.AddToScheme, nodev1.AddToScheme, policyv1.AddToScheme,
		policyv1beta1.AddToScheme, rbacv1.AddToScheme, schedulingv1.AddToScheme, storagev1.AddToScheme, storagev1beta1.AddToScheme,
	)
	err := groups.AddToScheme(scheme)
	types := map[string]reflect.Type{}
	for _, resource := range fields.Resources {
		switch {
		case resource.Kind == "APIService":
			types[resource.Type] = reflect.TypeFor[object.APIService]()
		case resource.Effect == fields.Patches && resource.Kind != "ConfigMap" && resource.Kind != "Secret":
			types[resource.Type] = reflect.TypeFor[Patch]()
		default:
			types[resource.Type] = scheme.AllKnownTypes()[kubeschema.FromAPIVersionAndKind(resource.APIVersion, resource.Kind)]
		}
	}
	return types, err
}
