package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	request "github.com/kubesynth/kubesynth/kubernetes/ephemeralkubernetestokenrequestv1"
	"github.com/kubesynth/kubesynth/kubernetes/functions"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/tf"
)

func ephemeral(stack cdktf.TerraformStack) {
	provider.NewKubernetesProvider(stack, new("k8s"), nil)
	token := request.NewEphemeralKubernetesTokenRequestV1(stack, new("token"), &request.EphemeralKubernetesTokenRequestV1Config{
		Metadata: &request.EphemeralKubernetesTokenRequestV1Metadata{Name: new("ci"), Namespace: new("default")},
		Spec:     &request.EphemeralKubernetesTokenRequestV1Spec{ExpirationSeconds: new(600.0)},
	})
	secretv1.NewSecretV1(stack, new("secret"), &secretv1.SecretV1Config{
		Metadata:       &meta.Metadata{Name: new("ci-token")},
		DataWo:         &map[string]*string{"token": token.Token()},
		DataWoRevision: new(1.0),
		DependsOn:      &[]cdktf.ITerraformDependable{token},
	})
}

func manifestFunctions(stack cdktf.TerraformStack) {
	provider.NewKubernetesProvider(stack, new("k8s"), nil)
	const manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: first}\ndata: {script: 'echo \"${HOME}\"'}\n"
	decoded := functions.ManifestDecode(tf.Literal(manifest))
	outputs(stack, map[string]any{
		"script": decoded.Get("data").Get("script"),
		"second": functions.ManifestDecodeMulti(tf.Literal(manifest + "---\n" + manifest)).Index(1).Get("kind"),
		"encoded": functions.ManifestEncode(map[string]any{
			"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": decoded.Get("metadata").Get("name")},
		}),
	})
}
