package check

import (
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
)

// Allowance accepts a rule's findings: all of them, or those at an address.
type Allowance struct{ rule, address string }

// ParseAllowance reads RULE or RULE:ADDRESS.
func ParseAllowance(text string) (Allowance, error) {
	rule, address, hasAddress := strings.Cut(text, ":")
	switch nearest := diag.Nearest(rule, check.Names()); {
	case hasAddress && address == "":
		return Allowance{}, fmt.Errorf("%q has no address after its colon", text)
	case check.Lookup(rule) != nil:
		return Allowance{rule, address}, nil
	case nearest != "":
		return Allowance{}, fmt.Errorf("no rule is named %q; did you mean %q?", rule, nearest)
	default:
		return Allowance{}, fmt.Errorf("no rule is named %q; use the name in brackets in a finding", rule)
	}
}

// covers takes the address of a resource or a module for all the instances in it.
func (a Allowance) covers(finding diag.Finding) bool {
	rest, within := strings.CutPrefix(finding.Subject, a.address)
	return a.rule == finding.Rule && within && (a.address == "" || rest == "" || rest[0] == '[' || rest[0] == '.')
}
