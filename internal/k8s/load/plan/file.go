package plan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

const howToPlan = `make one with "terraform plan -out=plan" and "terraform show -json plan > plan.json"`

// A planFile is what terraform show -json prints. tfjson's types would read a null expression and a
// function call alike, and decode the resources of every provider.
type planFile struct {
	FormatVersion string `json:"format_version"`
	PlannedValues *struct {
		RootModule plannedModule `json:"root_module"`
	} `json:"planned_values"`
	ResourceChanges []resourceChange       `json:"resource_changes"`
	ResourceDrift   []resourceChange       `json:"resource_drift"`
	OutputChanges   map[string]valueChange `json:"output_changes"`
	Errored         bool
	Configuration   struct {
		RootModule configModule `json:"root_module"`
		Providers  map[string]struct {
			FullName    string `json:"full_name"`
			Module      string `json:"module_address"`
			Alias       string
			Expressions map[string]any
		} `json:"provider_config"`
	}
	Variables  map[string]struct{ Value json.RawMessage }
	PriorState struct {
		Values struct {
			RootModule struct {
				Resources []struct {
					Address string
					Values  json.RawMessage
				}
			} `json:"root_module"`
		}
	} `json:"prior_state"`

	// These tell other files from a plan.
	Lineage          string
	Values, Resource *struct{}
}

type plannedModule struct {
	Resources []struct {
		Type          string
		SchemaVersion int `json:"schema_version"`
	}
	Modules []plannedModule `json:"child_modules"`
}

type resourceChange struct {
	Address, Mode, Type, Name, Deposed string
	Index                              any
	ModuleAddress                      string `json:"module_address"`
	PreviousAddress                    string `json:"previous_address"`
	ActionReason                       string `json:"action_reason"`
	Change                             valueChange
}

type valueChange struct {
	Actions         []string
	Before, After   json.RawMessage
	AfterUnknown    json.RawMessage `json:"after_unknown"`
	BeforeSensitive json.RawMessage `json:"before_sensitive"`
	AfterSensitive  json.RawMessage `json:"after_sensitive"`
	ReplacePaths    [][]any         `json:"replace_paths"`
	Importing       *struct{}
}

// before returns the resource as it is. Its value is nil if the resource is new.
func (c valueChange) before() tree.Planned {
	return tree.Planned{Value: exact(c.Before), Sensitive: marks(c.BeforeSensitive)}
}

// after returns the resource as it will be. Its value is nil if the resource goes.
func (c valueChange) after() tree.Planned {
	return tree.Planned{Value: exact(c.After), Unknown: marks(c.AfterUnknown), Sensitive: marks(c.AfterSensitive)}
}

// exact decodes JSON without rounding its numbers.
func exact(text json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // It is valid JSON, or missing.
	return value
}

// marks returns nil for a tree that marks nothing, as most do.
func marks(text json.RawMessage) any {
	if !bytes.Contains(text, []byte("true")) {
		return nil
	}
	return exact(text)
}

type configModule struct {
	Resources   []configResource
	ModuleCalls map[string]struct{ Module configModule } `json:"module_calls"`
	Variables   map[string]struct{ Sensitive bool }
}

type configResource struct {
	Address     string
	Provider    string `json:"provider_config_key"`
	Expressions map[string]any
	DependsOn   []any `json:"depends_on"`
	Count       any   `json:"count_expression"`
	ForEach     any   `json:"for_each_expression"`
}

func (p *planFile) configs() map[string]configResource {
	configs := map[string]configResource{}
	p.Configuration.RootModule.index("", configs)
	return configs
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

// File says where a plan's JSON is.
type File struct {
	// Name is a path, or "-" for Stdin.
	Name  string
	Stdin io.Reader
	// Stopped accepts a plan that failed, which lacks all that depends on the cause.
	Stopped bool
	// ForOwnRules asks for a [Plan]'s Instances.
	ForOwnRules bool
}

func readPlan(source File) (plan *planFile, name string, err error) {
	var text []byte
	if name = source.Name; name == "-" {
		name = "standard input"
		text, err = files.ReadFrom(source.Stdin, name, project.MaxConfigMiB)
	} else {
		text, err = files.Read(name, project.MaxConfigMiB)
	}
	if err == nil {
		plan, err = parsePlan(name, text, source.Stopped)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%w; --plan takes a plan as JSON: %s", err, howToPlan)
	}
	return plan, name, nil
}

func parsePlan(name string, text []byte, mayHaveFailed bool) (*planFile, error) {
	switch {
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return nil, fmt.Errorf("%s is a binary plan", name)
	case bytes.HasPrefix(text, []byte(`{"@level"`)):
		return nil, fmt.Errorf(`%s is the log that "terraform plan -json" prints`, name)
	}
	plan := &planFile{}
	if err := project.DecodeJSON(name, text, plan); err != nil {
		return nil, err
	}
	isPlan := plan.PlannedValues != nil || plan.ResourceChanges != nil
	switch {
	case plan.Errored && !mayHaveFailed:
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
