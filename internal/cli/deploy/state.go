package deploy

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// isDeployed reports whether a stack's state has any resource.
func isDeployed(ctx context.Context, s *check.Stack) (bool, error) {
	pulled, err := pullState(ctx, s)
	return err == nil && len(pulled.Records) > 0, err
}

// mendState completes the records of objects whose first wait failed. The provider has saved them with an empty
// identity, which stops every plan, and Terraform has tainted them, which would delete what may be running by now.
func (s *stack) mendState(ctx context.Context) error {
	s.hasMendedState = true
	if err := s.openDraft(ctx); err != nil {
		return err
	}
	var mended []string
	for _, r := range s.draft.Records {
		if resource := fields.ResourceOf(r.Type); resource != nil && mendRecord(r.Instance, resource) {
			mended = append(mended, r.Block())
		}
	}
	if mended != nil {
		s.print("A failed apply has left the state's record of " + diag.Line(strings.Join(mended, ", ")) + " unfinished, which is mended.")
	}
	return nil
}

// refreshManifests has the provider read each kubernetes_manifest anew, in a version that the app still has.
// It cannot read a record whose definition has dropped its version, or changed its shape.
func (s *stack) refreshManifests(ctx context.Context) error {
	s.hasRefreshedManifests = true
	if err := s.openDraft(ctx); err != nil {
		return err
	}
	versions := map[model.Kind]string{}
	for _, d := range s.command.app.Declared() {
		o := model.NewObject(d)
		versions[o.Kind] = o.Get("apiVersion").Text()
		for version := range o.Get("spec.versions").Items() {
			if kind := (model.Kind{Group: o.Get("spec.group").Text(), Name: o.Get("spec.names.kind").Text()}); versions[kind] == "" && version.Get("served").Text() == "true" {
				versions[kind] = kind.Group + "/" + version.Get("name").Text()
			}
		}
	}
	for _, r := range s.draft.Records {
		if ref, _, isObject := refOf(r); isObject && r.Type == fields.ManifestType {
			object(r.Instance["attributes"])["object"] = plan.Stub(cmp.Or(versions[ref.Key().Kind], ref.APIVersion), ref.Key())
			delete(r.Instance, "identity")
		}
	}
	return nil
}

func mendRecord(instance body, resource *fields.Resource) (mended bool) {
	if identity := object(instance["identity"]); identity != nil && identity["name"] == nil {
		delete(instance, "identity")
		mended = true
	}
	// One that was read once has a uid, so a taint on that is the user's. A Job or a Pod is better made anew.
	metadata := synthesized.FirstBlock(synthesized.Dig(instance, "attributes", "metadata"))
	if uid, _ := synthesized.Dig(metadata, "uid").(string); metadata != nil && uid == "" && instance["status"] == "tainted" && resource.Kind != model.Job.Name && resource.Kind != model.Pod.Name {
		delete(instance, "status")
		mended = true
	}
	return mended
}

// restoreTornState follows a kill of Terraform itself, which writes a local state in place.
// The backup is from the start of that apply, and the journal has the rest.
func (s *stack) restoreTornState(ctx context.Context) error {
	path, _ := synthesized.Dig(s.configuration.blocks, "terraform", "backend", "local", "path").(string)
	if path == "" || !s.journal.Applying || !s.command.mayApply() {
		return nil
	}
	if s.journal.workspace != defaultWorkspace {
		dir, _ := synthesized.Dig(s.configuration.blocks, "terraform", "backend", "local", "workspace_dir").(string)
		path = filepath.Join(cmp.Or(dir, "terraform.tfstate.d"), s.journal.workspace, "terraform.tfstate")
	}
	path = project.Resolve(s.Dir, path)
	backup, _ := os.ReadFile(path + ".backup") //nolint:gosec // The program names it.
	isTorn := func() bool {
		state, err := os.ReadFile(path) //nolint:gosec // As above.
		return err == nil && !json.Valid(state) && len(state)+len(backup) > 0
	}
	if !isTorn() {
		return nil
	}
	if time.Sleep(time.Second); !isTorn() { // A Terraform that has outlived its deploy was writing it.
		return nil
	}
	s.print("Restoring the state from its backup, since Terraform was killed while it wrote it.")
	if err := os.Truncate(path, 0); err != nil || len(backup) == 0 { // Terraform replaces no state that it cannot read.
		return err
	}
	return s.Explain(s.Terraform.PushState(ctx, backup), nil)
}
