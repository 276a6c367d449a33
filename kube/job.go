package kube

import (
	"encoding/json"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/kubernetes/jobspec"
	"github.com/kubesynth/kubesynth/kubernetes/jobv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
)

// Job is a handle to a Job. It also has the methods of [Object] and [Workload].
type Job struct {
	Object[*jobv1.JobV1Config, *jobv1.JobV1]
	Workload
}

// Job declares a Job. An apply waits up to ten minutes for it to finish. A Job cannot change, so a
// change to its spec, or to the data that it reads, replaces it and runs it again.
func (ns Namespace) Job(name string, template Template) Job {
	defer lock()()
	w, t := ns.newWorkload("Job", name, template)
	w.finish = func(config any) { fingerprint(config.(*jobv1.JobV1Config).Spec) }
	object := create(w.object, jobv1.NewJobV1, &jobv1.JobV1Config{
		Metadata: w.labelledMetadata(),
		Spec:     w.jobSpec(),
		Timeouts: &jobv1.JobV1Timeouts{Create: new("10m"), Update: new("10m")},
	})
	return Job{object, w.complete(t)}
}

// fingerprint makes each change replace a Job. By itself the provider does that for some fields, and
// drops a change to the others. The template's name is among the first, and Kubernetes ignores it.
func fingerprint(spec *jobspec.JobSpec) {
	if spec == nil || spec.Template == nil || spec.Template.Metadata == nil {
		return
	}
	metadata := spec.Template.Metadata
	encoded, _ := json.Marshal(spec.ToTerraform()) // It is JSON data.
	mark := hashOf(tokens.Elide(string(encoded)))
	if metadata.Annotations != nil && (*metadata.Annotations)[fields.DataDigest] != nil {
		mark += *(*metadata.Annotations)[fields.DataDigest]
	}
	metadata.Name = &mark
}

// CronJob is a handle to a CronJob. It also has the methods of [Object] and [Workload].
type CronJob struct {
	Object[*cronjobv1.CronJobV1Config, *cronjobv1.CronJobV1]
	Workload
}

// CronJob declares a CronJob. The schedule is five cron fields or a word such as "@daily", in the
// time zone of the cluster's control plane.
func (ns Namespace) CronJob(name, schedule string, template Template) CronJob {
	defer lock()()
	w, t := ns.newWorkload("CronJob", name, template)
	t.to("Spec.Schedule", "schedule")
	object := create(w.object, cronjobv1.NewCronJobV1, &cronjobv1.CronJobV1Config{
		Metadata: w.labelledMetadata(),
		Spec: &cronjobv1.CronJobV1Spec{
			Schedule:    text(schedule),
			JobTemplate: &cronjobv1.CronJobV1SpecJobTemplate{Metadata: &meta.Metadata{Labels: w.labels()}, Spec: w.jobSpec()},
		},
	})
	return CronJob{object, w.complete(t)}
}

func (w *workload) jobSpec() *jobspec.JobSpec {
	w.spec.RestartPolicy = new("Never")
	return &jobspec.JobSpec{
		CompletionMode: new("NonIndexed"), // Left unset, it would keep its last value.
		Template: &jobspec.PodTemplate{
			Metadata: &jobspec.PodMetadata{Labels: w.templateMetadata.Labels, Annotations: w.templateMetadata.Annotations},
			Spec:     w.spec,
		},
	}
}
