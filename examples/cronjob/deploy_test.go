package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

const (
	namespacePath   = "/api/v1/namespaces/backup"
	cronJobPath     = "/apis/batch/v1/namespaces/backup/cronjobs/nightly-backup"
	clusterRolePath = "/apis/rbac.authorization.k8s.io/v1/clusterroles/backup-reader"
)

func TestProgramSaysWhereItWrote(t *testing.T) {
	outdir := t.TempDir()
	run := testbed.NewUserModule(t).Command("run", "github.com/kubesynth/kubesynth/examples/cronjob")
	run.Env = append(run.Env, "CDKTF_OUTDIR="+outdir)

	file := filepath.Join(outdir, "stacks", "backup", "cdk.tf.json")
	assert.Equal(t, "Wrote "+file+"\n", testbed.Run(t, run))
	assert.FileExists(t, file)
}

func TestCdktfSynth(t *testing.T) {
	outdir := t.TempDir()
	project := testbed.NewProject(t, "cdktf", ".", nil)
	testbed.Run(t, testbed.Command(t, project.Dir, "cdktf", "synth", "--app=./app", "--output", outdir))

	written, err := os.ReadFile(filepath.Join(outdir, "stacks", "backup", "cdk.tf.json"))
	require.NoError(t, err)
	assert.Contains(t, string(written), `"schedule": "30 2 * * *"`)
}

func TestDeployAndDestroy(t *testing.T) {
	cluster := testbed.StartCluster(t)
	// cdktn is the CLI of CDK Terrain, the fork of cdktf.
	for _, cli := range []string{"cdktf", "cdktn"} {
		t.Run(cli, func(t *testing.T) {
			project := testbed.NewProject(t, cli, ".", cluster)
			assert.Contains(t, project.Deploy(), "cron_job = backup/nightly-backup")

			checkCronJob(t, cluster)
			checkAccess(t, cluster)
			checkScript(t, cluster)
			assert.Empty(t, testbed.Changes(project.Stack("backup").Plan()), "a second plan")

			project.Destroy()
			for _, path := range []string{cronJobPath, clusterRolePath, namespacePath} {
				status, _ := cluster.Do(t, http.MethodGet, path, nil)
				assert.Equal(t, http.StatusNotFound, status, path)
			}
		})
	}
}

func checkCronJob(t *testing.T, cluster *testbed.Cluster) {
	t.Helper()
	var cronJob batchv1.CronJob
	cluster.Get(t, cronJobPath, &cronJob)
	assert.Equal(t, "30 2 * * *", cronJob.Spec.Schedule)
	assert.Equal(t, batchv1.ForbidConcurrent, cronJob.Spec.ConcurrencyPolicy)

	spec := cronJob.Spec.JobTemplate.Spec.Template.Spec
	assert.Equal(t, "backup", spec.ServiceAccountName)
	require.Len(t, spec.InitContainers, 1)
	require.Len(t, spec.Containers, 1)
	assert.Equal(t, []string{"sh", "/scripts/export.sh"}, spec.InitContainers[0].Command)
	assert.Equal(t, []string{"sh", "-c", "kill -INT 1"}, spec.Containers[0].Lifecycle.PreStop.Exec.Command)
	assert.Equal(t, new(true), spec.Containers[0].SecurityContext.RunAsNonRoot)

	require.Len(t, spec.Volumes, 4)
	assert.Equal(t, "1Gi", spec.Volumes[0].EmptyDir.SizeLimit.String())
	assert.Equal(t, "backup-scripts", spec.Volumes[1].ConfigMap.Name)
	assert.Equal(t, new(int32(0o440)), spec.Volumes[2].Secret.DefaultMode)
	assert.Equal(t, new(int64(1800)), spec.Volumes[3].Projected.Sources[0].ServiceAccountToken.ExpirationSeconds)
}

func checkAccess(t *testing.T, cluster *testbed.Cluster) {
	t.Helper()
	var role rbacv1.ClusterRole
	cluster.Get(t, clusterRolePath, &role)
	assert.Equal(t, []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"configmaps", "services"}, Verbs: []string{"get", "list"}},
		{APIGroups: []string{"apps"}, Resources: []string{"deployments", "statefulsets"}, Verbs: []string{"get", "list"}},
	}, role.Rules)
}

// checkScript runs the deployed script with the init container's variables and the job's own
// service account, since no kubelet is there to start the pod.
func checkScript(t *testing.T, cluster *testbed.Cluster) {
	t.Helper()
	var scripts corev1.ConfigMap
	cluster.Get(t, namespacePath+"/configmaps/backup-scripts", &scripts)
	require.Equal(t, exportScript, scripts.Data["export.sh"])
	var cronJob batchv1.CronJob
	cluster.Get(t, cronJobPath, &cronJob)

	dir := t.TempDir()
	token := strings.TrimSpace(cluster.Kubectl(t, "create", "token", "backup", "--namespace=backup"))
	script := testbed.Command(t, dir, "sh", "-c", scripts.Data["export.sh"])
	for _, variable := range cronJob.Spec.JobTemplate.Spec.Template.Spec.InitContainers[0].Env {
		script.Env = append(script.Env, variable.Name+"="+strings.Replace(variable.Value, "/work", dir, 1))
	}
	script.Env = append(script.Env, "KUBECONFIG="+cluster.KubeconfigFor(t, token))
	testbed.Run(t, script)

	exported, err := os.ReadFile(filepath.Join(dir, "export", "configmaps.yaml"))
	require.NoError(t, err)
	assert.Contains(t, string(exported), "name: backup-scripts")
	assert.FileExists(t, filepath.Join(dir, "export", "statefulsets.yaml"))
}
