package accuracy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/tf"
)

// isDataLoss reports whether a problem is about a config that applies, and loses or garbles something on the way.
// The rules' own cases confirm each such rule on the real stack.
func isDataLoss(problem *tf.Problem) bool {
	return slices.ContainsFunc(inspect.Sections(), func(section check.Section) bool {
		return section.Title == "The provider's silent traps" && slices.Contains(section.Rules, inspect.Rules()[problem.Rule])
	})
}

type score struct{ caught, total int }

func (s score) share() float64 { return float64(s.caught) / float64(s.total) }

func (s score) String() string {
	return fmt.Sprintf("%d caught of %d (%.1f%%)", s.caught, s.total, 100*s.share())
}

// A tally compares our verdicts with those of the real stack.
type tally struct {
	early, atApply     score
	accepted, dataLoss int

	misses map[string]string // the real stack's error, by mutant

	falseAlarms, inconclusive []string
}

func (t *tally) refused() score {
	return score{t.early.caught + t.atApply.caught, t.early.total + t.atApply.total}
}

func (t *tally) add(m *mutant, theirs verdict, ours tf.Problems) {
	describe := func(reason string) string {
		return fmt.Sprintf("%s => %.400s", m, strings.ReplaceAll(reason, "\n", " "))
	}
	count := func(stage *score) {
		stage.total++
		if len(ours) > 0 {
			stage.caught++
		} else {
			t.misses[m.String()] = theirs.Error
		}
	}
	switch theirs.Outcome {
	case refusedEarly:
		count(&t.early)
	case refusedAtApply:
		count(&t.atApply)
	case accepted:
		t.accepted++
		if unfounded := slices.DeleteFunc(slices.Clone(ours), isDataLoss); len(unfounded) > 0 {
			t.falseAlarms = append(t.falseAlarms, describe(unfounded.Error()))
		} else if len(ours) > 0 {
			t.dataLoss++
		}
	default:
		t.inconclusive = append(t.inconclusive, describe(theirs.Error))
	}
}

func (t *tally) String() string {
	var text strings.Builder
	list := func(label string, lines []string) {
		for _, line := range lines {
			fmt.Fprintf(&text, "%s: %s\n", label, line)
		}
	}
	list("miss", sortedKeys(t.misses))
	list("false alarm", t.falseAlarms)
	list("not counted", t.inconclusive)
	fmt.Fprintf(&text, "refused: %s\n%s: %s\n%s: %s\n", t.refused(), refusedEarly, t.early, refusedAtApply, t.atApply)
	fmt.Fprintf(&text, "accepted: %d, with %d false alarms and %d data-loss errors\n", t.accepted, len(t.falseAlarms), t.dataLoss)
	fmt.Fprintf(&text, "inconclusive: %d", len(t.inconclusive))
	return text.String()
}
