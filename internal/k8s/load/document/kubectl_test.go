package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// readAsKubectl uses the decoder of kubectl apply, with its size of buffer.
func readAsKubectl(text string) (values []any, err error) {
	decoder := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096)
	for {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		var value any
		if len(raw) > 0 {
			if err := utiljson.Unmarshal(raw, &value); err != nil {
				return nil, err
			}
		}
		if value != nil {
			values = append(values, value)
		}
	}
}

var (
	words = append(strings.Fields(`a yes No ON off y n true False ~ null Null 0 -0 +3 007 089 0644 0o17 0x1F 0b101 -0b1 1_000 1. .5 1.0 1.50 -0.0 1e3 1E+3
		1e-7 1e17 1e21 0.1e1 1_0.5 123456789.125 9007199254740993 9223372036854775808 99999999999999999999 1.2.3 12:30 2024-01-02 2024-01-02T03:04:05Z
		500m = é 😀 a#b a:b --- ... --flag .inf .nan '' 'yes' 'it''s' "no" "\t\u00e9\x41" "1"`),
		"", "two words", "a # note", "!!str 1", "!!str yes", "!!int '1'", "!!float 1", "!!bool yes", "!!null ''", "!!binary aGk=", "!custom 1", "!!timestamp 2024-01-02")
	blockStyles = []string{"|", "|-", "|+", ">", ">-", ">+", "|2"}
	separators  = []string{"---\n", "--- \n", "---\t\n", "--- # note\n", "---# note\n", "---\n\ufeff", "---\n---\n", "---\n# nothing\n---\n", "...\n---\n", "\n---\n\n"}
)

// A writer makes up YAML that is mostly valid.
type writer struct {
	*rand.Rand
	strings.Builder
	anchors int
}

func (w *writer) pick(choices []string) string { return choices[w.IntN(len(choices))] }

func (w *writer) mapping(indent string) {
	for i := range 1 + w.IntN(3) {
		key := fmt.Sprint("key", i)
		if i == 0 && w.IntN(4) == 0 {
			key, _, _ = strings.Cut(w.pick(words), " #")
		}
		w.WriteString(indent + key + ":")
		w.value(indent + "  ")
	}
	if w.anchors > 0 && w.IntN(4) == 0 {
		fmt.Fprintf(w, "%s<<: *a%d\n", indent, w.IntN(w.anchors))
	}
}

func (w *writer) value(indent string) {
	switch choice := w.IntN(10); {
	case choice == 0 && len(indent) < 8:
		w.WriteString("\n")
		w.mapping(indent)
	case choice == 1 && len(indent) < 8:
		w.WriteString("\n")
		for range 1 + w.IntN(2) {
			w.WriteString(indent + "-")
			w.value(indent + "  ")
		}
	case choice == 2:
		fmt.Fprintf(w, " &a%d {key0: %s, other: [%s]}\n", w.anchors, w.pick(words), w.pick(words))
		w.anchors++
	case choice == 3 && w.anchors > 0:
		fmt.Fprintf(w, " *a%d\n", w.IntN(w.anchors))
	case choice == 4:
		w.WriteString(" " + w.pick(blockStyles) + "\n")
		for range 1 + w.IntN(3) {
			w.WriteString(indent + w.pick(words) + w.pick([]string{"\n", "\n\n", " \n"}))
		}
	default:
		w.WriteString(" " + w.pick(words) + "\n")
	}
}

func (w *writer) stream() string {
	w.Reset()
	for i := range 1 + w.IntN(3) {
		if w.anchors = 0; i > 0 {
			w.WriteString(w.pick(separators))
		} else {
			w.WriteString(w.pick([]string{"", "---\n", "# note\n---# note\n"}))
		}
		w.mapping("")
	}
	text := w.String()
	if w.IntN(3) == 0 {
		text = strings.TrimRight(text, "\n")
	}
	if w.IntN(3) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

var notInJSON = regexp.MustCompile("not a finite number|a key must be text")

func TestRandomStreamsReadAsInKubectl(t *testing.T) {
	const streams = 5000
	w, read := &writer{Rand: rand.New(rand.NewPCG(1, 2))}, 0
	for range streams {
		text := w.stream()
		want, err := readAsKubectl(text)
		got, fault := readAll(text)
		if err != nil {
			// kubectl refuses any other line that starts as a separator does, though YAML allows it.
			require.True(t, fault != nil || strings.Contains(err.Error(), "document separator"), "kubectl refuses %q: %v", text, err)
			continue
		}
		if fault != nil && notInJSON.MatchString(fault.Message) && strings.Contains(text, "<<") {
			continue // A merge replaced it before kubectl looked at it.
		}
		require.Nil(t, fault, "%q", text)
		require.Equal(t, want, got, "%q", text)
		read++
	}
	require.Greater(t, read, streams/2)
}

func TestSeparatorsKeepTheLines(t *testing.T) {
	var lines []int
	for doc, fault := range Read(strings.NewReader("a: 1\n---# note\n\ufeffa: 2\r\n\ufeff---\r\na: 3\n--- {a: 4}")) {
		require.Nil(t, fault)
		lines = append(lines, doc.Line(tree.Path{"a"}))
	}
	require.Equal(t, []int{1, 3, 5, 6}, lines)
}
