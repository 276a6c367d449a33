package helm

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/program"
	"github.com/kubesynth/kubesynth/internal/k8s/load/standin"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Foresee returns a release's objects as far as a synth can know them, and what Helm has said. A field that the chart makes up, or that depends
// on a reference, is unknown. An error is one that the install would have too. The parts lack their provider.
func (r Render) Foresee(references []Reference, standIns *standin.Set) (parts []inspect.Part, said []diag.Finding, err error) {
	r = r.AsTheProvider()
	plain, isInDoubt := r, false
	for _, reference := range references {
		if value, err := reference.withStandIns(standIns); err == nil {
			r.Values = r.Values.With(reference.Nested(value))
		} else {
			isInDoubt = true
		}
	}
	first, said, err := r.offline(asGiven)
	if err != nil && references != nil {
		r, err = r.withoutFailing(plain, err)
		if isInDoubt = true; err == nil {
			first, said, err = r.offline(asGiven)
		}
	}
	if exit, failed := errors.AsType[*program.ExitError](err); errors.Is(err, errUndecided) || failed && r.failsWithoutCluster(exit.Message) {
		return nil, []diag.Finding{{Position: diag.Position{File: r.Ref}, Message: "the rules cannot see the release's objects, since only a deploy can render them: " + err.Error()}}, nil
	} else if err != nil {
		return nil, nil, err
	}
	unknown, err := r.unstable(first, time.Now())
	if err != nil {
		return nil, nil, err
	}
	if !standIns.Empty() {
		probed, _, err := r.offline(standIns.WithProbes)
		if isInDoubt = isInDoubt || err != nil || len(unused(first, standIns)) > 0; err == nil {
			for at, paths := range differencesOf(first.documents(asGiven), probed.documents(asGiven)) {
				unknown[at] = append(unknown[at], paths...)
			}
		}
	}
	for _, o := range Distinct(first.objects(r.Namespace, nil)) {
		part := o.partWithout(unknown[documentID{o.Position.File, o.Position.Document}], standIns)
		part.Doubtful = part.Doubtful || isInDoubt || r.templates.reach(o.Position.File, asksCluster)
		parts = append(parts, part)
	}
	return parts, said, nil
}

var errUndecided = errors.New("the chart does not take a stand-in for a reference")

// withoutFailing returns another way to render a chart that has failed with stand-ins, unless it fails alike without the references.
func (r Render) withoutFailing(plain Render, failure error) (Render, error) {
	_, _, err := plain.offline(asGiven)
	if err != nil {
		reasons, before := strings.Split(err.Error(), "\n"), strings.Split(failure.Error(), "\n")
		if isAlike := func(line string) bool { return slices.Contains(before, line) }; isAlike(reasons[0]) && len(reasons) == 1 ||
			slices.ContainsFunc(reasons, func(line string) bool { return isAlike(line) && strings.HasPrefix(line, "- ") }) || err.Error() == failure.Error() {
			return r, err
		}
	}
	r.Flags = append(slices.Clip(r.Flags), "--skip-schema-validation")
	if _, _, lenient := r.offline(asGiven); lenient == nil {
		return r, nil
	} else if err != nil {
		return r, errUndecided
	}
	return plain, nil
}

var templateAt = regexp.MustCompile(`[\w./-]+/templates/[\w./-]+`)

// failsWithoutCluster reports whether a template that a message names is one that asks the cluster.
func (r Render) failsWithoutCluster(message string) bool {
	return slices.ContainsFunc(templateAt.FindAllString(message, -1), func(file string) bool {
		return looksUp.MatchString(r.templates.actions[file]) || asksAPIs.MatchString(r.templates.actions[file])
	}) && strings.Contains(message, "execut")
}

func (o *Object) partWithout(unknown []tree.Path, standIns *standin.Set) inspect.Part {
	part := inspect.Part{File: o.Position.File, Type: fields.ManifestType}
	manifest := tree.MapText(o.Manifest, func(text string) string {
		if standIns.In(text) != nil {
			return tree.UnknownKey
		}
		return tokens.Verbatim(tokens.Literal(text))
	}).(map[string]any)
	for _, path := range unknown {
		if len(path) == 0 || path[0] == "kind" || path[0] == "apiVersion" {
			part.Doubtful = true
		} else {
			forget(manifest, path)
		}
	}
	part.Name, part.Config = (&Object{Manifest: manifest}).Key().String(), map[string]any{"manifest": withWideTemplates(manifest)}
	part.Origin = &tree.Origin{Name: tree.Path.Last, Locate: func(inConfig tree.Path) (string, diag.Position) {
		path, at := inConfig.Keys(), o.Position
		path = path[min(1, len(path)):]
		at.Line = o.Outline.Line(path)
		return path.String(), at
	}}
	return part
}

func withWideTemplates(manifest map[string]any) any {
	return tree.MapLeaves(manifest, strings.Clone, func(leaf any) any {
		if number, isWhole := leaf.(int64); isWhole {
			return tree.Normalize(number)
		}
		return leaf
	})
}

// forget makes the value at a path unknown.
func forget(holder any, path tree.Path) {
	entries, _ := holder.(map[string]any)
	items, _ := holder.([]any)
	key, _ := path[0].(string)
	index, isIndex := path[0].(int)
	switch key = tokens.Verbatim(tokens.Literal(key)); {
	case isIndex && index < len(items) && len(path) == 1:
		items[index] = tree.UnknownKey
	case isIndex && index < len(items):
		forget(items[index], path[1:])
	case entries != nil && len(path) == 1:
		entries[key] = tree.UnknownKey
	case entries != nil:
		forget(entries[key], path[1:])
	}
}
