package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
)

// initLock runs one init at a time, since a plugin cache is not safe for concurrent use.
var initLock sync.Mutex

func initialize(ctx context.Context, dir string) (*tfexec.Terraform, error) {
	terraform, err := open(dir)
	if err != nil {
		return nil, err
	}
	initLock.Lock()
	defer initLock.Unlock()
	if err := terraform.Init(ctx); err != nil {
		return nil, failure(terraform, "initialize the stack", err)
	}
	return terraform, nil
}

// Validate initializes the root module in dir, and returns the errors that validate finds in it.
func Validate(ctx context.Context, dir string) error {
	terraform, err := initialize(ctx, dir)
	if err != nil {
		return err
	}
	result, err := terraform.Validate(ctx)
	if err != nil {
		return failure(terraform, "validate the stack", err)
	}
	if result.Valid {
		return nil
	}
	var report strings.Builder
	for _, diagnostic := range result.Diagnostics {
		if diagnostic.Severity != tfjson.DiagnosticSeverityError {
			continue
		}
		report.WriteString("\n  ")
		if snippet := diagnostic.Snippet; snippet != nil && snippet.Context != nil {
			report.WriteString(*snippet.Context + ": ")
		}
		report.WriteString(strings.TrimSuffix(diagnostic.Summary+": "+diagnostic.Detail, ": "))
	}
	return fmt.Errorf("%s validate refused the stack:%s", filepath.Base(terraform.ExecPath()), &report)
}

// Plan initializes and plans the root module in dir, where it leaves its working files.
func Plan(ctx context.Context, dir string, variables map[string]any) (*tfjson.Plan, error) {
	if len(variables) > 0 {
		text, err := json.Marshal(variables)
		if err != nil {
			return nil, fmt.Errorf("the variables are not JSON data: %w", err)
		}
		if err := os.WriteFile(filepath.Join(dir, "terraform.tfvars.json"), text, 0o600); err != nil {
			return nil, err
		}
	}
	terraform, err := initialize(ctx, dir)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, "tfplan")
	if _, err := terraform.Plan(ctx, tfexec.Out(file)); err != nil {
		return nil, failure(terraform, "plan the stack", err)
	}
	plan, err := terraform.ShowPlanFile(ctx, file)
	if err != nil {
		return nil, failure(terraform, "show the plan", err)
	}
	return plan, nil
}
