package convert

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// TestEveryConstantThatWeWriteIsDeclared covers the values that no fixture has.
func TestEveryConstantThatWeWriteIsDeclared(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^\t(\w+) += (".*")$`)
	declared, read := map[string]string{}, map[string]bool{}
	readPackage := func(importPath string) {
		if read[importPath] {
			return
		}
		read[importPath] = true
		paths, err := filepath.Glob(testbed.Root(t, strings.TrimPrefix(importPath, module), "*.go"))
		require.NoError(t, err)
		for _, path := range paths {
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			for _, match := range declaration.FindAllStringSubmatch(string(source), -1) {
				declared[filepath.Base(importPath)+"."+match[1]] = match[2]
			}
		}
	}

	file, seen, checked := &goFile{imports: map[string]bool{}}, map[*schema.Struct]bool{}, 0
	var walk func(*schema.Struct)
	walk = func(plan *schema.Struct) {
		if plan == nil || seen[plan] {
			return
		}
		seen[plan] = true
		for _, field := range plan.Fields {
			for _, value := range fields.Facts(plan.Subject, field.Name).Enum {
				if name := file.constants(plan, field)(value); name != "" {
					readPackage(plan.Go.PkgPath())
					assert.Equal(t, fmt.Sprintf("%q", value), declared[name], name)
					checked++
				}
			}
			walk(field.Type.Innermost())
		}
	}
	for _, entry := range catalog.Resources {
		walk(schema.Of(entry.Config))
	}
	assert.Greater(t, checked, 100)
}
