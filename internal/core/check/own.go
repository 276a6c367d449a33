package check

import (
	"reflect"
	"runtime"
	"sync"
	"weak"
)

// ownRules maps a weak pointer to a config to its *Rule. A generated struct has no room for one.
var ownRules sync.Map

// SetOwnRule gives one config a rule that its type does not have, for as long as the config lives.
// The rule must not hold the config.
func SetOwnRule(config any, rule *Rule) {
	key := weak.Make(addressOf(config))
	ownRules.Store(key, rule)
	runtime.AddCleanup(addressOf(config), func(key weak.Pointer[byte]) { ownRules.Delete(key) }, key)
}

// OwnRuleOf returns the rule for [Options.Own], or nil.
func OwnRuleOf(config any) *Rule {
	found, _ := ownRules.Load(weak.Make(addressOf(config)))
	rule, _ := found.(*Rule)
	return rule
}

func addressOf(config any) *byte { return (*byte)(reflect.ValueOf(config).UnsafePointer()) }
