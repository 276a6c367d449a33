package check

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
)

// ErrBrokenState says that the provider cannot read what it has saved of an object whose first rollout failed.
var ErrBrokenState = errors.New(`a failed apply has saved an object without its identity, so Terraform stops with "Unexpected Identity Change"; ` +
	`kubesynth deploy and kubesynth destroy mend that`)

// ErrOutdatedManifest says that the provider cannot read what it has saved of a kubernetes_manifest.
var ErrOutdatedManifest = errors.New("if the state has an object in a version or a shape that its definition no longer has, kubesynth deploy mends that")

var outdatedManifest = regexp.MustCompile(`Failed to transform|cannot select exact GV|failed to determine resource GVK|Failed to upgrade resource state|Unable to upgrade`)

// AwaitedReleaseError says that the stack has an object of a kind that one of its releases has yet to define.
type AwaitedReleaseError struct {
	Address string
	Kind    model.Kind
}

func (e *AwaitedReleaseError) Error() string {
	return fmt.Sprintf("Terraform can plan a %s only once %s has defined the kind; kubesynth deploy installs that first", e.Kind.Name, e.Address)
}

// LostProviderError says that the last release of a Helm provider has left the program, and the provider's block with it.
type LostProviderError struct{ Alias string }

func (*LostProviderError) Error() string {
	return "Terraform cannot remove a release once the stack has no other for its cluster; kubesynth deploy can, and so can a destroy with -target before the edit"
}

var lostProvider = regexp.MustCompile(`/helm"\]\.(kubesynth\w*)`)

// NoCluster returns the one message for a cluster that gives no answer.
func NoCluster(cause string) error {
	return fmt.Errorf("the cluster cannot be reached: %s\nCheck the kubeconfig and its context. The provider reads the file that its config_path or "+
		"KUBE_CONFIG_PATH names, and never KUBECONFIG", cause)
}

// Explain returns a failure of Terraform's without secrets, and in one message where it has a common cause. The plan may be nil.
func (s *Stack) Explain(err error, planned *Plan) error {
	failure, failed := errors.AsType[*cli.RunError](err)
	if !failed {
		return err
	}
	var mask *strings.Replacer
	if planned != nil {
		mask = planned.Mask(s.possibleSecrets()...)
	} else {
		mask = secret.Mask(s.possibleSecrets(), s.publicNames(failure)...)
	}
	if found := lostProvider.FindStringSubmatch(failure.Said); found != nil && strings.Contains(failure.Said, "configuration not present") {
		return &LostProviderError{found[1]}
	}
	// These hold only names, which a variable's value must not hide.
	if err := cmp.Or(s.heldLock(failure), s.noSavedPlan(failure), missingVariables(failure), s.notDeployed(failure)); err != nil {
		return err
	}
	if cause := whyNoCluster(failure); cause != "" {
		return NoCluster(diag.Line(mask.Replace(cause)))
	}
	if planned == nil && strings.Contains(failure.Said, "Unexpected Identity Change") {
		return ErrBrokenState
	}
	if planned == nil && outdatedManifest.MatchString(failure.Said) {
		return fmt.Errorf("%s\n%w", mask.Replace(failure.Error()), ErrOutdatedManifest)
	}
	return errors.New(mask.Replace(failure.Error()))
}

func (s *Stack) publicNames(failure *cli.RunError) (public []string) {
	for _, e := range failure.Errors {
		public = append(public, e.Address)
	}
	for _, name := range s.root.Literals(func(path []string) bool {
		return slices.Contains(path, "metadata") && (path[len(path)-1] == "name" || path[len(path)-1] == "namespace")
	}) {
		public = append(public, name, strconv.Quote(name))
	}
	return append(public, s.Dir)
}

func (s *Stack) heldLock(failure *cli.RunError) error {
	if !strings.Contains(failure.Said, "Error acquiring the state lock") {
		return nil
	}
	field := func(name string) string {
		if found := regexp.MustCompile(`(?m)^\s*` + name + `: +(.*)$`).FindStringSubmatch(failure.Said); found != nil {
			return diag.Line(strings.TrimSpace(found[1]))
		}
		return ""
	}
	if field("ID") == "" { // The backend may be out of reach.
		return nil
	}
	return fmt.Errorf("the state is locked by %s, since %s; wait for that run to end. If it was killed, run:\n  %s",
		cmp.Or(field("Who"), "another run"), field("Created"), s.Terraform.Command("force-unlock", field("ID")))
}

var unsetVariable = regexp.MustCompile(`input variable "([^"]+)" is not set`)

func missingVariables(failure *cli.RunError) error {
	var names []string
	for _, found := range unsetVariable.FindAllStringSubmatch(failure.Said, -1) {
		names = append(names, found[1])
	}
	if slices.Sort(names); names == nil {
		return nil
	}
	return fmt.Errorf("no value is given for the %s %s; pass --var %s=VALUE or a --var-file, or set TF_VAR_%[3]s",
		strings.TrimPrefix(Counted(len(names), "variable"), "1 "), strings.Join(names, ", "), names[0])
}

func (s *Stack) noSavedPlan(failure *cli.RunError) error {
	if !strings.Contains(failure.Said, "Saving a generated plan is currently not supported") {
		return nil
	}
	return fmt.Errorf("the stack's backend plans on a server and saves no plan, so there is none to check or to apply; "+
		"set its workspace to local execution, or run: cdktf deploy %s", s.ID)
}

var (
	unservedKind = regexp.MustCompile(`no matches for kind "([^"]+)" in (?:group|version) "([^"/]+)`)
	noOutputs    = regexp.MustCompile(`Unable to find remote state|attribute named "cross-stack-output`)
)

// notDeployed finds the stack that must come first.
func (s *Stack) notDeployed(failure *cli.RunError) error {
	first := func(id, why string) error {
		return fmt.Errorf("%s, and is not deployed as it is now; first run: kubesynth deploy %s", why, id)
	}
	if found := unservedKind.FindStringSubmatch(failure.Said); found != nil {
		kind := model.Kind{Group: found[2], Name: found[1]}
		switch definition := declarationOf(kind, s.app.Declared()); {
		case definition == nil:
			return fmt.Errorf("the cluster does not serve the kind %s of %s, and no stack defines it; install its CustomResourceDefinition first", kind.Name, kind.Group)
		case definition.Stack == s.ID && definition.IsPart:
			return &AwaitedReleaseError{definition.Address, kind}
		case definition.Stack != s.ID:
			return first(definition.Stack, fmt.Sprintf("the stack %s defines the kind %s", definition.Stack, kind.Name))
		}
	}
	for _, other := range slices.Backward(s.app.Entries) {
		reads := func(e cli.Diagnostic) bool {
			return strings.Contains(e.Address+e.Snippet.Code, "cross-stack-reference-input-"+other.ID) && noOutputs.MatchString(e.Summary+e.Detail)
		}
		if s.Follows[other.ID] && slices.ContainsFunc(failure.Errors, reads) {
			return first(other.ID, "the stack "+other.ID+" has values that this one reads")
		}
	}
	return nil
}

var unreachable = regexp.MustCompile(`dial tcp.*|Unauthorized|tls: .*|x509: .*|no client config|getting credentials: .*|invalid configuration: .*|'config_paths?' refers to an invalid path.*|` +
	`the server has asked for the client to provide credentials|context "[^"]*" does not exist`)

// unconfigured matches what the provider says when it has gone on without any settings.
var unconfigured = regexp.MustCompile(`^no client config|^dial tcp (127\.0\.0\.1|\[::1\]):80:`)

// whyNoCluster returns "" unless that is what each error is about.
func whyNoCluster(failure *cli.RunError) (cause string) {
	for _, e := range failure.Errors {
		found := unreachable.FindString(e.Summary + "\n" + e.Detail)
		if found == "" || !strings.Contains(e.Address, "kubernetes") && (e.Address != "" || !strings.Contains(e.Summary, "rovider")) {
			return ""
		}
		cause = cmp.Or(cause, found)
	}
	if !unconfigured.MatchString(cause) {
		return cause
	}
	if file := os.Getenv("KUBE_CONFIG_PATH"); file != "" {
		if _, err := os.Stat(file); err != nil && filepath.IsAbs(file) {
			return "KUBE_CONFIG_PATH names " + file + ", and there is no such file"
		}
	}
	return "the provider has found no kubeconfig that it can use"
}

// notPlanned is the report on a stack that has no plan.
func notPlanned(cause error) *Report {
	finding := updates.PlanFailed.Finding(cause.Error(), "")
	finding.Subject = "stack"
	return &Report{Findings: []diag.Finding{finding}, unplanned: true}
}
