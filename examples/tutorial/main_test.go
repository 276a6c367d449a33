package main

import (
	"testing"

	"github.com/kubesynth/kubesynth/tftest"
)

func TestTwoPodsServeThePage(t *testing.T) {
	stack := tftest.Synth(t, declare)
	objects := stack.Objects()

	objects.HasValue(t, `Deployment["hello/web"].spec.replicas`, 2)
	objects.HasValue(t, `Ingress["hello/web"].spec.rules[0].host`, "hello.example.com")
	stack.HasNoWarnings(t)
}
