package rules

import (
	"reflect"
	"runtime"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// Declaration is one requirement, with its rule and its kinds of block.
type Declaration struct {
	// InBody is set if the kinds are API types.
	InBody                   bool
	Rule                     string
	Kinds, Paths, ItemFields []string
	PerItem                  bool
	Takes                    []schema.Kind
	Calls                    string // a function's name
}

// Names returns the names of the rules.
func Names() (names []string) {
	for _, rule := range all() {
		names = append(names, rule.Name)
	}
	return names
}

// Declarations returns every requirement.
func Declarations() (declarations []Declaration) {
	for _, rule := range all() {
		for _, clause := range rule.clauses {
			for _, q := range clause.requirements {
				_, function, _ := strings.Cut(runtime.FuncForPC(reflect.ValueOf(q.calls).Pointer()).Name(), "k8s/rules.")
				declarations = append(declarations, Declaration{clause.judge == apiServer, rule.Name, clause.kinds, q.paths, q.itemFields, q.perItem, q.takes, function})
			}
		}
	}
	return declarations
}

func all() (listed []*rule) {
	for _, s := range sections {
		listed = append(listed, s.rules...)
	}
	return listed
}

// ServerEnums has the API types and fields that the rule on enums names.
var ServerEnums = serverEnums
