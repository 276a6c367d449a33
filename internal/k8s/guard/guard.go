// Package guard works out the blocks by which Terraform itself refuses a plan that would lose data,
// or that is for another cluster. Their names and keys are in users' state, and must never change.
package guard

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/guard/lastapply"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/release"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// Outline has all that this package reads of a resource.
var Outline = inspect.Outline{
	Keep: []string{
		"count", "for_each", "provider", "dynamic", "lifecycle",
		"metadata.name", "metadata.generate_name", "metadata.namespace", "metadata.annotations",
		"spec.volume_claim_template", "spec.dynamic.volume_claim_template", "spec.persistent_volume_claim_retention_policy",
		"spec.volume.persistent_volume_claim", "spec.template.spec.volume.persistent_volume_claim",
		"spec.job_template.spec.template.spec.volume.persistent_volume_claim",
		"manifest.apiVersion", "manifest.kind", "manifest.metadata", "manifest.spec",
	},
	Drop: []string{"manifest.spec.versions"}, // A definition's schemas.

	KeepOfType: keptOfType(),
	Blocks:     map[string][]string{"data." + lastapply.ServiceSource: {"metadata"}, "data." + namespaceSource: {"metadata"}},
}

func keptOfType() map[string][]string {
	kept := lastapply.Outline()
	kept["provider"], kept[fields.ManifestType] = append([]string{ignoreAnnotations, "alias"}, release.Settings...), []string{"field_manager", "computed_fields"}
	return kept
}

// A stack is one of the app's, with what the program and the environment ask of its guards.
type stack struct {
	synthesized.Stack
	Provider map[string][]block
	Moved    []move
	Removed  []removal

	path        string
	hasProvider bool
	objects     []*model.Object
	calls       []Call
	// destroying and accepting are set by DestroyVariable and AcceptVariable.
	destroying, accepting bool
	// holders has each resource that is guarded for its data. The object is nil for one of another provider.
	holders map[string]*model.Object
	// protected has those that a guard has given prevent_destroy.
	protected []string

	guards   inspect.Guards
	findings []diag.Finding
}

// For returns the guards of each stack by its path, and what is wrong with the calls about them. A finding's Subject is a stack's path.
func For(outlined []*inspect.Outlined, settings inspect.Settings) (guards map[string]inspect.Guards, findings []diag.Finding) {
	stacks, fault := read(outlined, settings)
	if fault != nil {
		return nil, []diag.Finding{*fault}
	}
	guards = map[string]inspect.Guards{}
	readEnvironment(stacks)
	findHolders(stacks)
	for _, s := range stacks {
		s.checkCalls()
		s.connectReleases()
		if s.hasProvider || s.calls != nil {
			s.guardData()
			s.guardCluster()
			s.guardOthers()
			lastapply.Add(&s.Stack, slices.DeleteFunc(slices.Clone(settings), func(other inspect.Setting) bool { return other.Scope != s.path }), &s.guards)
		}
		guards[s.path], findings = s.guards, append(findings, s.findings...)
	}
	return guards, findings
}

func read(outlined []*inspect.Outlined, settings inspect.Settings) ([]*stack, *diag.Finding) {
	stacks, byID := make([]*stack, len(outlined)), map[string]*stack{}
	for i, given := range outlined {
		s := &stack{path: given.Path, hasProvider: slices.Contains(given.Providers, "kubernetes")}
		if err := json.Unmarshal(given.JSON, s); err != nil {
			finding := shapeRule.Finding("cannot be guarded, since a block has an unusual form: "+err.Error(), "Mend the override that wrote it.")
			finding.Subject = s.path
			return nil, &finding
		}
		s.ID, s.Dependencies = given.ID, func() (others []*synthesized.Stack) {
			for _, id := range given.Dependencies {
				if other := byID[id]; other != nil {
					others = append(others, &other.Stack)
				}
			}
			return others
		}
		for _, setting := range settings {
			if call, ok := setting.Value.(Call); ok && setting.Scope == s.path {
				s.calls = append(s.calls, call)
			}
		}
		s.guards = inspect.Guards{Resources: map[string]any{}, DataSources: map[string]any{}, Locals: map[string]any{}, Lists: map[string][]any{}}
		stacks[i], byID[s.ID] = s, s
	}
	for _, s := range stacks {
		objects, _ := model.Merge(sent.DeclareAll(s.Resources("")))
		s.objects = model.New(objects).Objects
	}
	return stacks, nil
}

// body returns the outline of the resource at an address, or nil if the stack does not declare it.
func (s *stack) body(address string) map[string]any {
	return s.Resource[typeOf(address)][idOf(address)]
}

// block is the body of a block in Terraform's JSON syntax.
type block = map[string]any

func (s *stack) addBlock(keyword string, body block) {
	s.guards.Lists[keyword] = append(s.guards.Lists[keyword], body)
}

const prefix = synthesized.GuardPrefix

// addressFor returns that of a guard which serves one resource. It is short, since Terraform prints it before each key.
func addressFor(purpose, resource string) string { return prefix + purpose + "_" + digest(resource) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:6])
}

func template(expression string) string { return "${" + expression + "}" }
