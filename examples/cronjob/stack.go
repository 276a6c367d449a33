package main

import (
	_ "embed"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/clusterrole"
	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/kubernetes/clusterrolebindingv1"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/jobspec"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/kubernetes/serviceaccountv1"
	"github.com/kubesynth/kubesynth/tf"
)

//go:embed export.sh
var exportScript string

func newBackupStack(scope constructs.Construct, id string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(scope, &id)
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	labels := tf.Map(map[string]string{"app.kubernetes.io/name": "nightly-backup"})

	namespace := namespacev1.NewNamespaceV1(stack, new("namespace"), &namespacev1.NamespaceV1Config{
		Metadata: &meta.ClusterMetadata{Name: new("backup"), Labels: labels},
	})
	// The namespace's name is a reference, so Terraform creates the namespace first.
	named := func(name string) *meta.Metadata {
		return &meta.Metadata{Name: &name, Namespace: namespace.Metadata().Name(), Labels: labels}
	}

	account := serviceaccountv1.NewServiceAccountV1(stack, new("account"), &serviceaccountv1.ServiceAccountV1Config{
		Metadata: named("backup"),
	})
	reader := clusterrole.NewClusterRole(stack, new("reader"), &clusterrole.ClusterRoleConfig{
		Metadata: &meta.ClusterMetadata{Name: new("backup-reader"), Labels: labels},
		Rule: []*rbac.ClusterRule{
			{ApiGroups: tf.List(""), Resources: tf.List("configmaps", "services"), Verbs: tf.List("get", "list")},
			{ApiGroups: tf.List("apps"), Resources: tf.List("deployments", "statefulsets"), Verbs: tf.List("get", "list")},
		},
	})
	binding := clusterrolebindingv1.NewClusterRoleBindingV1(stack, new("binding"), &clusterrolebindingv1.ClusterRoleBindingV1Config{
		Metadata: &meta.ClusterMetadata{Name: new("backup-reader"), Labels: labels},
		RoleRef: &rbac.RoleRef{
			ApiGroup: new("rbac.authorization.k8s.io"),
			Kind:     new(rbac.RoleRefKindClusterRole),
			Name:     reader.Metadata().Name(),
		},
		Subject: []*rbac.Subject{{
			Kind:      new(rbac.SubjectKindServiceAccount),
			Name:      account.Metadata().Name(),
			Namespace: account.Metadata().Namespace(),
		}},
	})

	scripts := configmapv1.NewConfigMapV1(stack, new("scripts"), &configmapv1.ConfigMapV1Config{
		Metadata: named("backup-scripts"),
		// Literal leaves the script's ${VARIABLES} to the shell. Terraform would evaluate them.
		Data: &map[string]*string{"export.sh": tf.Literal(exportScript)},
	})

	nightly := cronjobv1.NewCronJobV1(stack, new("nightly"), &cronjobv1.CronJobV1Config{
		DependsOn: &[]cdktf.ITerraformDependable{binding},
		Metadata:  named("nightly-backup"),
		Spec: &cronjobv1.CronJobV1Spec{
			Schedule:                new("30 2 * * *"),
			Timezone:                new("Etc/UTC"),
			ConcurrencyPolicy:       new(cronjobv1.ConcurrencyPolicyForbid),
			StartingDeadlineSeconds: new(3600.0),
			JobTemplate: &cronjobv1.CronJobV1SpecJobTemplate{
				Metadata: &meta.Metadata{Labels: labels},
				Spec: &jobspec.JobSpec{
					BackoffLimit:          new(2.0),
					ActiveDeadlineSeconds: new(1800.0),
					Template: &jobspec.PodTemplate{
						Metadata: &jobspec.PodMetadata{Labels: labels},
						Spec:     backupPod(account.Metadata().Name(), scripts.Metadata().Name()),
					},
				},
			},
		},
	})

	cdktf.NewTerraformOutput(stack, new("cron_job"), &cdktf.TerraformOutputConfig{Value: nightly.Id()})
	return stack
}
