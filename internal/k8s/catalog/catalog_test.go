package catalog_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// outline writes out a plan, without what only a Go type has.
func outline(plan *schema.Struct) (lines []string) {
	for _, field := range plan.Fields {
		flags := *field
		flags.Index, flags.Type, flags.Twin = 0, nil, nil
		line := fmt.Sprintf("%s %+v", plan.Subject, flags)
		for typ := field.Type; typ != nil; typ = typ.Elem {
			line += fmt.Sprint(" ", typ.Kind)
		}
		lines = append(lines, line)
		if inner := field.Type.Innermost(); inner != nil {
			lines = append(lines, outline(inner)...)
		}
	}
	return lines
}

func TestEveryDataSourceIsAKnownType(t *testing.T) {
	for name := range catalog.DataSources {
		assert.Contains(t, fields.OtherTypes, "data."+name)
	}
}

func TestTheTableOfFieldsAgreesWithTheConfigs(t *testing.T) {
	assert.Len(t, fields.Resources, len(catalog.Resources))
	for name, entry := range catalog.Resources {
		assert.Equal(t, outline(schema.Of(entry.Config)), outline(fields.ResourceOf(name).Root().Config), name)
	}
}
