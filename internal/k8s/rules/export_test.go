package rules

import (
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// Declaration is one requirement, with its rule and its kinds of block.
type Declaration struct {
	Rule                     string
	Kinds, Paths, ItemFields []string
	PerItem                  bool
	Takes                    []schema.Kind
	Calls                    string // a function's name
}

// Names returns the names of the rules.
func Names() (names []string) {
	for _, rule := range registered {
		names = append(names, rule.Name)
	}
	return names
}

// Declarations returns every requirement, and the one table of lists that no rule is declared from.
func Declarations() (declarations []Declaration) {
	for _, rule := range append(slices.Clone(registered), warn("skipsBlank", "", skipsBlank.quirks(nil)...)) {
		for _, clause := range rule.clauses {
			for _, q := range clause.requirements {
				_, function, _ := strings.Cut(runtime.FuncForPC(reflect.ValueOf(q.calls).Pointer()).Name(), "k8s/rules.")
				declarations = append(declarations, Declaration{rule.Name, clause.kinds, q.paths, q.itemFields, q.perItem, q.takes, function})
			}
		}
	}
	return declarations
}
