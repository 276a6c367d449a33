package plan

import (
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/state"
)

// Record returns what the state would have after a change that creates or updates its object, as far as
// the provider needs it to read the rest from the cluster.
func (p *Plan) Record(c *updates.Change, uid string) *state.Record {
	attributes, _ := exact(p.planned[c]).(map[string]any)
	if attributes == nil {
		return nil
	}
	if c.IsManifest() {
		attributes["manifest"] = state.Dynamic(attributes["manifest"])
		attributes["object"] = Stub(c.After.Get("apiVersion").Text(), c.After.Key)
	} else if attributes["id"] = c.After.Qualified(); uid != "" {
		if metadata, _ := synthesized.FirstBlock(attributes["metadata"]).(map[string]any); metadata != nil {
			metadata["uid"] = uid
		}
	}
	provider := p.file.Configuration.Providers[c.Provider]
	return &state.Record{
		Slot: c.Slot, Provider: strings.Trim(fmt.Sprintf("%s.provider[%q].%s", provider.Module, provider.FullName, provider.Alias), "."),
		Instance: map[string]any{"schema_version": p.file.PlannedValues.RootModule.schemaVersion(c.Slot.Type), "attributes": attributes},
	}
}

// Stub returns the least of a manifest's "object" from which the provider finds the whole.
func Stub(apiVersion string, key model.Key) map[string]any {
	metadata := map[string]any{"name": string(key.Name)}
	if key.Namespace != "" {
		metadata["namespace"] = string(key.Namespace)
	}
	return state.Dynamic(map[string]any{"apiVersion": apiVersion, "kind": key.Kind.Name, "metadata": metadata})
}

func (m plannedModule) schemaVersion(resourceType string) (version int) {
	for _, resource := range m.Resources {
		if resource.Type == resourceType {
			version = max(version, resource.SchemaVersion)
		}
	}
	for _, inner := range m.Modules {
		version = max(version, inner.schemaVersion(resourceType))
	}
	return version
}

// WriteOnly returns a write-only argument of a change, which no plan holds, if its expression can be worked out here.
func (p *Plan) WriteOnly(c *updates.Change, name string) (value any, known bool) {
	value, err := p.root.ResourceArgument(c.Address, name, p.valueOf)
	p.Secrets = append(p.Secrets, leaves(value)...)
	return value, err == nil
}
