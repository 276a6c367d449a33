package convert

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/corrections"
	"github.com/kubesynth/kubesynth/internal/k8s/load/defaults"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/manifest"
)

type body = map[string]any

func settings() body {
	return body{"required_providers": body{"kubernetes": body{"source": "hashicorp/kubernetes", "version": "~> 3.1"}}}
}

func address(o *manifest.Object) string { return o.Type + "." + o.ID }

func resourceBody(o *manifest.Object) body {
	config := tree.Build(defaults.Written(o.Config))
	correction := corrections.Apply(config, inspect.Context{})
	resource := correction.Body(config, tree.Encoding{})
	if len(o.DependsOn) > 0 {
		addresses := make([]any, len(o.DependsOn))
		for i, dependency := range o.DependsOn {
			addresses[i] = address(dependency)
		}
		resource["depends_on"] = addresses
	}
	if lifecycle := ignoring(lifecycleBody(o), correction.Ignored); lifecycle != nil {
		resource["lifecycle"] = lifecycle
	}
	return resource
}

// ignoring adds paths to a lifecycle block, which may be nil.
func ignoring(lifecycle body, paths []string) body {
	if paths == nil || lifecycle["ignore_changes"] == "all" {
		return lifecycle
	}
	if lifecycle == nil {
		lifecycle = body{}
	}
	ignored, _ := lifecycle["ignore_changes"].([]any)
	for _, path := range paths {
		ignored = append(ignored, path)
	}
	lifecycle["ignore_changes"] = ignored
	return lifecycle
}

func importBody(o *manifest.Object) body {
	return body{"to": address(o), "id": tokens.Literal(o.ImportID)}
}

// removedBodies have Terraform forget each object under its other types, where it would delete it.
func removedBodies(set *manifest.Set) (bodies []body) {
	for _, o := range set.Objects {
		for _, former := range o.FormerTypes {
			bodies = append(bodies, body{"from": former + "." + o.ID, "lifecycle": body{"destroy": false}})
		}
	}
	return bodies
}

// JSON returns a whole configuration in Terraform's JSON syntax.
func JSON(set *manifest.Set) ([]byte, error) {
	resources := map[string]body{}
	var imports []body
	for _, o := range set.Objects {
		if resources[o.Type] == nil {
			resources[o.Type] = body{}
		}
		resources[o.Type][o.ID] = resourceBody(o)
		if o.ImportID != "" {
			imports = append(imports, importBody(o))
		}
	}
	configuration := body{"terraform": settings(), "provider": body{"kubernetes": []body{{}}}}
	if len(resources) > 0 {
		configuration["resource"] = resources
	}
	if imports != nil {
		configuration["import"] = imports
	}
	if removed := removedBodies(set); removed != nil {
		configuration["removed"] = removed
	}

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(configuration)
	return out.Bytes(), err
}

// HCL returns a whole configuration, formatted.
func HCL(set *manifest.Set) []byte {
	blocks := []string{hcl.Block("terraform", nil, settings(), nil), hcl.Block("provider", []string{"kubernetes"}, nil, nil)}
	for _, o := range set.Objects {
		blocks = append(blocks, hcl.Block("resource", []string{o.Type, o.ID}, resourceBody(o), schema.Of(reflect.TypeOf(o.Config))))
		if o.ImportID != "" {
			blocks = append(blocks, hcl.Block("import", nil, importBody(o), nil))
		}
	}
	comment := "# If an edit has changed an object's type of resource, these keep Terraform from deleting it.\n"
	for _, removed := range removedBodies(set) {
		blocks, comment = append(blocks, comment+hcl.Block("removed", nil, removed, nil)), ""
	}
	return []byte(strings.Join(blocks, "\n"))
}
