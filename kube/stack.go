package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
)

// Stack is a cdktf stack with the Kubernetes provider and [StableAddresses]. It has the methods of
// a [Cluster], and is a scope for any other construct.
type Stack struct {
	cdktf.TerraformStack
	*Cluster

	connection Object[*provider.KubernetesProviderConfig, *provider.KubernetesProvider]
}

// NewStack adds a stack to an app. Its provider reads the kubeconfig file that KUBE_CONFIG_PATH
// names, until [Stack.EditProvider] says otherwise. Once it is deployed, Terraform refuses to apply
// or destroy it in another cluster.
func NewStack(app constructs.Construct, name string) *Stack {
	if isNil(app) {
		stopAtZero("NewStack")
	}
	s := &Stack{Cluster: &Cluster{}} // jsii follows each embedded pointer.
	resolvable.Serially(func() { cdktf.NewTerraformStack_Override(s, app, &name) })
	StableAddresses(s)
	addGuardSetting(s, guard.StayInCluster, nil)
	*s.Cluster = *In(s, nil)

	defer lock()()
	s.labelled.cluster = s.Cluster
	o := s.newObject(nil, "provider", "kubernetes").object
	o.base = &provider.KubernetesProviderConfig{}
	o.adopt(provider.NewKubernetesProvider(s, &o.name, o.base.(*provider.KubernetesProviderConfig)))
	s.connection.object = o
	return s
}

// EditProvider changes the provider's settings, as [Object.Edit] does an object's.
func (s *Stack) EditProvider(change func(config *provider.KubernetesProviderConfig)) {
	if s == nil {
		stopAtZero("EditProvider")
	}
	s.connection.Edit(change)
}

// cluster is nil for a nil stack, so that the methods below report it. Promoted ones would panic before they run.
func (s *Stack) cluster() *Cluster {
	if s == nil {
		return nil
	}
	return s.Cluster
}

// Namespace calls [Cluster.Namespace].
func (s *Stack) Namespace(name string, level Level) Namespace {
	return s.cluster().Namespace(name, level)
}

// ExistingNamespace calls [Cluster.ExistingNamespace].
func (s *Stack) ExistingNamespace(name string, level Level) Namespace {
	return s.cluster().ExistingNamespace(name, level)
}

// ClusterRole calls [Cluster.ClusterRole].
func (s *Stack) ClusterRole(name string, rules ...Rule) ClusterRole {
	return s.cluster().ClusterRole(name, rules...)
}

// AggregatedClusterRole calls [Cluster.AggregatedClusterRole].
func (s *Stack) AggregatedClusterRole(name string) ClusterRole {
	return s.cluster().AggregatedClusterRole(name)
}

// ExistingClusterRole calls [Cluster.ExistingClusterRole].
func (s *Stack) ExistingClusterRole(name string) ClusterRole {
	return s.cluster().ExistingClusterRole(name)
}

// PriorityClass calls [Cluster.PriorityClass].
func (s *Stack) PriorityClass(name string, value int) PriorityClass {
	return s.cluster().PriorityClass(name, value)
}

// ExistingPriorityClass calls [Cluster.ExistingPriorityClass].
func (s *Stack) ExistingPriorityClass(name string) PriorityClass {
	return s.cluster().ExistingPriorityClass(name)
}

// Labels calls [Cluster.Labels].
func (s *Stack) Labels(labels Labels) { s.cluster().Labels(labels) }

// SensitiveVariable calls [Cluster.SensitiveVariable].
func (s *Stack) SensitiveVariable(name string) string { return s.cluster().SensitiveVariable(name) }

// All calls [Cluster.All].
func (s *Stack) All(resources ...string) Target { return s.cluster().All(resources...) }

// SkipWaits calls [Cluster.SkipWaits].
func (s *Stack) SkipWaits() { s.cluster().SkipWaits() }
