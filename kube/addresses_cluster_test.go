package kube_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	claim "github.com/kubesynth/kubesynth/kubernetes/persistentvolumeclaimv1"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
	"github.com/kubesynth/kubesynth/volume"
)

// declareStore declares the same objects under any scope, with ids that start with a prefix.
func declareStore(scope constructs.Construct, prefix, name string) (settings cdktf.TerraformResource) {
	namespace := namespacev1.NewNamespaceV1(scope, new(prefix+"namespace"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: &name}}).Metadata().Name()
	claim.NewPersistentVolumeClaimV1(scope, new(prefix+"data"), &claim.PersistentVolumeClaimV1Config{
		Metadata: &meta.Metadata{Name: new("data"), Namespace: namespace}, WaitUntilBound: new(false),
		Spec: &volume.ClaimSpec{AccessModes: tf.List("ReadWriteOnce"), Resources: &volume.ClaimResources{Requests: tf.Map(map[string]string{"storage": "1Gi"})}},
	})
	pods := tf.Map(map[string]string{"app": "web"})
	deploymentv1.NewDeploymentV1(scope, new(prefix+"web"), &deploymentv1.DeploymentV1Config{
		Metadata: &meta.Metadata{Name: new("web"), Namespace: namespace}, WaitForRollout: new(false),
		Spec: &deploymentv1.DeploymentV1Spec{Selector: &meta.LabelSelector{MatchLabels: pods}, Template: &deploymentv1.DeploymentV1SpecTemplate{
			Metadata: &meta.Metadata{Labels: pods},
			Spec:     &podspec.PodSpec{Container: []*podspec.Container{{Name: new("web"), Image: new("web:1")}}},
		}},
	})
	servicev1.NewServiceV1(scope, new(prefix+"service"), &servicev1.ServiceV1Config{
		Metadata: &meta.Metadata{Name: new("web"), Namespace: namespace},
		Spec:     &servicev1.ServiceV1Spec{Selector: pods, Port: []*servicev1.ServiceV1SpecPort{{Port: new(80.0)}}},
	})
	return configMapIn(scope, prefix+"settings", namespace, "settings")
}

func TestRefactoringWithStableAddressesKeepsEveryObject(t *testing.T) {
	cluster := testbed.StartCluster(t)
	// Each engine takes one of the formats.
	for engine, file := range map[testbed.Engine]string{testbed.Terraform: "cdk.tf.json", testbed.OpenTofu: "cdk.tf"} {
		t.Run(string(engine), func(t *testing.T) {
			name := string(engine)
			workspace := testbed.NewWorkspace(t, engine)
			workspace.Connect(cluster)
			write := func(declare func(app cdktf.App) cdktf.TerraformStack) {
				var hcl string
				text := tftest.Synth(t, func(app cdktf.App) {
					stack := declare(app)
					cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(filepath.Join(workspace.Dir, "state"))})
					hcl = (*stack.ToHclTerraform())["hcl"].(string)
				}).JSON()
				if file == "cdk.tf" {
					text = hcl
				}
				workspace.Write(file, text)
			}
			uids := func() []string {
				return strings.Fields(cluster.Kubectl(t, "get", "-n", name, "-o", "jsonpath={.items[*].metadata.uid}",
					"namespace/"+name, "pvc/data", "deployment/web", "service/web", "configmap/settings"))
			}

			write(func(app cdktf.App) cdktf.TerraformStack {
				stack := stackByPath(app)
				declareStore(stack, "", name).OverrideLogicalId(new("older"))
				return stack
			})
			workspace.Init()
			workspace.Apply()
			before := uids()
			assert.Len(t, before, 5)

			write(func(app cdktf.App) cdktf.TerraformStack {
				stack := stableStack(app)
				declareStore(stack, "", name).MoveFromId(new("kubernetes_config_map_v1.older"))
				return stack
			})
			assert.Contains(t, workspace.Run("apply", "-auto-approve"), "0 added, 0 changed, 0 destroyed")

			write(func(app cdktf.App) cdktf.TerraformStack {
				stack := stableStack(app)
				declareStore(constructs.NewConstruct(stack, new("nested")), "renamed-", name)
				return stack
			})
			assert.Contains(t, workspace.Run("apply", "-auto-approve"), "No changes.")
			assert.Equal(t, before, uids())
		})
	}
}
