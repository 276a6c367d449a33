package kube

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/tf"
)

const (
	isZero     = "is a zero handle"
	zeroRemedy = "Use the value that its constructor returned, and declare that first."

	// standIn takes the place of a name that was refused, so that one mistake is one problem.
	standIn = "unknown"
)

// stopAtZero reports a method call on a zero handle, which has no stack to hold the problem until synth.
func stopAtZero(method string) {
	stop(plugin.KubeHandle.About(method, "is called on a zero handle", zeroRemedy))
}

// stop ends the program's declarations with a problem at its current call.
func stop(finding diag.Finding) {
	finding.Position = caller.Position()
	panic(tf.Problems(diag.Flatten[tf.Problem]([]diag.Finding{finding})))
}

// isNil also finds a nil pointer to a handle, whose promoted methods would panic.
func isNil(value any) bool {
	held := reflect.ValueOf(value)
	return !held.IsValid() || held.Kind() == reflect.Pointer && held.IsNil()
}

// argument says where the program gave a value, and what it called it.
type argument struct {
	at    diag.Position
	field string
	// name is the last step of field. It may be empty.
	name string
}

// cursor follows a value from the program into an object's config.
type cursor struct {
	argument
	object *object
	// path is the Go path in the config.
	path string
}

// to takes a step in the config and one in the program's value, and records that the two belong together.
func (t cursor) to(configStep, fieldStep string) cursor {
	t.path, t.field, t.name = joinPath(t.path, configStep), joinPath(t.field, fieldStep), fieldStep
	if configStep != "" {
		t.object.arguments[t.path] = t.argument
	}
	return t
}

// under takes a step in the config only, and claims nothing there.
func (t cursor) under(configStep string) cursor {
	t.path = joinPath(t.path, configStep)
	return t
}

// in takes a step in the program's value only.
func (t cursor) in(fieldStep string) cursor { return t.to("", fieldStep) }

func joinPath(path, step string) string {
	if path == "" || step == "" || step[0] == '[' {
		return path + step
	}
	return path + "." + step
}

func (t cursor) finding(rule *check.Rule, value, message, remedy string) diag.Finding {
	finding := rule.About(t.field, message, remedy)
	finding.Position = t.at
	if value != "" {
		finding.Value = strconv.Quote(tokens.Elide(value))
	}
	return finding
}

func (t cursor) refuse(rule *check.Rule, value, message, remedy string) {
	t.object.report(t.finding(rule, value, message, remedy))
}

// once records that a setting has a value, and refuses a second one, since the order of calls would decide between them.
func (t cursor) once(setting, value string) bool {
	first, repeated := t.object.settings[setting]
	if !repeated {
		t.object.settings[setting] = given{t.at, value}
	} else if first.value != value {
		finding := t.finding(plugin.KubeArgument, value, "contradicts an earlier call", "Remove one of them.")
		finding.Related = []diag.Position{first.at}
		t.object.report(finding)
	}
	return !repeated
}

// precedes reports whether the program has not yet taken a copy of a setting, through some method. It refuses the call otherwise.
func (t cursor) precedes(setting, method string) bool {
	copied, isCopied := t.object.settings[setting]
	if isCopied {
		finding := t.finding(plugin.KubeArgument, "", "comes after a call of "+method+", whose result lacks it", "Move it before that call.")
		finding.Related = []diag.Position{copied.at}
		t.object.report(finding)
	}
	return !isCopied
}

// maps records that some fields of a config come from fields of the program's value. Each pair is "CONFIG=FIELD", or one name for both.
func (t cursor) maps(pairs ...string) {
	for _, pair := range pairs {
		inConfig, field, _ := strings.Cut(pair, "=")
		t.to(inConfig, cmp.Or(field, inConfig))
	}
}

type given struct {
	at    diag.Position
	value string
}

// reaches reports whether an object may name another, which Kubernetes allows only within a namespace.
func (t cursor) reaches(other *object) bool {
	switch own := t.object; {
	case other == nil:
		t.refuse(plugin.KubeHandle, "", isZero, zeroRemedy)
	case other.namespace != nil && other.namespace.name != own.namespace.name:
		t.refuse(plugin.KubeHandle, other.name, "is a "+other.kind+" of the namespace "+strconv.Quote(tokens.Elide(other.namespace.name)),
			"Declare one in "+strconv.Quote(tokens.Elide(own.namespace.name))+", since Kubernetes looks for it only there.")
	case other.cluster.stack != own.cluster.stack && !other.exists:
		t.refuse(plugin.KubeHandle, other.name, "is a "+other.kind+" of another stack", "Declare it in this stack, or take a handle to it as an existing object.")
	default:
		return true
	}
	return false
}

func (t cursor) seconds(duration time.Duration) *float64 {
	if duration < 0 || duration%time.Second != 0 {
		t.refuse(plugin.KubeArgument, duration.String(), "is not a positive number of whole seconds", "Write it as in 5 * time.Second.")
		return nil
	}
	return number(int(duration / time.Second))
}

// hasPort reports whether a name is among some ports.
func hasPort[Map ~map[string]Port, Port any](t cursor, ports Map, name, what string) bool {
	if _, ok := ports[name]; ok {
		return true
	}
	remedy := "Add it to the container's Ports."
	if len(ports) > 0 {
		remedy = "Add it to the container's Ports, or use " + strings.Join(sortedKeys(ports), " or ") + "."
	}
	finding := t.finding(plugin.KubePort, name, "does not name "+what, remedy)
	finding.Suggestion = diag.Nearest(name, sortedKeys(ports))
	t.object.report(finding)
	return false
}
