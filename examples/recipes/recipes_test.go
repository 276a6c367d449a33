package recipes

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/policy"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

type environment struct {
	name, context string
	replicas      int
}

func declare(app cdktf.App) {
	for _, env := range []environment{{"staging", "staging-cluster", 1}, {"prod", "prod-cluster", 4}} {
		stack := kube.NewStack(app, env.name)
		stack.EditProvider(func(config *provider.KubernetesProviderConfig) {
			config.ConfigPath, config.ConfigContext = new("~/.kube/config"), &env.context
		})
		ns := stack.Namespace("shop", kube.Restricted)
		ns.Deployment("web", kube.Container{Image: "registry.example.com/shop:1.8.2"}).Replicas(env.replicas)
	}
}

func TestEnvironments(t *testing.T) {
	prod := tftest.SynthApp(t, declare).Stack(t, "prod")
	prod.HasValue(t, "provider.kubernetes.config_context", "prod-cluster")
	prod.Objects().HasValue(t, `Deployment["shop/web"].spec.replicas`, 4)
	prod.HasNoWarnings(t)
}

func TestSecrets(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		stack := kube.NewStack(app, "prod")
		ns := stack.Namespace("shop", kube.Restricted)
		login := ns.WriteOnlySecret("db", 1, map[string]string{"password": stack.SensitiveVariable("db_password")})
		payments := ns.ExistingSecret("payments")
		ns.Deployment("web", kube.Container{
			Image:   "registry.example.com/shop:1.8.2",
			EnvKeys: kube.EnvKeys{"DB_PASSWORD": login.Key("password"), "API_KEY": payments.Key("key")},
		})
	})
	stack.HasValue(t, "kubernetes_secret_v1.secret_shop_db.data_wo.password", "${var.db_password}")
	stack.HasCount(t, "kubernetes_secret_v1", 1)
	stack.HasNoWarnings(t)
}

func TestImageTag(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		stack := kube.NewStack(app, "prod")
		ns := stack.Namespace("shop", kube.Restricted)
		tag := cdktf.NewTerraformVariable(stack, new("tag"), &cdktf.TerraformVariableConfig{Type: new("string")})
		ns.Deployment("web", kube.Container{Image: "registry.example.com/shop:" + *tag.StringValue()})
	})
	stack.HasValue(t, "kubernetes_deployment_v1.deployment_shop_web.spec.template.spec.container[0].image", "registry.example.com/shop:${var.tag}")
}

func TestCredentialsAndState(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		stack := kube.NewStack(app, "prod")
		token := stack.SensitiveVariable("cluster_token")
		stack.EditProvider(func(config *provider.KubernetesProviderConfig) {
			config.Host, config.Token = new("https://cluster.example.com"), &token
			config.ClusterCaCertificate = cdktf.Fn_File(new("/etc/deploy/ca.crt"))
		})
		cdktf.NewS3Backend(stack, &cdktf.S3BackendConfig{Bucket: new("example-state"), Key: new("shop/prod"), Region: new("eu-west-1")})
	})
	stack.Has(t, "provider.kubernetes", map[string]any{"token": "${var.cluster_token}", "cluster_ca_certificate": `${file("/etc/deploy/ca.crt")}`})
	stack.HasValue(t, "terraform.backend.s3.key", "shop/prod")
}

// Enforce adds the company's rules to an app.
func Enforce(app cdktf.App) {
	tf.FailOnWarnings(app)
	policy.AddRule(app, "our-registry", func(objects []*policy.Object, report *policy.Report) {
		for _, object := range objects {
			for _, container := range object.Containers() {
				if image, _ := container.Get("image").Text(); !strings.HasPrefix(image, "registry.example.com/") {
					report.Error(container.Get("image"), "is not from our registry", "Mirror it.")
				}
			}
		}
	})
}

func TestPolicies(t *testing.T) {
	tftest.SynthApp(t, func(app cdktf.App) {
		Enforce(app)
		declare(app)
	})
	tftest.SynthFails(t, "our-registry", func(app cdktf.App) {
		Enforce(app)
		kube.NewStack(app, "test").Namespace("shop", kube.Restricted).Job("tool", kube.Container{Image: "busybox:1.36"})
	})
}
