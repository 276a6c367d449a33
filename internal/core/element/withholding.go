package element

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aws/jsii-runtime-go/runtime"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/splice"
)

// withholding is one synth of a large stack, whose literal values bypass cdktf and are spliced
// into the file afterwards. That is right only while the answers go nowhere but into the file,
// nothing is merged into them, and the splice is sure to follow. In any doubt, cdktf gets it all.
type withholding struct {
	// awaited holds the elements that have yet to give the answer that goes into the file.
	awaited map[*Element]bool
	// stash and file are set by the first answer.
	stash *splice.Stash
	file  string
}

// awaitFinalPass follows a validation without errors.
func (s *stack) awaitFinalPass() {
	if len(s.elements) < largeStack || !servesSynth() {
		return
	}
	s.withholding = &withholding{awaited: make(map[*Element]bool, len(s.elements))}
	for _, e := range s.elements {
		s.withholding.awaited[e] = true
	}
}

// stopWithholding makes all further answers whole.
func (s *stack) stopWithholding() {
	if s.withholding != nil {
		s.withholding.awaited = nil
	}
}

// stash returns where to keep the literal values of the answer that is being given, or nil.
func (e *Element) stash() *splice.Stash {
	s, w := e.stack, e.stack.withholding
	if w == nil || e.keyword != "resource" && e.keyword != "data" {
		return nil
	}
	if w.awaited[e] && w.stash == nil && servesSynth() {
		_ = attempt(s.beginWithholding) // Without a stash, the synth is only slower.
	}
	if !w.awaited[e] || w.stash == nil || servesNewCall() {
		s.stopWithholding()
		return nil
	}
	delete(w.awaited, e)
	return w.stash
}

// initialDir is where Node.js runs, unless the program has changed directory.
var initialDir, _ = os.Getwd()

func (s *stack) beginWithholding() {
	root := cdktf.App_Of(s.construct)
	outdir := *root.Outdir()
	if dir, _ := os.Getwd(); dir != initialDir && !filepath.IsAbs(outdir) {
		return
	}
	// A bare App.Synth gives no chance to complete a file once a later stack has failed.
	if *root.HclOutput() || s.mayOverrideElements() || !s.app.supervised && !s.isLast() {
		return
	}
	if !s.app.hooked {
		root.Node().AddValidation(&completion{s.app})
		s.app.hooked = true
	}
	s.withholding.file = filepath.Join(outdir, "stacks", *s.node.Id(), "cdk.tf.json")
	s.withholding.stash = splice.NewStash()
}

// isLast reports whether no stack is synthesized after this one. Listing every construct would
// cost a tenth of the gain, so a stack inside this one counts only if it has constructs of ours.
func (s *stack) isLast() bool {
	for node := s.node; node.Scope() != nil; node = node.Scope().Node() {
		if siblings := *node.Scope().Node().Children(); siblings[len(siblings)-1].Node() != node {
			return false
		}
	}
	return !slices.ContainsFunc(s.app.stacks, func(other *stack) bool { return strings.HasPrefix(other.path, s.path+"/") })
}

// mayOverrideElements reports whether the stack's own overrides reach into a resource or a data
// source. They have no getter, but a resource copies every field of its lifecycle for its getter.
func (s *stack) mayOverrideElements() bool {
	holder := newHolder(nil)
	runtime.Set(holder, "lifecycle", s.construct)
	overrides := dig(*holder.TerraformMetaArguments(), "lifecycle", "rawOverrides")
	return overrides == nil || overrides["resource"] != nil || overrides["data"] != nil
}

// completion is a validation of the app, which cdktf runs when it has written all stacks.
type completion struct{ app *app }

// Validate implements constructs.IValidation.
func (c *completion) Validate() *[]*string {
	if err := c.app.completeFiles(); err != nil {
		return &[]*string{new(err.Error())}
	}
	return &[]*string{}
}

func (a *app) completeFiles() (err error) {
	for _, s := range a.stacks {
		if w := s.withholding; w != nil && w.stash != nil {
			err = errors.Join(err, w.complete())
		}
		s.withholding = nil
	}
	return err
}

func (w *withholding) complete() error {
	abridged, err := os.ReadFile(w.file)
	if err != nil {
		return err
	}
	whole, err := w.stash.Restore(abridged)
	if err != nil {
		return fmt.Errorf("%s: %w", w.file, err)
	}
	return os.WriteFile(w.file, whole, 0o666)
}
