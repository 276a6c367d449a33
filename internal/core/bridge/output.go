package bridge

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// withOutput returns the config with its output folder, which it marks as unfinished, since the program may yet fail before its synth.
func withOutput(given *cdktf.AppConfig) (*cdktf.AppConfig, error) {
	config := *cmp.Or(given, &cdktf.AppConfig{})
	dir := call("workingDirectory", host)
	if config.Outdir == nil {
		outdir := os.Getenv("CDKTF_OUTDIR")
		if outdir == "" {
			var err error
			if outdir, err = project.OutputSetting(dir); err != nil {
				return nil, err
			}
		}
		config.Outdir = &outdir
	}
	return &config, project.Begin(project.Resolve(dir, *config.Outdir))
}

// OutputSetting returns the output folder that a program in a folder has by default.
func (p *process) OutputSetting(dir *string) *string {
	return reply(func() string {
		outdir, err := project.OutputSetting(*dir)
		if err != nil {
			panic(err)
		}
		return outdir
	})
}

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
func (p *process) Publish(description *string) *string {
	return reply(func() string {
		defer p.discard()
		output := fromJSON[output](*description)
		if err := p.staging.Publish(); err != nil {
			panic(err)
		}
		output.protectStates()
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

// output is what a synth has written. Its folders are absolute.
type output struct {
	WorkingDirectory, Outdir string
	Stacks                   []struct {
		ID, Dir string
		Local   *project.LocalBackend
	}
}

func (o output) protectStates() {
	for _, stack := range o.Stacks {
		if stack.Local != nil {
			stack.Local.ProtectState(stack.Dir, o.mayTouch)
		}
		// cdktf's default stays behind when the stack gets another backend.
		if former := filepath.Join(o.WorkingDirectory, "terraform."+stack.ID+".tfstate"); o.mayTouch(former) {
			project.RestrictState(former)
		}
	}
}

// mayTouch keeps a program that picks a temporary folder for its output, as a unit test does, from leaving files among its sources.
func (o output) mayTouch(path string) bool {
	isThrowaway := isWithin(os.TempDir(), o.Outdir) && !isWithin(o.WorkingDirectory, o.Outdir) && os.Getenv("CDKTF_OUTDIR") == ""
	return !isThrowaway || isWithin(o.Outdir, path) || !isWithin(o.WorkingDirectory, path)
}

func isWithin(dir, path string) bool {
	below, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(below)
}
