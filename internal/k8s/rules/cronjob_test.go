package rules_test

import (
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/kubernetes/jobspec"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

var s = jsii.String

// cronJob is a valid config, with handles on the parts that tests change.
type cronJob struct {
	*cronjobv1.CronJobV1Config
	pod  *podspec.PodSpec
	main *podspec.Container
	conf *volume.Volume
}

func newCronJob() cronJob {
	main := &podspec.Container{
		Name: s("main"), Image: s("busybox:1.36"), Command: jsii.Strings("sh", "-c", "date"),
		Env:         []*podspec.Env{{Name: s("A"), Value: s("1")}, {Name: s("B"), Value: s("2")}, {Name: s("C"), Value: s("3")}},
		Resources:   &podspec.Resources{Limits: tf.Map(map[string]string{"cpu": "500m", "memory": "128Mi"})},
		VolumeMount: []*podspec.VolumeMount{{Name: s("conf"), MountPath: s("/etc/conf"), ReadOnly: jsii.Bool(true)}, {Name: s("tmp"), MountPath: s("/tmp")}},
	}
	conf := &volume.Volume{Name: s("conf"), ConfigMap: &volume.ConfigMap{Name: s("conf"), DefaultMode: s("0440")}}
	pod := &podspec.PodSpec{
		RestartPolicy: s(podspec.RestartPolicyNever),
		Container:     []*podspec.Container{main},
		Volume:        []*volume.Volume{conf, {Name: s("tmp"), EmptyDir: &volume.EmptyDir{}}},
	}
	return cronJob{&cronjobv1.CronJobV1Config{
		Metadata: &meta.Metadata{Name: s("job-1"), Namespace: s("batch"), Labels: tf.Map(map[string]string{"app": "job-1", "tier": "batch"})},
		Spec: &cronjobv1.CronJobV1Spec{
			Schedule: s("*/5 * * * *"), ConcurrencyPolicy: s("Forbid"),
			JobTemplate: &cronjobv1.CronJobV1SpecJobTemplate{
				Metadata: &meta.Metadata{},
				Spec:     &jobspec.JobSpec{BackoffLimit: jsii.Number(2), Template: &jobspec.PodTemplate{Metadata: &jobspec.PodMetadata{}, Spec: pod}},
			},
		},
	}, pod, main, conf}
}

const podPath = "Spec.JobTemplate.Spec.Template.Spec."

func TestFaultyCronJobs(t *testing.T) {
	require.Empty(t, problemsOf(newCronJob().CronJobV1Config))
	fieldRef := func(path string) *podspec.ValueFrom {
		return &podspec.ValueFrom{FieldRef: &podspec.FieldRef{FieldPath: s(path)}}
	}
	for _, test := range []struct {
		rule, field, says string
		change            func(c cronJob)
	}{
		{"cron-schedule", "Spec.Schedule", "above maximum (59)", func(c cronJob) { c.Spec.Schedule = s("61 * * * *") }},
		{"enum", "Spec.ConcurrencyPolicy", `Did you mean "Forbid"?`, func(c cronJob) { c.Spec.ConcurrencyPolicy = s("forbid") }},
		{"enum", "DnsPolicy", `"ClusterFirst"`, func(c cronJob) { c.pod.DnsPolicy = s("Cluster") }},
		{"file-mode", "Volume[0].ConfigMap.DefaultMode", "leading zero", func(c cronJob) { c.conf.ConfigMap.DefaultMode = s("644") }},
		{"volume-item", "Volume[0].ConfigMap.Items[0].Path", "relative", func(c cronJob) {
			c.conf.ConfigMap.Items = []*volume.KeyToPath{{Key: s("x"), Path: s("../x")}}
		}},
		{"token-expiry", "Volume[0].Projected[0].Sources[0].ServiceAccountToken.ExpirationSeconds", "from 600", func(c cronJob) {
			token := &volume.ServiceAccountTokenProjection{Path: s("token"), ExpirationSeconds: jsii.Number(60)}
			*c.conf = volume.Volume{Name: s("conf"), Projected: []*volume.Projected{{Sources: []*volume.Projection{{ServiceAccountToken: token}}}}}
		}},
		{"container-port", "Container[0].Port[0].Name", "at most 15", func(c cronJob) {
			c.main.Port = []*podspec.Port{{ContainerPort: jsii.Number(80), Name: s("sixteen-letters1")}}
		}},
		{"labels", `Metadata.Labels["app"]`, "label value", func(c cronJob) { (*c.Metadata.Labels)["app"] = s("my job") }},
		{"template-reference", "Container[0].Command[0]", "tf.Literal", func(c cronJob) { c.main.Command = jsii.Strings("echo ${HOME}") }},

		{"cron-time-zone", "Spec.Timezone", "IANA", func(c cronJob) { c.Spec.Timezone = s("Mars/Base") }},
		{"job-name", "Metadata.Name", "at most 52", func(c cronJob) { c.Metadata.Name = s(strings.Repeat("a", 53)) }},
		{"job-restart-policy", "RestartPolicy", `"OnFailure"`, func(c cronJob) { c.pod.RestartPolicy = s("Always") }},
		{"pod-dns", "DnsConfig.Nameservers", `DnsPolicy "None"`, func(c cronJob) { c.pod.DnsPolicy = s("None") }},
		{"pod-containers", "Container", "at least one", func(c cronJob) { c.pod.Container = nil }},
		{"container-image", "Container[0].Image", "is required", func(c cronJob) { c.main.Image = nil }},
		{"container-name", "Container[1].Name", "Container[0]", func(c cronJob) { c.pod.Container = append(c.pod.Container, c.main) }},
		{"container-name", "Container[0].Name", "lowercase", func(c cronJob) { c.main.Name = s("Main") }},
		{"mount-volume", "Container[0].VolumeMount[0].Name", `Did you mean "conf"?`, func(c cronJob) { c.main.VolumeMount[0].Name = s("config") }},
		{"mount-path", "Container[0].VolumeMount[1].MountPath", "VolumeMount[0]", func(c cronJob) { c.main.VolumeMount[0].MountPath = s("/tmp") }},
		{"volume-name", "Volume[2].Name", "Volume[0]", func(c cronJob) { c.pod.Volume = append(c.pod.Volume, c.conf) }},
		{"volume-source", "Volume[0].EmptyDir", "with ConfigMap", func(c cronJob) { c.conf.EmptyDir = &volume.EmptyDir{} }},
		{"resource-quantity", `Container[0].Resources.Limits["memory"]`, `"128Mi"`, func(c cronJob) { (*c.main.Resources.Limits)["memory"] = s("128MB") }},
		{"request-limit", `Container[0].Resources.Requests["cpu"]`, `"500m"`, func(c cronJob) { c.main.Resources.Requests = tf.Map(map[string]string{"cpu": "1"}) }},
		{"env-source", "Container[0].Env[0].ValueFrom", "with Value", func(c cronJob) { c.main.Env[0].ValueFrom = fieldRef("metadata.name") }},
		{"field-ref", "Container[0].Env[0].ValueFrom.FieldRef.FieldPath", `Did you mean "metadata.name"?`, func(c cronJob) {
			c.main.Env[0] = &podspec.Env{Name: s("A"), ValueFrom: fieldRef("metadata.nam")}
		}},
		{"handler", "Container[0].LivenessProbe", "Exec, HttpGet, TcpSocket, Grpc", func(c cronJob) { c.main.LivenessProbe = &podspec.Probe{} }},
		{"probe-timing", "Container[0].LivenessProbe.SuccessThreshold", "must be 1", func(c cronJob) {
			c.main.LivenessProbe = &podspec.Probe{Exec: &podspec.Exec{Command: jsii.Strings("true")}, SuccessThreshold: jsii.Number(2)}
		}},
		{"toleration", "Toleration[0].Value", `"Exists"`, func(c cronJob) {
			c.pod.Toleration = []*podspec.Toleration{{Key: s("a"), Operator: s("Exists"), Value: s("b")}}
		}},
		{"privilege-escalation", "Container[0].SecurityContext.Privileged", "AllowPrivilegeEscalation", func(c cronJob) {
			c.main.SecurityContext = &podspec.SecurityContext{Privileged: jsii.Bool(true), AllowPrivilegeEscalation: jsii.Bool(false)}
		}},
		{"enum", "Container[0].ImagePullPolicy", `Did you mean "Always"?`, func(c cronJob) { c.main.ImagePullPolicy = s("always") }},

		{"volume-dropped", "Volume[0].Local", "PersistentVolume", func(c cronJob) { *c.conf = volume.Volume{Name: s("conf"), Local: &volume.Local{Path: s("/a")}} }},
		{"volume-dropped", "Volume[0].CephFs", "PersistentVolume", func(c cronJob) {
			*c.conf = volume.Volume{Name: s("conf"), CephFs: &volume.CephFs{Monitors: jsii.Strings("a")}}
		}},
	} {
		t.Run(test.rule+" "+test.field, func(t *testing.T) {
			c := newCronJob()
			test.change(c)
			var problems tf.Problems
			require.ErrorAs(t, c.Validate(), &problems)
			require.Len(t, problems, 1)
			assert.Equal(t, test.rule, problems[0].Rule)
			assert.Equal(t, test.field, strings.TrimPrefix(problems[0].Field, podPath))
			assert.ErrorContains(t, problems[0], test.says)
		})
	}
}

func TestATrapThatNoValueMendsIsAnError(t *testing.T) {
	c := newCronJob()
	c.pod.SecurityContext = &podspec.PodSecurityContext{RunAsNonRoot: jsii.Bool(true), SeccompProfile: &podspec.SeccompProfile{}}
	c.main.SecurityContext = &podspec.SecurityContext{}

	assert.EqualError(t, c.Validate(), podPath+`SecurityContext.SeccompProfile.Type is not set, so the provider sends "Unconfined", `+
		`which turns seccomp off. Set it to "RuntimeDefault", or to "Unconfined" if that is meant. [seccomp-unconfined]`)
}

func TestExpressionsAndDynamicBlocksPass(t *testing.T) {
	c := newCronJob()
	c.Spec.Schedule = s("${var.schedule}")
	c.Metadata.Name = s("${var.prefix}-job")
	c.Metadata.Labels = tf.Map(map[string]string{"${var.key}": "${var.value}"})
	c.main.SecurityContext = &podspec.SecurityContext{Privileged: jsii.Bool(true), AllowPrivilegeEscalation: tf.Bool("${var.escalate}")}
	c.main.LivenessProbe = &podspec.Probe{Exec: tf.Expr[*podspec.Exec]("${var.exec}")}
	c.pod.Volume = []*volume.Volume{tf.Dynamic("${var.volumes}", func(tf.Iterator) *volume.Volume {
		return &volume.Volume{Name: s("${var.name}"), EmptyDir: &volume.EmptyDir{}}
	})}
	assert.Empty(t, problemsOf(c.CronJobV1Config))
}

func TestTheContentOfADynamicBlockIsChecked(t *testing.T) {
	c := newCronJob()
	c.main.VolumeMount = []*podspec.VolumeMount{tf.Dynamic("${var.mounts}", func(tf.Iterator) *podspec.VolumeMount {
		return &podspec.VolumeMount{Name: s("missing"), MountPath: s("${var.path}")}
	})}
	assert.ErrorContains(t, c.Validate(), "[mount-volume]")
}

func BenchmarkValidateCronJob(b *testing.B) {
	c := newCronJob()
	b.ReportAllocs()
	for b.Loop() {
		if err := c.Validate(); err != nil {
			b.Fatal(err)
		}
	}
}
