package mapping

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// tokenVolumePrefix starts the name of the volume that admission adds to each Pod.
const tokenVolumePrefix = "kube-api-access"

// containers returns each container of a pod, by its path under the spec.
func containers(spec *corev1.PodSpec) iter.Seq2[string, *corev1.Container] {
	return func(yield func(string, *corev1.Container) bool) {
		for i := range spec.InitContainers {
			if !yield(fmt.Sprintf("initContainers[%d]", i), &spec.InitContainers[i]) {
				return
			}
		}
		for i := range spec.Containers {
			if !yield(fmt.Sprintf("containers[%d]", i), &spec.Containers[i]) {
				return
			}
		}
	}
}

func tidyPod(pod *corev1.Pod, m *mapper) {
	// A Pod that is adopted lives on, with all that it was given.
	if m.exported && !m.adopts() {
		dropAdmitted(&pod.Spec, m)
	}
	m.computes("spec.tolerations")
	for path, container := range containers(&pod.Spec) {
		m.computes("spec." + path + ".volumeMounts")
		if len(container.Resources.Requests) > 0 {
			container.Resources.Requests = withDefaults(container.Resources.Requests, container.Resources.Limits)
		}
		for i, port := range container.Ports {
			if pod.Spec.HostNetwork {
				container.Ports[i].HostPort = cmp.Or(port.HostPort, port.ContainerPort)
			}
		}
	}
}

// dropAdmitted takes out what admission and the scheduler add to a Pod.
func dropAdmitted(spec *corev1.PodSpec, m *mapper) {
	if spec.NodeName != "" {
		m.droppedAssigned("spec.nodeName")
	}
	spec.NodeName, spec.Priority, spec.PreemptionPolicy, spec.Overhead = "", nil, nil, nil
	spec.Tolerations = slices.DeleteFunc(spec.Tolerations, func(t corev1.Toleration) bool {
		return (t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable) &&
			t.TolerationSeconds != nil && *t.TolerationSeconds == 300
	})
	injected := func(name string) bool { return strings.HasPrefix(name, tokenVolumePrefix+"-") }
	spec.Volumes = slices.DeleteFunc(spec.Volumes, func(v corev1.Volume) bool { return injected(v.Name) })
	for _, container := range containers(spec) {
		container.VolumeMounts = slices.DeleteFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return injected(m.Name) })
	}
}

// declareTokenVolume writes the volume that admission would add, because kubernetes_manifest fails
// when a Pod comes back with more volumes than it sent. Admission then reuses this one, and still
// decides whether to mount it.
func declareTokenVolume(manifest map[string]any) {
	spec, _ := manifest["spec"].(attributes)
	volumes, _ := spec["volumes"].([]any)
	declared := slices.ContainsFunc(volumes, func(volume any) bool {
		name, _ := volume.(attributes)["name"].(string)
		return strings.HasPrefix(name, tokenVolumePrefix+"-")
	})
	if len(volumes) == 0 || declared || spec["automountServiceAccountToken"] == false {
		return
	}
	token := corev1.Volume{Name: tokenVolumePrefix + "-token", VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
		Sources: []corev1.VolumeProjection{
			{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token", ExpirationSeconds: new(int64(3607))}},
			{ConfigMap: &corev1.ConfigMapProjection{
				LocalObjectReference: corev1.LocalObjectReference{Name: fields.RootCAConfigMap},
				Items:                []corev1.KeyToPath{{Key: "ca.crt", Path: "ca.crt"}},
			}},
			{DownwardAPI: &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{
				{Path: "namespace", FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.namespace"}},
			}}},
		},
	}}}
	spec["volumes"] = append(volumes, object.Plain(reflect.ValueOf(token)))
	spec["serviceAccountName"] = cmp.Or(spec["serviceAccountName"], fields.DefaultAccount)
}

func adaptPod(pod *corev1.Pod, m *mapper) {
	for i, toleration := range pod.Spec.Tolerations {
		if slices.Contains(fields.HiddenTolerations, toleration.Key) {
			m.refuse("does not read this toleration back, so the plan would never settle", "spec", "tolerations", i)
		}
	}
}

func tidyPodSpec(spec *corev1.PodSpec, _ *mapper) {
	spec.ServiceAccountName = cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount)
	spec.DeprecatedServiceAccount = ""
}

var legacyTokenSuffix = regexp.MustCompile(`^[a-z0-9]{5}`)

func adaptPodSpec(spec *corev1.PodSpec, m *mapper) {
	account := cmp.Or(spec.ServiceAccountName, fields.DefaultAccount)
	if spec.AutomountServiceAccountToken == nil {
		inheritAutomount(spec, account, m)
	}
	if spec.OS != nil && spec.OS.Name == corev1.Windows {
		m.refuse("sends fields that a Windows pod may not have", "os")
	}
	for i, volume := range spec.Volumes {
		_, suffix, _ := strings.Cut(volume.Name, account+"-token-")
		if strings.HasPrefix(volume.Name, tokenVolumePrefix) || legacyTokenSuffix.MatchString(suffix) {
			m.refuse("does not read back a volume of this name, so the plan would never settle", "volumes", i, "name")
		}
	}
	if spec.DNSConfig != nil && slices.ContainsFunc(spec.DNSConfig.Searches, func(domain string) bool {
		return strings.HasSuffix(domain, ".") || strings.Contains(domain, "_")
	}) {
		m.refuse("refuses a domain with a final dot or an underscore", "dnsConfig", "searches")
	}
	keepEmptyContexts(spec, m)
}

// keepEmptyContexts writes runAsNonRoot where package corrections would, but before an empty security
// context is left out. Deployed pods have those contexts, and would restart if they lost them.
func keepEmptyContexts(spec *corev1.PodSpec, m *mapper) {
	pod := spec.SecurityContext
	if pod == nil {
		return
	}
	all := true
	for _, container := range containers(spec) {
		own := container.SecurityContext
		if own != nil && isTrue(pod.RunAsNonRoot) {
			own.RunAsNonRoot = cmp.Or(own.RunAsNonRoot, new(true))
		}
		all = all && own != nil && isTrue(own.RunAsNonRoot)
	}
	namespace := m.input[model.Key{Kind: model.Namespace, Name: m.object.Key().Namespace}]
	if all && namespace != nil && namespace.Meta.Labels["pod-security.kubernetes.io/enforce"] == "restricted" {
		pod.RunAsNonRoot = cmp.Or(pod.RunAsNonRoot, new(true))
	}
}

func isTrue(value *bool) bool { return value != nil && *value }

// inheritAutomount writes the account's choice, since the provider sends true for a pod that makes none.
func inheritAutomount(spec *corev1.PodSpec, name string, m *mapper) {
	key := model.Key{Kind: model.ServiceAccount, Namespace: m.object.Key().Namespace, Name: model.Name(name)}
	account, known := m.input[key]
	if !known {
		return
	}
	if automount := account.Value.(*corev1.ServiceAccount).AutomountServiceAccountToken; automount != nil && !*automount {
		spec.AutomountServiceAccountToken = automount
	}
}

func adaptWindowsOptions(options *corev1.WindowsSecurityContextOptions, m *mapper) {
	if options.GMSACredentialSpec == nil || options.GMSACredentialSpecName == nil || options.RunAsUserName == nil {
		m.refuse("sends empty text, which the API refuses, for the options that are left out")
	}
}
