package kube

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/clusterrolebindingv1"
	"github.com/kubesynth/kubesynth/kubernetes/clusterrolev1"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/kubernetes/rolebindingv1"
	"github.com/kubesynth/kubesynth/kubernetes/rolev1"
	"github.com/kubesynth/kubesynth/tf"
)

// The usual verbs of a grant or a [Rule].
const (
	Get    = "get"
	List   = "list"
	Watch  = "watch"
	Create = "create"
	Update = "update"
	Patch  = "patch"
	Delete = "delete"
)

// Target is what a grant is for: the one object of a handle, or the result of [Namespace.All] or [Cluster.All].
type Target interface{ target() target }

type target struct {
	// namespace is nil for the whole cluster.
	namespace *namespace
	resources []string
	// name is empty for all objects.
	name string
}

func (t target) target() target { return t }

// All returns all objects of some types in the namespace. A type is spelt as for kubectl, in the
// plural and with its API group: "pods", "pods/log", "deployments.apps" or "deployments.apps/scale".
func (ns Namespace) All(resources ...string) Target {
	ns.object.call("All")
	return target{namespace: ns.held, resources: slices.Clone(resources)}
}

// All is [Namespace.All] for all namespaces, and for cluster-wide types such as "nodes".
func (c *Cluster) All(resources ...string) Target {
	c.mustExist("All")
	return target{resources: slices.Clone(resources)}
}

func (o Object[_, _]) target() target {
	if o.object == nil {
		return target{}
	}
	return target{o.object.namespace, []string{resourceOfKind[o.object.kind]}, o.object.name}
}

// Access has the objects behind a grant: the first two for a target in a namespace, and otherwise the last two.
type Access struct {
	Role               Object[*rolev1.RoleV1Config, *rolev1.RoleV1]
	RoleBinding        Object[*rolebindingv1.RoleBindingV1Config, *rolebindingv1.RoleBindingV1]
	ClusterRole        Object[*clusterrolev1.ClusterRoleV1Config, *clusterrolev1.ClusterRoleV1]
	ClusterRoleBinding Object[*clusterrolebindingv1.ClusterRoleBindingV1Config, *clusterrolebindingv1.ClusterRoleBindingV1]
}

// grantedRole has all of a workload's grants in one namespace, or in the cluster.
type grantedRole struct {
	Access
	permissions map[permission]*grantedVerbs
}

type permission struct{ group, resource, name string }

type grantedVerbs struct {
	verbs []string
	from  argument
}

// Grant lets the pods use verbs of the Kubernetes API on a target, which may lie in another
// namespace. It declares the account, a role and its binding, and gives the pods a token.
// To list or watch one object, a client must ask for it with the field selector metadata.name=NAME.
// Outside the workload's namespace, the last two are named NAMESPACE:NAME.
func (w Workload) Grant(on Target, verbs ...string) Access {
	defer lock()()
	held, t := w.call("Grant")
	var to target
	if !isNil(on) {
		to = on.target()
	}
	switch {
	case len(to.resources) == 0:
		t.refuse(plugin.KubeHandle, "", "has a zero handle for its target, or All with no type", zeroRemedy)
		to = target{held.namespace, []string{"pods"}, standIn}
	case len(verbs) == 0:
		t.refuse(plugin.KubeArgument, "", "has no verb", "Add one, such as kube.Get.")
		verbs = []string{Get}
	case to.name != "" && (slices.Contains(verbs, Create) || slices.Contains(verbs, "deletecollection")):
		t.refuse(plugin.KubeArgument, to.name, "is one object, to which Kubernetes cannot limit create or deletecollection", "Grant that verb on the result of All.")
	}
	role := held.roleIn(t, to.namespace)
	for _, spelt := range to.resources {
		qualified, subresource, _ := strings.Cut(spelt, "/")
		resource, group, _ := strings.Cut(qualified, ".")
		key := permission{group, strings.TrimSuffix(resource+"/"+subresource, "/"), to.name}
		granted := cmp.Or(role.permissions[key], &grantedVerbs{from: t.argument})
		granted.verbs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(granted.verbs, verbs))))
		role.permissions[key] = granted
	}
	cmp.Or(role.Role.object, role.ClusterRole.object).rebuild()
	return role.Access
}

func (w *workload) roleIn(t cursor, ns *namespace) *grantedRole {
	name, place := w.qualifiedName(), ""
	if ns != nil {
		if place = ns.name; place == w.namespace.name {
			name = w.name
		}
	}
	if w.roles[place] != nil {
		return w.roles[place]
	}
	role := &grantedRole{permissions: map[permission]*grantedVerbs{}}
	if ns == nil {
		o := w.newPart(nil, "ClusterRole", name).object
		role.ClusterRole = create(o, clusterrolev1.NewClusterRoleV1, &clusterrolev1.ClusterRoleV1Config{Metadata: o.clusterMetadata()})
		role.ClusterRoleBinding = w.bindClusterWide(t, name, o)
	} else {
		o := w.newPart(ns, "Role", name).object
		role.Role = create(o, rolev1.NewRoleV1, &rolev1.RoleV1Config{Metadata: o.metadata()})
		role.RoleBinding = w.bindIn(t, ns, name, o)
	}
	w.roles[place], cmp.Or(role.Role.object, role.ClusterRole.object).prepare = role, role.write
	return role
}

func (w *workload) qualifiedName() string { return w.namespace.name + ":" + w.name }

func (r *grantedRole) write() {
	o := cmp.Or(r.Role.object, r.ClusterRole.object)
	var rules []*rbac.Rule
	var clusterRules []*rbac.ClusterRule
	for i, p := range slices.SortedFunc(maps.Keys(r.permissions), func(a, b permission) int {
		return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.resource, b.resource), cmp.Compare(a.name, b.name))
	}) {
		o.arguments["Rule"+entry(i)] = r.permissions[p].from
		rule := &rbac.Rule{ApiGroups: texts([]string{p.group}), Resources: texts([]string{p.resource}), Verbs: texts(r.permissions[p].verbs)}
		if p.name != "" {
			rule.ResourceNames = &[]*string{tf.Literal(p.name)}
		}
		rules = append(rules, rule)
		clusterRules = append(clusterRules, &rbac.ClusterRule{ApiGroups: rule.ApiGroups, Resources: rule.Resources, ResourceNames: rule.ResourceNames, Verbs: rule.Verbs})
	}
	switch config := o.base.(type) {
	case *rolev1.RoleV1Config:
		config.Rule = rules
	case *clusterrolev1.ClusterRoleV1Config:
		config.Rule = clusterRules
	}
}
