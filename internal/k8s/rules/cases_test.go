package rules_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
)

// The files testdata/*.cases hold the rules' cases. A line "RULE at PLACE" names a rule and a
// place in testdata/bases.yaml. Each line after it is a verdict and a merge patch for that place,
// in YAML, where x*N stands for N letters.
const (
	passes  = '+' // no rule reports it, and the real stack applies it
	refused = '-' // the rule reports it, and the real stack refuses it
	crashes = '!' // the same, but it takes the provider down
	trapped = '~' // the rule reports it, and it applies; "=> PATH is VALUE" says what the cluster gets, or a key of nextActions follows
	mended  = '=' // synth corrects it; the outcome is what the cluster then gets, or the key of nextActions that it is spared
)

// corrected stands in a rule's place before the cases of package corrections. There, one that passes is left as it is.
const corrected = "corrected"

type ruleCase struct {
	source     string // file and line
	rule       string
	verdict    byte
	base       base
	name       string
	objectName string
	patched    []string // the paths that the patch sets or removes
	config     catalog.Config
	outcome    string
}

type base struct {
	Type   string
	API    string
	Places map[string]string
	Config json.RawMessage
}

var repeatedLetter = regexp.MustCompile(`x\*\d+`)

func loadCases(t *testing.T) []ruleCase {
	t.Helper()
	var bases []base
	require.NoError(t, yaml.Unmarshal([]byte(read(t, "testdata/bases.yaml")), &bases))
	byPlace := map[string]base{}
	for _, base := range bases {
		for place := range base.Places {
			byPlace[place] = base
		}
	}
	files, err := filepath.Glob("testdata/*.cases")
	require.NoError(t, err)
	var cases []ruleCase
	for _, file := range files {
		var rule, place string
		for i, line := range strings.Split(read(t, file), "\n") {
			switch {
			case line == "":
			case line[1] != ' ':
				rule, place, _ = strings.Cut(line, " at ")
				require.Contains(t, byPlace, place)
			default:
				c := ruleCase{source: fmt.Sprintf("%s:%d", filepath.Base(file), i+1), rule: rule, verdict: line[0], base: byPlace[place], name: fmt.Sprint("case-", len(cases))}
				c.build(t, place, line[2:])
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func (c *ruleCase) build(t *testing.T, place, line string) {
	t.Helper()
	line, c.outcome, _ = strings.Cut(line, " => ")
	line = repeatedLetter.ReplaceAllStringFunc(line, func(match string) string {
		count, _ := strconv.Atoi(match[2:])
		return strings.Repeat("x", count)
	})
	var attributes, patch map[string]any
	require.NoError(t, json.Unmarshal(c.base.Config, &attributes))
	require.NoError(t, yaml.Unmarshal([]byte(line), &patch), c.source)
	object := attributes
	if body, isManifest := attributes["manifest"].(map[string]any); isManifest {
		object = body
	}
	if dig(object, "metadata.name") == nil {
		merge(object, map[string]any{"metadata": map[string]any{"name": c.name}})
	}
	path := c.base.Places[place]
	merge(dig(attributes, path).(map[string]any), patch)
	for field := range patch {
		c.patched = append(c.patched, strings.TrimPrefix(path+"."+field, "."))
	}
	c.objectName, _ = dig(object, "metadata.name").(string)
	c.config = catalog.Resources[c.base.Type].NewConfig()
	require.NoError(t, tree.Decode(attributes, c.config), c.source)
}

func merge(into, patch map[string]any) {
	for key, value := range patch {
		inner, isMap := value.(map[string]any)
		if existing, bothMaps := into[key].(map[string]any); isMap && bothMaps {
			merge(existing, inner)
		} else if value == nil && into[key] != nil {
			delete(into, key)
		} else {
			into[key] = value
		}
	}
}

// dig follows a dotted path of keys and indexes, and returns nil where it leads nowhere.
func dig(value any, path string) any {
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		list, _ := value.([]any)
		entries, _ := value.(map[string]any)
		if index, err := strconv.Atoi(step); err == nil && index < len(list) {
			value = list[index]
		} else {
			value = entries[step]
		}
	}
	return value
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}
