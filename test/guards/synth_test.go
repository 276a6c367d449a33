package guards

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/persistentvolumeclaimv1"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

// guarded returns the ids of the resources that have a key in the guard.
func guarded(t *testing.T, stack *tftest.Stack) (ids []string) {
	t.Helper()
	var document struct {
		Resource struct {
			Guards struct {
				Register struct {
					Keys map[string]bool `json:"for_each"`
				} `json:"kubesynth_data"`
			} `json:"terraform_data"`
		}
	}
	require.NoError(t, json.Unmarshal([]byte(stack.WithGuards().JSON()), &document))
	for _, key := range slices.Sorted(maps.Keys(document.Resource.Guards.Register.Keys)) {
		ids = append(ids, strings.FieldsFunc(key, func(r rune) bool { return r == '.' || r == ' ' })[1])
	}
	return ids
}

var web = kube.Container{Image: "app:1"}

func TestWhichNamespacesAreGuarded(t *testing.T) {
	app := tftest.SynthApp(t, func(app cdktf.App) {
		stack, other := kube.NewStack(app, "main"), kube.NewStack(app, "other")
		busy := func(name string) kube.Namespace {
			ns := stack.Namespace(name, kube.Restricted)
			ns.Deployment("web", web)
			return ns
		}
		busy("free")
		stack.Namespace("idle", kube.Restricted).ConfigMap("settings", nil)
		stack.Namespace("used-elsewhere", kube.Restricted)
		other.ExistingNamespace("used-elsewhere", kube.AsIs).CronJob("report", "@daily", web)
		mounting := busy("mounting")
		mounting.Job("copy", kube.Container{Image: "app:1", Mounts: kube.Mounts{"/data": mounting.ExistingClaim("data")}})
		persistentvolumeclaimv1.NewPersistentVolumeClaimV1(other, new("claim"), claimConfig(busy("data-elsewhere").Resource().Metadata().Name(), new("data"), "1Gi"))
	})
	assert.Equal(t, []string{"namespace_data-elsewhere", "namespace_idle", "namespace_mounting"}, guarded(t, app.Stack(t, "main")))

	for name, more := range map[string]func(*kube.Stack){
		"data in a namespace that only Terraform knows": func(stack *kube.Stack) {
			stack.ExistingNamespace(*cdktf.NewTerraformVariable(stack, new("where"), &cdktf.TerraformVariableConfig{}).StringValue(), kube.AsIs).SharedClaim("data", "1Gi")
		},
		"a forgotten object": func(stack *kube.Stack) { kube.Forget(stack, "kubernetes_manifest.database") },
	} {
		assert.Contains(t, guarded(t, tftest.Synth(t, inKubeStack(func(stack *kube.Stack) {
			stack.Namespace("shop", kube.Restricted).Deployment("web", web)
			more(stack)
		}))), "namespace_shop", name)
	}
}

func TestWhichCustomResourcesAskForStorage(t *testing.T) {
	for spec, asks := range map[string]bool{
		"{storage: {size: 1Gi}}": true,
		"{volume: {size: 1Gi}}":  true,
		"{storage: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce]}}}}":           true,
		"{instances: [{dataVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}}]}":      true,
		"{kafka: {storage: {type: jbod, volumes: [{type: persistent-claim, size: 100Gi}]}}}": true,
		"{persistence: {storage: 20Gi}}":                                                     true,
		"{values: {persistence: {enabled: true}}}":                                           true,
		"{forProvider: {allocatedStorage: 20}}":                                              true,
		"{diskSizeGb: 10}":                                                                   true,
		"{storageClassName: fast}":                                                           true,
		"{values: {persistence: {enabled: false, size: 8Gi}}}":                               false,
		"{storage: {type: ephemeral, size: 1Gi}}":                                            false,
		"{storage: {emptyDir: {sizeLimit: 1Gi}}}":                                            false,
		"{storage: {s3: {bucket: backups}}}":                                                 false,
		"{resources: {limits: {ephemeral-storage: 1Gi}}}":                                    false,
		"{privateKey: {size: 2048}}":                                                         false,
		"{volumes: [{name: a, configMap: {name: a}}]}":                                       false,
	} {
		set := load(t, fmt.Sprintf("{apiVersion: example.com/v1, kind: Thing, metadata: {name: it, namespace: shop}, spec: %s}", spec), manifest.Options{})
		stack := tftest.Synth(t, inPlainStack(func(stack cdktf.TerraformStack) { set.AddTo(stack) }))
		assert.Equal(t, asks, guarded(t, stack) != nil, spec)
	}
}

func TestWhatOtherLibrariesAndOverridesDeclareIsGuarded(t *testing.T) {
	stack := tftest.Synth(t, inPlainStack(func(stack cdktf.TerraformStack) {
		cdktf.NewTerraformResource(stack, new("disk"), &cdktf.TerraformResourceConfig{TerraformResourceType: new("kubernetes_persistent_volume")})
		stack.AddOverride(new("resource.kubernetes_persistent_volume_claim.raw.metadata"), []any{map[string]any{"name": "raw"}})
	}))
	assert.ElementsMatch(t, []string{"disk", "raw"}, guarded(t, stack))
}

func TestUnitTestsLeaveTheGuardsOut(t *testing.T) {
	var plain string
	stack := tftest.Synth(t, inKubeStack(func(stack *kube.Stack) {
		newShop("shop").declare(stack)
		kube.HoldsData(cdktf.NewDataResource(stack, new("bucket"), nil))
		kube.Forget(stack, "kubernetes_manifest.database")
		plain = *cdktf.Testing_Synth(stack.TerraformStack, nil)
	}))
	stack.HasCount(t, "terraform_data", 1)
	assert.NotRegexp(t, "kubesynth_|prevent_destroy|removed|import|locals", stack.JSON()+plain)
	stack.WithGuards().HasValue(t, "terraform_data.bucket.lifecycle.prevent_destroy", true)
}

func TestAWrongNameIsAProblemAtItsLine(t *testing.T) {
	const claim = "kubernetes_persistent_volume_claim_v1.persistentvolumeclaim_shop_files"
	with := func(call func(*kube.Stack)) program {
		return newShop("shop").with(func(s *shop) { s.more = call })
	}
	for given, suggestion := range map[string]string{
		"file": claim, "shop/files": claim, "PersistentVolumeClaim shop/files": claim, "persistentvolumeclaim_shop_files": claim,
		strings.Replace(claim, "claim_v1", "clam_v1", 1): claim,
		"": "", "module.db." + claim: "", claim + "[var.x]": "", "${file(\"x\")}\n": "",
	} {
		for _, call := range []func(cdktf.TerraformStack, string){kube.AllowDataLoss, kube.Forget} {
			problem := tftest.SynthFails(t, "guard-address", with(func(stack *kube.Stack) { call(stack, given) }))
			assert.Equal(t, suggestion, problem.Suggestion, given)
			assert.Contains(t, problem.Source, "synth_test.go:")
		}
	}
	assert.Equal(t, "is still declared", tftest.SynthFails(t, "guard-address", with(func(stack *kube.Stack) { kube.Forget(stack, claim) })).Message)
	tftest.SynthFails(t, "guard-address", with(func(stack *kube.Stack) { kube.Forget(stack, `kubernetes_manifest.gone["a"]`) }))
	tftest.SynthFails(t, "kube-argument", with(func(*kube.Stack) { kube.AllowDataLoss(nil, claim) }))
	tftest.SynthFails(t, "kube-argument", with(func(stack *kube.Stack) {
		kube.HoldsData(stack.ExistingNamespace("other", kube.AsIs).ExistingClaim("data").Resource())
	}))

	// It may be the name that an object had until now.
	tftest.Synth(t, with(func(stack *kube.Stack) { kube.AllowDataLoss(stack, strings.TrimSuffix(claim, "s")) })).HasWarning(t, `Did you mean "`+claim+`"?`)
	tftest.Synth(t, with(func(stack *kube.Stack) {
		tf.FailOnWarnings(stack)
		kube.AllowDataLoss(stack, claim)
	})).HasWarning(t, "[guard-lifted]")

	t.Setenv(guard.DestroyVariable, "mian")
	assert.Equal(t, "main", tftest.SynthFails(t, "guard-address", with(nil)).Suggestion)
}
