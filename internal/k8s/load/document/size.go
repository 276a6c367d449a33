package document

import (
	"bytes"
	"fmt"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

// checkValues refuses text that may hold more than [MaxValues]. It counts the characters that can start a
// value, even inside a string, since the parser builds a whole document before its values can be counted.
func checkValues(text []byte) *diag.Finding {
	count := 0
	for i, char := range text {
		switch char {
		case ',', ':', '?', '[', '{':
			count++
		case '-':
			if i+1 < len(text) && (text[i+1] <= ' ' || text[i+1] >= 0x80) { // YAML has line breaks beyond ASCII.
				count++
			}
		}
		if count > MaxValues {
			return &diag.Finding{
				Position: diag.Position{Line: 1 + bytes.Count(text[:i], []byte("\n"))},
				Message: fmt.Sprintf("more than the limit of %d million values, counting each comma, colon, opening bracket and list item; "+
					"split the file, and keep bulk data out of objects", MaxValues/1_000_000),
			}
		}
	}
	return nil
}
