package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/shell"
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

// Allows reports whether a rule's finding at an address is accepted. The address of a resource or a module stands for all the instances in it.
func (a *App) Allows(rule, address string) (allowed bool) {
	for _, each := range a.options.Allow {
		rest, within := strings.CutPrefix(address, each.address)
		if each.rule == rule && within && (each.address == "" || rest == "" || rest[0] == '[' || rest[0] == '.') {
			a.used.Store(each, true)
			allowed = true
		}
	}
	return allowed
}

// Unused returns a line for each allowance that has accepted nothing.
func (a *App) Unused() (notices string) {
	for _, each := range a.options.Allow {
		if _, used := a.used.Load(each); !used {
			notices += "notice: --allow " + diag.Line(shell.Join(strings.TrimSuffix(each.rule+":"+each.address, ":"))) + " matches no finding\n"
		}
	}
	return notices
}
