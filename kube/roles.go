package kube

import (
	"cmp"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/clusterrolebindingv1"
	"github.com/kubesynth/kubesynth/kubernetes/clusterrolev1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/kubernetes/rolebindingv1"
)

const rbacGroup = "rbac.authorization.k8s.io"

// Rule allows verbs on resources, or on URLs. It decodes from the JSON of a Kubernetes rule.
type Rule struct {
	// APIGroups is the core group if it is empty.
	APIGroups []string `json:"apiGroups,omitempty"`
	Resources []string `json:"resources,omitempty"`
	// ResourceNames limits the rule to some objects.
	ResourceNames   []string `json:"resourceNames,omitempty"`
	NonResourceURLs []string `json:"nonResourceURLs,omitempty"`
	Verbs           []string `json:"verbs"`
}

// ClusterRole is a handle to a ClusterRole.
type ClusterRole struct {
	Object[*clusterrolev1.ClusterRoleV1Config, *clusterrolev1.ClusterRoleV1]
}

// ClusterRole declares a ClusterRole with at least one rule.
func (c *Cluster) ClusterRole(name string, rules ...Rule) ClusterRole {
	defer lock()()
	t := c.declare("ClusterRole", "ClusterRole", name)
	if len(rules) == 0 {
		t.in("rules").refuse(plugin.KubeArgument, "", "is empty", "Add a rule, or remove the role.")
	}
	config := &clusterrolev1.ClusterRoleV1Config{Metadata: t.object.clusterMetadata()}
	for i, rule := range rules {
		config.Rule = append(config.Rule, rule.build(t.to("Rule"+entry(i), "rules"+entry(i))))
	}
	return ClusterRole{create(t.object, clusterrolev1.NewClusterRoleV1, config)}
}

func (r Rule) build(t cursor) *rbac.ClusterRule {
	t.to("ApiGroups", "APIGroups")
	t.to("NonResourceUrls", "NonResourceURLs")
	for _, field := range []string{"Resources", "ResourceNames", "Verbs"} {
		t.to(field, field)
	}
	if len(r.APIGroups) == 0 && len(r.Resources) > 0 {
		r.APIGroups = []string{""}
	}
	return &rbac.ClusterRule{
		ApiGroups: texts(r.APIGroups), Resources: texts(r.Resources), ResourceNames: texts(r.ResourceNames),
		NonResourceUrls: texts(r.NonResourceURLs), Verbs: texts(r.Verbs),
	}
}

// AggregatedClusterRole declares a ClusterRole that has the rules of all roles which call [ClusterRole.AggregateTo] with it.
func (c *Cluster) AggregatedClusterRole(name string) ClusterRole {
	defer lock()()
	o := c.declare("AggregatedClusterRole", "ClusterRole", name).object
	return ClusterRole{create(o, clusterrolev1.NewClusterRoleV1, &clusterrolev1.ClusterRoleV1Config{
		Metadata: o.clusterMetadata(),
		AggregationRule: &clusterrolev1.ClusterRoleV1AggregationRule{
			ClusterRoleSelectors: []*meta.LabelSelector{{MatchLabels: textMap(map[string]string{aggregationLabel(name): "true"})}},
		},
	})}
}

// ExistingClusterRole returns a handle to a ClusterRole that something else creates, such as the built-in "view".
func (c *Cluster) ExistingClusterRole(name string) (handle ClusterRole) {
	defer lock()()
	handle.object = c.external("ExistingClusterRole", nil, "ClusterRole", name)
	return handle
}

// AggregateTo adds the role's rules to one from [Cluster.AggregatedClusterRole], or to the built-in "view", "edit" or "admin".
func (r ClusterRole) AggregateTo(whole ClusterRole) {
	defer lock()()
	switch t := r.object.call("AggregateTo"); {
	case whole.object == nil:
		t.refuse(plugin.KubeHandle, "", isZero, zeroRemedy)
	case !whole.object.exists && whole.object.base.(*clusterrolev1.ClusterRoleV1Config).AggregationRule == nil:
		t.refuse(plugin.KubeArgument, whole.object.name, "has rules of its own", "Declare it with AggregatedClusterRole.")
	default:
		t.label(aggregationLabel(whole.object.name), "true")
	}
}

// aggregationLabel has the form that the built-in roles select.
func aggregationLabel(role string) string { return rbacGroup + "/" + labelValue("aggregate-to-"+role) }

// Bind gives the pods what a role allows within one namespace. The binding is named NAMESPACE:NAME:ROLE, after the workload.
func (w Workload) Bind(role ClusterRole, in Namespace) Object[*rolebindingv1.RoleBindingV1Config, *rolebindingv1.RoleBindingV1] {
	defer lock()()
	held, t := w.call("Bind")
	if in.held == nil {
		t.in("in").refuse(plugin.KubeHandle, "", isZero, zeroRemedy)
	}
	bound := role.toBind(t)
	return held.bindIn(t, cmp.Or(in.held, held.namespace), held.qualifiedName()+":"+bound.name, bound)
}

// BindClusterWide is [Workload.Bind] for all namespaces, and for cluster-wide objects.
func (w Workload) BindClusterWide(role ClusterRole) Object[*clusterrolebindingv1.ClusterRoleBindingV1Config, *clusterrolebindingv1.ClusterRoleBindingV1] {
	defer lock()()
	held, t := w.call("BindClusterWide")
	bound := role.toBind(t)
	return held.bindClusterWide(t, held.qualifiedName()+":"+bound.name, bound)
}

func (r ClusterRole) toBind(t cursor) *object {
	if r.object == nil {
		t.in("role").refuse(plugin.KubeHandle, "", isZero, zeroRemedy)
		return &object{kind: "ClusterRole", name: standIn, exists: true}
	}
	return r.object
}

func (w *workload) bindIn(t cursor, ns *namespace, name string, role *object) Object[*rolebindingv1.RoleBindingV1Config, *rolebindingv1.RoleBindingV1] {
	o := w.newPart(ns, "RoleBinding", name).object
	return create(o, rolebindingv1.NewRoleBindingV1, &rolebindingv1.RoleBindingV1Config{Metadata: o.metadata(), RoleRef: roleRef(role), Subject: w.subjects(t)})
}

func (w *workload) bindClusterWide(t cursor, name string, role *object) Object[*clusterrolebindingv1.ClusterRoleBindingV1Config, *clusterrolebindingv1.ClusterRoleBindingV1] {
	o := w.newPart(nil, "ClusterRoleBinding", name).object
	return create(o, clusterrolebindingv1.NewClusterRoleBindingV1, &clusterrolebindingv1.ClusterRoleBindingV1Config{
		Metadata: o.clusterMetadata(), RoleRef: roleRef(role), Subject: w.subjects(t),
	})
}

func roleRef(role *object) *rbac.RoleRef {
	return &rbac.RoleRef{ApiGroup: new(rbacGroup), Kind: &role.kind, Name: role.nameReference()}
}
