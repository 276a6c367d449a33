package guard

import (
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

var (
	addressRule = &check.Rule{Name: "guard-address", Mandatory: true,
		Summary: "`kube.AllowDataLoss` and `kube.Forget` get a resource's address, what is forgotten is no longer declared, and the guards' variables name stacks."}
	shapeRule = &check.Rule{Name: "guard-shape", Mandatory: true,
		Summary: "Overrides leave a stack's resources, locals and outputs as objects by name, in which the guards can find what holds data."}
	nearMissRule = &check.Rule{Name: "guard-near-miss", Severity: diag.Warning,
		Summary: "An address that they get, and that the stack does not declare, is not a near miss of one that is guarded."}
	liftedRule = &check.Rule{Name: "guard-lifted", Severity: diag.Notice,
		Summary: "No guard is lifted for an object that is still declared, or for a whole stack. `tf.FailOnWarnings` leaves this one a warning."}
)

// Rules lists the rules about guards.
var Rules = []*check.Rule{addressRule, shapeRule, nearMissRule, liftedRule, releaseRule}

// Verb is the function of package kube that a program has called.
type Verb string

// The verbs.
const (
	HoldsData     Verb = "HoldsData"
	AllowDataLoss Verb = "AllowDataLoss"
	Forget        Verb = "Forget"
	// StayInCluster is what NewStack asks for. It has no address.
	StayInCluster Verb = "StayInCluster"
)

// Call is a setting, whose path is a stack's.
type Call struct {
	Verb Verb
	// Address is read at synth, since that of a declared resource may change until then.
	Address func() string
	At      diag.Position
}

// addresses returns the well-formed ones that a verb was called with.
func (s *stack) addresses(verb Verb) (found []address) {
	for _, call := range s.calls {
		if call.Verb != verb {
			continue
		}
		if parsed, ok := parseAddress(call.Address()); ok && !slices.Contains(found, parsed) {
			found = append(found, parsed)
		}
	}
	return found
}

func (s *stack) checkCalls() {
	for _, call := range s.calls {
		if call.Verb != AllowDataLoss && call.Verb != Forget {
			continue
		}
		text := call.Address()
		if finding, found := s.judge(call.Verb, text); found {
			finding.Subject, finding.Position, finding.Path, finding.Value = s.path, call.At, string(call.Verb), strconv.Quote(text)
			s.findings = append(s.findings, finding)
		}
	}
}

// judge cannot tell a misspelt address from that of an object which has left the program. The guard can, and still refuses the first.
func (s *stack) judge(verb Verb, text string) (finding diag.Finding, found bool) {
	given, ok := parseAddress(text)
	guarded := slices.Sorted(maps.Keys(s.holders))
	body := s.body(given.resource)
	_, isGuarded := s.holders[given.resource]
	switch nearType := nearestType(typeOf(given.resource)); {
	case !ok:
		finding = addressRule.Finding("is not the address of a resource in this stack", "Copy it from the guard's message. It has the form TYPE.NAME.")
		finding.Suggestion = s.addressNamed(text, guarded)
	case body == nil && nearType != "":
		finding = addressRule.Finding("has a type that the provider lacks", "Copy the address from the guard's message.")
		finding.Suggestion = nearType + strings.TrimPrefix(text, typeOf(given.resource))
	case verb == Forget && given.key != "":
		finding = addressRule.Finding("is one instance, and Terraform forgets only whole resources", "Move it to an address of its own with a moved block, and forget that.")
	case verb == Forget && body != nil:
		finding = addressRule.Finding("is still declared", "Take the object out of the program, or remove this call.")
	case body == nil && diag.Nearest(given.resource, guarded) != "":
		finding = nearMissRule.Finding("is not declared in this stack", "If it is the address of an object that has left the program, all is well.")
		finding.Suggestion = diag.Nearest(given.resource, guarded)
	case isGuarded:
		finding = liftedRule.Finding("may lose its data for as long as this call stays", "Remove the call once every environment has deployed it.")
	default:
		return finding, false
	}
	return finding, true
}

// nearestType returns the provider's type that another is a misspelling of, or "".
func nearestType(given string) string {
	if fields.ResourceOf(given) != nil {
		return ""
	}
	types := make([]string, len(fields.Resources))
	for i, resource := range fields.Resources {
		types[i] = resource.Type
	}
	return diag.Nearest(given, types)
}

// addressNamed returns the guarded address that someone most likely means by an id, or by an object's name.
func (s *stack) addressNamed(text string, guarded []string) string {
	byName := map[string]string{}
	for _, address := range guarded {
		byName[address], byName[idOf(address)] = address, address
		if o := s.holders[address]; o != nil {
			_, qualified, _ := strings.Cut(o.String(), " ")
			byName[o.String()], byName[qualified], byName[o.Name.String()] = address, address, address
		}
	}
	return byName[diag.Nearest(text, slices.Sorted(maps.Keys(byName)))]
}

// These variables hold the names of stacks, or patterns such as "*", with commas between them.
const (
	// DestroyVariable lifts the guards on data, and makes the stack fit only for a destroy.
	DestroyVariable = "KUBESYNTH_DESTROY"
	// AcceptVariable has the guards take the cluster as it is now.
	AcceptVariable = "KUBESYNTH_ACCEPT_CLUSTER"
)

func readEnvironment(stacks []*stack) {
	for _, s := range named(DestroyVariable, stacks) {
		s.destroying = true
	}
	for _, s := range named(AcceptVariable, stacks) {
		s.accepting = true
		finding := liftedRule.About(AcceptVariable, "lets this stack be deployed to any cluster", "Unset it after one deploy.")
		finding.Subject = s.path
		s.findings = append(s.findings, finding)
	}
}

// named returns the stacks that a variable names. The first stack reports a name that none has.
func named(variable string, stacks []*stack) (found []*stack) {
	ids := make([]string, len(stacks))
	for i, s := range stacks {
		ids[i] = s.ID
	}
	for name := range strings.FieldsFuncSeq(os.Getenv(variable), func(r rune) bool { return r == ',' || r == ' ' }) {
		matching := slices.DeleteFunc(slices.Clone(stacks), func(s *stack) bool {
			matches, _ := path.Match(name, s.ID)
			return !matches && name != s.ID
		})
		if found = append(found, matching...); len(matching) > 0 {
			continue
		}
		finding := addressRule.About(variable, "does not name a stack", "Use "+strings.Join(ids, " or ")+", with commas between several.")
		finding.Subject, finding.Value, finding.Suggestion = stacks[0].path, strconv.Quote(name), diag.Nearest(name, ids)
		stacks[0].findings = append(stacks[0].findings, finding)
	}
	return found
}
