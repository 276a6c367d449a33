package terraformcli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-exec/tfexec"
)

const moduleKey = "wanted"

// WithModule fetches a remote module, and calls use with its folder while that
// exists. Only a registry module takes a version, or has a resolved one.
func WithModule(ctx context.Context, source, version string, use func(dir, resolvedVersion string) error) error {
	call := map[string]string{"source": source}
	if version != "" {
		call["version"] = version
	}
	return inWorkspace(map[string]any{"module": map[string]any{moduleKey: call}}, func(terraform *tfexec.Terraform) error {
		// Terraform goes on to load the module, and then objects to a call that passes
		// it no providers. So the fetched folder, not the exit code, tells of success.
		getErr := terraform.Get(ctx)
		dir, resolvedVersion, err := installedModule(terraform.WorkingDir())
		switch {
		case err == nil && ctx.Err() == nil:
			return use(dir, resolvedVersion)
		case getErr != nil:
			err = getErr
		case err == nil:
			err = ctx.Err()
		}
		return failure(terraform, "fetch module "+source, err)
	})
}

func installedModule(workspace string) (dir, version string, err error) {
	text, err := os.ReadFile(filepath.Join(workspace, ".terraform", "modules", "modules.json"))
	if err != nil {
		return "", "", err
	}
	var manifest struct {
		Modules []struct{ Key, Dir, Version string }
	}
	if err := json.Unmarshal(text, &manifest); err != nil {
		return "", "", err
	}
	for _, module := range manifest.Modules {
		if module.Key == moduleKey {
			dir = filepath.Join(workspace, module.Dir)
			_, err := os.Stat(dir)
			return dir, module.Version, err
		}
	}
	return "", "", errors.New("the module was not installed")
}
