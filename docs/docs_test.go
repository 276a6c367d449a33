package docs

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var repository = os.DirFS("..")

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, file)
	require.NoError(t, err)
	return string(text)
}

func pages(t *testing.T) (files []string) {
	t.Helper()
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "docs/*.md", "examples/*/README.md"} {
		matches, err := fs.Glob(repository, pattern)
		require.NoError(t, err)
		files = append(files, matches...)
	}
	require.NotEmpty(t, files)
	return files
}

func TestGoSnippetsAreExcerptsOfRealCode(t *testing.T) {
	var sources []string
	require.NoError(t, fs.WalkDir(repository, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && strings.HasSuffix(file, ".go"):
			sources = append(sources, flatten(read(t, file)))
		}
		return nil
	}))
	for _, file := range pages(t) {
		for _, snippet := range parse(read(t, file)).snippets {
			if !slices.ContainsFunc(sources, func(source string) bool { return isExcerpt(snippet.text, source) }) {
				t.Errorf("%s:%d: this snippet is in no Go file. Copy it from code that a test runs, and mark gaps with a line %q:\n%s",
					file, snippet.line, elision, snippet.text)
			}
		}
	}
}

const elision = "// ..."

// flatten drops indentation and blank lines, and puts a newline on both sides of each line.
func flatten(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		if line = strings.TrimSpace(line); line != "" {
			out.WriteString("\n" + line + "\n")
		}
	}
	return out.String()
}

// isExcerpt reports whether a flattened source has the snippet's runs of whole lines, in order.
func isExcerpt(snippet, source string) bool {
	for run := range strings.SplitSeq(flatten(snippet), flatten(elision)) {
		var found bool
		if _, source, found = strings.Cut(source, run); !found {
			return false
		}
	}
	return true
}

func TestIsExcerpt(t *testing.T) {
	source := flatten("func f() {\n\tone()\n\n\ttwo()\n\tthree()\n}\n")
	for snippet, want := range map[string]bool{
		"one()\ntwo()":                   true,
		"func f() {\n  // ...\nthree()}": false,
		"func f() {\n  // ...\nthree()":  true,
		"one()\nthree()":                 false,
		"two()\n// ...\none()":           false,
		"ne()":                           false,
	} {
		assert.Equal(t, want, isExcerpt(snippet, source), snippet)
	}
}

func TestRelativeLinksResolve(t *testing.T) {
	for _, file := range pages(t) {
		for _, link := range parse(read(t, file)).links {
			target, err := url.Parse(link.text)
			require.NoError(t, err, "%s:%d", file, link.line)
			if target.IsAbs() {
				continue
			}
			linked := file
			if target.Path != "" {
				linked = path.Join(path.Dir(file), target.Path)
			}
			if _, err := fs.Stat(repository, linked); err != nil {
				t.Errorf("%s:%d: the link to %s leads nowhere", file, link.line, link.text)
			} else if target.Fragment != "" && path.Ext(linked) == ".md" && !parse(read(t, linked)).anchors[target.Fragment] {
				t.Errorf("%s:%d: %s has no heading #%s", file, link.line, linked, target.Fragment)
			}
		}
	}
}
