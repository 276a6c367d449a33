package bridge

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// placeLocalModule gives a local module a source that holds from the stack's output folder.
// cdktf can do that only under its CLI, and only for modules that cdktf.json lists.
func (c *Construct) placeLocalModule(stack cdktf.TerraformStack, call *cdktf.TerraformModuleConfig, inPlace bool) {
	source := *call.Source
	isLocal := strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
	if skip := call.SkipAssetCreationFromLocalModules; !isLocal || skip != nil && *skip || listsModule(stack, source) {
		return
	}
	call.SkipAssetCreationFromLocalModules = new(true)
	dir, found := findFolder(source)
	if !found {
		c.Misuse(tree.Argument("Source"), fmt.Sprintf("names the folder %s, which is not under the working directory or any above it", source),
			"Run the app from its project, or set Source.")
		return
	}
	callUnlocked("locate", stack.Node(), host) // That settles the app's output folder.
	dir, outdir := physical(dir), physical(*cdktf.App_Of(stack).Outdir())
	if inPlace || isWithin(dir, outdir) {
		stackDir := filepath.Join(outdir, "stacks", *stack.Node().Id())
		if relative, err := filepath.Rel(stackDir, dir); err == nil {
			call.Source = new(filepath.ToSlash(relative) + "/")
			return
		}
	}
	call.Source = new("./" + *moduleAsset(stack, source, dir).Path())
}

// physical returns an absolute path without symbolic links, from which ".." leads where it seems to.
func physical(dir string) string {
	dir, _ = filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

// listsModule reports whether the cdktf CLI named source among the modules that cdktf copies.
func listsModule(stack cdktf.TerraformStack, source string) bool {
	listed, _ := stack.Node().TryGetContext(new("cdktfRelativeModules")).([]any)
	for _, entry := range listed {
		if object, ok := entry.(map[string]any); ok {
			entry = object["source"]
		}
		if text, ok := entry.(string); ok && path.Clean(text) == path.Clean(source) {
			return true
		}
	}
	return false
}

// findFolder looks upwards, since an app runs in its project's root but a test in its package.
func findFolder(source string) (string, bool) {
	for base, err := os.Getwd(); err == nil; base = filepath.Dir(base) {
		if info, err := os.Stat(filepath.Join(base, source)); err == nil && info.IsDir() {
			return filepath.Join(base, source), true
		}
		if base == filepath.Dir(base) {
			break
		}
	}
	return "", false
}

// moduleAsset returns the stack's one copy of a module's folder.
func moduleAsset(stack cdktf.TerraformStack, source, dir string) cdktf.TerraformAsset {
	id := fmt.Sprintf("module-%s-%.4x", path.Base(source), sha256.Sum256([]byte(path.Clean(source))))
	if asset, ok := stack.Node().TryFindChild(&id).(cdktf.TerraformAsset); ok {
		return asset
	}
	return cdktf.NewTerraformAsset(stack, &id, &cdktf.TerraformAssetConfig{Path: &dir, Type: cdktf.AssetType_DIRECTORY})
}
