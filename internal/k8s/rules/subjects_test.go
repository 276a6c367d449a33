package rules_test

import (
	"reflect"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/kubernetes/datakubernetessecretv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	kubernetes "github.com/kubesynth/kubesynth/kubernetes/rules"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/kubernetes/service"
	"github.com/kubesynth/kubesynth/tf"
)

func TestAnUnversionedTwinHasTheSameRules(t *testing.T) {
	config := &service.ServiceConfig{Metadata: &meta.Metadata{Name: s("web")}, Spec: &service.ServiceSpec{}}
	assert.ErrorContains(t, config.Validate(), "[service-ports]")
}

// A package that was generated from an older provider may lack any field that a rule names.
func TestAFieldThatAVersionLacksIsNoFault(t *testing.T) {
	for subject := range schemas().subjects {
		marker := reflect.StructField{Name: "_", PkgPath: "older", Type: reflect.TypeFor[kubernetes.Kubernetes](), Tag: reflect.StructTag(`tf:"` + subject + `"`)}
		for _, problem := range problemsOf(reflect.New(reflect.StructOf([]reflect.StructField{marker})).Interface()) {
			assert.True(t, problem.Rule == "api-removed" || problem.Message == "is incomplete", "%s: %v", subject, problem)
		}
	}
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
