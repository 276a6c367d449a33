package helm

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/internal/k8s/load/standin"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// values are all that a user gives a chart.
type values struct {
	files  [][]byte
	fromGo string
	// texts has each value as a message might quote it.
	texts map[string]bool
}

func readValues(chart Chart, standIns *standin.Set) (*values, error) {
	v := &values{texts: map[string]bool{}}
	for _, path := range chart.ValuesFiles {
		text, err := files.Read(path, document.MaxBytes>>20)
		if err != nil {
			return nil, fmt.Errorf("reading values: %v", err) //nolint:errorlint // Wrapped, it would be taken for the chart's own path.
		}
		for doc, fault := range document.Read(bytes.NewReader(text)) {
			if fault != nil {
				fault.Position.File = path
				return nil, errors.New(fault.Brief())
			}
			v.remember(doc.Value)
		}
		v.files = append(v.files, text)
	}
	if len(chart.Values) == 0 {
		return v, nil
	}
	plain, err := withStandIns(tree.Normalize(chart.Values), nil, standIns)
	if err != nil {
		return nil, err
	}
	v.remember(plain)
	// JSON would do, but Helm reads it as YAML, which refuses some characters that JSON leaves unescaped.
	text, err := yaml.Marshal(plain)
	v.fromGo = string(text)
	return v, err
}

// withStandIns replaces the references in a normalized value.
func withStandIns(value any, path tree.Path, standIns *standin.Set) (_ any, err error) {
	source := "the value " + path.String()
	switch value := value.(type) {
	case nil, bool:
		return value, nil
	case float64:
		return numberWithStandIn(value, source, standIns)
	case string:
		return textWithStandIns(value, source, standIns)
	case []any:
		for i := range value {
			if value[i], err = withStandIns(value[i], path.With(i), standIns); err != nil {
				return nil, err
			}
		}
		return value, nil
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if tokens.InString(key) || tokens.HoldsCollection(key) {
				return nil, errCollection(source)
			}
			if value[key], err = withStandIns(value[key], path.With(key), standIns); err != nil {
				return nil, err
			}
		}
		return value, nil
	}
	return nil, fmt.Errorf("%s has a type that YAML lacks, or contains itself; use strings, numbers, bools, slices, maps with string keys and structs with json tags", strings.TrimSpace(source))
}

func errCollection(source string) error {
	return fmt.Errorf("%s has a reference for a whole list or map, or for a key, which Helm needs to know; write it out, with references as its elements", strings.TrimSpace(source))
}

func numberWithStandIn(number float64, source string, standIns *standin.Set) (any, error) {
	switch {
	case tokens.IsNumberList(number):
		return nil, errCollection(source)
	case tokens.IsNumber(number):
		return standIns.Number(source, number), nil
	}
	return number, nil
}

func textWithStandIns(text, source string, standIns *standin.Set) (any, error) {
	text = tokens.Replace(text, func(token string, _ bool) string { return standIns.Text(source, token) })
	switch {
	case tokens.HoldsCollection(text):
		return nil, errCollection(source)
	case tokens.InString(text):
		return nil, fmt.Errorf("%s has a reference to a number printed into it; make that text with cdktf.Token_AsString", source)
	}
	return text, nil
}

// write saves the values in a folder, those from Go last, and returns the flags that name the files.
func (v *values) write(dir string, rewrite func(string) string) (flags []string, err error) {
	for i, text := range append(slices.Clip(v.files), []byte(rewrite(v.fromGo))) {
		path := filepath.Join(dir, fmt.Sprintf("values-%d.yaml", i+1))
		if err := os.WriteFile(path, text, 0o600); err != nil {
			return nil, err
		}
		flags = append(flags, "--values="+path)
	}
	return flags, nil
}

func (v *values) remember(value any) {
	switch value := value.(type) {
	case string:
		quoted := strconv.Quote(value)
		v.texts[quoted[1:len(quoted)-1]], v.texts[base64.StdEncoding.EncodeToString([]byte(value))] = true, true
		for line := range strings.Lines(value) {
			v.texts[strings.TrimSpace(line)] = true
		}
	case int64:
		v.remember(float64(value))
	case float64:
		// A shorter number is no secret, and would hide the line of an error.
		if digits := strconv.FormatFloat(value, 'f', -1, 64); len(digits) > 3 {
			v.texts[digits], v.texts[fmt.Sprint(value)] = true, true
		}
	case []any:
		for _, item := range value {
			v.remember(item)
		}
	case map[string]any:
		for _, entry := range value {
			v.remember(entry)
		}
	}
}

// mask hides the values in a message of Helm's. A short one is hidden only as a whole word.
func (v *values) mask(message string) string {
	const longerThanWords = 6
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, text := range slices.SortedFunc(maps.Keys(v.texts), longestFirst) {
		switch {
		case text == "" || !strings.Contains(message, text):
		case len(text) >= longerThanWords:
			message = strings.ReplaceAll(message, text, "***")
		default:
			word := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(text, "")) + `(\W|$)`)
			message = word.ReplaceAllString(message, "${1}***${2}")
		}
	}
	return message
}
