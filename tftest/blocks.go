package tftest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// Blocks holds the assertions that a [Stack] and a [Plan] share.
//
// An address picks blocks by the whole or the start of their Terraform address:
//
//	kubernetes_cron_job_v1            every resource of that type
//	kubernetes_cron_job_v1.backup     one resource; in a plan, all its instances
//	data.kubernetes_secret_v1.token   likewise ephemeral, module, variable, output and locals
//	provider.kubernetes               the provider and its aliases, such as provider.kubernetes.east
//
// A wanted value is a typed config or block, or Go data with Terraform's names,
// such as a map[string]any. It matches in part:
//
//   - An object or a map needs only the wanted members.
//   - Each object in a wanted list needs an element of its own, in any order.
//   - Any other list must be equal, though a typed set may be in any order.
//   - A null matches only an explicit null.
//
// In a stack, a wanted string is a template, and a reference saved while the app
// was declared matches what it resolves to. A reference to a literal, such as
// a namespace's name, also matches that literal.
type Blocks struct {
	holder string // "stack" or "plan"
	blocks []block
	// scope resolves references. A plan has none, since it holds values.
	scope constructs.IConstruct
	// configs holds the schemas of the generated types, by the start of its blocks' address.
	configs map[string][]*schema.Struct
	// literals has the value of each template in a stack whose references all lead to literals.
	literals map[string]any
	// mask finds the stack's secrets in a plan, where references have taken them to other places.
	mask *strings.Replacer
}

type block struct {
	address string
	body    any
}

func sortBlocks(blocks []block) {
	slices.SortFunc(blocks, func(a, b block) int { return strings.Compare(a.address, b.address) })
}

// cutAddress returns what follows an address, if text is that address or goes on into it.
func cutAddress(text, address string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(text, address)
	return rest, ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func (b *Blocks) at(address string) (found []block) {
	for _, candidate := range b.blocks {
		if _, ok := cutAddress(candidate.address, address); ok {
			found = append(found, candidate)
		}
	}
	return found
}

func addresses(blocks []block) []string {
	names := make([]string, len(blocks))
	for i, b := range blocks {
		names[i] = b.address
	}
	return names
}

// Has asserts that a block at the address matches want, or with a nil want that there is one.
// A failure shows how the closest block differs.
func (b *Blocks) Has(t testing.TB, address string, want any) bool {
	t.Helper()
	pattern := b.pattern(t, want)
	if err := cmp.Or(b.refusePath(address), b.refuseOtherType(address, want)); err != nil {
		return fail(t, "%v", err)
	}
	candidates := b.at(address)
	if len(candidates) == 0 {
		return fail(t, "%s", b.notFound(address))
	}
	if want == nil {
		return true
	}
	var closest block
	var least differences
	for _, candidate := range candidates {
		found := b.differences(pathOf(candidate.address), "", pattern, candidate.body)
		if len(found) == 0 {
			return true
		}
		if least == nil || found.weight() < least.weight() {
			closest, least = candidate, found
		}
	}
	if len(candidates) == 1 {
		return fail(t, "%s does not match (- want, + got):\n%s", closest.address, least)
	}
	return fail(t, "none of the %d blocks at %s matches. The closest is %s (- want, + got):\n%s", len(candidates), address, closest.address, least)
}

// Lacks asserts that no block at the address matches want, or with a nil want that there is none.
func (b *Blocks) Lacks(t testing.TB, address string, want any) bool {
	t.Helper()
	pattern := b.pattern(t, want)
	if err := cmp.Or(b.refusePath(address), b.refuseOtherType(address, want)); err != nil {
		return fail(t, "%v", err)
	}
	var matching []block
	for _, candidate := range b.at(address) {
		if want == nil || len(b.differences(pathOf(candidate.address), "", pattern, candidate.body)) == 0 {
			matching = append(matching, candidate)
		}
	}
	if matching != nil {
		return fail(t, "the %s should have no such %s, but has: %s", b.holder, address, listed(addresses(matching)))
	}
	err := cmp.Or(b.refuseUnknownType(address), b.refuseUnknownNames(address, pattern))
	return err == nil || fail(t, "%v", err)
}

// HasCount asserts how many blocks there are at the address.
func (b *Blocks) HasCount(t testing.TB, address string, want int) bool {
	t.Helper()
	if err := cmp.Or(b.refusePath(address), b.refuseUnknownType(address)); err != nil {
		return fail(t, "%v", err)
	}
	found := addresses(b.at(address))
	switch {
	case len(found) == want:
		return true
	case len(found) == 0:
		return fail(t, "want %d, but %s", want, b.notFound(address))
	default:
		return fail(t, "the %s should have %d of %s, but has %d: %s", b.holder, want, address, len(found), listed(found))
	}
}

// Value returns the value at a path as encoding/json decodes it, or stops the test. The path is
// an address and then a Terraform traversal: kubernetes_pod_v1.web.spec.container[0].image, or
// kubernetes_pod_v1.web.metadata.labels["app.kubernetes.io/name"]. Do not change the result.
func (b *Blocks) Value(t testing.TB, path string) any {
	t.Helper()
	value, err := b.lookup(path)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return value
}

// HasValue asserts that the value at a path, as [Blocks.Value] reads it, matches want.
// A nil want is an explicit null.
func (b *Blocks) HasValue(t testing.TB, path string, want any) bool {
	t.Helper()
	pattern := b.pattern(t, want)
	got, err := b.lookup(path)
	if err != nil {
		return fail(t, "%v", err)
	}
	found := b.differences(b.pathAt(path), path, pattern, got)
	return len(found) == 0 || fail(t, "the value does not match (- want, + got):\n%s", found)
}

// LacksValue asserts that the path's block exists, and has no value there but null.
func (b *Blocks) LacksValue(t testing.TB, path string) bool {
	t.Helper()
	got, err := b.lookup(path)
	if err != nil && !errors.As(err, &unsetError{}) {
		return fail(t, "%v", err)
	}
	if got != nil {
		return fail(t, "%s should be unset, but is set", path)
	}
	start, steps, _ := b.split(path) // lookup has split it too
	err = b.refuseUnknownNames(start.address, nest(steps))
	return err == nil || fail(t, "%v", err)
}

// HasOutput asserts that an output's value matches want.
func (b *Blocks) HasOutput(t testing.TB, name string, want any) bool {
	t.Helper()
	return b.HasValue(t, "output."+name+".value", want)
}

// notFound lists the blocks of the wanted type, or else all of them.
func (b *Blocks) notFound(address string) string {
	others := b.blocks
	for prefix := address; strings.Contains(prefix, "."); {
		prefix = prefix[:strings.LastIndex(prefix, ".")]
		if siblings := b.at(prefix); siblings != nil {
			others = siblings
			break
		}
	}
	return fmt.Sprintf("the %s has no %s. It has: %s", b.holder, address, listed(addresses(others)))
}

func fail(t testing.TB, format string, args ...any) bool {
	t.Helper()
	t.Errorf(format, args...)
	return false
}
