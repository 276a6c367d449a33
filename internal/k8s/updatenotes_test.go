package k8s

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUpdateNotes(t *testing.T) {
	for _, c := range []struct{ subject, field, note string }{
		{"kubernetes_deployment_v1.spec", "min_ready_seconds", ""},
		{"data.kubernetes_secret_v1", "type", ""},
		{"kubernetes_priority_class", "value", "Changing this replaces the resource."},
		{"kubernetes_stateful_set_v1.spec", "revision_history_limit", "Setting or changing this replaces the resource. Removing this keeps the old value."},
		{"kubernetes_storage_class_v1", "reclaim_policy", "Setting, changing or removing this is ignored on a deployed object."},
		{"kubernetes_ingress_class_v1.spec", "controller", "Changing this fails on a deployed object."},
		{"kubernetes_service_v1.spec.port", "target_port",
			"Removing this keeps the old value. If it is not set, it may take its value from the item that had the same index before."},
	} {
		assert.Equal(t, c.note, updateNote(c.subject, c.field), "%s.%s", c.subject, c.field)
	}
	assert.Contains(t, updateNote("volume.ClaimResources", "requests"), "StatefulSet.spec.volume_claim_template")
}
