package kube

import (
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/tf"
)

// These rules find what never reaches a config. The rules on configs find the rest.
var (
	handleRule   = &check.Rule{Name: "kube-handle", Mandatory: true, Summary: "A handle is not zero, and is used in the namespace and the stack that it is from."}
	portRule     = &check.Rule{Name: "kube-port", Mandatory: true, Summary: "A port's name is that of exactly one port of the pod."}
	argumentRule = &check.Rule{Name: "kube-argument", Mandatory: true, Summary: "An argument can be turned into Kubernetes fields, and agrees with the other calls on its object."}
)

func init() { check.Register("Package kube", handleRule, portRule, argumentRule) }

const (
	isZero     = "is a zero handle"
	zeroRemedy = "Use the value that its constructor returned, and declare that first."

	// standIn takes the place of a name that was refused, so that one mistake is one problem.
	standIn = "unknown"
)

// stopAtZero reports a method call on a zero handle, which has no stack to hold the problem until synth.
func stopAtZero(method string) {
	finding := handleRule.Finding(method, "is called on a zero handle", zeroRemedy)
	finding.Position = element.Caller()
	panic(tf.Problems(diag.Flatten[tf.Problem]([]diag.Finding{finding})))
}

// isNil also finds a nil pointer to a handle, whose promoted methods would panic.
func isNil(value any) bool {
	held := reflect.ValueOf(value)
	return !held.IsValid() || held.Kind() == reflect.Pointer && held.IsNil()
}

// origin says where the program gave a value, and what it called it.
type origin struct {
	at    diag.Position
	field string
}

// trail follows a value from the program into an object's config.
type trail struct {
	origin
	object *object
	// path is the Go path in the config.
	path string
}

// to takes a step in the config and one in the program's value, and records that the two belong together.
func (t trail) to(configStep, fieldStep string) trail {
	t.path, t.field = joinPath(t.path, configStep), joinPath(t.field, fieldStep)
	if configStep != "" {
		t.object.origins[t.path] = t.origin
	}
	return t
}

// in takes a step in the program's value only.
func (t trail) in(fieldStep string) trail { return t.to("", fieldStep) }

func joinPath(path, step string) string {
	if path == "" || step == "" || step[0] == '[' {
		return path + step
	}
	return path + "." + step
}

func (t trail) finding(rule *check.Rule, value, message, remedy string) diag.Finding {
	finding := rule.Finding(t.field, message, remedy)
	finding.Position = t.at
	if value != "" {
		finding.Value = strconv.Quote(tokens.Elide(value))
	}
	return finding
}

func (t trail) refuse(rule *check.Rule, value, message, remedy string) {
	t.object.report(t.finding(rule, value, message, remedy))
}

// once records that a setting has a value, and refuses a second one, since the order of calls would decide between them.
func (t trail) once(setting, value string) bool {
	first, repeated := t.object.settings[setting]
	if !repeated {
		t.object.settings[setting] = given{t.at, value}
	} else if first.value != value {
		finding := t.finding(argumentRule, value, "contradicts an earlier call", "Remove one of them.")
		finding.Related = []diag.Position{first.at}
		t.object.report(finding)
	}
	return !repeated
}

type given struct {
	at    diag.Position
	value string
}

// reaches reports whether an object may name another, which Kubernetes allows only within a namespace.
func (t trail) reaches(other *object) bool {
	switch own := t.object; {
	case other == nil:
		t.refuse(handleRule, "", isZero, zeroRemedy)
	case other.namespace.name != own.namespace.name:
		t.refuse(handleRule, other.name, "is a "+other.kind+" of the namespace "+strconv.Quote(tokens.Elide(other.namespace.name)),
			"Declare one in "+strconv.Quote(tokens.Elide(own.namespace.name))+", since Kubernetes looks for it only there.")
	case other.cluster.stack != own.cluster.stack && !other.exists:
		t.refuse(handleRule, other.name, "is a "+other.kind+" of another stack", "Declare it in this stack, or take a handle to it as an existing object.")
	default:
		return true
	}
	return false
}

func (t trail) seconds(duration time.Duration) *float64 {
	if duration < 0 || duration%time.Second != 0 {
		t.refuse(argumentRule, duration.String(), "is not a positive number of whole seconds", "Write it as in 5 * time.Second.")
		return nil
	}
	return number(int(duration / time.Second))
}

// restate makes a finding about the generated config one about the call that gave the value.
func (o *object) restate(finding diag.Finding) diag.Finding {
	if finding.Position.File != "" {
		return finding
	}
	// What an edit wrote has the generated field names.
	later := o.construct.Root().Input()
	for i := len(o.stages) - 1; i >= 0 && finding.Path != ""; i-- {
		if !reflect.DeepEqual(valueAt(o.stages[i], finding.Path), valueAt(later, finding.Path)) {
			finding.Position = o.at
			if i < len(o.edits) {
				finding.Position = o.edits[i].at
			}
			return finding
		}
		later = o.stages[i]
	}
	longest, from := "", origin{o.at, finding.Path}
	for path, candidate := range o.origins {
		if rest, ok := strings.CutPrefix(finding.Path, path); ok && len(path) > len(longest) && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			longest, from = path, candidate
			if strings.HasSuffix(rest, "]") && strings.LastIndex(rest, "[") == 0 {
				from.field += rest
			}
		}
	}
	finding.Position, finding.Path = from.at, from.field
	return reword(finding)
}

// reword mends what the rules say about generated fields that have another name here, or none.
func reword(finding diag.Finding) diag.Finding {
	if strings.HasPrefix(finding.Path, "Spec.") { // An edit wrote it.
		return finding
	}
	switch {
	case finding.Rule == "autoscaler-replicas":
		finding.Message = strings.ReplaceAll(finding.Message, "MinReplicas", "Min")
	case finding.Rule == "ingress-rules":
		finding.Message, finding.Remedy = "is empty", "Add a route."
	case finding.Rule == "pod-security" && strings.Contains(finding.Path, ".Allow."): // Some of these are the reverse of their fields.
		finding.Value, finding.Remedy = "", "Remove it, or give the namespace a lower level."
	case finding.Rule == "missing-key": // The rule lets an empty object pass, since something may fill it.
		finding.Severity, finding.Remedy = diag.Error, "Add the key there. If something else adds it, name the object in policy.External."
	}
	return finding
}

func valueAt(config any, path string) any {
	value, err := tree.Build(config).Follow(path)
	if err != nil || value.IsAbsent() {
		return nil
	}
	return value.JSON(tree.Encoding{Templates: true})
}
