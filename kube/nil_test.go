package kube_test

import (
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/policy"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestANilScopeIsAProblemAtItsLine(t *testing.T) {
	var stack *kube.Stack
	for rule, calls := range map[string][]func(cdktf.App){
		"kube-handle": {
			func(cdktf.App) { stack.Namespace("shop", kube.Restricted) },
			func(cdktf.App) { stack.EditProvider(nil) },
			func(cdktf.App) { kube.NewStack(nil, "main") },
			func(cdktf.App) { kube.In(stack, nil) },
		},
		"kube-argument": {
			func(cdktf.App) { kube.Forget(stack, "a.b") },
			func(cdktf.App) { kube.AllowDataLoss(nil, "a.b") },
			func(cdktf.App) { kube.HoldsData(nil) },
		},
		"misuse": {
			func(cdktf.App) { kube.StableAddresses(stack) },
			func(cdktf.App) { tf.DisableRules(nil, "name") },
			func(cdktf.App) { tf.FailOnWarnings(stack) },
			func(cdktf.App) { policy.External(stack, "Secret", "shop", "tls") },
			func(cdktf.App) { policy.AddRule(nil, "mine", nil) },
		},
	} {
		for _, call := range calls {
			assert.Contains(t, tftest.SynthFails(t, rule, call).Source, "nil_test.go:")
			var problems tf.Problems
			assert.ErrorAs(t, tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, call), &problems)
		}
	}
}

func TestEachMethodOfAClusterReportsANilStack(t *testing.T) {
	for method := range reflect.TypeFor[*kube.Cluster]().Methods() {
		call := reflect.ValueOf((*kube.Stack)(nil)).MethodByName(method.Name)
		var arguments []reflect.Value
		for in := range call.Type().Ins() {
			if in.Kind() != reflect.Slice {
				arguments = append(arguments, reflect.Zero(in))
			}
		}
		problem := tftest.SynthFails(t, "kube-handle", func(cdktf.App) { call.Call(arguments) })
		require.Equal(t, method.Name, problem.Field)
	}
}
