package kube

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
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
	w.finish = func(config any) { fingerprint(config.(*jobv1.JobV1Config)) }
	object := create(w.object, jobv1.NewJobV1, &jobv1.JobV1Config{
		Metadata: w.labelledMetadata(),
		Spec:     w.jobSpec(),
		Timeouts: &jobv1.JobV1Timeouts{Create: new("10m"), Update: new("10m")},
	})
	return Job{object, w.complete(t)}
}

// Attempts says how a Job, or each run of a CronJob, is tried.
type Attempts struct {
	// Retries is how often a failed pod is followed by another: by default 6, and never for [None].
	Retries int
	// Deadline is how long all the tries may take together.
	Deadline time.Duration
	// Parallelism is how many pods run at once, and Completions how many must succeed: by default one, and as many.
	Parallelism, Completions int
	// Lifetime is how long Kubernetes keeps the Job once it has ended. A deploy runs a [Job] again that is gone.
	Lifetime time.Duration
}

// Attempts sets how the Job is tried. An apply waits for it up to its deadline.
func (j Job) Attempts(a Attempts) {
	defer lock()()
	w, t := j.call("Attempts")
	config := w.base.(*jobv1.JobV1Config)
	if a.write(t.under("Spec"), config.Spec); a.Deadline > jobTimeout {
		config.Timeouts = &jobv1.JobV1Timeouts{Create: new(a.Deadline.String()), Update: new(a.Deadline.String())}
	}
}

const jobTimeout = 10 * time.Minute

// Attempts sets how each of the CronJob's runs is tried.
func (c CronJob) Attempts(a Attempts) {
	defer lock()()
	w, t := c.call("Attempts")
	a.write(t.under("Spec.JobTemplate.Spec"), w.base.(*cronjobv1.CronJobV1Config).Spec.JobTemplate.Spec)
}

func (a Attempts) write(t cursor, spec *jobspec.JobSpec) {
	if !t.once("attempts", fmt.Sprintf("%+v", a)) {
		return
	}
	t.maps("BackoffLimit=Retries", "Parallelism", "Completions")
	spec.BackoffLimit, spec.Parallelism, spec.Completions = count(a.Retries), number(a.Parallelism), number(cmp.Or(a.Completions, max(a.Parallelism, 0)))
	spec.ActiveDeadlineSeconds = t.to("ActiveDeadlineSeconds", "Deadline").seconds(a.Deadline)
	if seconds := t.to("TtlSecondsAfterFinished", "Lifetime").seconds(a.Lifetime); seconds != nil {
		spec.TtlSecondsAfterFinished = digits(int(*seconds))
	}
	t.object.rebuild()
}

// fingerprint makes each change replace a Job. By itself the provider does that for some fields, and
// drops a change to the others. The template's name is among the first, and Kubernetes ignores it.
func fingerprint(config *jobv1.JobV1Config) {
	spec := config.Spec
	if spec == nil || spec.Template == nil || spec.Template.Metadata == nil {
		return
	}
	metadata := spec.Template.Metadata
	encoded, _ := json.Marshal(spec.ToTerraform()) // It is JSON data.
	mark := hashOf(tokens.Elide(string(encoded)))
	if metadata.Annotations != nil && (*metadata.Annotations)[fields.DataDigest] != nil {
		mark += *(*metadata.Annotations)[fields.DataDigest]
	}
	if config.Metadata != nil && config.Metadata.GenerateName != nil { // The provider then refuses a name here.
		metadata.GenerateName = &mark
	} else {
		metadata.Name = &mark
	}
}

// CronJob is a handle to a CronJob. It also has the methods of [Object] and [Workload].
type CronJob struct {
	Object[*cronjobv1.CronJobV1Config, *cronjobv1.CronJobV1]
	Workload
}

// CronJob declares a CronJob. The schedule is five cron fields or a word such as "@daily", in the
// time zone of the cluster's control plane unless [CronJob.Schedule] names another.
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

// Schedule has the rest of when a CronJob runs.
type Schedule struct {
	// TimeZone is a name such as "Europe/Oslo".
	TimeZone string
	// Overlap says what becomes of a run that is due while the last one goes on. By default both run.
	Overlap Overlap
	// Suspend starts no further run.
	Suspend bool
	// StartWithin is how late a run may still start.
	StartWithin time.Duration
	// KeepSucceeded and KeepFailed are how many Jobs stay after their end: by default 3 and 1, and none for [None].
	KeepSucceeded, KeepFailed int
}

// Overlap is a value of [Schedule.Overlap].
type Overlap string

// Forbid skips the new run, and Replace stops the old one.
const (
	Forbid  Overlap = "Forbid"
	Replace Overlap = "Replace"
)

// Schedule sets the rest of when the CronJob runs.
func (c CronJob) Schedule(s Schedule) {
	defer lock()()
	w, t := c.call("Schedule")
	if t = t.under("Spec"); !t.once("schedule", fmt.Sprintf("%+v", s)) {
		return
	}
	t.maps("Timezone=TimeZone", "ConcurrencyPolicy=Overlap", "SuccessfulJobsHistoryLimit=KeepSucceeded", "FailedJobsHistoryLimit=KeepFailed")
	spec := w.base.(*cronjobv1.CronJobV1Config).Spec
	spec.Timezone, spec.ConcurrencyPolicy, spec.Suspend = text(s.TimeZone), text(string(s.Overlap)), flag(s.Suspend)
	spec.SuccessfulJobsHistoryLimit, spec.FailedJobsHistoryLimit = count(s.KeepSucceeded), count(s.KeepFailed)
	spec.StartingDeadlineSeconds = t.to("StartingDeadlineSeconds", "StartWithin").seconds(s.StartWithin)
	w.rebuild()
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
