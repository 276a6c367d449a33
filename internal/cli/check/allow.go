package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
)

// Allowance accepts a rule's findings: all of them, or those at an address.
type Allowance struct{ rule, address string }

// ParseAllowance reads RULE or RULE:ADDRESS.
func ParseAllowance(text string) (Allowance, error) {
	rule, address, hasAddress := strings.Cut(text, ":")
	if hasAddress && address == "" {
		return Allowance{}, fmt.Errorf("%q has no address after its colon", text)
	}
	return Allowance{rule, address}, nil
}

// checkAllowances returns an error for one that names neither a rule of ours nor one of the program's.
func (o *Options) checkAllowances(settings inspect.Settings) error {
	names := append(slices.Sorted(maps.Keys(inspect.Rules())), settings.OwnRules()...)
	for _, allowance := range o.Allow {
		switch nearest := diag.Nearest(allowance.rule, names); {
		case slices.Contains(names, allowance.rule):
		case nearest != "":
			return fmt.Errorf("--allow: no rule is named %q; did you mean %q?", allowance.rule, nearest)
		default:
			return fmt.Errorf("--allow: no rule is named %q; use the name in brackets in a finding", allowance.rule)
		}
	}
	return nil
}

// covers takes the address of a resource or a module for all the instances in it.
func (a Allowance) covers(finding diag.Finding) bool {
	rest, within := strings.CutPrefix(finding.Subject, a.address)
	return a.rule == finding.Rule && within && (a.address == "" || rest == "" || rest[0] == '[' || rest[0] == '.')
}
