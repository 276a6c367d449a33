package bridge

import "github.com/kubesynth/kubesynth/internal/core/inspect"

// Outline returns what Guard needs to see of each resource.
func (p *process) Outline() *string {
	return reply(func() string { return toJSON(inspect.Registered.Outline()) })
}

// Guard returns the guards of an app's stacks, with errors and warnings.
func (p *process) Guard(description *string) *string {
	return reply(func() string {
		turn := fromJSON[struct {
			App    string
			Stacks []*inspect.Outlined
		}](*description)
		guards, findings := p.app(turn.App).Guard(turn.Stacks)
		return toJSON(struct {
			Guards  map[string]inspect.Guards `json:"guards"`
			Verdict verdict                   `json:"verdict"`
		}{guards, forCdktf(findings)})
	})
}
