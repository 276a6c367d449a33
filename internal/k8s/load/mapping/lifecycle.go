package mapping

import (
	"fmt"
	"regexp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// Lifecycle is the part of Terraform's lifecycle block that loading sets.
type Lifecycle struct {
	CreateBeforeDestroy bool
	IgnoreAll           bool
	IgnoreChanges       []string
}

var (
	// caInjection has the annotations and labels that ask cert-manager or OpenShift for a CA bundle.
	caInjection = []string{
		"cert-manager.io/inject-ca-from", "cert-manager.io/inject-ca-from-secret", "cert-manager.io/inject-apiserver-ca",
		"service.beta.openshift.io/inject-cabundle", "config.openshift.io/inject-trusted-cabundle",
	}
	// hashSuffix matches the end of a name that Kustomize, or a chart, has made from the content.
	hashSuffix = regexp.MustCompile(`-([2456789bcdfghkmt]{10}|[0-9a-f]{8,})$`)
)

// setLifecycle leaves to others what they write into the object, as kubectl apply does, and keeps
// a generated ConfigMap or Secret until its users have moved to the next.
func (m *mapper) setLifecycle() {
	m.keepVersion()
	switch value := m.object.Value.(type) {
	case *appsv1.Deployment:
		m.allowRestart(&value.Spec.Template)
	case *appsv1.DaemonSet:
		m.allowRestart(&value.Spec.Template)
	case *appsv1.StatefulSet:
		m.allowRestart(&value.Spec.Template)
	case *admissionv1.ValidatingWebhookConfiguration:
		for i, webhook := range value.Webhooks {
			m.allowWebhookCA(i, webhook.ClientConfig)
		}
	case *admissionv1.MutatingWebhookConfiguration:
		for i, webhook := range value.Webhooks {
			m.allowWebhookCA(i, webhook.ClientConfig)
		}
	case *object.APIService:
		spec := value.Spec
		m.allowCA(spec.Service != nil && len(spec.CABundle) == 0 && !spec.InsecureSkipTLSVerify, "spec[0].ca_bundle", "spec")
	case *metav1.PartialObjectMetadata:
		if _, defines := m.object.Defines(); defines {
			m.allowCA(false, "", "spec", "conversion", "webhook", "clientConfig")
		}
	case *corev1.ConfigMap:
		if m.Type != ManifestType && m.asksForCA() && len(value.Data) == 0 {
			m.ignore("data")
		}
		m.Lifecycle.CreateBeforeDestroy = hashSuffix.MatchString(value.Name)
	case *corev1.Secret:
		m.Lifecycle.CreateBeforeDestroy = hashSuffix.MatchString(value.Name)
	}
}

func (m *mapper) ignore(path string) {
	m.Lifecycle.IgnoreChanges = append(m.Lifecycle.IgnoreChanges, path)
}

func (m *mapper) allowRestart(template *corev1.PodTemplateSpec) {
	switch _, written := template.Annotations[fields.RestartedAt]; {
	case written:
	case m.Type != ManifestType:
		m.ignore(fmt.Sprintf("spec[0].template[0].metadata[0].annotations[%q]", fields.RestartedAt))
	case len(template.Annotations) > 0:
		m.Attributes["computed_fields"] = []any{"metadata.annotations", "metadata.labels", "spec.template.metadata.annotations"}
		// So that a resource which is deployed without that list plans no change.
		m.ignore("computed_fields")
	}
}

func (m *mapper) allowWebhookCA(index int, client admissionv1.WebhookClientConfig) {
	// A URL may do without a bundle, but no public authority vouches for a Service.
	m.allowCA(client.Service != nil && len(client.CABundle) == 0, fmt.Sprintf("webhook[%d].client_config[0].ca_bundle", index), "webhooks", index, "clientConfig")
}

// allowCA leaves a CA bundle to its injector. A kubernetes_manifest leaves alone what it does not set,
// so it only has to lose the placeholder that the object at a path may hold.
func (m *mapper) allowCA(lacking bool, attribute string, path ...any) {
	switch {
	case m.Type != ManifestType && (lacking || m.asksForCA()):
		m.ignore(attribute)
	case m.asksForCA():
		holder := m.Attributes["manifest"]
		for _, step := range path {
			if index, isIndex := step.(int); isIndex {
				holder = holder.([]any)[index]
			} else {
				entries, _ := holder.(attributes)
				holder = entries[step.(string)]
			}
		}
		entries, _ := holder.(attributes)
		delete(entries, "caBundle")
	}
}

func (m *mapper) asksForCA() bool {
	meta := m.object.Meta
	return slices.ContainsFunc(caInjection, func(key string) bool { return meta.Annotations[key] != "" || meta.Labels[key] != "" })
}
