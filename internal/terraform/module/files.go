package module

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/base/graph"
)

const (
	maxFileMiB = 8
	maxNesting = 200
)

// Load reads the module in dir. Its errors name each file by its path under shownDir.
func Load(dir, shownDir string) (*Module, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("reading module %s: %w", shownDir, errors.Unwrap(err))
	}
	var primaries, overrides []file
	for _, entry := range entries {
		stem, isConfig := strings.CutSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tf")
		if !isConfig || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		text, err := files.Read(filepath.Join(dir, entry.Name()), maxFileMiB)
		if err != nil {
			return nil, err
		}
		found := file{
			name: strings.TrimSuffix(shownDir, "/") + "/" + entry.Name(),
			// Line endings must not reach the generated code, which is the same on every checkout.
			text:     []byte(strings.ReplaceAll(string(text), "\r\n", "\n")),
			override: stem == "override" || strings.HasSuffix(stem, "_override"),
		}
		if found.override {
			overrides = append(overrides, found)
		} else {
			primaries = append(primaries, found)
		}
	}
	if len(primaries) == 0 {
		return nil, fmt.Errorf("%s is not a Terraform module: it has no .tf or .tf.json file", shownDir)
	}
	return decode(slices.Concat(primaries, overrides))
}

// Parse reads a module from one text in native syntax, such as [Module.Declarations].
func Parse(text string) (*Module, error) {
	return decode([]file{{name: "variables.tf", text: []byte(text)}})
}

// ReachesOutside reports whether the module in dir calls, directly or not, a local module outside dir.
func ReachesOutside(dir string) bool {
	isOutside := func(relative string) bool { return !filepath.IsLocal(relative) }
	return graph.Reaches([]string{"."}, func(relative string) (called []string) {
		if isOutside(relative) {
			return nil
		}
		// A called module that cannot be read is Terraform's to report.
		if module, err := Load(filepath.Join(dir, relative), relative); err == nil {
			for _, source := range module.localCalls {
				called = append(called, filepath.Join(relative, source))
			}
		}
		return called
	}, isOutside)
}

type file struct {
	name     string
	text     []byte
	override bool
}

func (f file) parse() (*hcl.File, hcl.Diagnostics) {
	if !strings.HasSuffix(f.name, ".json") {
		if diags := checkNesting(f.text, f.name); diags != nil {
			return nil, diags
		}
		return hclsyntax.ParseConfig(f.text, f.name, hcl.InitialPos)
	}
	// HCL's JSON parser has no limit on nesting, and the standard one has.
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(f.text, new(json.RawMessage)), &syntax) {
		line := 1 + strings.Count(string(f.text[:syntax.Offset]), "\n")
		return nil, hcl.Diagnostics{problem(hcl.Range{Filename: f.name, Start: hcl.Pos{Line: line}}, "Invalid JSON", "%v.", syntax)}
	}
	return hcljson.Parse(f.text, f.name)
}

// checkNesting keeps the recursive parser from exhausting the stack.
func checkNesting(text []byte, name string) hcl.Diagnostics {
	tokens, _ := hclsyntax.LexConfig(text, name, hcl.InitialPos)
	brackets, prefixes := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			brackets++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			brackets = max(brackets-1, 0)
		case hclsyntax.TokenBang, hclsyntax.TokenMinus:
			prefixes++
		default:
			prefixes = 0
		}
		if brackets+prefixes > maxNesting {
			return hcl.Diagnostics{problem(token.Range, "Nested too deeply", "The limit is %d levels.", maxNesting)}
		}
	}
	return nil
}

func problem(at hcl.Range, summary, detail string, args ...any) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Subject: &at, Summary: summary, Detail: fmt.Sprintf(detail, args...)}
}

// asError lists the problems, one a line, where hcl.Diagnostics would show only the first.
func asError(diags hcl.Diagnostics) error {
	const maxShown = 20
	var lines []error
	for _, problem := range diags[:min(len(diags), maxShown)] {
		finding := diag.Finding{Subject: problem.Summary, Message: problem.Detail}
		if at := problem.Subject; at != nil {
			finding.Position = diag.Position{File: at.Filename, Line: at.Start.Line}
		}
		lines = append(lines, errors.New(finding.Brief()))
	}
	if len(diags) > maxShown {
		lines = append(lines, fmt.Errorf("and %d more problems", len(diags)-maxShown))
	}
	return errors.Join(lines...)
}
