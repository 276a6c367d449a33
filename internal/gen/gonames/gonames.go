// Package gonames spells Terraform names in Go, for the generator and for tools that write Go
// against its output. The spellings are public API.
package gonames

import (
	"go/token"
	"strings"
	"unicode"
)

// Exported spells a name as the official bindings do: "v2beta2_spec" is V2Beta2Spec.
func Exported(name string) string {
	joined := Join(name)
	if !token.IsExported(joined) {
		return "X" + joined
	}
	return joined
}

// Join is Exported for the later part of a name, which may start with a digit.
func Join(name string) string {
	var out strings.Builder
	startsWord := true
	for _, r := range name {
		switch {
		case unicode.IsLetter(r) && startsWord:
			out.WriteRune(unicode.ToUpper(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			out.WriteRune(r)
		}
		startsWord = !unicode.IsLetter(r)
	}
	return out.String()
}

// Constant returns the name of the constant for one value of a field, which is declared in the
// package of the field's struct. It is empty for a value without a letter or a digit.
//
// The name depends on nothing else, so that adding a constant never renames another. A field
// name of one word says too little, and gets its block's name in front: RestartPolicyNever, but
// TolerationOperatorExists.
func Constant(subject, field, value string) string {
	if Join(value) == "" {
		return ""
	}
	if dot := strings.LastIndex(subject, "."); dot >= 0 && !strings.Contains(field, "_") && subject[dot+1:] != "spec" {
		field = subject[dot+1:] + "_" + field
	}
	return Exported(field) + Join(value)
}

// Package returns the name of an importable Go package for a module or a folder of that name.
func Package(name string) string {
	lower := strings.ToLower(Exported(name))
	if token.IsKeyword(lower) || lower == "main" || lower == "init" {
		return lower + "module"
	}
	return lower
}
