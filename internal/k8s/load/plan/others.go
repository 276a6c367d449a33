package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// Other is what a plan does with a resource that is no object of Kubernetes, or with an output.
type Other struct {
	// Address starts with "output." for an output. Type is empty then.
	Address, Type string
	Action        updates.Action
	MovedFrom     string
	Imported      bool
	// Before and After hold secrets, which are marked.
	Before, After *tree.Node
}

func (p *Plan) addOther(change resourceChange) {
	other := Other{Address: change.Address, Type: change.Type, MovedFrom: change.PreviousAddress, Imported: change.Change.Importing != nil}
	if known := actions[strings.Join(change.Change.Actions, " ")]; len(known) == 1 {
		other.Action = known[0]
	} else {
		other.Action = updates.Replace
	}
	if other.Action == updates.Keep && other.MovedFrom == "" && !other.Imported {
		if marks(change.Change.AfterSensitive) != nil {
			p.Secrets = append(p.Secrets, change.Change.after().Secrets()...)
		}
		return
	}
	before, after := change.Change.before(), change.Change.after()
	other.Before, other.After = before.Tree(), after.Tree()
	p.Others, p.Secrets = append(p.Others, other), append(append(p.Secrets, before.Secrets()...), after.Secrets()...)
}

// addOutputs takes no secrets from them, since cdktf marks each value that crosses between stacks, such as a namespace's name.
func (p *Plan) addOutputs() {
	secrets := p.Secrets
	for _, name := range slices.Sorted(maps.Keys(p.file.OutputChanges)) {
		p.addOther(resourceChange{Address: "output." + name, Change: p.file.OutputChanges[name]})
	}
	p.Secrets = secrets
}

// HasOutputs reports whether the configuration has any.
func (p *Plan) HasOutputs() bool { return len(p.file.OutputChanges) > 0 }

// IsEmpty reports whether an apply would change nothing, in the state either.
func (p *Plan) IsEmpty() bool {
	return p.Others == nil && !slices.ContainsFunc(p.Changes, func(c *updates.Change) bool {
		return c.Action != updates.Keep || c.MovedFrom != "" || c.Imported
	})
}

// Moves returns both addresses of each resource that moves.
func (p *Plan) Moves() (addresses []string) {
	for _, c := range p.Changes {
		if c.MovedFrom != "" {
			addresses = append(addresses, c.MovedFrom, c.Address)
		}
	}
	for _, other := range p.Others {
		if other.MovedFrom != "" {
			addresses = append(addresses, other.MovedFrom, other.Address)
		}
	}
	return addresses
}
