package gonames

import (
	"go/token"
	"strings"
)

// Package returns the name of an importable Go package for a module or a folder of that name.
func Package(name string) string {
	lower := strings.ToLower(Exported(name))
	if token.IsKeyword(lower) || lower == "main" || lower == "init" {
		return lower + "module"
	}
	return lower
}
