package main

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestOneResourceServesAllRoles(t *testing.T) {
	stack := tftest.Synth(t, declareDefaultRoles)

	stack.HasCount(t, "kubernetes_cluster_role", 1)
	stack.HasValue(t, "kubernetes_cluster_role.role.for_each", "${local.roles}")
	stack.HasValue(t, "kubernetes_cluster_role.role.metadata.name", "${each.value.metadata.name}")
	stack.HasValue(t, "kubernetes_cluster_role.role.dynamic.rule.content.verbs", "${each_cluster_rule.value.verbs}")
}

func TestOptionalKeysMayBeMissingOrNull(t *testing.T) {
	testbed.Mirror(t, testbed.Kubernetes)
	testbed.Setenv(t)

	plan := tftest.Synth(t, func(app cdktf.App) {
		null := cdktf.Token_NullValue()
		declareRoles(app, object{
			"bare": object{"metadata": object{"name": "bare"}},
			"null": object{"metadata": object{"name": "null", "labels": null}, "aggregationRule": null, "rules": null},
			"one":  object{"metadata": object{"name": "one"}, "rules": []object{{"nonResourceURLs": []string{"/healthz"}, "verbs": []string{"get"}}}},
		})
	}).Plan(t, nil)

	plan.HasCount(t, "kubernetes_cluster_role", 3)
	plan.HasValue(t, `kubernetes_cluster_role.role["bare"].aggregation_rule`, []any{})
	plan.HasValue(t, `kubernetes_cluster_role.role["null"].aggregation_rule`, []any{})
	plan.HasValue(t, `kubernetes_cluster_role.role["one"].rule[0].non_resource_urls`, []any{"/healthz"})
	plan.LacksValue(t, `kubernetes_cluster_role.role["one"].rule[0].resources`)
}
