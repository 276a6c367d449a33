// Package tokens is the one place that knows how cdktf encodes a token in a
// string, a number, a list or a map, and how such text fits into a Terraform
// template.
package tokens

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

const (
	stringMarker = "${TfToken["
	listMarker   = "#{TfToken["
	mapMarker    = "&{TfToken["

	// The top 16 bits of a float64 that encodes a token.
	numberBits     = 0xfdff
	numberListBits = 0xfbff
)

var (
	stringToken = regexp.MustCompile(`\$\{TfToken\[[a-zA-Z0-9:._-]+\]\}`)
	numberToken = regexp.MustCompile(`-\d\.\d+e\+298`)
)

// InString reports whether text holds a string token or a printed number token.
func InString(text string) bool {
	return strings.Contains(text, stringMarker) || strings.Contains(text, "e+298") && numberToken.MatchString(text)
}

// IsString reports whether text is one string token and nothing else.
func IsString(text string) bool {
	return strings.HasPrefix(text, stringMarker) && stringToken.FindString(text) == text
}

// IsNumber reports whether a number is a token.
func IsNumber(number float64) bool {
	return math.Float64bits(number)>>48 == numberBits
}

// IsNumberList reports whether a number is the element that stands for a whole list of numbers.
func IsNumberList(element float64) bool {
	return math.Float64bits(element)>>48 == numberListBits
}

// HoldsCollection reports whether text holds the element of a list token or the key of a map token.
func HoldsCollection(text string) bool {
	return strings.Contains(text, listMarker) || strings.Contains(text, mapMarker)
}

// Collection returns the string token for the list or map that an element or a key stands for.
// cdktf keeps all three kinds in one table, so only the marker differs.
func Collection(elementOrKey string) (token string, ok bool) {
	if !strings.HasPrefix(elementOrKey, listMarker) && !strings.HasPrefix(elementOrKey, mapMarker) {
		return "", false
	}
	token = "$" + elementOrKey[1:]
	return token, IsString(token)
}

// Number returns the text that cdktf resolves like a number token or a number list token.
func Number(token float64) string {
	const low48 = 1<<48 - 1
	return strconv.FormatFloat(math.Float64frombits(math.Float64bits(token)&low48|numberBits<<48), 'e', -1, 64)
}

// Replace swaps each string token for what replacement returns. Its second argument tells
// whether cdktf will write the token without braces, as it does after "${" and until "}".
func Replace(template string, replacement func(token string, bare bool) string) string {
	var out strings.Builder
	bare, done := false, 0
	for _, span := range stringToken.FindAllStringIndex(template, -1) {
		before := template[done:span[0]]
		if opened, closed := strings.LastIndex(before, "${"), strings.LastIndex(before, "}"); opened != closed {
			bare = opened > closed
		}
		out.WriteString(before)
		out.WriteString(replacement(template[span[0]:span[1]], bare))
		done = span[1]
	}
	if done == 0 {
		return template
	}
	return out.String() + template[done:]
}
