package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/tf"
)

// The functions in this file turn plain values into those of generated fields. A zero value becomes an unset field.

func text(value string) *string {
	if value == "" {
		return nil
	}
	return tf.Literal(value)
}

func texts(values []string) *[]*string {
	if len(values) == 0 {
		return nil
	}
	list := make([]*string, len(values))
	for i, value := range values {
		list[i] = tf.Literal(value)
	}
	return &list
}

func textMap(values map[string]string) *map[string]*string {
	if len(values) == 0 {
		return nil
	}
	entries := make(map[string]*string, len(values))
	for key, value := range values {
		entries[tokens.Literal(key)] = tf.Literal(value)
	}
	return &entries
}

func number(value int) *float64 {
	if value == 0 {
		return nil
	}
	return new(float64(value))
}

func digits(value int) *string {
	if value == 0 {
		return nil
	}
	return new(strconv.Itoa(value))
}

// isComposedText reports whether Terraform keeps a value's bytes.
func isComposedText(value string) bool {
	return utf8.ValidString(value) && norm.NFC.IsNormalString(value)
}

// entry returns the step to an element of a list or a map, as findings spell it.
func entry[Key int | string](key Key) string { return fmt.Sprintf("[%#v]", key) }

func sortedKeys[Map ~map[string]Value, Value any](entries Map) []string {
	return slices.Sorted(maps.Keys(entries))
}

func hashOf(value string) string {
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:8])
}

var notInLabel = regexp.MustCompile(`[^a-z0-9]+`)

// slug returns a DNS label that resembles a text, with room for a suffix.
func slug(value string) string {
	const longest = 32
	value = notInLabel.ReplaceAllString(strings.ToLower(tokens.Elide(value)), "-")
	return strings.Trim(value[:min(len(value), longest)], "-")
}

// labelValue returns a name itself if a label can hold it, and otherwise a value that no other name gives.
func labelValue(name string) string {
	if syntax.IsLabelValue(name) || tokens.InString(name) {
		return name
	}
	return strings.TrimPrefix(slug(name)+"-"+hashOf(name), "-")
}

func put[Key comparable, Value any](entries *map[Key]Value, key Key, value Value) {
	if *entries == nil {
		*entries = map[Key]Value{}
	}
	(*entries)[key] = value
}

// None is for a count whose zero means unset, and asks for 0.
const None = -1

// count returns nil for 0, and 0 for None.
func count(value int) *float64 {
	if value == None {
		return new(0.0)
	}
	return number(value)
}

// flag returns nil for false.
func flag(value bool) *bool {
	if value {
		return &value
	}
	return nil
}
