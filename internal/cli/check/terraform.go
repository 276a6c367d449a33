package check

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

// prepare sees to it that the source has a plan. It returns the root module, and the command that applies a plan that it made.
func (o *Options) prepare(ctx context.Context) (root *source.Module, apply string, err error) {
	if o.Source.Plan != "" {
		return source.Open(filepath.Dir(o.Source.Plan), "."), "", nil
	}
	dir, err := stacks.Folder(o.Source)
	if err != nil {
		return nil, "", InputError{err}
	}
	// As with cdktf, a file's path is relative to the working folder, and a --var wins over it.
	var arguments []string
	for _, file := range o.VarFiles {
		if file, err = filepath.Abs(file); err != nil {
			return nil, "", err
		}
		arguments = append(arguments, "-var-file="+file)
	}
	for _, variable := range o.Vars {
		arguments = append(arguments, "-var="+variable)
	}
	root = source.Open(dir)
	saved, err := cli.SavePlan(ctx, dir, arguments)
	if failure, failed := errors.AsType[*cli.RunError](err); failed {
		failure.Said = secret.Mask(o.possibleSecrets(root)).Replace(failure.Said)
		if strings.Contains(failure.Said, "Unexpected Identity Change") {
			failure.Said += afterFailedRollout
		}
	}
	if err != nil {
		return root, "", err
	}
	o.Source = stacks.Source{Plan: "-", Stdin: bytes.NewReader(saved.JSON)}
	return root, saved.Apply, nil
}

const afterFailedRollout = `
This follows a create that failed, as when a rollout timed out. To keep the object, run "terraform state rm" and "terraform import"
on its resource. To have it made anew, check once with TF_CLI_ARGS_plan=-refresh=false.`

// possibleSecrets stands in for a plan's marks where there is no plan: every variable's value, and what looks secret in the source.
func (o *Options) possibleSecrets(root *source.Module) []string {
	secrets := root.VariableValues(o.VarFiles)
	variables := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !strings.HasPrefix(name, "TF_VAR_") && !secret.IsName(strings.ToLower(name))
	})
	for _, variable := range slices.Concat(variables, o.Vars) {
		_, value, _ := strings.Cut(variable, "=")
		secrets = append(append(secrets, value), source.StringsIn(value)...)
	}
	return append(secrets, root.Literals(func(path []string) bool {
		return path[0] == "locals" || path[0] == "variable" && path[2] == "default" ||
			slices.ContainsFunc(path[1:], func(key string) bool { return slices.Contains(dataKeys, key) || secret.IsField(path[0], key) })
	})...)
}

var dataKeys = strings.Fields("data data_wo binary_data binary_data_wo stringData")
