package main

import (
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

// backupPod exports the cluster's objects in an init container, then uploads them. Only the
// export can reach the API server, and only the upload can read the repository's password.
// The same value would fit a Job or a Pod.
func backupPod(serviceAccount, scriptsConfigMap *string) *podspec.PodSpec {
	work := &volume.Volume{Name: new("work"), EmptyDir: &volume.EmptyDir{SizeLimit: new("1Gi")}}
	scripts := &volume.Volume{Name: new("scripts"), ConfigMap: &volume.ConfigMap{Name: scriptsConfigMap}}
	credentials := &volume.Volume{
		Name:   new("credentials"),
		Secret: &volume.Secret{SecretName: new("restic"), DefaultMode: new("0440")},
	}
	apiAccess := &volume.Volume{
		Name: new("api-access"),
		Projected: []*volume.Projected{{Sources: []*volume.Projection{
			{ServiceAccountToken: &volume.ServiceAccountTokenProjection{Path: new("token"), ExpirationSeconds: new(1800.0)}},
			{ConfigMap: []*volume.ConfigMapProjection{{Name: new("kube-root-ca.crt")}}},
		}}},
	}

	restricted := &podspec.SecurityContext{
		RunAsNonRoot:             new(true),
		AllowPrivilegeEscalation: new(false),
		ReadOnlyRootFilesystem:   new(true),
		Capabilities:             &podspec.Capabilities{Drop: tf.List("ALL")},
	}
	resources := &podspec.Resources{
		Requests: tf.Map(map[string]string{"cpu": "100m", "memory": "128Mi"}),
		Limits:   tf.Map(map[string]string{"memory": "512Mi"}),
	}

	export := &podspec.Container{
		Name:    new("export"),
		Image:   new("alpine/k8s:1.34.1"),
		Command: tf.List("sh", "/scripts/export.sh"),
		Env: []*podspec.Env{
			{Name: new("KINDS"), Value: new("configmaps services deployments statefulsets")},
			{Name: new("EXPORT_DIR"), Value: new("/work/export")},
			{Name: new("HOME"), Value: new("/work")},
		},
		VolumeMount: []*podspec.VolumeMount{
			{Name: work.Name, MountPath: new("/work")},
			{Name: scripts.Name, MountPath: new("/scripts"), ReadOnly: new(true)},
			{Name: apiAccess.Name, MountPath: new("/var/run/secrets/kubernetes.io/serviceaccount"), ReadOnly: new(true)},
		},
		Resources:       resources,
		SecurityContext: restricted,
	}
	upload := &podspec.Container{
		Name:  new("upload"),
		Image: new("restic/restic:0.18.1"),
		Args:  tf.List("backup", "--no-cache", "--host=cluster", "/work/export"),
		Env: []*podspec.Env{
			{Name: new("RESTIC_REPOSITORY_FILE"), Value: new("/credentials/repository")},
			{Name: new("RESTIC_PASSWORD_FILE"), Value: new("/credentials/password")},
			{Name: new("TMPDIR"), Value: new("/work")},
		},
		VolumeMount: []*podspec.VolumeMount{
			{Name: work.Name, MountPath: new("/work")},
			{Name: credentials.Name, MountPath: new("/credentials"), ReadOnly: new(true)},
		},
		Lifecycle: &podspec.Lifecycle{
			// Clear stale locks of earlier runs, and interrupt restic so that it releases its own.
			PostStart: shell("restic unlock --no-cache || true"),
			PreStop:   shell("kill -INT 1"),
		},
		Resources:       resources,
		SecurityContext: restricted,
	}

	return &podspec.PodSpec{
		ServiceAccountName:           serviceAccount,
		AutomountServiceAccountToken: new(false),
		RestartPolicy:                new(podspec.RestartPolicyNever),
		SecurityContext: &podspec.PodSecurityContext{
			RunAsNonRoot:   new(true),
			RunAsUser:      new("65532"),
			FsGroup:        new("65532"),
			SeccompProfile: &podspec.SeccompProfile{Type: new(podspec.SeccompProfileTypeRuntimeDefault)},
		},
		InitContainer: []*podspec.Container{export},
		Container:     []*podspec.Container{upload},
		Volume:        []*volume.Volume{work, scripts, credentials, apiAccess},
	}
}

func shell(command string) []*podspec.LifecycleHandler {
	return []*podspec.LifecycleHandler{{Exec: &podspec.Exec{Command: tf.List("sh", "-c", command)}}}
}
