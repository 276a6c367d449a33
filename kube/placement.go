package kube

import (
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/priorityclassv1"
	"github.com/kubesynth/kubesynth/podspec"
)

// The usual values of [Pod.Spread] and [Pod.KeepApart].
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

// NodeRule is a demand on one label of a node. With no other field, the node must have the label.
type NodeRule struct {
	Key string
	// In has the values that will do, and NotIn those that will not. Absent asks for a node without the label.
	In, NotIn []string
	Absent    bool
}

func (r NodeRule) build(t cursor) *podspec.NodeSelectorRequirement {
	operator, values := "Exists", r.In
	switch t.maps("Key", "Values=In"); {
	case len(r.In) > 0 && len(r.NotIn) > 0, r.Absent && len(r.In)+len(r.NotIn) > 0:
		t.refuse(plugin.KubeArgument, "", "has more than one of In, NotIn and Absent", "Give each a rule of its own.")
		values = nil
	case len(r.In) > 0:
		operator = "In"
	case len(r.NotIn) > 0:
		t.maps("Values=NotIn")
		operator, values = "NotIn", r.NotIn
	case r.Absent:
		operator = "DoesNotExist"
	}
	return &podspec.NodeSelectorRequirement{Key: text(r.Key), Operator: &operator, Values: texts(values)}
}

// PriorityClass is a handle to a PriorityClass, for [Pod.Priority].
type PriorityClass struct {
	Object[*priorityclassv1.PriorityClassV1Config, *priorityclassv1.PriorityClassV1]
}

// PriorityClass declares one. Pods with a higher value start first, and may push others off a node.
func (c *Cluster) PriorityClass(name string, value int) PriorityClass {
	defer lock()()
	t := c.declare("PriorityClass", "PriorityClass", name)
	t.to("Value", "value")
	return PriorityClass{create(t.object, priorityclassv1.NewPriorityClassV1, &priorityclassv1.PriorityClassV1Config{Metadata: t.object.clusterMetadata(), Value: new(float64(value))})}
}

// ExistingPriorityClass returns a handle to one that something else creates, such as the built-in "system-node-critical".
func (c *Cluster) ExistingPriorityClass(name string) (handle PriorityClass) {
	defer lock()()
	handle.object = c.external("ExistingPriorityClass", nil, "PriorityClass", name)
	return handle
}

// place writes where the pods may run. The selector is their own.
func (p Pod) place(t cursor, spec *podspec.PodSpec, selector *meta.LabelSelector) {
	for i, toleration := range p.Tolerations {
		spec.Toleration = append(spec.Toleration, toleration.build(t.to("Toleration"+entry(i), "Tolerations"+entry(i))))
	}
	spread := func(field, otherwise string, keys []string) {
		for i, key := range keys {
			t.to("TopologySpreadConstraint"+entry(len(spec.TopologySpreadConstraint)), field+entry(i))
			spec.TopologySpreadConstraint = append(spec.TopologySpreadConstraint, &podspec.TopologySpreadConstraint{
				TopologyKey: text(key), MaxSkew: new(1.0), WhenUnsatisfiable: &otherwise, LabelSelector: []*meta.LabelSelector{selector},
			})
		}
	}
	spread("Spread", "ScheduleAnyway", p.Spread)
	spread("MustSpread", "DoNotSchedule", p.MustSpread)
	if class := p.Priority.object; class != nil {
		t.to("PriorityClassName", "Priority")
		spec.PriorityClassName = class.nameReference()
	}

	var affinity podspec.Affinity
	prefer := func(term *podspec.PodAffinityTerm) *podspec.PodAffinity {
		return &podspec.PodAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []*podspec.WeightedPodAffinityTerm{{Weight: new(100.0), PodAffinityTerm: term}}}
	}
	if p.KeepApart != "" {
		t.to("Affinity.PodAntiAffinity", "KeepApart")
		affinity.PodAntiAffinity = prefer(&podspec.PodAffinityTerm{TopologyKey: text(p.KeepApart), LabelSelector: []*meta.LabelSelector{selector}})
	}
	if at := t.to("Affinity.PodAffinity", "KeepWith"); p.KeepWith != nil && (isNil(p.KeepWith) || p.KeepWith.peer().pods == nil) {
		at.refuse(plugin.KubeHandle, "", "is neither a workload nor the result of Pods", zeroRemedy)
	} else if p.KeepWith != nil {
		others := p.KeepWith.peer().pods
		affinity.PodAffinity = prefer(&podspec.PodAffinityTerm{TopologyKey: new(Hosts), LabelSelector: []*meta.LabelSelector{others.selector()}, Namespaces: texts([]string{others.namespace.name})})
	}
	if term := new(podspec.NodeSelectorTerm); len(p.Nodes) > 0 {
		const path = "Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerm[0].MatchExpressions"
		for i, rule := range p.Nodes {
			term.MatchExpressions = append(term.MatchExpressions, rule.build(t.to(path+entry(i), "Nodes"+entry(i))))
		}
		affinity.NodeAffinity = &podspec.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &podspec.NodeSelector{NodeSelectorTerm: []*podspec.NodeSelectorTerm{term}}}
	}
	if affinity != (podspec.Affinity{}) {
		spec.Affinity = &affinity
	}
}
