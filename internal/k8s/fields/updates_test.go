package fields

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUpdateOf(t *testing.T) {
	assert.Equal(t, InPlace, UpdateOf("kubernetes_deployment_v1", "spec.template.spec.container.image").Change)
	assert.Equal(t, Replaces, UpdateOf("kubernetes_deployment_v1", "spec.selector.match_labels").Change)
	assert.Equal(t, Refused, UpdateOf("kubernetes_daemonset", "spec.selector.match_labels").Change)
	assert.Equal(t, Stays, UpdateOf("kubernetes_ingress_v1", "spec.ingress_class_name").Remove)
	assert.Equal(t, Replaces, UpdateOf("kubernetes_stateful_set_v1", "spec.revision_history_limit").Set)
	assert.Equal(t, Ignored, UpdateOf("kubernetes_stateful_set", "spec.volume_claim_template.spec.resources.requests").Change)
	assert.True(t, UpdateOf("kubernetes_service", "spec.port.target_port").Inherited)
	assert.Zero(t, UpdateOf("google_storage_bucket", "name"))
}
