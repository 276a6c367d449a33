package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"example.com/app/gen/google/computeinstance"
	"example.com/app/gen/google/containercluster"
	"example.com/app/gen/google/datagoogleproject"
	"example.com/app/gen/google/ephemeralgooglesecretmanagersecretversion"
	googlefunctions "example.com/app/gen/google/functions"
	googleprovider "example.com/app/gen/google/provider"
	"example.com/app/gen/google/sqluser"
	"example.com/app/gen/google/storagebucket"
	"example.com/app/gen/legacy/cronjobv1"
	"example.com/app/gen/legacy/jobspec"
	"example.com/app/gen/legacy/meta"
	"example.com/app/gen/legacy/podspec"
	"example.com/app/gen/legacy/podv1"
	legacyprovider "example.com/app/gen/legacy/provider"
	"github.com/kubesynth/kubesynth/tf"
)

func google(stack cdktf.TerraformStack) {
	googleprovider.NewGoogleProvider(stack, new("google"), &googleprovider.GoogleProviderConfig{DefaultLabels: tf.Map(map[string]string{"cost-center": "7"})})
	project := datagoogleproject.NewDataGoogleProject(stack, new("project"), nil)

	bucket := storagebucket.NewStorageBucket(stack, new("logs"), &storagebucket.StorageBucketConfig{
		Name: new(*project.ProjectId() + "-logs"), Location: googlefunctions.RegionFromZone(new("europe-west1-b")), ForceDestroy: new(false),
		LifecycleRule: []*storagebucket.StorageBucketLifecycleRule{{
			Action:    &storagebucket.StorageBucketLifecycleRuleAction{Type: new("Delete")},
			Condition: &storagebucket.StorageBucketLifecycleRuleCondition{Age: new(30.0)},
		}},
	})
	vm := computeinstance.NewComputeInstance(stack, new("vm"), &computeinstance.ComputeInstanceConfig{
		Name: new("vm"), MachineType: new("e2-small"), MetadataStartupScript: tf.Literal("echo ${HOME} > " + *bucket.Url() + "\n"),
		BootDisk: &computeinstance.ComputeInstanceBootDisk{InitializeParams: &computeinstance.ComputeInstanceBootDiskInitializeParams{Image: new("debian-12")}},
		NetworkInterface: []*computeinstance.ComputeInstanceNetworkInterface{{
			Network: new("default"), AccessConfig: []*computeinstance.ComputeInstanceNetworkInterfaceAccessConfig{{}},
		}},
	})
	cluster := containercluster.NewContainerCluster(stack, new("gke"), &containercluster.ContainerClusterConfig{Name: new("gke"), InitialNodeCount: new(1.0)})
	cluster.NodeConfig().ShieldedInstanceConfig().SetEnableSecureBoot(new(true))

	password := ephemeralgooglesecretmanagersecretversion.NewEphemeralGoogleSecretManagerSecretVersion(stack, new("password"),
		&ephemeralgooglesecretmanagersecretversion.EphemeralGoogleSecretManagerSecretVersionConfig{Secret: new("db")})
	sqluser.NewSqlUser(stack, new("user"), &sqluser.SqlUserConfig{Name: new("app"), Instance: new("db"), PasswordWo: password.SecretData(), PasswordWoVersion: new(1.0)})

	first := new(0.0)
	outputs(stack, map[string]any{
		"address": vm.NetworkInterface().Get(first).AccessConfig().Get(first).NatIp(),
		"age":     bucket.LifecycleRule().Get(first).Condition().Age(),
		"ca":      cluster.MasterAuth().ClusterCaCertificate(),
	})
}

// legacy gives one pod spec to two resources of Kubernetes 2.38.0, as only a shared type allows.
func legacy(restartPolicy string) func(cdktf.TerraformStack) {
	return func(stack cdktf.TerraformStack) {
		legacyprovider.NewKubernetesProvider(stack, new("k8s"), nil)
		pod := &podspec.PodSpec{
			RestartPolicy: &restartPolicy,
			Container:     []*podspec.Container{{Name: new("main"), Image: new("busybox"), ImagePullPolicy: new(podspec.ImagePullPolicyAlways)}},
		}
		podv1.NewPodV1(stack, new("pod"), &podv1.PodV1Config{Metadata: &meta.Metadata{Name: new("once")}, Spec: pod})
		cronjobv1.NewCronJobV1(stack, new("cron"), &cronjobv1.CronJobV1Config{
			Metadata: &meta.Metadata{Name: new("nightly")},
			Spec: &cronjobv1.CronJobV1Spec{Schedule: new("0 3 * * *"), JobTemplate: &cronjobv1.CronJobV1SpecJobTemplate{
				Metadata: &cronjobv1.CronJobV1SpecJobTemplateMetadata{},
				Spec: &jobspec.JobSpec{Template: &cronjobv1.CronJobV1SpecJobTemplateSpecTemplate{
					Metadata: &cronjobv1.CronJobV1SpecJobTemplateSpecTemplateMetadata{}, Spec: pod,
				}},
			}},
		})
	}
}
