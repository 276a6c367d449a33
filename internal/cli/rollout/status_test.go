package rollout

import (
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

func TestOnlyTheProgramMayHoldARolloutBack(t *testing.T) {
	for field, live := range map[string]metav1.Object{
		"paused":  &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Paused: true}, Status: appsv1.DeploymentStatus{Replicas: 1, AvailableReplicas: 1}},
		"suspend": &batchv1.Job{Spec: batchv1.JobSpec{Suspend: new(true)}},
	} {
		for _, isDeclared := range []bool{true, false} {
			body := tree.FromData(map[string]any{"spec": map[string]any{field: isDeclared}})
			e := examination{view: newView(nil, nil), declared: model.NewObject(&model.Declaration{Resource: &inspect.Resource{}, Body: body})}
			assert.Equal(t, isDeclared, e.statusOf(live).done, field)
		}
	}
}
