// Package testapp lets tests write an app's declarations as YAML.
package testapp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Facts are what a document says under the key "test" about its declaration.
type Facts struct {
	Stack, Cluster          string
	Repeated, Faulty, Waits bool
	// LeavesTokenToAccount stands for a typed pod that does not say whether it gets a token.
	LeavesTokenToAccount bool
	// External declares the object as external instead.
	External bool
	Ignored  []string
	// Follows has subjects, as in "Namespace shop". If it is left out, order is not the user's to set.
	Follows []string
}

// Read returns the declarations in some YAML. An object of a built-in kind may leave out its
// apiVersion and the namespace "default". A string with "${var." is unknown.
func Read(t testing.TB, file, text string) ([]*model.Declaration, map[*model.Declaration]Facts) {
	t.Helper()
	var declarations []*model.Declaration
	facts := map[*model.Declaration]Facts{}
	for doc, fault := range document.Read(strings.NewReader(text)) {
		require.Nil(t, fault)
		body := doc.Value.(map[string]any)
		var f Facts
		encoded, err := json.Marshal(body["test"])
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(encoded, &f))
		delete(body, "test")

		kind, metadata := body["kind"].(string), body["metadata"].(map[string]any)
		if body["apiVersion"] == nil {
			require.Contains(t, Kinds(), kind)
			body["apiVersion"] = Kinds()[kind].Version
		}
		if metadata["namespace"] == nil && !isClusterWide(kind) {
			metadata["namespace"] = "default"
		}
		name, _ := metadata["name"].(string)
		if isVariable(name) {
			name = ""
		}
		d := Declare(body)
		d.Cluster, d.Stack, d.Subject, d.Repeated, d.Faulty = f.Cluster, f.Stack, kind+" "+cmp.Or(name, "?"), f.Repeated, f.Faulty
		d.Waits, d.LeavesTokenToAccount = f.Waits, f.LeavesTokenToAccount
		for _, field := range f.Ignored {
			d.Ignored = append(d.Ignored, strings.FieldsFunc(field, func(r rune) bool { return r == '.' }))
		}
		d.Config().SetOrigin(&tree.Origin{Name: tree.Path.Last, Locate: func(path tree.Path) (string, diag.Position) {
			path = path.Keys()[1:]
			return path.String(), diag.Position{File: file, Line: doc.Line(path)}
		}})
		if f.Follows != nil {
			d.Follows = func(other *inspect.Resource) bool { return slices.Contains(f.Follows, other.Subject) }
		}
		declarations, facts[d] = append(declarations, d), f
	}
	return declarations, facts
}

// Declare returns an object as a kubernetes_manifest declares it.
func Declare(body map[string]any) *model.Declaration {
	manifest := tree.MapText(body, func(text string) string {
		if isVariable(text) || text == tree.UnknownKey {
			return text
		}
		return tokens.Literal(text)
	})
	config := tree.FromJSON(map[string]any{"manifest": manifest}, fields.BlockOf(fields.ManifestType).Config)
	return sent.Declare(&inspect.Resource{Type: fields.ManifestType, Config: inspect.Fixed(config)}, config)
}

func isVariable(text string) bool { return strings.Contains(text, "${var.") }
