package atsynth_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	deployment "github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	autoscaler "github.com/kubesynth/kubesynth/kubernetes/horizontalpodautoscalerv2"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	account "github.com/kubesynth/kubesynth/kubernetes/serviceaccountv1"
	service "github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

func TestMain(m *testing.M) {
	defer jsii.Close()
	m.Run()
}

// shop is a sound app of typed resources that refer to each other.
type shop struct {
	stack      cdktf.TerraformStack
	namespace  *string
	login      *secretv1.SecretV1
	account    *account.ServiceAccountV1
	web        *deployment.DeploymentV1
	service    *service.ServiceV1
	autoscaler *autoscaler.HorizontalPodAutoscalerV2
}

func (s *shop) named(name string) *meta.Metadata {
	return &meta.Metadata{Name: &name, Namespace: s.namespace}
}

func (s *shop) container() *podspec.ContainerOutputReference {
	return s.web.Spec().Template().Spec().Container().Get(new(0.0))
}

func newShop(app cdktf.App) *shop {
	s := &shop{stack: cdktf.NewTerraformStack(app, new("shop"))}
	provider.NewKubernetesProvider(s.stack, new("kubernetes"), nil)
	s.namespace = namespacev1.NewNamespaceV1(s.stack, new("namespace"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{
		Name: new("shop"), Labels: tf.Map(map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}),
	}}).Metadata().Name()
	settings := configmapv1.NewConfigMapV1(s.stack, new("settings"), &configmapv1.ConfigMapV1Config{Metadata: s.named("settings"), Data: tf.Map(map[string]string{"LOG_LEVEL": "info"})})
	s.login = secretv1.NewSecretV1(s.stack, new("login"), &secretv1.SecretV1Config{Metadata: s.named("login"), Data: tf.Map(map[string]string{"password": "hunter2"})})
	s.account = account.NewServiceAccountV1(s.stack, new("account"), &account.ServiceAccountV1Config{Metadata: s.named("storefront")})
	labels := tf.Map(map[string]string{"app": "web"})
	s.web = deployment.NewDeploymentV1(s.stack, new("web"), &deployment.DeploymentV1Config{Metadata: s.named("web"), Spec: &deployment.DeploymentV1Spec{
		Selector: &meta.LabelSelector{MatchLabels: labels},
		Template: &deployment.DeploymentV1SpecTemplate{Metadata: &deployment.DeploymentV1SpecTemplateMetadata{Labels: labels}, Spec: &podspec.PodSpec{
			ServiceAccountName: s.account.Metadata().Name(),
			SecurityContext:    &podspec.PodSecurityContext{RunAsNonRoot: new(true), SeccompProfile: &podspec.SeccompProfile{Type: new("RuntimeDefault")}},
			Container: []*podspec.Container{{
				Name: new("web"), Image: new("example.com/shop:1"),
				Port:      []*podspec.Port{{Name: new("http"), ContainerPort: new(8080.0)}},
				Resources: &podspec.Resources{Requests: tf.Map(map[string]string{"cpu": "100m"})},
				Env: []*podspec.Env{
					{Name: new("LEVEL"), ValueFrom: &podspec.ValueFrom{ConfigMapKeyRef: &podspec.ConfigMapKeyRef{Name: settings.Metadata().Name(), Key: new("LOG_LEVEL")}}},
					{Name: new("PASSWORD"), ValueFrom: &podspec.ValueFrom{SecretKeyRef: &podspec.SecretKeyRef{Name: s.login.Metadata().Name(), Key: new("password")}}},
				},
				SecurityContext: &podspec.SecurityContext{RunAsNonRoot: new(true), AllowPrivilegeEscalation: new(false), Capabilities: &podspec.Capabilities{Drop: tf.List("ALL")}},
			}},
		}},
	}})
	s.service = service.NewServiceV1(s.stack, new("service"), &service.ServiceV1Config{Metadata: s.named("web"), Spec: &service.ServiceV1Spec{
		Selector: s.web.Spec().Selector().MatchLabels(),
		Port:     []*service.ServiceV1SpecPort{{Port: new(80.0), TargetPort: new("http")}},
	}})
	s.autoscaler = autoscaler.NewHorizontalPodAutoscalerV2(s.stack, new("autoscaler"), &autoscaler.HorizontalPodAutoscalerV2Config{
		Metadata: s.named("web"),
		Spec: &autoscaler.HorizontalPodAutoscalerV2Spec{MaxReplicas: new(5.0), ScaleTargetRef: &autoscaler.HorizontalPodAutoscalerV2SpecScaleTargetRef{
			ApiVersion: new("apps/v1"), Kind: new("Deployment"), Name: s.web.Metadata().Name(),
		}},
	})
	return s
}

func TestMistakesInAShopOfTypedResources(t *testing.T) {
	for name, c := range map[string]struct {
		want    []string
		mistake func(*shop)
	}{
		"none":                   {nil, func(*shop) {}},
		"a selector misses":      {[]string{"warning selects-nothing"}, func(s *shop) { s.service.Spec().SetSelector(tf.Map(map[string]string{"app": "wbe"})) }},
		"a target port":          {[]string{"warning target-port"}, func(s *shop) { s.service.Spec().Port().Get(new(0.0)).SetTargetPort(new("htpp")) }},
		"a key":                  {[]string{"error missing-key"}, func(s *shop) { s.container().Env().Get(new(0.0)).ValueFrom().ConfigMapKeyRef().SetKey(new("LEVEL")) }},
		"an account":             {[]string{"error account-token"}, func(s *shop) { s.web.Spec().Template().Spec().SetServiceAccountName(new("storfront")) }},
		"a Secret's namespace":   {[]string{"warning missing-object"}, func(s *shop) { s.login.Metadata().ResetNamespace() }},
		"an autoscaler's target": {[]string{"warning missing-object"}, func(s *shop) { s.autoscaler.Spec().ScaleTargetRef().SetName(new("webb")) }},
		"fixed replicas":         {[]string{"error autoscaler-fixed-replicas"}, func(s *shop) { s.web.Spec().SetReplicas(new("3")) }},
		"ignored replicas": {nil, func(s *shop) {
			s.web.Spec().SetReplicas(new("3"))
			s.web.SetLifecycle(&cdktf.TerraformResourceLifecycle{IgnoreChanges: []string{"spec[0].replicas"}})
		}},
		"no request": {[]string{"warning autoscaler-requests"}, func(s *shop) { s.container().ResetResources() }},
		"an account whose pods choose": {[]string{"warning missing-object"}, func(s *shop) {
			s.web.Spec().Template().Spec().SetServiceAccountName(new("storfront"))
			s.web.Spec().Template().Spec().SetAutomountServiceAccountToken(new(false))
		}},
		"a container that may be root": {[]string{"error pod-security"}, func(s *shop) { s.container().SecurityContext().SetRunAsNonRoot(new(false)) }},
		"a container that inherits":    {nil, func(s *shop) { s.container().SecurityContext().ResetRunAsNonRoot() }},
		"an unknown value": {nil, func(s *shop) {
			s.container().SecurityContext().SetRunAsNonRoot(tf.Bool("${terraform.workspace != null}"))
		}},
		"a second Service": {[]string{"error declared-twice"}, func(s *shop) {
			service.NewServiceV1(s.stack, new("twin"), &service.ServiceV1Config{Metadata: s.named("web"), Spec: s.service.SpecInput()})
		}},
		"an account refers to its token": {[]string{"error apply-order"}, func(s *shop) {
			token := &secretv1.SecretV1Config{Metadata: s.named("token"), Type: new("kubernetes.io/service-account-token")}
			token.Metadata.Annotations = tf.Map(map[string]string{"kubernetes.io/service-account.name": "storefront"})
			s.account.PutSecret([]*account.ServiceAccountV1Secret{{Name: secretv1.NewSecretV1(s.stack, new("token"), token).Metadata().Name()}})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			outdir := t.TempDir()
			var got []string
			err := tf.Run(&cdktf.AppConfig{Outdir: &outdir}, func(app cdktf.App) { c.mistake(newShop(app)) })
			problems, _ := errors.AsType[tf.Problems](err)
			for _, problem := range problems {
				got = append(got, "error "+problem.Rule)
			}
			if err == nil {
				summary, err := os.ReadFile(filepath.Join(outdir, "manifest.json"))
				require.NoError(t, err)
				for _, match := range regexp.MustCompile(`\[([a-z-]+)\]"`).FindAllStringSubmatch(string(summary), -1) {
					got = append(got, "warning "+match[1])
				}
			}
			assert.Equal(t, c.want, got, err)
		})
	}
}
