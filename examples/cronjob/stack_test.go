package main

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tftest"
	"github.com/kubesynth/kubesynth/volume"
)

const pod = "kubernetes_cron_job_v1.nightly.spec.job_template.spec.template.spec"

func declare(app cdktf.App) { newBackupStack(app, "backup") }

func TestBackupRunsNightly(t *testing.T) {
	t.Parallel()
	stack := tftest.Synth(t, declare)

	stack.Has(t, "kubernetes_cron_job_v1", &cronjobv1.CronJobV1Config{
		Spec: &cronjobv1.CronJobV1Spec{Schedule: new("30 2 * * *"), ConcurrencyPolicy: new("Forbid")},
	})
	stack.HasCount(t, "kubernetes_cron_job_v1", 1)
	stack.HasOutput(t, "cron_job", "${kubernetes_cron_job_v1.nightly.id}")
	stack.HasNoWarnings(t)
}

func TestSecretsStayApart(t *testing.T) {
	t.Parallel()
	stack := tftest.Synth(t, declare)

	stack.Lacks(t, "kubernetes_secret_v1", nil)
	stack.HasValue(t, pod, &podspec.PodSpec{
		AutomountServiceAccountToken: new(false),
		Volume:                       []*volume.Volume{{Secret: &volume.Secret{DefaultMode: new("0440")}}},
	})
	assert.Equal(t, []any{
		map[string]any{"name": "work", "mount_path": "/work"},
		map[string]any{"name": "credentials", "mount_path": "/credentials", "read_only": true},
	}, stack.Value(t, pod+".container[0].volume_mount"))
}

func TestReferencesTieTheObjectsTogether(t *testing.T) {
	t.Parallel()
	stack := tftest.Synth(t, declare)

	assert.Equal(t, "${kubernetes_service_account_v1.account.metadata[0].name}", stack.Value(t, pod+".service_account_name"))
	assert.Equal(t, "${kubernetes_config_map_v1.scripts.metadata[0].name}", stack.Value(t, pod+".volume[1].config_map.name"))
	assert.Equal(t, "${kubernetes_cluster_role.reader.metadata[0].name}",
		stack.Value(t, "kubernetes_cluster_role_binding_v1.binding.role_ref.name"))
	assert.Equal(t, []any{"kubernetes_cluster_role_binding_v1.binding"}, stack.Value(t, "kubernetes_cron_job_v1.nightly.depends_on"))
	assert.Contains(t, stack.Value(t, `kubernetes_config_map_v1.scripts.data["export.sh"]`), `for kind in $${KINDS}; do`)
}

func TestWholeStack(t *testing.T) {
	t.Parallel()
	tftest.Synth(t, declare).MatchesGolden(t, "testdata/backup.json")
}

func TestTerraformAcceptsTheStack(t *testing.T) {
	testbed.Setenv(t)
	stack := tftest.Synth(t, declare)
	stack.Validates(t)

	plan := stack.Plan(t, nil)
	plan.HasValue(t, "kubernetes_cron_job_v1.nightly.metadata.namespace", "backup")
	assert.Equal(t, exportScript, plan.Value(t, `kubernetes_config_map_v1.scripts.data["export.sh"]`))
}
