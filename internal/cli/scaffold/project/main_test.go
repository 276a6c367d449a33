package main

import (
	"testing"

	"github.com/kubesynth/kubesynth/tftest"
)

func TestGreetingRunsNightly(t *testing.T) {
	stack := tftest.Synth(t, declare)

	stack.Objects().HasValue(t, `CronJob["hello/greeting"].spec.schedule`, "0 3 * * *")
	stack.HasNoWarnings(t)
}
