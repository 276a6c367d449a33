package rollout

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/base/secret"
)

func TestALogIsMaskedBeforeItIsReworded(t *testing.T) {
	x := &explanation{mask: secret.Mask([]string{"planted\tmarker", "planted\x1bmarker"})}
	assert.Equal(t, "key:    (sensitive) (sensitive)", x.safe("key:\tplanted\tmarker planted\x1bmarker"))
}
