package deploy

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/cli/rollout"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// findHolders finds the pods that would keep a claim from going, and that no rollout takes away.
func (p *proposal) findHolders(ctx context.Context) error {
	var wanted []*sighting
	for _, c := range p.Changes {
		if c.Destroys() && c.Before.Kind == model.Claim {
			wanted = append(wanted, &sighting{provider: c.Provider, ref: cluster.RefOf(c.Before), change: c})
		}
	}
	claims, err := p.lookUp(ctx, wanted)
	for _, claim := range claims {
		c := claim.change
		p.holders[c.Address], _ = podsIn(ctx, claim.server, claim.ref.Namespace, func(pod *corev1.Pod) bool { // Without the right, Terraform waits for them.
			comesBack := c.Action == updates.Replace && metav1.GetControllerOfNoCopy(pod) != nil
			return pod.Spec.NodeName != "" && (comesBack || rollout.HasEnded(pod)) && slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
				return volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ClaimName == claim.ref.Name
			})
		})
		for _, pod := range p.holders[c.Address] {
			p.notes = append(p.notes, note{c, "the pod " + pod.Name + " holds it, and is deleted"})
		}
	}
	return err
}

// releaseClaim deletes a claim's holders as soon as it is being deleted, when no new pod can take it.
func (p *proposal) releaseClaim(ctx context.Context, c *updates.Change) {
	server, err := p.Clusters.Of(c.Provider)
	for ; err == nil && p.holders[c.Address] != nil && ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		if claim, err := server.Get(ctx, cluster.RefOf(c.Before)); err == nil && claim.GetDeletionTimestamp() != nil {
			for _, pod := range p.holders[c.Address] { // If this fails, the claim is reported as a long step.
				_ = server.Delete(ctx, cluster.Ref{APIVersion: "v1", Kind: model.Pod.Name, Namespace: pod.Namespace, Name: pod.Name}, pod.UID)
			}
			return
		}
	}
}
