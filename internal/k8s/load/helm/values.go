package helm

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
)

// Values are all that a chart is given, in the form that both Helm and its provider read exactly.
type Values struct {
	// Documents are YAML. A later one overrides an earlier one.
	Documents []string
	// Numbers come last, as by --set. Through a document, a template would print 21600000 as 2.16e+07.
	Numbers []Number
	// texts has each value as a message might quote it.
	texts map[string]bool
}

// A Number is a whole one. Its name is in the syntax of --set.
type Number struct{ Name, Value string }

// LeastMisprinted is the first number that Go prints with an exponent.
const LeastMisprinted = 1_000_000

// ReadValues starts with those of some files.
func ReadValues(paths []string) (*Values, error) {
	v := &Values{}
	for _, path := range paths {
		text, err := files.Read(path, document.MaxBytes>>20)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the values file %s does not exist; give its path from the folder that the program runs in", path)
		} else if err != nil {
			return nil, fmt.Errorf("reading values: %v", err) //nolint:errorlint // Wrapped, it would be taken for the chart's own path.
		}
		if err := v.Read(path, text); err != nil {
			return nil, err
		}
	}
	return v, nil
}

// Read adds the documents of a file.
func (v *Values) Read(name string, text []byte) error {
	for doc, fault := range document.ReadAsHelm(bytes.NewReader(text)) {
		if fault != nil {
			fault.Position.File = name
			return errors.New(fault.Brief())
		}
		if _, isMap := doc.Value.(map[string]any); !isMap {
			return fmt.Errorf("%s: its values are no map; write them as KEY: VALUE", name)
		}
		v.remember(doc.Value)
		v.Documents = append(v.Documents, encode(doc.Value))
	}
	return nil
}

// With returns the values with some from Go, which are plain data.
func (v *Values) With(data map[string]any) *Values {
	more := &Values{slices.Clone(v.Documents), slices.Clone(v.Numbers), maps.Clone(v.texts)}
	if len(data) > 0 {
		more.remember(data)
		more.Documents = append(more.Documents, encode(data))
		Each(data, nil, more.addNumber)
	}
	return more
}

func (v *Values) addNumber(value any, path tree.Path) {
	switch value := value.(type) {
	case int64:
		v.Numbers = append(v.Numbers, Number{SetName(path), strconv.FormatInt(value, 10)})
	case float64:
		if size := math.Abs(value); value == math.Trunc(value) && size >= LeastMisprinted && size < math.MaxInt64 {
			v.addNumber(int64(value), path)
		}
	}
}

var specialInName = regexp.MustCompile(`[\\.,=\[]`)

// SetName spells a path as --set takes it.
func SetName(path tree.Path) string {
	var name string
	for _, step := range path {
		if key, isKey := step.(string); isKey {
			name += "." + specialInName.ReplaceAllString(key, `\$0`)
		} else {
			name += fmt.Sprintf("[%d]", step)
		}
	}
	return name[1:]
}

var beyondASCII = regexp.MustCompile(`[^\x00-\x7e]`)

// encode writes JSON, which leaves no doubt about white space, with YAML's escapes. Terraform would otherwise compose its accents.
func encode(data any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(data) // It is JSON data.
	return beyondASCII.ReplaceAllStringFunc(text.String(), func(letter string) string {
		if code := []rune(letter)[0]; code <= math.MaxUint16 {
			return fmt.Sprintf(`\u%04x`, code)
		}
		return strings.Trim(strconv.QuoteToASCII(letter), `"`)
	})
}

// write saves the documents in a folder, each through rewrite, and returns the flags for all values.
func (v *Values) write(dir string, rewrite func(string) string) (flags []string, err error) {
	for i, text := range v.Documents {
		path := filepath.Join(dir, fmt.Sprintf("values-%d.yaml", i+1))
		if err := os.WriteFile(path, []byte(rewrite(text)), 0o600); err != nil {
			return nil, err
		}
		flags = append(flags, "--values="+path)
	}
	for _, number := range v.Numbers {
		flags = append(flags, "--set="+number.Name+"="+number.Value)
	}
	return flags, nil
}

func (v *Values) remember(value any) {
	switch value := value.(type) {
	case string:
		if v.texts == nil {
			v.texts = map[string]bool{}
		}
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
			v.remember([]any{digits, fmt.Sprint(value)})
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

// Mask hides the values in a message of Helm's. A short one is hidden only as a whole word.
func (v *Values) Mask(message string) string {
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
