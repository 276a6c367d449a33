package kube

import (
	"cmp"

	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
)

// StatefulSet is a handle to a StatefulSet. It also has the methods of [Object] and [Workload].
type StatefulSet struct {
	Object[*statefulsetv1.StatefulSetV1Config, *statefulsetv1.StatefulSetV1]
	Workload
	replicated

	// Headless is the Service that gives the pods their DNS names.
	Headless Object[*servicev1.ServiceV1Config, *servicev1.ServiceV1]
}

// StatefulSet declares a StatefulSet with its headless Service. Mount a [Claim] to give each pod storage.
// Its number of pods is decided like a Deployment's.
func (ns Namespace) StatefulSet(name string, template Template) StatefulSet {
	defer lock()()
	w, t := ns.newWorkload("StatefulSet", name, template)
	headless := w.newService(w.subdomain())
	if w.template.Subdomain != "" {
		headless.arguments["Metadata.Name"] = argument{at: w.at, field: "Pod.Subdomain"}
	}
	headless.spec().ClusterIp = new("None")
	for _, name := range sortedKeys(w.builder.ports) {
		headless.ports = append(headless.ports, servicePort{number: w.builder.ports[name].number, target: w.builder.ports[name], from: argument{at: w.at, field: "Ports" + entry(name)}})
	}
	headless.keepsOrder = true
	spec := &statefulsetv1.StatefulSetV1Spec{
		ServiceName:          headless.nameReference(),
		Selector:             w.selector(),
		Template:             &statefulsetv1.StatefulSetV1SpecTemplate{Metadata: w.templateMetadata, Spec: w.spec},
		UpdateStrategy:       Rollout{}.ofStatefulSet(),
		RevisionHistoryLimit: new(defaultHistoryLimit), // The provider would send 0.
		PodManagementPolicy:  new(defaultPodManagement),
		PersistentVolumeClaimRetentionPolicy: []*statefulsetv1.StatefulSetV1SpecPersistentVolumeClaimRetentionPolicy{
			{WhenDeleted: new(defaultRetention["whenDeleted"]), WhenScaled: new(defaultRetention["whenScaled"])},
		},
	}
	for i, name := range sortedKeys(w.builder.claims) {
		claim := w.builder.claims[name]
		w.arguments["Spec.VolumeClaimTemplate"+entry(i)] = claim.from
		spec.VolumeClaimTemplate = append(spec.VolumeClaimTemplate, &statefulsetv1.StatefulSetV1SpecVolumeClaimTemplate{
			Metadata: &meta.Metadata{Name: text(name), Namespace: w.namespace.nameReference()},
			Spec:     claim.spec,
		})
	}
	object := create(w.object, statefulsetv1.NewStatefulSetV1, &statefulsetv1.StatefulSetV1Config{Metadata: w.labelledMetadata(), Lifecycle: restartable(), Spec: spec})
	return StatefulSet{object, w.complete(t), replicated{Workload{w}}, headless.handle(0).Object}
}

// Host returns the DNS name of the ready pods. One pod's name is NAME-0 and so on, with a dot and this after it.
// As with [Service.Host], a workload that is given it counts as a client.
func (s StatefulSet) Host() string {
	defer lock()()
	w, t := s.call("Host")
	return w.services[w.subdomain()].hostFor(t)
}

func (w *workload) subdomain() string { return cmp.Or(w.template.Subdomain, w.name+"-headless") }
