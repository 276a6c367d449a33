// Package rewrite edits a program until it fits kubesynth's types.
//
// It rewrites the imports, type-checks the program against our packages, and mends each value that
// our stricter types refuse. One mend can uncover the next, so this repeats in rounds until nothing changes.
package rewrite

import (
	"context"
	"fmt"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
)

// maxRounds is far above what the deepest config needs, and only stops a rewrite that never settles.
const maxRounds = 100

// Run rewrites the program in memory. It returns the type check of the result, and the places that it refused to mend.
func Run(ctx context.Context, p *load.Program) (last *load.Round, refusals []load.Remark, err error) {
	available, err := p.RequireKubesynth(ctx)
	if err != nil {
		return nil, nil, err
	}
	changes, migrated := rewriteImports(p, available)
	if _, err := apply(p, changes); err != nil {
		return nil, nil, err
	}
	if err := p.LoadDependencies(ctx); err != nil {
		return nil, nil, err
	}
	if _, err := apply(p, pointHandles(p.Check(), migrated)); err != nil {
		return nil, nil, err
	}
	helpers := map[helperKey]*helper{}
	for range maxRounds {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		last = p.Check()
		changes, refusals = mend(last, helpers)
		changed, err := apply(p, changes)
		if err == nil && !changed {
			changed, err = apply(p, dropUnusedImports(last))
		}
		if err != nil || !changed {
			return last, refusals, err
		}
	}
	return nil, nil, fmt.Errorf("the rewrite did not settle in %d rounds; this is a bug in kubesynth", maxRounds)
}
