package merge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func read(t *testing.T, text string) (o Object) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &o))
	return o
}

// request takes the spec of a custom resource, and what each manager owns of it.
func request(t *testing.T, live string, owners map[string]string, want, last string) *Request {
	object := func(spec string) Object {
		return read(t, "{apiVersion: example.com/v1, kind: Knob, metadata: {name: a}, spec: "+spec+"}")
	}
	r := &Request{Live: object(live), Want: object(want), Manager: ManifestManager, Ignores: func(_, _ string) bool { return false }}
	if last != "" {
		r.Last = object(last)
	}
	var entries []any
	for manager, owned := range owners {
		entries = append(entries, Entry(r.Live, manager, "Update", Object{"f:spec": read(t, owned)}))
	}
	r.Live["metadata"].(Object)["managedFields"] = entries
	return r
}

func TestWhatStaysOfAnObject(t *testing.T) {
	const a, b, both = `{"f:a": {}}`, `{"f:b": {}}`, `{"f:a": {}, "f:b": {}}`
	item := func(name string) string { return `{"f:a": {'k:{"name":"` + name + `"}': {".": {}, "f:name": {}}}}` }
	for name, c := range map[string]struct {
		live             string
		owners           map[string]string
		want, last, spec string
	}{
		"a deleted line goes":                     {"{a: 1, b: 1}", map[string]string{"HashiCorp": both}, "{a: 1}", "", "{a: 1}"},
		"so does one of kubectl's":                {"{a: 1, b: 1}", map[string]string{"kubectl-client-side-apply": both}, "{a: 1}", "", "{a: 1}"},
		"and a person's":                          {"{a: 1, b: 1}", map[string]string{"Terraform": both, "kubectl-edit": b}, "{a: 1}", "{a: 1}", "{a: 1}"},
		"a controller's stays":                    {"{a: 1, b: 1}", map[string]string{"HashiCorp": a, "operator": b}, "{a: 2}", "", "{a: 2, b: 1}"},
		"unless the program had written it":       {"{a: 1, b: 2}", map[string]string{"Terraform": a, "operator": b}, "{a: 1}", "{a: 1, b: 1}", "{a: 1}"},
		"a webhook's stays":                       {"{a: 1, b: 1}", map[string]string{"HashiCorp": a}, "{a: 1}", "", "{a: 1, b: 1}"},
		"also once a manifest has sent it back":   {"{a: 1, b: 1}", map[string]string{"Terraform": both}, "{a: 1}", "{a: 1}", "{a: 1, b: 1}"},
		"with no owners, all is the program's":    {"{a: 1, b: 1}", nil, "{a: 1}", "", "{a: 1}"},
		"an injected item keeps its place":        {"{a: [{name: x}, {name: m}]}", map[string]string{"HashiCorp": item("m"), "operator": item("x")}, "{a: [{name: o}]}", "", "{a: [{name: x}, {name: o}]}"},
		"and outlasts the program's list":         {"{a: [{name: x}, {name: m}]}", map[string]string{"HashiCorp": item("m"), "operator": item("x")}, "{b: 1}", "", "{a: [{name: x}], b: 1}"},
		"a list without keys goes by the last":    {"{a: [m, o, x]}", map[string]string{"operator": a}, "{a: [o]}", "{a: [m, o]}", "{a: [o, x]}"},
		"an unchanged item keeps what was filled": {"{a: [{m: 1, w: 1}, {m: 2, w: 2}]}", map[string]string{"operator": a}, "{a: [{m: 1}, {m: 2}]}", "{a: [{m: 1}, {m: 2, w: 2}]}", "{a: [{m: 1, w: 1}, {m: 2}]}"},
	} {
		assert.Equal(t, read(t, c.spec), request(t, c.live, c.owners, c.want, c.last).Merge().Object["spec"], name)
	}
}

func TestFoldingLeavesASecretsDataWithWhoeverFilledIt(t *testing.T) {
	r := &Request{Manager: TypedManager, Ignores: func(_, _ string) bool { return false }, Want: read(t, "{apiVersion: v1, kind: Secret, metadata: {name: a}, type: Opaque}")}
	r.Live = read(t, `{apiVersion: v1, kind: Secret, type: Opaque, data: {token: eA==}, metadata: {name: a,
  managedFields: [{manager: kubectl-create, fieldsV1: {"f:type": {}, "f:data": {".": {}, "f:token": {}}}}]}}`)
	r.Live["metadata"].(Object)["managedFields"] = r.Folded("Update")
	assert.Equal(t, r.Live["data"], r.Merge().Object["data"])
	assert.Equal(t, TypedManager, r.root().field("type").by(Provider).name)
}

func TestWhatOnlySpellsOutADefault(t *testing.T) {
	pod := func(fields string) Object { return read(t, "{kind: Pod, spec: {"+fields+"}}") }
	for next, isSame := range map[string]bool{
		"enableServiceLinks: true, serviceAccountName: default, automountServiceAccountToken: true, containers: [{name: a}]": true,
		"containers: [{name: a, securityContext: {privileged: false, runAsNonRoot: false, allowPrivilegeEscalation: true}}]": true,
		"automountServiceAccountToken: false, containers: [{name: a}]":                                                       false,
		"enableServiceLinks: false, containers: [{name: a}]":                                                                 false,
		"containers: [{name: a, securityContext: {runAsNonRoot: true}}]":                                                     false,
		"containers: [{name: a, securityContext: {allowPrivilegeEscalation: false}}]":                                        false,
	} {
		live := pod("containers: [{name: a}]")
		assert.Equal(t, isSame, Equal(live, Spelling{MountsToken: true}.AsLive(live, pod(next))), next)
	}
	live, next := read(t, "{data: {a: b}}"), read(t, `{data: {a: b, value: "", operator: Equal}}`)
	assert.Equal(t, next, Spelling{}.AsLive(live, next), "a user's keys are never defaults")
}
