package tftest

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// projectContext is what the cdktf CLI would tell the app from cdktf.json.
type projectContext struct {
	context map[string]any
	// outdir is where the CLI would write, which relative module sources count on.
	outdir string
}

func findProject() (*projectContext, error) {
	const maxFileMiB = 8
	settings := struct {
		Context map[string]any
		Output  string
	}{Output: "cdktf.out"}
	context := map[string]any{}

	file, found := files.Find(".", project.FileName)
	if found {
		dependencies, err := project.Read(file)
		if err != nil {
			return nil, err
		}
		var localModules []string
		for _, module := range dependencies.Modules {
			if strings.HasPrefix(module.Source, "./") || strings.HasPrefix(module.Source, "../") {
				localModules = append(localModules, module.Source)
			}
		}
		if localModules != nil {
			context["cdktfRelativeModules"] = localModules
		}
		text, err := files.Read(file, maxFileMiB)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, &settings); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		context["cdktfJsonPath"] = file
		maps.Copy(context, settings.Context)
	}
	outdir, err := filepath.Abs(filepath.Join(filepath.Dir(file), settings.Output))
	return &projectContext{context: context, outdir: outdir}, err
}
