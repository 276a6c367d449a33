package deploy

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/terraform/state"
)

// A draft is a copy of the state in which a deploy has moved, added or dropped records. Plans are made on the
// draft until the user has said yes, and only then does Terraform write it.

func pullState(ctx context.Context, s *check.Stack) (*state.State, error) {
	text, err := s.Terraform.PullState(ctx)
	if err != nil {
		return nil, s.Explain(err, nil)
	}
	return state.Parse(text)
}

// openDraft sees to it that there is one.
func (s *stack) openDraft(ctx context.Context) (err error) {
	if s.draft == nil {
		s.draft, err = pullState(ctx, s.Stack)
	}
	return err
}

// pushDraft makes the draft the state, if there is one. Terraform refuses if another run has come between.
func (s *stack) pushDraft(ctx context.Context) error {
	if s.draft == nil {
		return nil
	}
	if err := s.Terraform.PushState(ctx, s.draft.Next()); err != nil {
		return s.Explain(err, nil)
	}
	s.draft, s.hasPushed = nil, true
	return nil
}

var draftFile = filepath.Join(check.WorkDir, "draft.tfstate")

// useDraft returns what has a plan read the draft. Only a local backend can be told to, so any other is left out, and that takes a folder of its own.
func (s *stack) useDraft() (argument string, env []string, err error) {
	if !s.configuration.hasLocalState() {
		env = []string{"TF_DATA_DIR=" + filepath.Join(check.WorkDir, "data"), "TF_WORKSPACE=" + s.journal.workspace, "TF_CLI_ARGS_init="}
	}
	return "-state=" + draftFile, env, os.WriteFile(filepath.Join(s.Dir, draftFile), s.draft.Next(), 0o600)
}

// place puts a record into the draft. One of another object that has its slot steps aside, and so is deleted or moves on.
func (s *stack) place(record *state.Record) {
	if other := s.draft.Take(record.Slot); other != nil {
		other.Name += asideSuffix
		s.place(other)
	}
	s.draft.Records = append(s.draft.Records, record)
}

const asideSuffix = "_replaced"

// unguard drops what the guards remember of an address, and reports whether they did.
func (s *stack) unguard(address string) bool {
	before := len(s.draft.Records)
	s.draft.Records = slices.DeleteFunc(s.draft.Records, func(r *state.Record) bool { return guard.Remembers(r.Block(), r.Key, address) })
	return len(s.draft.Records) < before
}

// refOf returns the object that a record stands for, and its uid if the record has that.
func refOf(r *state.Record) (ref cluster.Ref, uid string, isObject bool) {
	resource, object := fields.ResourceOf(r.Type), r.Instance["attributes"]
	if resource == nil || resource.Effect != fields.Creates && resource.Effect != fields.Adopts {
		return ref, "", false
	}
	text := func(value any, key string) string {
		found, _ := synthesized.Dig(value, key).(string)
		return found
	}
	if ref.APIVersion, ref.Kind = resource.APIVersion, resource.Kind; r.Type == fields.ManifestType {
		object = synthesized.Dig(object, "object", "value")
		ref.APIVersion, ref.Kind = text(object, "apiVersion"), text(object, "kind")
	}
	metadata := synthesized.FirstBlock(synthesized.Dig(object, "metadata"))
	ref.Namespace, ref.Name = text(metadata, "namespace"), text(metadata, "name")
	return ref, text(metadata, "uid"), ref.Name != ""
}
