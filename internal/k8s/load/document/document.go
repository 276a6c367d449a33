// Package document reads a stream of YAML or JSON documents into plain Go values, giving
// scalars the meaning that kubectl gives them, and remembers where each value was written.
package document

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/files"
)

// The limits on one file.
const (
	MaxBytes = 32 << 20
	// MaxValues bounds the memory, since a value takes two bytes of text and far more once it is loaded.
	MaxValues = 2_000_000
	// MaxDepth is the most that a kubernetes_manifest can carry.
	MaxDepth      = 149
	MaxAliasBytes = 16 << 20
)

// A Document is one value of a stream. It holds nil, bool, int64, float64, string, []any and
// map[string]any.
type Document struct {
	Value any
	// Number counts from 1 and leaves out empty documents.
	Number int
	Outline
}

// Read yields the documents of r that are not empty. It stops after the first fault, which
// names no file and never quotes a value, since that could be a secret.
func Read(r io.Reader) iter.Seq2[*Document, *diag.Finding] { return read(r, false) }

// ReadAsHelm is Read, except that the last of two values for one key holds.
func ReadAsHelm(r io.Reader) iter.Seq2[*Document, *diag.Finding] { return read(r, true) }

func read(r io.Reader, lastKeyHolds bool) iter.Seq2[*Document, *diag.Finding] {
	return func(yield func(*Document, *diag.Finding) bool) {
		text, fault := readText(r)
		if fault != nil {
			yield(nil, fault)
			return
		}
		next := parser(text)
		values := expander{aliasBudget: MaxAliasBytes, entries: map[string]map[string]any{}, lastKeyHolds: lastKeyHolds}
		for number := 1; ; {
			root, err := next()
			if errors.Is(err, io.EOF) {
				return
			}
			var value any
			if err != nil {
				fault = syntaxError(err)
			} else {
				value, fault = values.expand(root, nil, false)
			}
			if fault != nil {
				fault.Position.Document = number
				yield(nil, fault)
				return
			}
			if value == nil {
				continue
			}
			if !yield(&Document{Value: value, Number: number, Outline: outliner{}.outline(root)}, nil) {
				return
			}
			number++
		}
	}
}

func readText(r io.Reader) ([]byte, *diag.Finding) {
	text, err := files.ReadFrom(r, "the file", MaxBytes>>20)
	if err != nil {
		return nil, &diag.Finding{Message: err.Error()}
	}
	if !utf8.Valid(text) {
		return nil, &diag.Finding{Message: "not UTF-8 text; save it as UTF-8"}
	}
	return text, checkValues(text)
}

// parser returns a function that parses the next document of text.
func parser(text []byte) func() (*yaml.Node, error) {
	if isJSONStream(text) {
		return newJSONParser(text).next
	}
	decoder := yaml.NewDecoder(bytes.NewReader(asKubectlSplits(text)))
	return func() (*yaml.Node, error) {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return nil, err
		}
		return document.Content[0], nil
	}
}

// asKubectlSplits lets the parser see the documents that kubectl sees, on the same lines. kubectl cuts
// the text at each line of "---" before it parses, and ends every line with a line feed.
func asKubectlSplits(text []byte) []byte {
	const separator, byteOrderMark = "---", "\ufeff"
	result := make([]byte, 0, len(text)+1)
	startsDocument := true
	for line := range bytes.Lines(text) {
		// Files that were joined keep their marks.
		if unmarked := bytes.TrimPrefix(line, []byte(byteOrderMark)); startsDocument || bytes.HasPrefix(unmarked, []byte(separator)) {
			line = unmarked
		}
		rest, separates := bytes.CutPrefix(line, []byte(separator))
		rest = bytes.TrimSpace(rest)
		if startsDocument = separates && (len(rest) == 0 || rest[0] == '#'); startsDocument {
			line = []byte(separator + "\n")
		}
		result = append(result, line...)
	}
	if !bytes.HasSuffix(result, []byte("\n")) {
		result = append(result, '\n')
	}
	return result
}

var parserMessage = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?(.*)`)

func syntaxError(err error) *diag.Finding {
	parts := parserMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	message := "invalid YAML or JSON: " + parts[2]
	switch {
	case strings.Contains(message, "max depth"):
		message = tooDeep
	case strings.Contains(message, "unknown anchor"):
		// The parser quotes the name, which may be a password that starts with *.
		message = "an alias names no anchor; put quotes around a value that starts with *"
	case strings.Contains(message, "cannot start any token"):
		message += "; indent with spaces, not tabs, and put quotes around a value that starts with @, ` or %"
	}
	return &diag.Finding{Position: diag.Position{Line: line}, Message: message}
}
