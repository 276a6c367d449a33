// Package standin carries references through what knows only plain values: Helm, and the API's types.
// Each reference gets a plain stand-in on the way in, and takes its place again in the resources.
//
// A stand-in follows from where its reference was given, never from the token, whose number differs
// between runs. So ids and digests that hold one are stable.
package standin

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

// A StandIn takes the place of one reference.
type StandIn struct {
	// Source says where the reference was given, as in "the value image.tag".
	Source string
	Text   string
	// Probe is as unlike Text as its type allows. What passes a value on unchanged gives the same
	// result for both, apart from the value itself.
	Probe string

	// reference is the token as text. For a number, number is the token itself.
	reference string
	number    float64
	pattern   *regexp.Regexp
}

// In reports whether text holds the stand-in.
func (s *StandIn) In(text string) bool { return s.count(text) > 0 }

func (s *StandIn) count(text string) (count int) {
	s.replace(text, func() string { count++; return "" })
	return count
}

func (s *StandIn) replace(text string, with func() string) string {
	if !strings.Contains(text, s.Text) {
		return text
	}
	return s.pattern.ReplaceAllStringFunc(text, func(match string) string {
		if match != s.Text {
			return match
		}
		return with()
	})
}

// A Set holds the stand-ins of one release, or of all that belongs to none.
type Set struct {
	// Seed keeps the stand-ins of two releases apart.
	Seed   string
	Values []*StandIn

	// A namespace that is a reference has a stand-in, unless its name is known.
	namespace                 *StandIn
	knownName, knownReference string
}

func (s *Set) all() []*StandIn {
	if s.namespace == nil {
		return s.Values
	}
	return append(slices.Clip(s.Values), s.namespace)
}

// Empty reports whether nothing has a stand-in.
func (s *Set) Empty() bool { return len(s.all()) == 0 }

// In returns a stand-in that text holds, or nil.
func (s *Set) In(text string) *StandIn {
	for _, standIn := range s.all() {
		if standIn.In(text) {
			return standIn
		}
	}
	return nil
}

// WithProbes returns text with each stand-in's probe in its place.
func (s *Set) WithProbes(text string) string {
	for _, standIn := range s.all() {
		text = standIn.replace(text, func() string { return standIn.Probe })
	}
	return text
}

// With returns text with one literal in the place of each stand-in for a value of its type.
func (s *Set) With(literal, text string) string {
	_, notNumber := strconv.Atoi(literal)
	for _, standIn := range s.Values {
		if (standIn.number == 0) == (notNumber != nil) {
			text = standIn.replace(text, func() string { return literal })
		}
	}
	return text
}

// pick returns the first text that no other stand-in has, of those that spell makes from a source.
func (s *Set) pick(source string, spell func(random uint64) string) string {
	for sum := sha256.Sum256([]byte(s.Seed + " " + source)); ; sum = sha256.Sum256(sum[:]) {
		text := spell(binary.BigEndian.Uint64(sum[:]))
		if !slices.ContainsFunc(s.Values, func(other *StandIn) bool { return other.Text == text }) {
			return text
		}
	}
}

func forText(source, text, probe, reference string) *StandIn {
	return &StandIn{Source: source, Text: text, Probe: probe, reference: reference, pattern: regexp.MustCompile(regexp.QuoteMeta(text))}
}

// Text returns a stand-in for a string token, such as 73194285713m. That is text to YAML, and fits
// as a name, as base64 and as a quantity, which stays as written since its number is odd.
func (s *Set) Text(source, token string) string {
	text := s.pick(source, func(random uint64) string { return fmt.Sprintf("%dm", 1e10+random%9e10|1) })
	s.Values = append(s.Values, forText(source, text, "v"+text+".Probe-of_a/b:c+d", token))
	return text
}

var digits = regexp.MustCompile(`\d+`)

// Number returns a stand-in for a number token. It is odd, and fits as a port.
func (s *Set) Number(source string, token float64) float64 {
	text := s.pick(source, func(random uint64) string { return fmt.Sprint(33000 + random%32000 | 1) })
	// Inside text, cdktf garbles a printed number token, but not a string token.
	reference := *cdktf.Token_AsString(token, nil)
	s.Values = append(s.Values, &StandIn{Source: source, Text: text, Probe: "1", reference: reference, number: token, pattern: digits})
	number, _ := strconv.ParseFloat(text, 64)
	return number
}

// Namespace returns the plain name under which to load a namespace that may be a reference.
func (s *Set) Namespace(given string, resolve func(*string) (name string, known bool)) (string, error) {
	name := given
	if tokens.InString(given) {
		known, isKnown := resolve(&given)
		if !isKnown {
			name = s.pick("namespace", func(random uint64) string { return fmt.Sprintf("reference-%04x", random%(1<<16)) })
			s.namespace = forText("the namespace", name, "probe", given)
			return name, nil
		}
		name, s.knownName, s.knownReference = known, known, given
	}
	if name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		return "", fmt.Errorf("%q is not a namespace's name; use at most 63 lower-case letters, digits and hyphens", name)
	}
	return name, nil
}

// Sources lists where the references were given.
func (s *Set) Sources() string {
	var sources []string
	for _, standIn := range s.all() {
		sources = append(sources, standIn.Source)
	}
	return strings.Join(slices.Compact(sources), " or ")
}
