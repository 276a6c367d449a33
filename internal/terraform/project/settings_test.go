package project

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, text string) (*Settings, error) {
	file := filepath.Join(t.TempDir(), FileName)
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	return Read(file)
}

func TestReadTakesEverySpelling(t *testing.T) {
	project, err := read(t, "\uFEFF"+`{
		"codeMakerOutput": "gen",
		"terraformProviders": ["google@~> 7.0", "DataDog/datadog", "null@*", {"name": "k8s", "source": "hashicorp/kubernetes", "version": "3.1.0"}],
		"terraformModules": ["./modules/fleet", "acme/vpc/google@2.0.0", {"name": "dns", "source": "git@git.example.com:zones.git"}]
	}`)
	require.NoError(t, err)
	assert.Equal(t, &Settings{
		Output: "gen",
		Providers: []Dependency{
			{"google", "hashicorp/google", "~> 7.0"}, {"datadog", "datadog/datadog", ""}, {"null", "hashicorp/null", ""}, {"k8s", "hashicorp/kubernetes", "3.1.0"},
		},
		Modules: []Dependency{{"fleet", "./modules/fleet", ""}, {"vpc", "acme/vpc/google", "2.0.0"}, {"dns", "git@git.example.com:zones.git", ""}},
	}, project)
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "cdktf.json:1: invalid JSON",
		"{\n// comment\n}":                      "cdktf.json:2: invalid JSON",
		"[]":                                    "cdktf.json:1: the file cannot be a JSON array",
		`{"terraformProviders": "google"}`:      "cannot be a JSON string",
		`{"terraformProviders": ["google", 7]}`: "terraformProviders[1] must be",
		`{"terraformModules": [{"name": "x"}]}`: "terraformModules[0] must be",
	} {
		_, err := read(t, text)
		assert.ErrorContains(t, err, want)
	}
}
