// Package cli runs the user's own Terraform or OpenTofu, so that their mirrors, caches and
// credentials apply. It gets provider schemas and module sources, and validates, plans and applies stacks.
package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

// binaryVariable is the variable that the cdktf CLI reads for the same purpose.
const binaryVariable = "TERRAFORM_BINARY_NAME"

// ErrNotInstalled reports that there is no Terraform or OpenTofu to run.
var ErrNotInstalled = errors.New("neither terraform nor tofu is on PATH: install one, or set " + binaryVariable + " to its path")

func findBinary() (string, error) {
	if name := os.Getenv(binaryVariable); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("%s names a program that cannot be run: %w", binaryVariable, err)
		}
		return filepath.Abs(path)
	}
	for _, name := range []string{"terraform", "tofu"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNotInstalled
}

// inWorkspace calls use with a temporary root module whose JSON configuration is config.
func inWorkspace(config map[string]any, use func(*tfexec.Terraform) error) error {
	text, err := json.Marshal(config)
	if err != nil {
		return err
	}
	return files.InTempDir("kubesynth-workspace-", func(dir string) error {
		if err := os.WriteFile(filepath.Join(dir, "main.tf.json"), text, 0o600); err != nil {
			return err
		}
		terraform, err := open(dir)
		if err != nil {
			return err
		}
		return use(terraform)
	})
}

func open(dir string) (*tfexec.Terraform, error) {
	binary, err := findBinary()
	if err != nil {
		return nil, err
	}
	terraform, err := tfexec.NewTerraform(dir, binary)
	if err != nil {
		return nil, err
	}
	return terraform, terraform.SetEnv(environment())
}

// environment is the user's, less what describes their own project and not ours.
func environment() map[string]string {
	env := usersEnvironment()
	delete(env, "TF_DATA_DIR")
	env["CHECKPOINT_DISABLE"] = "1"
	return tfexec.CleanEnv(env)
}

// usersEnvironment returns the variables of this process, for a program that runs in another folder.
func usersEnvironment() map[string]string {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	for _, name := range []string{"TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR"} {
		if absolute, err := filepath.Abs(env[name]); err == nil && env[name] != "" {
			env[name] = absolute
		}
	}
	return env
}

// failure words a failed run by what the program printed, without its exit status.
func failure(terraform *tfexec.Terraform, task string, err error) error {
	message := err.Error()
	if _, printed, ok := strings.Cut(message, "\n"); ok && strings.TrimSpace(printed) != "" {
		message = strings.TrimSpace(printed)
	}
	return fmt.Errorf("%s could not %s:\n%s", filepath.Base(terraform.ExecPath()), task, message)
}
