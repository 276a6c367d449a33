package bridge

import "github.com/kubesynth/kubesynth/internal/core/snapshot"

// Outline returns what Guard needs to see of each resource.
func (p *process) Outline() *string {
	return reply(func() string { return toJSON(snapshot.Registered.Outline()) })
}

// Guard returns the guards of an app's stacks, with errors and warnings.
func (p *process) Guard(description *string) *string {
	return reply(func() string {
		turn := fromJSON[struct {
			App    string
			Stacks []*snapshot.Outlined
		}](*description)
		guards, findings := p.app(turn.App).Guard(turn.Stacks)
		return toJSON(struct {
			Guards  map[string]snapshot.Guards `json:"guards"`
			Verdict verdict                    `json:"verdict"`
		}{guards, forCdktf(findings)})
	})
}
