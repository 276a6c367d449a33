package diag

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the candidate that text is most likely a misspelling of, or "".
func Nearest(text string, candidates []string) string {
	nearest, least := "", min(3, len(text)/2)+1
	for _, candidate := range candidates {
		if distance := levenshtein.Distance(strings.ToLower(text), strings.ToLower(candidate), nil); distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest
}
