package tftest

import (
	"cmp"
	"path/filepath"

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
	context, output := map[string]any{}, ""
	file, found := files.Find(".", project.FileName)
	if found {
		settings, err := project.Read(file)
		if err != nil {
			return nil, err
		}
		context = settings.CLIContext(file)
		output, _ = settings.Outdir.(string)
	}
	outdir, err := filepath.Abs(filepath.Join(filepath.Dir(file), cmp.Or(output, "cdktf.out")))
	return &projectContext{context: context, outdir: outdir}, err
}
