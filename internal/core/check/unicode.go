package check

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// ComposedText finds the text that Terraform would send with other bytes.
var ComposedText = &Rule{
	Name:    "composed-text",
	Summary: "Text is in Unicode's composed form (NFC), since Terraform rewrites any other, such as a letter with a combining accent.",
}

func checkComposed(value *tree.Node, report *Reporter) {
	const message = "is not in Unicode's composed form (NFC)%s, so Terraform would change its bytes"
	text, key := value.Templates()
	if !norm.NFC.IsNormalString(key) {
		report.Add(value, ComposedText.Finding("has a key that "+fmt.Sprintf(message, ""), "Write the key in that form."))
	}
	if !norm.NFC.IsNormalString(text) {
		report.Add(value, ComposedText.Finding(fmt.Sprintf(message, firstUncomposedLine(text)),
			"Write it in that form, or put it in a field that takes base64."))
	}
}

// firstUncomposedLine says where to look, since both forms look alike. It is empty for a text of one line.
func firstUncomposedLine(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if len(lines) > 1 && !norm.NFC.IsNormalString(line) {
			return fmt.Sprintf(" in its line %d", i+1)
		}
	}
	return ""
}
