package helm

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBlankLinesAfterADocumentAreNoChange(t *testing.T) {
	const document = "---\n# Source: a/templates/b.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: it}\ndata:\n  a: |+\n    b\n\n    c\n"
	objects := ObjectsIn(document+document+"\n\n"+document+"  \n", "default", nil)
	require.Len(t, objects, 3)
	for _, o := range objects {
		assert.Equal(t, "b\n\nc\n", o.text("data", "a"))
	}
}
