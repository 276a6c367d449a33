package deploy

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
)

// An output is one that the program declares.
type output struct {
	cli.Output
	// path has the ids of its stack and its constructs, as the cdktf CLI names it.
	path []string
}

func (s *stack) readOutputs(ctx context.Context) error {
	values, err := s.Terraform.Outputs(ctx)
	paths := map[string][]string{}
	var collect func(path []string, tree any)
	collect = func(path []string, tree any) {
		if name, isName := tree.(string); isName {
			paths[name] = path
		}
		for id, inner := range object(tree) {
			collect(append(slices.Clip(path), id), inner)
		}
	}
	collect(nil, synthesized.Dig(s.configuration.blocks, "//", "outputs"))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if paths[name] == nil {
			paths[name] = []string{s.ID, name}
		}
		if !strings.HasPrefix(name, "cross-stack-output") {
			s.outputs = append(s.outputs, output{values[name], paths[name]})
		}
	}
	return s.Explain(err, nil)
}

// giveOutputs prints them, and writes those that are not sensitive to the file.
func (c *command) giveOutputs() error {
	all, lines := body{}, ""
	for _, s := range c.stacks {
		for _, o := range s.outputs {
			shown := bytes.NewBufferString(secret.Hidden)
			if !o.Sensitive {
				shown.Reset()
				_ = json.Compact(shown, o.Value) // It is JSON.
				put(all, o.Value, o.path...)
			}
			lines += "\n  " + diag.Line(strings.Join(o.path, ".")+" = "+shown.String())
		}
	}
	if lines != "" {
		c.print("\nOutputs:" + lines)
	}
	if c.OutputsFile == "" {
		return nil
	}
	text, err := json.MarshalIndent(all, "", "  ")
	if err == nil {
		old, _ := os.ReadFile(c.OutputsFile)
		err = files.Write(files.Change{Path: c.OutputsFile, Old: old, New: append(text, '\n'), FollowLink: old != nil, Task: "writing " + c.OutputsFile})
	}
	if err != nil {
		return fmt.Errorf("the deploy has succeeded, but --outputs-file: %w", err)
	}
	return nil
}
