package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/examples/fleet/generated/fleet"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestUnsetFieldsAreLeftToTheModule(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) { newStack(app, fleetConfig()) })

	stack.Has(t, "module.hub", &fleet.FleetConfig{Clusters: map[string]*fleet.FleetClusters{"staging": {Configmanagement: new("latest")}}})
	stack.LacksValue(t, "module.hub.location")
	stack.LacksValue(t, "module.hub.servicemesh_templates.managed.management")
	stack.HasOutput(t, "prod_membership", "${module.hub.membership_ids.prod}")
}

func TestTheModulesValidationsStopTheSynth(t *testing.T) {
	for want, spoil := range map[string]func(*fleet.FleetConfig){
		"Not in servicemesh_templates: 'mesh' (cluster staging).": func(config *fleet.FleetConfig) {
			config.Clusters["staging"].Servicemesh = new("mesh")
		},
		"Move policy_controller into policycontroller_templates.": func(config *fleet.FleetConfig) {
			for _, template := range config.ConfigmanagementTemplates {
				template.PolicyController = map[string]any{"enabled": true}
			}
		},
		"Turn on: policycontroller.": func(config *fleet.FleetConfig) {
			config.Features.Policycontroller = nil
		},
	} {
		config := fleetConfig()
		spoil(config)
		problem := tftest.SynthFails(t, "module-validation", func(app cdktf.App) { newStack(app, config) })
		assert.Contains(t, problem.Message, want)
	}
}

// mockedTest runs `terraform test` in dir. The tests mock the Google provider, so it is never configured.
func mockedTest(t *testing.T, dir string) string {
	testbed.Mirror(t, testbed.Google)
	workspace := testbed.OpenWorkspace(t, testbed.Terraform, dir)
	// Should a mock ever fail to apply, the real provider stops at this missing file, before it looks for credentials elsewhere.
	workspace.Env = append(workspace.Env, "GOOGLE_APPLICATION_CREDENTIALS="+filepath.Join(t.TempDir(), "missing.json"))
	workspace.Init()
	return workspace.Run("test", "-verbose")
}

func TestTheModule(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("modules/fleet")))
	assert.Contains(t, mockedTest(t, dir), "7 passed, 0 failed")
}

func TestTheStackPlansTheFleet(t *testing.T) {
	outdir := t.TempDir()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &outdir})
	newStack(app, fleetConfig())
	require.NoError(t, tf.Synth(app))

	dir := filepath.Join(outdir, "stacks", "fleet")
	synthesized, err := os.ReadFile(filepath.Join(dir, "cdk.tf.json"))
	require.NoError(t, err)
	require.Contains(t, string(synthesized), `"hashicorp/google"`, "without it in the root module, the mock would not apply")
	testbed.WriteFile(t, filepath.Join(dir, "stack.tftest.hcl"), `
		mock_provider "google" {}
		run "plan" {
		  command = plan
		  assert {
		    condition     = output.workload_identity_pool == "acme-fleet.svc.id.goog"
		    error_message = "The pool must be the project's."
		  }
		}`)
	plan := mockedTest(t, dir)

	assert.Contains(t, plan, "Plan: 10 to add")
	for _, resource := range []string{
		`membership.cluster["prod"]`, `membership.cluster["staging"]`,
		`feature.enabled["configmanagement"]`, `feature.enabled["policycontroller"]`,
		`feature.enabled["servicemesh"]`, `feature.enabled["multiclusteringress"]`,
		`feature_membership.configmanagement["prod"]`, `feature_membership.configmanagement["staging"]`,
		`feature_membership.policycontroller["prod"]`, `feature_membership.servicemesh["prod"]`,
	} {
		assert.Contains(t, plan, "module.hub.google_gke_hub_"+resource+" will be created")
	}
	assert.Regexp(t, `sync_branch += "release"`, plan)
	assert.Regexp(t, `management += "MANAGEMENT_AUTOMATIC"`, plan)
}
