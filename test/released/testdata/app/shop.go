package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"example.com/app/gen/kubernetes/configmapv1"
	"example.com/app/gen/kubernetes/datakubernetesconfigmapv1"
	token "example.com/app/gen/kubernetes/ephemeralkubernetestokenrequestv1"
	"example.com/app/gen/kubernetes/functions"
	"example.com/app/gen/kubernetes/meta"
	"example.com/app/gen/kubernetes/provider"
	"example.com/app/gen/random/pet"
	random "example.com/app/gen/random/provider"
	"example.com/app/gen/settings"
	ownmeta "github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/kubernetes/serviceaccountv1"
	"github.com/kubesynth/kubesynth/tf"
)

// declareShop uses the packages that the release generated, and refers to the other stack.
func declareShop(app cdktf.App, account *serviceaccountv1.ServiceAccountV1) {
	stack := cdktf.NewTerraformStack(app, new("shop"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	second := provider.NewKubernetesProvider(stack, new("second"), &provider.KubernetesProviderConfig{Alias: new("second")})
	second.SetIgnoreLabels(tf.List("^ignored$"))
	random.NewRandomProvider(stack, new("random"), nil)
	namespace := account.Metadata().Namespace()

	mascot := pet.NewPet(stack, new("mascot"), &pet.PetConfig{Length: new(3.0)})
	mascot.SetSeparator(new("_"))

	module := settings.NewSettings(stack, new("settings"), &settings.SettingsConfig{
		Namespace: namespace,
		Queues:    map[string]*settings.SettingsQueues{"orders": {Workers: new(2.0)}},
	})
	module.SetTier(new("large"))

	flags := datakubernetesconfigmapv1.NewDataKubernetesConfigMapV1(stack, new("flags"), &datakubernetesconfigmapv1.DataKubernetesConfigMapV1Config{
		Metadata: &datakubernetesconfigmapv1.DataKubernetesConfigMapV1Metadata{Name: new("flags"), Namespace: namespace},
	})
	decoded := functions.ManifestDecode(tf.Literal("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: inner\n"))

	summary := configmapv1.NewConfigMapV1(stack, new("summary"), &configmapv1.ConfigMapV1Config{
		Provider:  second,
		DependsOn: &[]cdktf.ITerraformDependable{module},
		Metadata:  &meta.Metadata{Name: new("summary"), Namespace: namespace},
		Data: &map[string]*string{
			"mascot":   mascot.Id(),
			"settings": module.NameOutput().AsString(),
			"added":    flags.Data().Lookup(new("added")),
			"kind":     decoded.Get("kind").AsString(),
		},
	})
	summary.Metadata().SetLabels(tf.Map(map[string]string{"set": "later"}))
	summary.AddOverride(new("data.overridden"), mascot.Separator())
	cdktf.NewTerraformOutput(stack, new("summary_name"), &cdktf.TerraformOutputConfig{Value: summary.Metadata().Name()})

	// The token is written to the cluster and stays out of the state.
	request := token.NewEphemeralKubernetesTokenRequestV1(stack, new("request"), &token.EphemeralKubernetesTokenRequestV1Config{
		Metadata: &token.EphemeralKubernetesTokenRequestV1Metadata{Name: account.Metadata().Name(), Namespace: namespace},
		Spec:     &token.EphemeralKubernetesTokenRequestV1Spec{ExpirationSeconds: new(600.0)},
	})
	secretv1.NewSecretV1(stack, new("token"), &secretv1.SecretV1Config{
		Metadata:       &ownmeta.Metadata{Name: new("ci-token"), Namespace: namespace},
		DataWo:         &map[string]*string{"token": request.Token()},
		DataWoRevision: new(1.0),
	})
}
