package kube

import (
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
)

// StatefulSet is a handle to a StatefulSet. It also has the methods of [Object] and [Workload].
type StatefulSet struct {
	Object[*statefulsetv1.StatefulSetV1Config, *statefulsetv1.StatefulSetV1]
	Workload
	replicated

	// Headless is the Service NAME-headless, which gives the pods their DNS names.
	Headless Object[*servicev1.ServiceV1Config, *servicev1.ServiceV1]
}

// StatefulSet declares a StatefulSet with its headless Service. Mount a [Claim] to give each pod storage.
// Its number of pods is decided like a Deployment's.
func (ns Namespace) StatefulSet(name string, template Template) StatefulSet {
	defer lock()()
	w, t := ns.newWorkload("StatefulSet", name, template)
	headless := w.headlessService()
	spec := &statefulsetv1.StatefulSetV1Spec{
		ServiceName:          headless.object.nameReference(),
		Selector:             w.selector(w.object),
		Template:             &statefulsetv1.StatefulSetV1SpecTemplate{Metadata: w.templateMetadata, Spec: w.spec},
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
			Spec:     claimSpec(claim.size),
		})
	}
	object := create(w.object, statefulsetv1.NewStatefulSetV1, &statefulsetv1.StatefulSetV1Config{Metadata: w.labelledMetadata(), Lifecycle: restartable(), Spec: spec})
	return StatefulSet{object, w.complete(t), replicated{Workload{w}}, headless}
}

// Host returns the DNS name of the ready pods. One pod's name is NAME-0 and so on, with a dot and this after it.
func (s StatefulSet) Host() string { return s.Headless.object.call("Host").object.host() }

func (w *workload) headlessService() Object[*servicev1.ServiceV1Config, *servicev1.ServiceV1] {
	t := w.cluster.newObject(w.namespace, "Service", w.name+"-headless")
	spec := &servicev1.ServiceV1Spec{ClusterIp: new("None"), Selector: w.selector(t.object).MatchLabels}
	for i, name := range sortedKeys(w.builder.ports) {
		port := w.builder.ports[name]
		t.to("Spec.Port"+entry(i), "Ports"+entry(name))
		spec.Port = append(spec.Port, port.exposed(name, port.number))
	}
	return create(t.object, servicev1.NewServiceV1, &servicev1.ServiceV1Config{Metadata: t.object.metadata(), Spec: spec})
}
