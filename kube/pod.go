package kube

import (
	"maps"
	"time"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/volume"
)

// Template is what a workload runs: a [Container] or a [Pod].
type Template interface {
	// pod returns it as a Pod, and whether it was a single container.
	pod() (pod Pod, single bool)
}

// Pod is a [Template] with several containers, or with settings of its own.
type Pod struct {
	Containers []Container
	// Sidecars start first, in this order, and run until the Containers have ended. They need Kubernetes 1.29.
	Sidecars []Container
	// Init containers come next, and each runs to its end before the Containers start.
	Init []Container

	// NodeLabels are those that a node must have.
	NodeLabels  map[string]string
	Tolerations []Toleration
	// Spread has the node labels, such as [Zones] and [Hosts], over whose values the pods are spread
	// evenly. It is a preference, so a full zone does not keep a pod from starting.
	Spread []string

	// PullSecrets are for private registries. They go on the workload's own service account.
	PullSecrets []Secret
	Annotations map[string]string
	// GracePeriod is how long the containers have to stop, by default 30 seconds.
	GracePeriod time.Duration

	// APIToken mounts a token for the Kubernetes API even if the workload has no grant.
	APIToken bool
	// ServiceLinks gives the containers variables for each Service of the namespace, such as REDIS_PORT.
	ServiceLinks bool
	// IgnoreDataChanges keeps the pods running when a ConfigMap or a Secret that they read changes.
	IgnoreDataChanges bool
}

// The usual values of [Pod.Spread].
const (
	Zones = "topology.kubernetes.io/zone"
	Hosts = "kubernetes.io/hostname"
)

// Toleration lets a pod run on nodes with a taint. An empty field matches anything.
type Toleration struct {
	Key, Value string
	// Effect is "NoSchedule", "PreferNoSchedule" or "NoExecute".
	Effect string
}

func (c Container) pod() (Pod, bool) { return Pod{Containers: []Container{c}}, true }
func (p Pod) pod() (Pod, bool)       { return p, false }

// podBuilder collects what a pod's containers need of it.
type podBuilder struct {
	specPath  string
	inSidecar bool

	ports        map[string]port
	readings     readings
	needsAccount bool

	volumes     []*volume.Volume
	volumeNames map[any]string
	takenNames  map[string]bool
	claims      map[string]mountedClaim
}

func newPodBuilder(specPath string) *podBuilder {
	return &podBuilder{
		specPath: specPath, ports: map[string]port{}, readings: readings{},
		volumeNames: map[any]string{}, takenNames: map[string]bool{}, claims: map[string]mountedClaim{},
	}
}

func (b *podBuilder) spec(t cursor, pod Pod, single bool, selector *meta.LabelSelector) *podspec.PodSpec {
	t.to("NodeSelector", "NodeLabels")
	t.to("Container", "Containers")
	spec := &podspec.PodSpec{
		NodeSelector:                  textMap(pod.NodeLabels),
		TerminationGracePeriodSeconds: t.to("TerminationGracePeriodSeconds", "GracePeriod").seconds(pod.GracePeriod),
		AutomountServiceAccountToken:  &pod.APIToken,
		EnableServiceLinks:            &pod.ServiceLinks,
		SecurityContext:               &podspec.PodSecurityContext{RunAsNonRoot: new(true), SeccompProfile: &podspec.SeccompProfile{Type: new("RuntimeDefault")}},

		// Left unset, each of these would keep its last value.
		ServiceAccountName: new(fields.DefaultAccount),
		SchedulerName:      new(defaultScheduler),
	}
	for i, c := range pod.Containers {
		field := "Containers" + entry(i)
		if single {
			field = ""
		}
		if i == 0 {
			c.Name = firstContainerName(c.Name, t.object.name)
			spec.SecurityContext.FsGroup = digits(c.Group)
			t.to("SecurityContext.FsGroup", joinPath(field, "Group"))
		}
		spec.Container = append(spec.Container, b.container(t.to("Container"+entry(i), field), c))
	}
	b.inSidecar = true
	for i, c := range pod.Sidecars {
		sidecar := b.container(t.to("InitContainer"+entry(i), "Sidecars"+entry(i)), c)
		sidecar.RestartPolicy = new("Always")
		spec.InitContainer = append(spec.InitContainer, sidecar)
	}
	for i, c := range pod.Init {
		spec.InitContainer = append(spec.InitContainer, b.container(t.to("InitContainer"+entry(len(spec.InitContainer)), "Init"+entry(i)), c))
	}
	spec.Volume = b.volumes

	for i, toleration := range pod.Tolerations {
		spec.Toleration = append(spec.Toleration, toleration.build(t.to("Toleration"+entry(i), "Tolerations"+entry(i))))
	}
	for i, key := range pod.Spread {
		t.to("TopologySpreadConstraint"+entry(i), "Spread"+entry(i))
		spec.TopologySpreadConstraint = append(spec.TopologySpreadConstraint, &podspec.TopologySpreadConstraint{
			TopologyKey: text(key), MaxSkew: new(1.0), WhenUnsatisfiable: new("ScheduleAnyway"), LabelSelector: []*meta.LabelSelector{selector},
		})
	}
	return spec
}

func firstContainerName(given, workload string) string {
	switch {
	case given != "":
		return given
	case syntax.IsDNSLabel(workload):
		return workload
	default:
		return "main"
	}
}

// annotations follows spec, which finds what the pod reads.
func (b *podBuilder) annotations(pod Pod) *map[string]*string {
	annotations := textMap(pod.Annotations)
	if pod.IgnoreDataChanges || len(b.readings) == 0 {
		return annotations
	}
	all := map[string]*string{fields.DataDigest: b.readings.digest()}
	if annotations != nil {
		maps.Copy(all, *annotations)
	}
	return &all
}

func (tol Toleration) build(t cursor) *podspec.Toleration {
	for _, field := range []string{"Key", "Value", "Effect"} {
		t.to(field, field)
	}
	operator := "Equal"
	if tol.Value == "" {
		operator = "Exists"
	}
	return &podspec.Toleration{Key: text(tol.Key), Operator: &operator, Value: text(tol.Value), Effect: text(tol.Effect)}
}
