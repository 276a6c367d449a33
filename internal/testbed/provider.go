package testbed

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"
)

// Provider is one version of a provider in the hashicorp namespace.
type Provider struct {
	Name    string
	Version string
}

// The providers that scripts/install-tools puts in the mirror.
var (
	// Kubernetes is the version that the committed packages are generated from.
	Kubernetes = Provider{"kubernetes", "3.1.0"}
	// LegacyKubernetes is the last version that the official bindings cover.
	LegacyKubernetes = Provider{"kubernetes", "2.38.0"}
	// Google must be planned only through `terraform test` with a mock_provider.
	Google = Provider{"google", "7.33.0"}
	// Helm is the version that the committed packages are generated from.
	Helm = Provider{"helm", "3.1.2"}
	// Random stands for the other providers that a program may use beside ours.
	Random = Provider{"random", "3.9.0"}
)

// Source returns the provider's address as required_providers spells it.
func (p Provider) Source() string { return "hashicorp/" + p.Name }

// mirrorDir returns the filesystem mirror: the one in .tools, or else that of
// the conda environment whose terraform is on PATH.
func mirrorDir(t T) string {
	t.Helper()
	pinned := Root(t, ".tools", "env", "plugins")
	if terraform, err := exec.LookPath("terraform"); err == nil && !exists(pinned) {
		return filepath.Join(filepath.Dir(terraform), "..", "plugins")
	}
	return pinned
}

// Mirror returns the filesystem mirror, having checked that Terraform finds
// the given providers in it.
func Mirror(t T, providers ...Provider) string {
	t.Helper()
	for _, provider := range providers {
		requireProvider(t, Terraform, provider)
	}
	return mirrorDir(t)
}

func requireProvider(t T, engine Engine, p Provider) {
	t.Helper()
	name := "the " + p.Name + " provider " + p.Version + " for " + string(engine)
	skipIfShort(t, name)
	if !exists(filepath.Join(mirrorDir(t), engine.registry(), p.Source(), p.Version, runtime.GOOS+"_"+runtime.GOARCH)) {
		Missing(t, name)
	}
}

var schemaCache sync.Map // Provider to the string that Terraform printed

// Schema returns the real provider's schema. The caller may change it.
func Schema(t T, provider Provider) *tfjson.ProviderSchema {
	t.Helper()
	printed, cached := schemaCache.Load(provider)
	if !cached {
		workspace := NewWorkspace(t, Terraform)
		workspace.Require(provider)
		workspace.Init()
		printed = workspace.Run("providers", "schema", "-json")
		schemaCache.Store(provider, printed)
	}
	return decoded[tfjson.ProviderSchemas](t, printed.(string)).Schemas[Terraform.registry()+"/"+provider.Source()]
}
