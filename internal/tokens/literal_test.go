package tokens_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

func TestLiteral(t *testing.T) {
	const token = "${TfToken[TOKEN.1]}"
	for text, want := range map[string]string{
		"plain\r":               "plain\r",
		"echo ${HOME} %{x}":     "echo $${HOME} %%{x}",
		"${HOME}/" + token:      "$${HOME}/" + token,
		"$" + token:             `${"$"}` + token,
		"${" + token + "}":      `${"$"}{` + token + "}",
		"%{" + token + "}":      "%%{" + token + "}",
		"a\r\n" + token:         "a\r\n" + token,
		"a\r" + token:           `a${"\r"}` + token,
		"\ufeffa\ufeff":         `${"\ufeff"}a` + "\ufeff",
		"$-1.888154589708e+298": `${"$"}-1.888154589708e+298`,
	} {
		assert.Equal(t, want, tokens.Literal(text), "%q", text)
	}
}

func TestLiteralEvaluatesToItsText(t *testing.T) {
	pieces := []string{"$", "%", "{", "}", "${", "%{", "$${", "~", "\r", "\n", "\r\n", "\ufeff", `"`, `\`, " ", "a", "é", `${"$"}`}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		template := tokens.Literal(text.String())

		parsed, diagnostics := hclsyntax.ParseTemplate([]byte(template), "", hcl.InitialPos)
		require.Empty(t, diagnostics, "%q", template)
		value, diagnostics := parsed.Value(nil)
		require.Empty(t, diagnostics, "%q", template)
		require.Equal(t, text.String(), value.AsString(), "%q", template)

		read, known := tokens.Text(template)
		require.True(t, known, "%q", template)
		require.Equal(t, text.String(), read, "%q", template)
	}
}
