package manifest_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/manifest"
)

func TestLookupSaysWhatIsWrong(t *testing.T) {
	set := mustLoad(t, manifest.Options{}, manifest.Files("testdata"))
	for name, want := range map[string]string{
		"absent": `the input has no Service named "absent"`,
		"web":    `Service "web" could be v1/Service shop/web or v1/Service default/web; write it in full`,
		"nearby": "Service default/nearby is a kubernetes_manifest, so its config is a *manifest.ManifestConfig, not a *servicev1.ServiceV1Config",
	} {
		_, err := manifest.Lookup[servicev1.ServiceV1Config](set, "Service", name)
		assert.EqualError(t, err, want)
	}
	service, err := manifest.Lookup[servicev1.ServiceV1Config](set, "v1/Service", "default/web")
	require.NoError(t, err)
	assert.Equal(t, "ExternalName", *service.Spec.Type)
}

func TestFindSuggestsANearMatch(t *testing.T) {
	set := mustLoad(t, manifest.Options{}, manifest.Files("testdata/typed"))
	for _, test := range []struct{ kind, name, want string }{
		{"cronjob", "backup", `the input has no cronjob named "backup"; did you mean CronJob "backup"?`},
		{"CronJob", "bakup", `the input has no CronJob named "bakup"; did you mean CronJob "backup"?`},
		{"CronJobs", "shp/backup", `the input has no CronJobs named "shp/backup"; did you mean CronJob "shop/backup"?`},
		{"batch/v1/cronjob", "backup", `the input has no batch/v1/cronjob named "backup"; did you mean batch/v1/CronJob "backup"?`},
		{"Deployment", "bakup", `the input has no Deployment named "bakup"`},
		{"Widget", "backup", `the input has no Widget named "backup"`},
	} {
		_, err := set.Find(test.kind, test.name)
		assert.EqualError(t, err, test.want)
	}
}

func TestAddToFollowsChanges(t *testing.T) {
	set := mustLoad(t, manifest.Options{}, manifest.Files("testdata/typed"))
	set.Objects = slices.DeleteFunc(set.Objects, func(o *manifest.Object) bool { return o.Kind != "CronJob" && o.Kind != "Namespace" })
	slices.Reverse(set.Objects)
	backup, err := manifest.Lookup[cronjobv1.CronJobV1Config](set, "CronJob", "backup")
	require.NoError(t, err)
	backup.Spec.Schedule = new("0 4 * * *")

	stack := cdktf.NewTerraformStack(cdktf.Testing_App(nil), new("shop"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	backup.DependsOn = &[]cdktf.ITerraformDependable{cdktf.NewDataResource(stack, new("first"), &cdktf.DataConfig{})}
	resources := set.AddTo(stack)
	assert.IsType(t, &cronjobv1.CronJobV1{}, resources[find(t, set, "CronJob", "backup")])
	assert.Len(t, *backup.DependsOn, 1)

	var synthesized struct {
		Resource map[string]map[string]struct {
			DependsOn []string `json:"depends_on"`
			Spec      struct{ Schedule string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(*cdktf.Testing_Synth(stack, nil)), &synthesized))
	job := synthesized.Resource["kubernetes_cron_job_v1"]["cronjob_shop_backup"]
	assert.Equal(t, "0 4 * * *", job.Spec.Schedule)
	assert.Equal(t, []string{"terraform_data.first", "kubernetes_namespace_v1.namespace_shop"}, job.DependsOn)
}
