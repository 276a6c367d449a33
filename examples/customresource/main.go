// Customresource deploys a CustomResourceDefinition and a typed object of its kind.
//
// The definition has a stack of its own, so name all stacks. Run this in its folder:
//
//	KUBE_CONFIG_PATH=~/.kube/config kubesynth deploy '*'
package main

import (
	"embed"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/crd"
	vaultv1 "github.com/kubesynth/kubesynth/examples/customresource/generated/vault.example.com/v1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

//go:generate go run ../../cmd/kubesynth generate crd crds --out generated

//go:embed crds
var crds embed.FS

func main() {
	tf.Main(declare)
}

func declare(app cdktf.App) {
	definitions, err := manifest.Load(manifest.Options{}, manifest.FS(crds))
	if err != nil {
		panic(err)
	}
	stack := newStack(app, "backups")
	definitions.AddDefinitionsTo(newStack(app, "definitions"), stack)

	namespace := namespacev1.NewNamespaceV1(stack, new("shop"), &namespacev1.NamespaceV1Config{
		Metadata: &meta.ClusterMetadata{Name: new("shop")},
	})
	backup := vaultv1.NewBackup(stack, new("orders"), &vaultv1.BackupConfig{
		Metadata: &crd.Metadata{Name: new("orders"), Namespace: namespace.Metadata().Name()},
		Spec: &vaultv1.BackupSpec{
			Source:   &vaultv1.BackupSpecSource{Service: new("orders-db"), Port: 5432},
			Schedule: new("30 2 * * *"),
			Mode:     new(vaultv1.BackupSpecModeIncremental),
		},
	})
	cdktf.NewTerraformOutput(stack, new("copies"), &cdktf.TerraformOutputConfig{Value: backup.Spec().Keep()})
}

func newStack(app cdktf.App, id string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, &id)
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	return stack
}
