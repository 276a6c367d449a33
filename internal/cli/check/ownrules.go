package check

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// runOwnRules returns what the program's own rules find in a plan, or else why they did not run.
func runOwnRules(ctx context.Context, rules stacks.Rules, planned *plan.Plan) []diag.Finding {
	names := rules.Settings.OwnRules()
	if names == nil {
		return nil
	}
	mask := secret.Mask(planned.Secrets)
	notRun := func(severity diag.Severity, cause, remedy string) []diag.Finding {
		finding := updates.OwnRules.Finding(fmt.Sprintf("The rules %s have not seen the plan, since %s", strings.Join(slices.Compact(names), ", "), mask.Replace(cause)), remedy)
		finding.Severity, finding.Subject = severity, "program"
		return []diag.Finding{finding}
	}
	file, found := files.Find(".", project.FileName)
	if !found {
		file, found = files.Find(rules.Output, project.FileName)
	}
	settings := &project.Settings{}
	if found {
		var err error
		if settings, err = project.Read(file); err != nil {
			return notRun(diag.Error, err.Error(), "Mend that file.")
		}
	}
	app, _ := settings.App.(string)
	switch {
	case app == "":
		return notRun(diag.Warning, `no cdktf.json has an "app" that runs the program`, "Run check in the project's folder.")
	case rules.Stack == "":
		return notRun(diag.Warning, "the app has several stacks", "Name the one that the plan is of.")
	}
	var findings []diag.Finding
	err := files.InTempDir("kubesynth-check-", func(dir string) (err error) {
		findings, err = askProgram(ctx, dir, app, file, settings.CLIContext(file), inspect.PlanRequest{Stack: rules.Stack, Instances: planned.Instances})
		return err
	})
	if failure, failed := errors.AsType[*exec.ExitError](err); failed && failure.ExitCode() == commandNotFound {
		return notRun(diag.Warning, "its command is not installed: "+app, "Install it.")
	} else if err != nil {
		return notRun(diag.Error, err.Error(), "Make the program run here as it does for a synth.")
	}
	for i, f := range findings { // A rule may quote what it has read.
		findings[i].Subject, findings[i].Message, findings[i].Remedy = cmp.Or(f.Subject, "program"), mask.Replace(f.Message), mask.Replace(f.Remedy)
	}
	return findings
}

// commandNotFound is a shell's exit code.
const commandNotFound = 127

// askProgram runs the app as the cdktf CLI does, into a temporary folder.
func askProgram(ctx context.Context, dir, app, settingsFile string, appContext map[string]any, request inspect.PlanRequest) (findings []diag.Finding, err error) {
	requestFile := filepath.Join(dir, "request.json")
	request.Answer = filepath.Join(dir, "answer.json")
	text, err := json.Marshal(request)
	if err == nil {
		err = os.WriteFile(requestFile, text, 0o600)
	}
	if err != nil {
		return nil, err
	}
	contextJSON, _ := json.Marshal(appContext) // It was read from JSON.

	shell := []string{"sh", "-c"}
	if runtime.GOOS == "windows" {
		shell = []string{"cmd", "/C"}
	}
	command := exec.CommandContext(ctx, shell[0], shell[1], app) //nolint:gosec // It is the user's own command.
	command.Dir, command.WaitDelay = filepath.Dir(settingsFile), time.Second
	command.Env = append(os.Environ(), inspect.PlanVariable+"="+requestFile, "CDKTF_OUTDIR="+filepath.Join(dir, "out"), "CDKTF_CONTEXT_JSON="+string(contextJSON))
	output, failure := command.CombinedOutput()

	// The answer counts even if the program fails afterwards.
	if text, err = os.ReadFile(request.Answer); err == nil {
		err = json.Unmarshal(text, &findings)
		return findings, err
	}
	if failure == nil {
		return nil, fmt.Errorf("%q does not synthesize the stack %s", app, request.Stack)
	}
	return nil, fmt.Errorf("%q fails with %w:\n%s", app, failure, bytes.TrimSpace(output))
}
