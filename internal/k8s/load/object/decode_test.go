package object

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatALaterKubernetesHasNamesOurVersionAndTheWayOn(t *testing.T) {
	for text, want := range map[string]string{
		"{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {workloadRef: {name: a}}}":     "PodSpec has no such field in Kubernetes 1.34",
		"{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {schedulingGroup: {name: a}}}": "PodSpec has no such field in Kubernetes 1.34",
		"{apiVersion: apps/v1, kind: Rollout, metadata: {name: a}}":                            "Kubernetes 1.34 has no kind Rollout in apps/v1",
	} {
		objects, faults := Read("app.yaml", strings.NewReader(text))
		if len(objects) > 0 {
			faults = append(faults, objects[0].Unknown[0].Fault)
		}
		require.Len(t, faults, 1, text)
		assert.Contains(t, faults[0].Message, want)
		assert.Contains(t, faults[0].Message, "kubernetes_manifest")
	}
}
