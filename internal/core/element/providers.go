package element

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
)

// twinProvider returns the problem of a provider block whose name and alias an earlier one has.
func (run *inspection) twinProvider(e *Element) *diag.Finding {
	if e.keyword != "provider" {
		return nil
	}
	alias, known := e.alias()
	for _, earlier := range run.elements {
		if earlier == e || !known {
			break
		}
		if earlier.keyword != e.keyword || earlier.typeName != e.typeName {
			continue
		}
		if taken, known := earlier.alias(); known && taken == alias && run.isAttached(earlier) {
			return new(check.ProviderAlias.Finding("Alias", "does not tell this provider from "+earlier.path, "Give it an alias of its own, or use that one."))
		}
	}
	return nil
}

func (e *Element) alias() (alias string, known bool) {
	if given := metaArgument[*string](e, "Alias"); given != nil {
		alias = *given
	}
	return alias, len(e.overrides) == 0
}
