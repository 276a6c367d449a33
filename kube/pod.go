package kube

import (
	"maps"
	"time"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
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

	// NodeLabels are those that a node must have. It must also meet each of Nodes.
	NodeLabels  map[string]string
	Nodes       []NodeRule
	Tolerations []Toleration
	// Spread has the node labels, such as [Zones] and [Hosts], over whose values the pods are spread
	// evenly. It is a preference, so a full zone does not keep a pod from starting.
	Spread []string
	// MustSpread is Spread as a demand: a pod waits sooner than make the numbers differ by more than one.
	MustSpread []string
	// KeepApart is a node label, such as [Hosts], of which no two of the pods should share a value. KeepWith names
	// pods whose hosts they should share. Both are preferences.
	KeepApart string
	KeepWith  Peer
	Priority  PriorityClass

	// HostNetwork and HostPID share the node's network and processes, as agents need. Only a [Privileged] namespace admits them.
	// The pods still resolve the cluster's names.
	HostNetwork, HostPID bool
	DNS                  DNS
	// Subdomain names a StatefulSet's headless Service, by default NAME-headless. Kubernetes cannot change it.
	Subdomain string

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

func (c Container) pod() (Pod, bool) { return Pod{Containers: []Container{c}}, true }
func (p Pod) pod() (Pod, bool)       { return p, false }

// podBuilder collects what a pod's containers need of it.
type podBuilder struct {
	specPath  string
	inSidecar bool

	ports        map[string]port
	readings     readings
	needsAccount bool
	// holdsDisk is set if the pod mounts a shared claim that only one node can have.
	holdsDisk bool
	// mentions are the Services' hosts in its variables and commands.
	mentions []mention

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

	pod.place(t, spec, selector)
	t.maps("HostNetwork", "HostPid=HostPID")
	spec.HostNetwork, spec.HostPid = flag(pod.HostNetwork), flag(pod.HostPID)
	spec.DnsPolicy, spec.DnsConfig = pod.DNS.build(t.to("DnsConfig", "DNS"), pod.HostNetwork)
	return spec
}

// DNS adds to the pods' resolver settings.
type DNS struct {
	Servers, Searches []string
	// Options are as in resolv.conf, such as "ndots": "2". One without a value has "".
	Options map[string]string
	// OfNode takes the node's settings in place of the cluster's, and Only takes neither.
	OfNode, Only bool
}

func (d DNS) build(t cursor, onHostNetwork bool) (policy *string, config *podspec.DnsConfig) {
	switch {
	case d.Only && (d.OfNode || len(d.Servers) == 0):
		t.in("Only").refuse(plugin.KubeArgument, "", "needs Servers, and does not go with OfNode", "Name a server, or remove it.")
	case d.Only:
		policy = new("None")
	case d.OfNode:
		policy = new("Default")
	case onHostNetwork:
		policy = new("ClusterFirstWithHostNet")
	}
	if len(d.Servers)+len(d.Searches)+len(d.Options) == 0 {
		return policy, nil
	}
	t.maps("Nameservers=Servers", "Searches", "Option=Options")
	config = &podspec.DnsConfig{Nameservers: texts(d.Servers), Searches: texts(d.Searches)}
	for _, name := range sortedKeys(d.Options) {
		config.Option = append(config.Option, &podspec.DnsOption{Name: text(name), Value: text(d.Options[name])})
	}
	return policy, config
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
