package deploy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// pullState returns nil if there is none.
func pullState(ctx context.Context, s *check.Stack) (state body, _ error) {
	text, err := s.Terraform.PullState(ctx)
	if err != nil || len(text) == 0 {
		return nil, s.Explain(err, nil)
	}
	if state, err = decodeExactly(text); err != nil {
		return nil, errors.New("the state that Terraform prints is not JSON")
	}
	return state, nil
}

// isDeployed reports whether a stack's state has any resource.
func isDeployed(ctx context.Context, s *check.Stack) (bool, error) {
	state, err := pullState(ctx, s)
	for _, resource := range synthesized.List(state["resources"]) {
		if object(resource)["mode"] == "managed" && len(synthesized.List(object(resource)["instances"])) > 0 {
			return true, nil
		}
	}
	return false, err
}

// mendState completes the records of objects whose first wait failed. The provider has saved them with an empty
// identity, which stops every plan, and Terraform has tainted them, which would delete what may be running by now.
func (s *stack) mendState(ctx context.Context) error {
	s.hasMendedState = true
	state, err := pullState(ctx, s.Stack)
	var mended []string
	for _, each := range synthesized.List(state["resources"]) {
		resourceType, _ := object(each)["type"].(string)
		name, _ := object(each)["name"].(string)
		for _, instance := range synthesized.List(object(each)["instances"]) {
			if resource := fields.ResourceOf(resourceType); resource != nil && mendRecord(object(instance), resource) {
				mended = append(mended, resourceType+"."+name)
			}
		}
	}
	if err != nil || mended == nil {
		return err
	}
	number, _ := state["serial"].(json.Number)
	serial, _ := number.Int64()
	state["serial"] = serial + 1
	text, _ := json.Marshal(state)
	if err := s.Terraform.PushState(ctx, text); err != nil {
		return s.Explain(err, nil)
	}
	s.print("Mended the state's record of " + strings.Join(mended, ", ") + ", which a failed apply had left unfinished.")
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
