package rewrite

import (
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func ourPackages(t *testing.T) map[string]string {
	t.Helper()
	available, err := load.GeneratedPackages(testbed.Root(t, "kubernetes"))
	require.NoError(t, err)
	return available
}

func TestDeprecatedPackagesAreThoseOfTheSchema(t *testing.T) {
	t.Parallel()
	available, schema := ourPackages(t), testbed.Schema(t, testbed.Kubernetes)
	for prefix, schemas := range map[string]map[string]*tfjson.Schema{"": schema.ResourceSchemas, "datakubernetes": schema.DataSourceSchemas} {
		for typ, schema := range schemas {
			name := prefix + strings.ReplaceAll(strings.TrimPrefix(typ, "kubernetes_"), "_", "")
			assert.Contains(t, available, name)
			assert.Equal(t, schema.Block.Deprecated, isDeprecated(name, available), typ)
		}
	}
}

func TestEveryOfficialNameLeadsToItsPackage(t *testing.T) {
	t.Parallel()
	root := filepath.Join(testbed.Peer(t, "2.38.0"), "generated", "hashicorp", "kubernetes")
	files, err := filepath.Glob(filepath.Join(root, "*", "[A-Z]*.go"))
	require.NoError(t, err)
	require.Greater(t, len(files), 5000)
	available := ourPackages(t)
	for _, file := range files {
		want := filepath.Base(filepath.Dir(file))
		if strings.HasPrefix(want, "podsecuritypolicy") {
			want = ""
		}
		assert.Equal(t, want, packageHolding(strings.TrimSuffix(filepath.Base(file), ".go"), available), file)
	}
}
