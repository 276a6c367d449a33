package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/clusterrole"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/tf"
)

func declareDefaultRoles(app cdktf.App) { declareRoles(app, defaultRoles) }

func declareRoles(app cdktf.App, manifests object) {
	stack := cdktf.NewTerraformStack(app, new("rbac"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)

	// A local, since cdktf would turn the keys in a variable's default to snake case.
	roles := cdktf.NewTerraformLocal(stack, new("roles"), manifests)
	each := cdktf.TerraformIterator_FromMap(roles.AsAnyMap())
	role := tf.ValueOf(each.Value())

	clusterrole.NewClusterRole(stack, new("role"), &clusterrole.ClusterRoleConfig{
		ForEach:         each,
		Metadata:        metadata(role.Get("metadata")),
		AggregationRule: tf.IfPresent(role.Optional("aggregationRule"), aggregationRule),
		Rule:            []*rbac.ClusterRule{tf.Dynamic(role.Optional("rules"), policyRule)},
	})
}

func metadata(given *tf.Value) *meta.ClusterMetadata {
	return &meta.ClusterMetadata{
		Name:        given.Get("name").AsString(),
		Labels:      given.Optional("labels").AsStringMap(),
		Annotations: given.Optional("annotations").AsStringMap(),
	}
}

func policyRule(rule tf.Iterator) *rbac.ClusterRule {
	return &rbac.ClusterRule{
		Verbs:           rule.Get("verbs").AsList(),
		ApiGroups:       rule.Optional("apiGroups").AsList(),
		Resources:       rule.Optional("resources").AsList(),
		ResourceNames:   rule.Optional("resourceNames").AsList(),
		NonResourceUrls: rule.Optional("nonResourceURLs").AsList(),
	}
}

func aggregationRule(aggregation *tf.Value) *clusterrole.ClusterRoleAggregationRule {
	return &clusterrole.ClusterRoleAggregationRule{
		ClusterRoleSelectors: []*meta.LabelSelector{tf.Dynamic(aggregation.Optional("clusterRoleSelectors"), labelSelector)},
	}
}

func labelSelector(selector tf.Iterator) *meta.LabelSelector {
	return &meta.LabelSelector{
		MatchLabels: selector.Optional("matchLabels").AsStringMap(),
		MatchExpressions: []*meta.LabelSelectorRequirement{
			tf.Dynamic(selector.Optional("matchExpressions"), func(expression tf.Iterator) *meta.LabelSelectorRequirement {
				return &meta.LabelSelectorRequirement{
					Key:      expression.Get("key").AsString(),
					Operator: expression.Get("operator").AsString(),
					Values:   expression.Optional("values").AsList(),
				}
			}),
		},
	}
}
