package apprules

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/testbed/testapp"
)

var update = flag.Bool("update", false, "rewrite the findings that are pinned in testdata")

func checkYAML(t testing.TB, text string) []Finding {
	all, facts := testapp.Read(t, "app", text)
	var external []inspect.External
	declarations := slices.DeleteFunc(all, func(d *model.Declaration) bool {
		if o := model.NewObject(d); facts[d].External {
			external = append(external, inspect.External{Kind: o.Kind.Name, Namespace: string(o.Namespace), Name: string(o.Name)})
		}
		return facts[d].External
	})
	return Check(model.New(declarations), external)
}

func lines(findings []Finding) string {
	var text strings.Builder
	for _, finding := range findings {
		fmt.Fprintf(&text, "%s: %s\n", finding.Severity, finding)
	}
	return text.String()
}

// Each file of an archive is an app. One named "ok: ..." must get no finding; any other is followed by its findings.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	worst := map[string]string{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		var updated []txtar.File
		for i, file := range archive.Files {
			if file.Name == "findings" {
				continue
			}
			findings := checkYAML(t, string(file.Data))
			for _, finding := range findings {
				if worst[finding.Rule] != "error" {
					worst[finding.Rule] = finding.Severity.String()
				}
			}
			got, name := lines(findings), path+": "+file.Name
			if updated = append(updated, file); strings.HasPrefix(file.Name, "ok: ") {
				assert.Empty(t, got, name)
				continue
			}
			assert.NotEmpty(t, got, name)
			if updated = append(updated, txtar.File{Name: "findings", Data: []byte(got)}); !*update {
				assert.Equal(t, string(archive.Files[i+1].Data), got, name)
			}
		}
		if archive.Files = updated; *update {
			require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
		}
	}
	for _, rule := range rules {
		assert.Equal(t, rule.severity.String(), worst[rule.name], "the worst finding of %s in any case", rule.name)
	}
}

func TestFindingsNameTheirDeclaration(t *testing.T) {
	declarations, _ := testapp.Read(t, "app", "{kind: Secret, metadata: {name: a}}\n---\n{kind: Secret, metadata: {name: a}}")
	findings := Check(model.New(declarations), nil)
	require.Len(t, findings, 1)
	assert.Same(t, declarations[1], findings[0].Object.Declaration)
}

func TestParseExternal(t *testing.T) {
	for text, want := range map[string]inspect.External{
		"Secret/shop/db": {Kind: "Secret", Namespace: "shop", Name: "db"}, "storageclass/fast": {Kind: "storageclass", Name: "fast"},
	} {
		got, err := ParseExternal(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "Secret", "Secret/", "/db", "Secret//db", "a/b/c/d"} {
		_, err := ParseExternal(text)
		assert.ErrorContains(t, err, "KIND/NAMESPACE/NAME")
	}
}

func TestSlipsAndSiblings(t *testing.T) {
	for _, pair := range [][2]string{
		{"web", "wbe"}, {"web", "webb"}, {"web", "Web"}, {"adapter", "aapter"}, {"web-config", "web-confg"}, {"web-config", "webconfig"}, {"web-config", "web_config"},
		{"db-secret", "db-secrets"}, {"backend", "backand"}, {"postgres-credentials", "postgress-credentilas"}, {"db-1", "db1"}, {"shop-tls", "shop-tsl"},
	} {
		assert.Equal(t, pair[:1], newSpellings(pair[:1]).near(pair[1]))
		assert.Equal(t, pair[1:], newSpellings(pair[1:]).near(pair[0]))
	}
	for _, pair := range [][2]string{
		{"db-1", "db-2"}, {"db-1", "db-11"}, {"db", "db2"}, {"web-v1", "web-v2"}, {"web", "web-a"}, {"web-a", "web-b"}, {"db-ro", "db-rw"}, {"web", "web-tls"},
		{"api", "app"}, {"us-east", "us-west"}, {"internal", "external"}, {"zone-east1a", "zone-east1b"}, {"v1-11", "v11-1"}, {"web", "web"},
		{"prometheus-operator", "prometheus-operated"},
	} {
		assert.Empty(t, newSpellings(pair[:1]).near(pair[1]), pair)
		assert.Empty(t, newSpellings(pair[1:]).near(pair[0]), pair)
	}
}
