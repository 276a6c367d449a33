package helm

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/graph"
)

// templates has the actions in a chart's files. They tell what a render cannot: what else a template might have done.
type templates struct {
	// actions are by a file's path, or by the name of a definition.
	actions map[string]string
	// mayDefine is set if the chart may have a CustomResourceDefinition.
	mayDefine bool
}

var (
	action     = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	comment    = regexp.MustCompile(`(?s)\{\{-? ?/\*.*?\*/ ?-?\}\}`)
	definition = regexp.MustCompile(`^\{\{-?\s*define\s+"([^"]+)"`)
	quoted     = regexp.MustCompile(`"([^"\s]+)"`)

	asksCluster  = regexp.MustCompile(`\blookup\s|\.Capabilities|\.Release\.(Is|Revision)`)
	asksAPIs     = regexp.MustCompile(`\.APIVersions`)
	looksUp      = regexp.MustCompile(`\blookup\s`)
	asksUpgrade  = regexp.MustCompile(`\.Release\.Is(Upgrade|Install)`)
	asksRevision = regexp.MustCompile(`\.Release\.Revision`)
	asksTime     = regexp.MustCompile(`\bnow\b`)
)

func readTemplates(files map[string][]byte) *templates {
	t := &templates{actions: map[string]string{}}
	for name, data := range files {
		t.mayDefine = t.mayDefine || strings.Contains(string(data), "CustomResourceDefinition")
		if !strings.Contains(name, "/templates/") {
			continue
		}
		// A definition counts until the next, and for its file too, which spares finding its end.
		current := name
		for _, each := range action.FindAllString(comment.ReplaceAllString(string(data), ""), -1) {
			if defined := definition.FindStringSubmatch(each); defined != nil {
				current = defined[1]
			}
			if t.actions[current] += each; current != name && !strings.Contains(name, "/_") {
				t.actions[name] += each
			}
		}
	}
	return t
}

// have reports whether any has an action that matches.
func (t *templates) have(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t.actions)), pattern.MatchString)
}

// reach is have for one file, with the definitions that it names. Of a file that it does not know, as under a subchart's alias, it asks all.
func (t *templates) reach(file string, pattern *regexp.Regexp) bool {
	if _, isKnown := t.actions[file]; !isKnown && strings.Contains(file, "/charts/") && !isDefinitionsFolder(file) {
		return t.have(pattern)
	}
	for name := range graph.Reachable([]string{file}, func(name string) (named []string) {
		for _, found := range quoted.FindAllStringSubmatch(t.actions[name], -1) {
			named = append(named, found[1])
		}
		return named
	}) {
		if pattern.MatchString(t.actions[name]) {
			return true
		}
	}
	return false
}

var (
	comparison = regexp.MustCompile(`\b(eq|ne|has|contains|hasPrefix|hasSuffix|regexMatch|semverCompare)\s`)
	operand    = regexp.MustCompile(`"[\^<>=~ ]*([\w./:-]+)\$?"|[ (](\d+)\b`)
)

// comparedWith returns the literals in comparisons, those first that stand beside one of some keys.
func (t *templates) comparedWith(keys []string) []string {
	const mostRenders = 16
	var near, far []string
	for _, name := range slices.Sorted(maps.Keys(t.actions)) {
		for _, each := range action.FindAllString(t.actions[name], -1) {
			if !comparison.MatchString(each) {
				continue
			}
			isNear := slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(each, key) })
			for _, found := range operand.FindAllStringSubmatch(each, -1) {
				if literal := found[1] + found[2]; isNear {
					near = append(near, literal)
				} else if t.actions[literal] == "" {
					far = append(far, literal)
				}
			}
		}
	}
	var literals []string
	for _, literal := range slices.Concat(near, far) {
		if !slices.Contains(literals, literal) && len(literals) < mostRenders {
			literals = append(literals, literal)
		}
	}
	return literals
}

// isDefinitionsFolder reports whether a file is one of those that Helm installs first, and never updates or deletes.
func isDefinitionsFolder(file string) bool {
	return strings.Contains("/"+file, "/crds/") && !strings.Contains(file, "/templates/")
}
