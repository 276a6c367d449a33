package custom_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/custom"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestCheck(t *testing.T) {
	version := widgets(t)
	for spec, want := range map[string]string{
		`replicas: 5, ratio: 1, port: http, mode: Fast, token: null, free: {a: [1, b]}`: "",

		`replica: 1`:                      `spec.replica is not a field here. Did you mean "replicas"?`,
		`replicas: 6`:                     `spec.replicas breaks a rule of its definition: replicas must not exceed max. [custom-cel]`,
		`replicas: -1`:                    `spec.replicas is not a number of replicas.`,
		`max: many`:                       `spec.max has the wrong type. Give a whole number.`,
		`max: 0`:                          `spec.max must be greater than or equal to 1.`,
		`max: "3"`:                        `spec.max is text in place of a whole number, so kubectl would refuse it`,
		`token: 1.10`:                     `spec.token has the wrong type. Give text.`,
		`token: {a: b}`:                   `spec.token has the wrong type. Give text.`,
		`mode: fast`:                      `spec.mode is not an allowed value. Did you mean "Fast"? Use one of "Fast", "Safe".`,
		`user: SECRET`:                    `spec.user must match '^[a-z]+$'.`,
		`since: SECRET`:                   `spec.since is not in the format date-time.`,
		`password: SECRET`:                `spec breaks a rule of its definition: (hidden) is too short.`,
		`user: a, token: b`:               `spec breaks a rule of its definition: !has(self.user) || !has(self.token).`,
		`ratio: 1.0e+21`:                  `spec.ratio fails the apply`,
		`port: 12345678901`:               `spec.port would be garbled`,
		`port: true`:                      `spec.port has the wrong type. Give a whole number or text.`,
		`port: 0.5`:                       `spec.port is neither a whole number nor text`,
		`tags: [SECRET, SECRET]`:          `spec.tags[1] repeats an earlier item.`,
		`tags: [a]`:                       `spec.tags must have at least 2 items.`,
		`limits: {a.b/c: 10}`:             `spec.limits["a.b/c"] must be less than or equal to 9.`,
		`disks: [{size: 1}]`:              `spec.disks[0].name is required.`,
		`disks: [{name: a}, {name: a}]`:   `spec.disks[1] has the same name as an earlier item.`,
		`source: {git: a, image: b}`:      `Set exactly one of git, image.`,
		`template: {apiVersion: v1}`:      `spec.template.kind is required`,
		`source: {note: "?"}`:             `Set exactly one of git, image.`,
		`user: "?", max: 0`:               `spec.max must be`,
		`user: "?", replicas: 6`:          `replicas must not exceed max`,
		`tags: [a, b, c, d, "?..."]`:      `spec.tags must have at most 3 items.`,
		`disks: ["?", {name: "?", x: 1}]`: `spec.disks[1].x is not a field here.`,

		`replicas: 6, max: "?"`:                               "",
		`replicas: 6, "?": 1`:                                 "",
		`user: "?", token: b, mode: "?", since: "?"`:          "",
		`tags: ["?", "?"], disks: [{name: "?"}, {name: "?"}]`: "",
		`tags: ["?..."], disks: [{"?": 1}, {"?": 1}]`:         "",
		`source: {git: "?", image: "?"}, limits: "?"`:         "",
		`template: {apiVersion: v1, kind: "?"}`:               "",
	} {
		object := widget(t, spec)
		found := version.Check(object)
		assert.Equal(t, widget(t, spec), object, "the object was changed")
		if want == "" {
			assert.Empty(t, lines(found), spec)
		} else if assert.Len(t, found, 1, "%s: %s", spec, lines(found)) {
			assert.Contains(t, lines(found), want, spec)
			assert.NotContains(t, lines(found), "SECRET", spec)
			assert.Equal(t, inspect.Rules()[found[0].Rule].Name == "custom-conversion", found[0].Severity == diag.Warning, spec)
		}
	}
}

func TestCheckMetadata(t *testing.T) {
	version := widgets(t)
	for metadata, want := range map[string]string{
		`{name: w}`:                                           "metadata.namespace is required, since the kind is namespaced",
		`{name: W, namespace: "?"}`:                           "metadata.name is invalid: a lowercase RFC 1123 subdomain",
		`{name: w, namespace: a, label: {}}`:                  `metadata.label is not a field here. Did you mean "labels"?`,
		`{name: w, namespace: a, labels: {a: "?", b: "c d"}}`: "metadata.labels.b is invalid",
		`{name: w, namespace: a, labels: [a]}`:                "metadata has a value of the wrong type",

		`{name: "?", namespace: "?", labels: {"?": 1}, finalizers: ["?"], ownerReferences: [{uid: "?"}]}`: "",
		`"?"`: "",
	} {
		got := lines(version.Check(parse(t, "{apiVersion: example.com/v1, kind: Widget, metadata: "+metadata+"}")))
		assert.Contains(t, got, want, metadata)
		assert.Equal(t, want == "", got == "", "%s: %s", metadata, got)
	}
}

func TestCheckUpdate(t *testing.T) {
	version := widgets(t)
	for _, c := range []struct{ before, after, want string }{
		{`class: a`, `class: a, replicas: 9`, ""},
		{`class: a`, `class: "?"`, ""},
		{`class: "?"`, `class: a`, ""},
		{`class: small`, ``, ""},
		{`class: a`, ``, "spec.class breaks a rule of its definition: class is immutable. [custom-update]"},
		{`disks: [{name: a, size: 2}]`, `disks: [{name: b, size: 1}, {name: a, size: 3}]`, ""},
		{`disks: [{name: a, size: 2}]`, `disks: [{name: b}, {name: a, size: 1}]`, "spec.disks[1].size breaks a rule of its definition: a disk cannot shrink. [custom-update]"},
	} {
		assert.Equal(t, c.want, lines(version.CheckUpdate(widget(t, c.before), widget(t, c.after), nil)), c)
	}
}

func TestARuleOnChangesThatReadsTheStatus(t *testing.T) {
	const whileStopped = "self.spec.size == oldSelf.spec.size || has(oldSelf.status) && oldSelf.status.phase == 'Stopped'"
	const untilStarted = "!has(oldSelf.status) || self.spec.size == oldSelf.spec.size"
	for _, c := range []struct {
		rule, status string
		refused      bool
	}{
		{whileStopped, "{phase: Stopped}", false}, {whileStopped, "{phase: Running}", true}, {whileStopped, "null", true}, {whileStopped, `"?"`, false},
		{untilStarted, "{phase: Running}", true}, {untilStarted, "null", false}, {untilStarted, `"?"`, false},
		{"self.spec.size == oldSelf.spec.size && has(self.status)", `"?"`, true},
		{"!has(self.status) || self.spec.size >= self.status.used", "{used: 2}", true},
	} {
		for _, subresources := range []string{"{status: {}}", "{}"} {
			definition := define(t, strings.NewReplacer("RULE", c.rule, "SUBRESOURCES", subresources).Replace(readFile(t, "testdata", "things.yaml")))
			thing := func(size string) map[string]any {
				return parse(t, "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, spec: {size: "+size+"}}")
			}
			found := definition.CheckUpdate(thing("2"), thing("1"), func() any { return parse(t, "status: "+c.status)["status"] })
			assert.Equal(t, c.refused, len(found) > 0, "%v, %s: %s", c, subresources, lines(found))
		}
	}
}

func TestReadDefinition(t *testing.T) {
	valid := readFile(t, "testdata", "widgets.yaml")
	const schema = "spec.versions[0].schema.openAPIV3Schema.properties.spec"
	for _, c := range []struct{ old, new, want string }{
		{"k8s.io/v1", "k8s.io/v1beta1", "apiVersion is not apiextensions.k8s.io/v1"},
		{"ratio: {type: number}", "ratio: {}", schema + ".properties.ratio.type is required: must not be empty for specified object fields. The schema must be structural"},
		{"ratio: {type: number}", "ratio: {type: number, maximun: 1}", schema + ".properties.ratio.maximun is not a field"},
		{"default: 5", "default: 0", schema + ".properties.max.default is invalid"},
		{"self.max", "self.most", schema + ".x-kubernetes-validations[0].rule is invalid: compilation failed"},
		{"served: true", "served: often", "has a value of the wrong type"},
		{"storage: true", "storage: false", "spec.versions is invalid: must have exactly one version marked as storage"},
		{"name: widgets.", "name: widget.", "metadata.name is invalid"},
	} {
		definition, faults := custom.ReadDefinition(parse(t, strings.Replace(valid, c.old, c.new, 1)))
		assert.Nil(t, definition, c.new)
		assert.Contains(t, lines(faults), c.want)
	}
}

func TestPublicExamples(t *testing.T) {
	for _, kind := range kindsIn(t, testbed.Shared(t, "crds")) {
		for _, example := range kind.examples {
			assert.Empty(t, lines(kind.check(example)), kind.file)
		}
		invalid, err := filepath.Glob(strings.TrimSuffix(kind.file, "crd.yaml") + "invalid*")
		require.NoError(t, err)
		for _, file := range invalid {
			assert.NotEmpty(t, kind.check(readObjects(t, file)[0]), file)
		}
	}
}
