package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
)

// Terraform goes on to load a module that it has fetched, and fails on our call of it, which passes
// no variables and no providers. It then writes no manifest, so only its progress lines tell what it fetched.
var (
	downloadLine = regexp.MustCompile(`(?m)^Downloading \S+ (\d\S*) for wanted\.\.\.\r?$`)
	installLine  = regexp.MustCompile(`(?m)^- wanted in (.+?)\r?$`)
)

// WithModule fetches a remote module, and calls use with its folder while that
// exists. Only a registry module takes a version, or has a resolved one.
func WithModule(ctx context.Context, source, version string, use func(dir, resolvedVersion string) error) error {
	call := map[string]string{"source": source}
	if version != "" {
		call["version"] = version
	}
	return inWorkspace(map[string]any{"module": map[string]any{"wanted": call}}, func(terraform *tfexec.Terraform) error {
		var printed strings.Builder
		terraform.SetStdout(&printed)
		getErr := terraform.Get(ctx)

		installed := firstMatch(installLine, printed.String())
		dir := filepath.Join(terraform.WorkingDir(), installed)
		if _, err := os.Stat(dir); installed == "" || err != nil || ctx.Err() != nil {
			return failure(terraform, "fetch module "+source, cmp.Or(getErr, errors.New("it did not say where it put the module")))
		}
		return use(dir, firstMatch(downloadLine, printed.String()))
	})
}

func firstMatch(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
