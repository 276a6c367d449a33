// Package recipes holds the code of docs/recipes.md, and tests it.
package recipes
