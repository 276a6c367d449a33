// Fleet declares a GKE fleet in typed Go, through the generated binding of the Terraform module in modules/fleet.
package main

//go:generate go run github.com/kubesynth/kubesynth/cmd/kubesynth generate

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/examples/fleet/generated/fleet"
	"github.com/kubesynth/kubesynth/tf"
)

func main() {
	tf.Main(func(app cdktf.App) { newStack(app, fleetConfig()) })
}

func newStack(scope constructs.Construct, config *fleet.FleetConfig) {
	stack := cdktf.NewTerraformStack(scope, new("fleet"))
	// The provider takes its settings from the environment. Terraform mocks it only if the root module names it.
	stack.AddOverride(new("terraform.required_providers.google.source"), "hashicorp/google")
	hub := fleet.NewFleet(stack, new("hub"), config)

	cdktf.NewTerraformOutput(stack, new("prod_membership"), &cdktf.TerraformOutputConfig{
		Value: hub.MembershipIdsOutput().Get("prod"),
	})
	cdktf.NewTerraformOutput(stack, new("workload_identity_pool"), &cdktf.TerraformOutputConfig{
		Value: hub.WorkloadIdentityPoolOutput().AsString(),
	})
}

func fleetConfig() *fleet.FleetConfig {
	return &fleet.FleetConfig{
		ProjectId: new("acme-fleet"),
		Features: &fleet.FleetFeatures{
			Configmanagement:    new(true),
			Policycontroller:    new(true),
			Servicemesh:         new(true),
			Multiclusteringress: new("prod"),
		},
		Clusters: map[string]*fleet.FleetClusters{
			"prod": {
				Id:               new("projects/acme-prod/locations/europe-west1/clusters/main"),
				WorkloadIdentity: new(true),
				Configmanagement: new("stable"),
				Policycontroller: new("baseline"),
				Servicemesh:      new("managed"),
			},
			"staging": {
				Id:               new("projects/acme-staging/locations/europe-west1/clusters/main"),
				WorkloadIdentity: new(true),
				Configmanagement: new("latest"),
			},
		},
		ConfigmanagementTemplates: map[string]*fleet.FleetConfigmanagementTemplates{
			"stable": syncFrom("release"),
			"latest": syncFrom("main"),
		},
		PolicycontrollerTemplates: map[string]*fleet.FleetPolicycontrollerTemplates{
			"baseline": {PolicyControllerHubConfig: &fleet.FleetPolicycontrollerTemplatesPolicyControllerHubConfig{
				AuditIntervalSeconds: new(120.0),
				ExemptableNamespaces: tf.List("kube-system"),
			}},
		},
		ServicemeshTemplates:     map[string]*fleet.FleetServicemeshTemplates{"managed": {}},
		FleetDefaultMemberConfig: &fleet.FleetFleetDefaultMemberConfig{Mesh: &fleet.FleetFleetDefaultMemberConfigMesh{}},
	}
}

func syncFrom(branch string) *fleet.FleetConfigmanagementTemplates {
	return &fleet.FleetConfigmanagementTemplates{
		ConfigSync: &fleet.FleetConfigmanagementTemplatesConfigSync{
			SourceFormat: new("unstructured"),
			Git: &fleet.FleetConfigmanagementTemplatesConfigSyncGit{
				SyncRepo:   new("https://git.example.com/acme/fleet-config"),
				SyncBranch: &branch,
				PolicyDir:  new("clusters"),
			},
		},
	}
}
