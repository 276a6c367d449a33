package main

import (
	"io"
	"os"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/cli/generate"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/tftest"
)

type object = map[string]any

func synth(t *testing.T) *tftest.Stack {
	return tftest.Synth(t, func(app cdktf.App) { declare(kube.NewStack(app, "prod"), "1.4.0") })
}

func TestThereIsNoWarning(t *testing.T) { synth(t).HasNoWarnings(t) }

func TestTheAPIKeepsItsSelectorEverywhere(t *testing.T) {
	objects := synth(t).Objects()
	for _, path := range []string{
		`Deployment["ledger/api"].spec.selector.matchLabels`,
		`Service["ledger/api"].spec.selector`,
		`NetworkPolicy["ledger/api-ingress"].spec.podSelector.matchLabels`,
		`NetworkPolicy["ledger/web-egress"].spec.egress[1].to[0].podSelector.matchLabels`,
	} {
		objects.HasValue(t, path, object{"app": "api"})
	}
}

func TestTheWebStartsAfterTheAPI(t *testing.T) {
	assert.Contains(t, synth(t).Value(t, "kubernetes_deployment_v1.deployment_ledger_web.depends_on"), "kubernetes_deployment_v1.deployment_ledger_api")
}

func TestTheMonitorFindsTheAPI(t *testing.T) {
	objects := synth(t).Objects()
	selector := objects.Value(t, `ServiceMonitor["ledger/api"].spec.selector.matchLabels`)
	objects.HasCount(t, "Service", 3)
	objects.Has(t, `Service["ledger/api"]`, object{"metadata": object{"labels": selector}})
	objects.Lacks(t, `Service["ledger/web"]`, object{"metadata": object{"labels": selector}})
}

func TestTheTeamsLabelReachesObjectsAndNoPod(t *testing.T) {
	objects := synth(t).Objects()
	for _, name := range []string{`Cluster["ledger/orders"]`, `HTTPRoute["ledger/web"]`, `Deployment["ledger/web"]`, `Namespace["ledger"]`} {
		objects.HasValue(t, name+".metadata.labels.team", "payments")
	}
	objects.LacksValue(t, `Deployment["ledger/web"].spec.template.metadata.labels.team`)
}

func TestTheGeneratedCodeIsUpToDate(t *testing.T) {
	assert.NoError(t, generate.Check(t.Context(), os.Stdout, io.Discard, generate.CRDs{Paths: []string{"crds"}, Out: "generated"}))
}
