package element

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// validation is the stack's one hook. cdktf calls it after the aspects, and before it writes anything.
type validation struct{ stack *stack }

// Validate implements constructs.IValidation.
func (v *validation) Validate() *[]*string {
	s := v.stack
	s.validated = true
	if err := attempt(s.validate); err != nil {
		s.errors = []diag.Finding{{Rule: "internal", Message: "validation failed: " + err.Error()}}
	}
	messages := make([]string, len(s.errors))
	for i, problem := range s.errors {
		messages[i] = problem.String()
	}
	return jsii.Strings(messages...)
}

// inspection is one validation of a stack. It asks cdktf for the costly facts only when a
// finding depends on them.
type inspection struct {
	*stack
	rendered map[string]any
	attached map[any]bool
}

func (s *stack) validate() {
	s.endPreparation()
	s.stopWithholding()
	s.errors, s.hasDependencies = nil, len(*s.construct.Dependencies()) > 0
	run := &inspection{stack: s}
	for _, e := range s.elements {
		problems := run.problemsOf(e, nil)
		if len(problems) == 0 || !run.isAttached(e) {
			continue
		}
		if paths := run.stackOverrides(e, problems); paths != nil {
			problems = run.problemsOf(e, paths)
		}
		for _, problem := range problems {
			if problem.Subject, problem.Position.File = e.path, e.source(); problem.Severity == diag.Error {
				s.errors = append(s.errors, problem)
			} else if !s.warned[problem.String()] {
				s.warned[problem.String()] = true
				e.warn(problem)
			}
		}
	}
	if s.errors == nil {
		s.awaitFinalPass()
	}
}

func (run *inspection) problemsOf(e *Element, moreOverrides []string) []diag.Finding {
	options := run.app.options(e.path)
	options.Declared = run.declares
	root := tree.Build(e.config.Interface())
	if options.Extra == nil { // A user's rule might keep its report, and with it a node.
		defer root.Release()
	}
	for _, path := range slices.Concat(e.overrides, moreOverrides) {
		root.Override(path)
	}
	problems := check.Run(root, options)
	if e.nilConfig && len(problems) > 0 && len(root.Items()) == 0 {
		problems = slices.Insert(problems, 0, check.NilConfig(e.config.Type().Elem().String()))
	}
	if e.keyword == "ephemeral" && writesHCL() {
		problems = append(problems, ephemeralInHCL())
	}
	misuses := e.misuses
	if twin := run.twinProvider(e); twin != nil {
		misuses = append([]diag.Finding{*twin}, misuses...)
	}
	for _, misuse := range misuses {
		if !slices.Contains(options.Disabled, misuse.Rule) {
			problems = append(problems, misuse)
		}
	}
	return problems
}

func (e *Element) misuse(field, message, remedy string) {
	e.misuses = append(e.misuses, check.Misuse.Finding(field, message, remedy))
}

// isAttached is false of a construct that was removed from the tree.
func (run *inspection) isAttached(e *Element) bool {
	if run.attached == nil {
		run.attached = map[any]bool{}
		for _, construct := range *run.node.FindAll("PREORDER") {
			run.attached[construct] = true
		}
	}
	return run.attached[e.self]
}

// render returns the stack's JSON, which is empty if cdktf cannot make it. cdktf reports that itself.
func (run *inspection) render() map[string]any {
	if run.rendered == nil {
		run.rendered = map[string]any{}
		_ = attempt(func() { run.rendered = dig(run.construct.ToTerraform()) })
	}
	return run.rendered
}

func (run *inspection) declares(address string) bool {
	path := strings.Split(address, ".")
	switch path[0] {
	case "var":
		path[0] = "variable"
	case "local":
		path[0] = "locals"
	case "module", "data", "ephemeral":
	default:
		path = slices.Insert(path, 0, "resource")
	}
	last := len(path) - 1
	_, declared := dig(run.render(), path[:last]...)[path[last]]
	return declared || len(run.rendered) == 0
}

// stackOverrides returns the paths in an element with errors that the stack's own overrides changed.
// cdktf keeps those private, so they show only as a difference in the result.
func (run *inspection) stackOverrides(e *Element, problems []diag.Finding) []string {
	resource, ok := e.base.(cdktf.ITerraformResource)
	if errs := diag.Only(diag.Error, problems); !ok || errs == nil {
		return nil
	}
	if overridden, _ := dig(run.render(), "//", "metadata", "overrides")["stack"].([]any); !slices.Contains(overridden, any(e.keyword)) {
		return nil
	}
	final := dig(run.rendered, e.keyword, *resource.TerraformResourceType(), *resource.FriendlyUniqueId())
	return differences("", tree.Build(e.config.Interface()).Body(tree.Encoding{}), final)
}

func differences(path string, ours, final any) (paths []string) {
	ourList, _ := ours.([]any)
	finalList, _ := final.([]any)
	switch {
	case dig(ours) != nil && dig(final) != nil:
		for key, member := range dig(final) {
			paths = append(paths, differences(path+key+".", dig(ours)[key], member)...)
		}
	case len(ourList) > 0 && len(ourList) == len(finalList):
		for i := range ourList {
			paths = append(paths, differences(path+strconv.Itoa(i)+".", ourList[i], finalList[i])...)
		}
	case !reflect.DeepEqual(ours, final):
		paths = []string{strings.TrimSuffix(path, ".")}
	}
	return paths
}

// warn annotates the element's construct. cdktf prints its path.
func (e *Element) warn(problem diag.Finding) {
	problem.Subject = ""
	cdktf.Annotations_Of(e.self).AddWarning(new(problem.String()))
}
