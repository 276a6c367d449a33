package deploy

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/cli/direct"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// A mark says which stack has an object. It is an entry in the object's managed fields, where it changes nothing that the object means.
type mark struct {
	// Stack is empty once the stack has forgotten the object. Project is the name of its folder, and only for people.
	Stack, Project string
	// From is set while the object is on its way from another stack, and so in neither state or in both.
	From string `json:",omitempty"`
}

// markPrefix starts the name of the annotation that the entry claims, and that no object has.
const markPrefix = "f:kubesynth/owner="

func markOf(live *unstructured.Unstructured) (m *mark) {
	for _, entry := range managedFields(live) {
		for name := range object(synthesized.Dig(entry, "fieldsV1", "f:metadata", "f:annotations")) {
			if text, isMark := strings.CutPrefix(name, markPrefix); isMark && json.Unmarshal([]byte(text), &m) == nil {
				return m
			}
		}
	}
	return nil
}

func managedFields(live *unstructured.Unstructured) []any {
	return synthesized.List(synthesized.Dig(live.Object, "metadata", "managedFields"))
}

func isTerraforms(live *unstructured.Unstructured) bool {
	return slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return merge.RoleOf(entry.Manager) == merge.Provider })
}

// reconcilers apply whole objects for as long as they run, and leave no owner's reference.
var reconcilers = []string{"argocd-controller", "kustomize-controller", "helm-controller"}

// ownerOf names whoever would go on writing an object, or returns "".
func ownerOf(live *unstructured.Unstructured) string {
	if controller := metav1.GetControllerOfNoCopy(live); controller != nil {
		return "the " + controller.Kind + " " + controller.Name
	}
	for _, entry := range live.GetManagedFields() {
		if slices.Contains(reconcilers, entry.Manager) && entry.Subresource == "" {
			return entry.Manager
		}
	}
	switch m := markOf(live); {
	case m != nil && m.Stack != "":
		return "the stack " + m.Stack + " of the project " + m.Project
	case m == nil && isTerraforms(live):
		return "another Terraform state"
	}
	return ""
}

// mark gives an object to a stack. With an edit that is done, it also gives the object's resource the fields that
// earlier tools and the deploy itself have written, so that a plain apply can change and remove them.
func (c *command) mark(ctx context.Context, o *sighting, m mark, done *direct.Edit) error {
	m.Project = c.project
	text, _ := json.Marshal(m)
	_, err := o.server.Update(ctx, o.ref, func(live *unstructured.Unstructured) body {
		entries := managedFields(live)
		if done != nil {
			entries = done.Folded(live)
		}
		entries = slices.DeleteFunc(entries, func(entry any) bool { return synthesized.Dig(entry, "manager") == merge.MarkManager })
		own := merge.Entry(live.Object, merge.MarkManager, "Apply", body{"f:metadata": body{"f:annotations": body{markPrefix + string(text): body{}}}})
		put(live.Object, append(entries, own), "metadata", "managedFields")
		return live.Object
	})
	return err
}

// markApplied marks what an apply has created or forgotten. A mark that is missing costs only a name in a message.
func (s *stack) markApplied(ctx context.Context, p *proposal, succeeded map[string]bool) {
	_ = forEach(p.Changes, func(c *updates.Change) error {
		server, err := p.Clusters.Of(c.Provider)
		if err != nil {
			return err
		}
		switch o := (&sighting{server: server, ref: cluster.RefOf(c.Object())}); {
		case c.IsPatch() || !c.Object().Known():
		case c.Action == updates.Forget:
			return s.command.mark(ctx, o, mark{}, nil)
		case c.Creates() && succeeded[c.Address]:
			return s.command.mark(ctx, o, mark{Stack: s.ID}, nil)
		}
		return nil
	})
}
