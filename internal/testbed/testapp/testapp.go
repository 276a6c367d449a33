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
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Facts are what a document says under the key "test" about its declaration.
type Facts struct {
	Stack, Cluster          string
	Repeated, Faulty, Waits bool
	// LeavesTokenToAccount stands for a typed pod that does not say whether it gets a token.
	LeavesTokenToAccount bool
	// External declares the object as external instead.
	External     bool
	Ignored, Off []string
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
		body := evaluate(doc.Value).(map[string]any)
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
		d := &model.Declaration{
			Body: body, Cluster: f.Cluster, Stack: f.Stack, Subject: kind + " " + cmp.Or(name, "?"),
			Repeated: f.Repeated, Waits: f.Waits, LeavesTokenToAccount: f.LeavesTokenToAccount, Ignored: f.Ignored, Position: diag.Position{File: file, Line: doc.Line(nil)},
			Locate: func(path []any) (string, diag.Position) {
				return document.Path(path).String(), diag.Position{File: file, Line: doc.Line(path)}
			},
		}
		if f.Follows != nil {
			d.Follows = func(other *model.Declaration) bool { return slices.Contains(f.Follows, other.Subject) }
		}
		declarations, facts[d] = append(declarations, d), f
	}
	return declarations, facts
}

func evaluate(value any) any {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case string:
		if strings.Contains(value, "${var.") {
			return model.Unknown{Template: value}
		}
	case []any:
		for i, item := range value {
			value[i] = evaluate(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = evaluate(item)
		}
	}
	return value
}
