package rules

import (
	"reflect"
	"runtime"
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

// Declarations returns every requirement.
func Declarations() (declarations []Declaration) {
	for _, rule := range registered {
		for _, clause := range rule.clauses {
			requirements := clause.requirements
			if clause.picks != nil {
				requirements = []requirement{{calls: clause.eachPicked}}
			}
			for _, q := range requirements {
				_, function, _ := strings.Cut(runtime.FuncForPC(reflect.ValueOf(q.calls).Pointer()).Name(), "k8s/rules.")
				declarations = append(declarations, Declaration{rule.Name, clause.kinds, q.paths, q.itemFields, q.perItem, q.takes, function})
			}
		}
	}
	return declarations
}

// LoweredType returns the type that rules see in a manifest of a kind.
func LoweredType(apiVersion, kind string) *schema.Type { return lowerer.Type(apiVersion, kind) }
