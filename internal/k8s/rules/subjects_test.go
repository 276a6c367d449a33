package rules_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/facts"
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
	"github.com/kubesynth/kubesynth/kubernetes/datakubernetessecretv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/kubernetes/service"
	"github.com/kubesynth/kubesynth/tf"
)

// A misspelt kind or field would turn its rule off without a sound.
func TestDeclarationsNameRealBlocks(t *testing.T) {
	fields := map[string][]string{"*": nil}
	var visit func(plan *schema.Struct)
	visit = func(plan *schema.Struct) {
		kind := facts.Kind(plan.Subject)
		for _, field := range plan.Fields {
			fields[kind] = append(fields[kind], field.Name)
			if inner := field.Type.Innermost(); inner != nil {
				visit(inner)
			}
		}
	}
	visit(schema.Of(reflect.TypeFor[provider.KubernetesProviderConfig]()))
	for _, entry := range catalog.Resources {
		visit(schema.Of(entry.Config))
	}
	for _, entry := range catalog.DataSources {
		visit(schema.Of(entry.Config))
	}

	for rule, kinds := range rules.Declarations() {
		for _, kind := range kinds {
			_, exists := fields[kind]
			assert.True(t, exists, "%s is declared for %s", rule, kind)
		}
	}
	for _, enum := range facts.Enums {
		for kind := range strings.FieldsSeq(enum.Kinds) {
			assert.Subset(t, fields[kind], strings.Fields(enum.Fields), kind)
		}
	}
}

func TestAnUnversionedTwinHasTheSameRules(t *testing.T) {
	config := &service.ServiceConfig{Metadata: &meta.Metadata{Name: s("web")}, Spec: &service.ServiceSpec{}}
	assert.ErrorContains(t, config.Validate(), "[service-ports]")
}

func TestADataSourceGetsOnlyTheProvidersRules(t *testing.T) {
	config := &datakubernetessecretv1.DataKubernetesSecretV1Config{Metadata: &meta.Metadata{Name: s("a"), Namespace: s("")}}
	assert.NoError(t, config.Validate())
	config.Metadata.Name = s("A")
	assert.ErrorContains(t, config.Validate(), "[name]")
}

func TestProviderConfig(t *testing.T) {
	config := &provider.KubernetesProviderConfig{ConfigPath: s("a"), IgnoreLabels: jsii.Strings(`^example\.com/`)}
	assert.NoError(t, config.Validate())
	config.ConfigPaths, config.IgnoreLabels = jsii.Strings("b"), jsii.Strings("*")
	assert.ErrorContains(t, config.Validate(), "ConfigPath \"a\" cannot be set together with ConfigPaths")
	assert.ErrorContains(t, config.Validate(), "IgnoreLabels[0] \"*\" is not a regular expression")
}

func TestAProblemShowsNoSecretValue(t *testing.T) {
	secret := tf.Map(map[string]string{".dockerconfigjson": "hunter2!", "a/b": "hunter2!"})
	for _, config := range []*secretv1.SecretV1Config{
		{Data: secret}, {BinaryData: secret}, {DataWo: secret, DataWoRevision: jsii.Number(1)}, {BinaryDataWo: secret, BinaryDataWoRevision: jsii.Number(1)},
	} {
		config.Metadata, config.Type = &meta.Metadata{Name: s("a")}, s("kubernetes.io/dockerconfigjson")
		if err := config.Validate(); assert.Error(t, err) {
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}
