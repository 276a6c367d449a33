package gonames

import (
	"fmt"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Key spells a key that may be any text. It keeps all that tells two keys apart, but for the case of
// the first letter and the kind of a separator, so a key seldom has to yield its name to a new one:
// "podClass" is PodClass, "pod_class" and "pod-class" are Pod_class, and "-Xmx" is DashXmx.
func Key(key string) string { return exported(spell(key, "-./ :")) }

// KeyInFull is [Key] with a word for each separator too: "a.b" is ADotB.
func KeyInFull(key string) string { return exported(spell(key, "")) }

// Value returns what follows a field's name in the name of the constant for one of its values. As
// with [Key], "Keep" and "keep" differ: they are Keep and _keep, and "=~" is _EqualsTilde.
func Value(value string) string {
	switch first, _ := utf8.DecodeRuneInString(value); {
	case value == "":
		return "_Empty"
	case unicode.IsUpper(first) || unicode.IsDigit(first):
		return spell(value, "-./ :")
	default:
		return "_" + spell(value, "-./ :")
	}
}

func exported(name string) string {
	if first, size := utf8.DecodeRuneInString(name); size > 0 {
		name = string(unicode.ToUpper(first)) + name[size:]
	}
	if !token.IsExported(name) {
		return "X" + name
	}
	return name
}

// spell writes one of some separators as "_" where it stands between two words, and any other sign as a word.
func spell(text, separators string) string {
	isPlain := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
	var out strings.Builder
	runes, afterSign := []rune(text), false
	for i, r := range runes {
		switch {
		case isPlain(r) && afterSign:
			out.WriteRune(unicode.ToUpper(r))
			afterSign = false
		case isPlain(r):
			out.WriteRune(r)
		case strings.ContainsRune(separators, r) && i > 0 && isPlain(runes[i-1]) && i+1 < len(runes) && isPlain(runes[i+1]):
			out.WriteByte('_')
		case signs[r] != "":
			out.WriteString(signs[r])
			afterSign = true
		default:
			fmt.Fprintf(&out, "U%04X", r)
			afterSign = true
		}
	}
	return out.String()
}

var signs = map[rune]string{
	' ': "Space", '!': "Not", '#': "Hash", '$': "Dollar", '%': "Percent", '&': "And", '*': "Star", '+': "Plus", ',': "Comma",
	'-': "Dash", '.': "Dot", '/': "Slash", ':': "Colon", '<': "Less", '=': "Equals", '>': "Greater", '?': "Question",
	'"': "Quote", '\'': "Apostrophe", '(': "Open", ')': "Close", ';': "Semicolon", '\\': "Backslash", '`': "Backquote",
	'[': "OpenBracket", ']': "CloseBracket", '{': "OpenBrace", '}': "CloseBrace", '@': "At", '^': "Caret", '|': "Or", '~': "Tilde",
}
