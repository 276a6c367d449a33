package testbed

import (
	"regexp"
	"strings"
)

// These differ from run to run: how long a deploy took, and the cluster.
var varying = regexp.MustCompile(`in \d+s|https://\S+ \\\(context "[^"]*"\\\)`)

// OutputPattern matches the lines of a block in the docs in a row. A line "..." stands for any, and " ..." for the rest of one.
func OutputPattern(text string) string {
	return "(?s)" + varying.ReplaceAllString(strings.NewReplacer(` \.\.\.`+"\n", "[^\n]*\n", `\.\.\.`+"\n", ".*").Replace(regexp.QuoteMeta(text)), `[^\n]+`)
}
