package bridge

import "github.com/kubesynth/kubesynth/internal/terraform/project"

// Stage begins a synth, and returns the folder for its files.
func (p *process) Stage(outdir *string) *string {
	return reply(func() string {
		p.discard() // A synth that a panic cut short would hold its turn for ever.
		staging, err := project.Stage(*outdir)
		if err != nil {
			panic(err)
		}
		p.staging = staging
		return staging.Dir
	})
}

// Publish ends a synth that has passed.
func (p *process) Publish() *string {
	return reply(func() string {
		defer p.discard()
		if err := p.staging.Publish(); err != nil {
			panic(err)
		}
		return ""
	})
}

// Discard ends a synth that has failed.
func (p *process) Discard() *string {
	p.discard()
	return reply(func() string { return "" })
}

func (p *process) discard() {
	if p.staging != nil {
		p.staging.Discard()
		p.staging = nil
	}
}
