package document

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

func readAll(text string) (values []any, fault *diag.Finding) {
	for doc, err := range Read(strings.NewReader(text)) {
		if err != nil {
			return values, err
		}
		values = append(values, doc.Value)
	}
	return values, nil
}

func TestValuesMeanWhatTheyMeanToKubectl(t *testing.T) {
	for _, text := range []string{
		"[yes, No, on, OFF, y, 'yes', \"no\", !!str on, true, ~, null, '']",
		"[0644, 0o644, 420, 0x1F, 1_000, 089, -0, +3, 1e3, 1.0, 1.5, 1.2.3, 12:30, 9007199254740993]",
		"[2024-01-02, 2024-01-02T03:04:05Z, !!binary aGk=, =, <<]",
		"{8080: a, 1.5: b, on: c, 'off': d, 0x10: e}",
		"a: |\n  yes\nb: >-\n  no\nc: |+\n  x\n\n",
		"base: &b {a: 1, b: 2}\nafter: {<<: *b, a: 3}\nbefore: {a: 3, <<: *b}\nboth: {<<: [{a: 4}, *b]}\n'<<': text",
		"a: &key name\n*key : 1",
		"same: 1\nsame: 1",
		`{"a": [1, 2.5, 1e3, true, null, "yes", {}], "<<": {"b": "\u00e9\n"}}`,
	} {
		data, err := kubeyaml.YAMLToJSON([]byte(text))
		require.NoError(t, err, text)
		var want any
		require.NoError(t, utiljson.Unmarshal(data, &want))

		got, fault := readAll(text)
		require.Nil(t, fault, text)
		assert.Equal(t, []any{want}, got, text)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "a: |\n  é😀\n---\nb: [1]\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	want := []any{map[string]any{"a": "é😀\n"}, map[string]any{"b": []any{int64(1)}}}
	for name, text := range map[string]string{
		"clean":           clean,
		"BOM":             "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          utf16,
		"empty documents": "---\n# Source: chart/empty.yaml\n---\n" + clean + "---\nnull\n--- # end\n...\n",
		"JSON stream":     "\ufeff{\n\t\"a\": \"é\\ud83d\\ude00\\n\"\n}\n{\"b\": [1]}",
		"JSON documents":  "{\"a\": \"é😀\\n\"}\n---\n{\"b\": [1]}",
	} {
		got, fault := readAll(text)
		require.Nil(t, fault, name)
		assert.Equal(t, want, got, name)
	}
}

func TestFaults(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for name, test := range map[string]struct {
		text           string
		document, line int
		path, message  string
	}{
		"syntax":         {"a: 1\n---\nb: 1\n c: 2\n", 2, 4, "", "invalid YAML or JSON: mapping values"},
		"tab":            {"a:\n\tb: 1\n", 1, 2, "", "spaces, not tabs"},
		"repeated key":   {"a:\n  b: 1\n  b: 2\n", 1, 3, "a.b", "set twice"},
		"repeated JSON":  {"{\"a\": 1,\n\"a\": 2}", 1, 2, "a", "set twice"},
		"template":       {"name: {{ .Release.Name }}\n", 1, 1, "name", "helm template"},
		"starred secret": {"password: *hunter2\n", 1, 0, "", "put quotes around a value that starts with *"},
		"bad merge":      {"a: {<<: 1}", 1, 1, "a", "<< takes a mapping"},
		"bad tag":        {"a: !!int hunter2", 1, 1, "a", "does not fit its tag"},
		"infinity":       {"a: [.inf]", 1, 1, "a[0]", "finite"},
		"Latin-1":        {"a: caf\xe9", 0, 0, "", "UTF-8"},
		"alias bomb":     {laughs, 1, 1, "", "aliases expand to more than the limit of 16 MiB"},
		"wide aliases":   {"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 17) + "]", 1, 1, "", "aliases expand"},
		"alias cycle":    {"a: &a [*a]", 1, 1, "", "deeper than the limit of 149"},
		"deep":           {strings.Repeat("[", MaxDepth+2) + strings.Repeat("]", MaxDepth+2), 1, 1, "", "deeper than the limit"},
		"very deep":      {strings.Repeat(`{"a":`, 100_000), 1, 0, "", "deeper than the limit"},
		"many values":    {"a: 1\nb: [" + strings.Repeat("1,", 6_000_000) + "]", 0, 2, "", "limit of 2 million values"},
		"many items":     {strings.Repeat("- 1\n", 3_000_000), 0, MaxValues + 1, "", "limit of 2 million values"},
		"many documents": {strings.Repeat("["+strings.Repeat("1,", 999_999)+"]\n---\n", 3), 0, 3, "", "limit of 2 million values"},
		"large":          {strings.Repeat("#", MaxBytes+1), 0, 0, "", "limit of 32 MiB"},
	} {
		_, fault := readAll(test.text)
		require.NotNil(t, fault, name)
		assert.Equal(t, []any{test.document, test.line, test.path}, []any{fault.Position.Document, fault.Position.Line, fault.Path}, name)
		assert.Contains(t, fault.Message, test.message, name)
		assert.NotContains(t, fault.Message, "hunter2", name)
	}
}

func TestLines(t *testing.T) {
	for _, text := range []string{"---\na:\n- x: 1\n-\n  x: 2\n  z: 3\n", "{\n\"a\": [\n{\"x\": 1},\n\n{\"x\": 2,\n\"z\": 3}]}"} {
		var lines []int
		for doc, fault := range Read(strings.NewReader(text)) {
			require.Nil(t, fault)
			lines = append(lines, doc.Line(tree.Path{"a"}), doc.Line(tree.Path{"a", 1, "z"}), doc.Line(tree.Path{"a", 0, "absent"}))
		}
		assert.Equal(t, []int{2, 6, 3}, lines)
	}
}
