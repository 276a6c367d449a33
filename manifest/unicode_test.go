package manifest_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

func TestTextThatTerraformWouldChangeIsAnErrorOutsideASecret(t *testing.T) {
	set, err := loadText(manifest.Options{}, `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: "\u00e9\ne\u0301"}}
---
{apiVersion: a.io/v1, kind: X, metadata: {name: a}, spec: {list: ["\u212b"], "e\u0301": 1}}
---
{apiVersion: v1, kind: Secret, metadata: {name: typed}, stringData: {a: "e\u0301"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: untyped, finalizers: [a.io/b]}, stringData: {a: "e\u0301"}}`)
	require.NoError(t, err)
	app, stack := newStack(t)
	set.AddTo(stack)
	problems, _ := errors.AsType[tf.Problems](tf.Synth(app))
	var got []string
	for _, p := range problems {
		got = append(got, fmt.Sprintf("%s %s [%s]", p.Field, p.Message, p.Rule))
	}
	assert.ElementsMatch(t, []string{
		"data.a is not in Unicode's composed form (NFC) in its line 2, so Terraform would change its bytes [composed-text]",
		"spec.list[0] is not in Unicode's composed form (NFC), so Terraform would change its bytes [composed-text]",
		"spec[\"e\u0301\"] has a key that is not in Unicode's composed form (NFC), so Terraform would change its bytes [composed-text]",
	}, got)
}
