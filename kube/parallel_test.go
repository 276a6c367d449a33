package kube_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/tf"
)

// declareTeam shares the stack, the namespace and the database with the other teams.
func declareTeam(stack *kube.Stack, shop kube.Namespace, database kube.StatefulSet, name string) {
	secret := shop.Secret(name, map[string]string{"password": stack.SensitiveVariable("password")})
	container := server()
	container.EnvKeys = kube.EnvKeys{"PASSWORD": secret.Key("password")}
	web := shop.Deployment(name, container)
	service := web.Expose(80, "http")
	web.Edit(func(config *deploymentv1.DeploymentV1Config) {
		service.Annotate("edited", "true")
		config.Metadata.Annotations = &map[string]*string{"address": new(service.Address()), "service": service.Resource().Metadata().Name()}
	})
	web.Replicas(2)
	web.Grant(secret, kube.Get)
	web.AllowFrom("http", kube.CIDR("10.0.0.0/8"))
	shop.Ingress(name, kube.Routes{name + ".example.com": service}).Class("nginx")
	database.AllowFrom("http", web)
	database.Label(name, "client")
	shop.Isolate()
	kube.HoldsData(secret.Resource())
	stack.ExistingNamespace("default", kube.AsIs).ConfigMap(name, map[string]string{"a": "b"})
	stack.Namespace(stack.SensitiveVariable(name), kube.Baseline)
}

func TestParallelGoroutinesDeclareTheSameBytes(t *testing.T) {
	synthesize := func(start func(*sync.WaitGroup, func())) string {
		outdir := t.TempDir()
		require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir}, func(app cdktf.App) {
			stack, shop := shopIn(app)
			database := shop.StatefulSet("database", server())
			other := kube.NewStack(app, "other")
			var all sync.WaitGroup
			for i := range 8 {
				name := fmt.Sprint("team", i)
				start(&all, func() { declareTeam(stack, shop, database, name) })
				start(&all, func() {
					configMapIn(other, name, new("default"), "other-"+name).Id()
				})
			}
			all.Wait()
		}))
		text, err := os.ReadFile(filepath.Join(outdir, "stacks", "main", "cdk.tf.json"))
		require.NoError(t, err)
		return string(text)
	}
	inOrder := synthesize(func(_ *sync.WaitGroup, declare func()) { declare() })
	assert.Contains(t, inOrder, `"address": "team7.shop.svc:80"`)
	assert.Equal(t, inOrder, synthesize((*sync.WaitGroup).Go))
}
