package stacks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

const howToPlan = `make one with "terraform plan -out=plan" and "terraform show -json plan > plan.json"`

// A planFile is what terraform show -json prints. tfjson's types would read a null expression and a
// function call alike, and decode the resources of every provider.
type planFile struct {
	FormatVersion   string           `json:"format_version"`
	PlannedValues   *struct{}        `json:"planned_values"`
	ResourceChanges []resourceChange `json:"resource_changes"`
	Errored         bool
	Configuration   struct {
		RootModule configModule `json:"root_module"`
	}

	// These tell other files from a plan.
	Lineage          string
	Values, Resource *struct{}
}

type resourceChange struct {
	Address, Mode, Type, Deposed string
	ModuleAddress                string `json:"module_address"`
	Change                       struct {
		After          json.RawMessage
		AfterUnknown   any `json:"after_unknown"`
		AfterSensitive any `json:"after_sensitive"`
	}
}

// after returns the resource as it will be, with exact numbers. Its value is nil if the resource goes.
func (c resourceChange) after() planned {
	p := planned{unknown: c.Change.AfterUnknown, sensitive: c.Change.AfterSensitive}
	decoder := json.NewDecoder(bytes.NewReader(c.Change.After))
	decoder.UseNumber()
	_ = decoder.Decode(&p.value) // It is valid JSON, or missing.
	return p
}

type configModule struct {
	Resources   []configResource
	ModuleCalls map[string]struct{ Module configModule } `json:"module_calls"`
}

type configResource struct {
	Address     string
	Provider    string `json:"provider_config_key"`
	Expressions map[string]any
}

// index adds the resources of a module and of those that it calls, by their addresses without instance keys.
func (m configModule) index(prefix string, into map[string]configResource) {
	for _, resource := range m.Resources {
		into[prefix+resource.Address] = resource
	}
	for name, call := range m.ModuleCalls {
		call.Module.index(prefix+"module."+name+".", into)
	}
}

func readPlan(source Source) (plan *planFile, name string, err error) {
	var text []byte
	if name = source.Plan; name == "-" {
		name = "standard input"
		text, err = files.ReadFrom(source.Stdin, name, maxFileMiB)
	} else {
		text, err = files.Read(name, maxFileMiB)
	}
	if err == nil {
		plan, err = parsePlan(name, text)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%w; --plan takes a plan as JSON: %s", err, howToPlan)
	}
	return plan, name, nil
}

func parsePlan(name string, text []byte) (*planFile, error) {
	switch {
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return nil, fmt.Errorf("%s is a binary plan", name)
	case bytes.HasPrefix(text, []byte(`{"@level"`)):
		return nil, fmt.Errorf(`%s is the log that "terraform plan -json" prints`, name)
	}
	plan := &planFile{}
	if err := decode(name, text, plan); err != nil {
		return nil, err
	}
	isPlan := plan.PlannedValues != nil || plan.ResourceChanges != nil
	switch {
	case plan.Errored:
		return nil, fmt.Errorf("%s is from a plan that failed, and so lacks objects", name)
	case isPlan && !strings.HasPrefix(plan.FormatVersion, "0.") && !strings.HasPrefix(plan.FormatVersion, "1."):
		return nil, fmt.Errorf("%s has the format version %q, and only 1.x is known", name, plan.FormatVersion)
	case isPlan:
		return plan, nil
	case plan.Lineage != "" || plan.Values != nil || plan.FormatVersion != "":
		return nil, fmt.Errorf("%s is a state, not a plan", name)
	case plan.Resource != nil:
		return nil, fmt.Errorf("%s is a configuration, not a plan", name)
	default:
		return nil, fmt.Errorf("%s is not a plan", name)
	}
}
