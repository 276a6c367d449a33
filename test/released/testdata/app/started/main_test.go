package main

import (
	"testing"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestGreetingRunsNightly(t *testing.T) {
	stack := tftest.Synth(t, declare)

	stack.Has(t, "kubernetes_cron_job_v1.greeting", &cronjobv1.CronJobV1Config{
		Spec: &cronjobv1.CronJobV1Spec{Schedule: new("0 3 * * *")},
	})
	stack.HasNoWarnings(t)
}
