package tokens

import (
	"regexp"
	"strings"
)

// inBase64 has a token's marker at each of its three offsets.
const inBase64 = "VGZUb2tlbl|RmVG9rZW5b|UZlRva2VuW"

var (
	// lookalike matches a part of every token, and of all that the patterns below match.
	lookalike = regexp.MustCompile(`(?i:TfToken)|e\+[23]\d\d|-81095|` + inBase64)
	// The marker in any case, as in a URL, or in base64.
	changedString = regexp.MustCompile(`(?i:TfToken(\[|%5B)[\w:.-]+\.\d+)|` + inBase64)
	// Rounded, with many digits at about a token's size, and as %f prints one.
	changedNumber = regexp.MustCompile(`-8\.1\d*e\+298|\d\.\d{10,}e\+(28[5-9]|29\d|30[0-5])\b|-81095\d{294}`)
	// As an integer prints, and as a float does.
	leastInteger = regexp.MustCompile(`-922337203685477(5808|6000)`)
)

// HoldsChangedString reports whether resolved text still has a string, list or map token in some form.
func HoldsChangedString(text string) bool { return changedString.MatchString(text) }

// HoldsChangedNumber reports whether resolved text has what arithmetic or formatting made of a number token.
func HoldsChangedNumber(text string) bool { return changedNumber.MatchString(text) }

// MayHoldNumberAsInteger reports whether a word has in it the least int64, which is what a number token converts to.
func MayHoldNumberAsInteger(text string) bool {
	return leastInteger.MatchString(text) && !strings.ContainsAny(text, " \n{")
}
