package parity

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tf"
)

// behaviours are where we mean to differ, by the name of their row in docs/official-bindings.md.
// Each gives a path in the main stack, and the JSON that is there.
var behaviours = []struct {
	row            string
	declaration    declaration
	path           []any
	official, ours string
}{
	{
		"The provider's source",
		declaration{Subject: "resource.kubernetes_cluster_role", Config: object{"metadata": object{}}},
		[]any{"terraform", "required_providers", "kubernetes", "source"}, `"kubernetes"`, `"hashicorp/kubernetes"`,
	},
	{
		"An expression for a repeated block",
		declaration{Subject: "resource.kubernetes_cluster_role", Config: object{"metadata": object{}, "rule": token{"rules"}}},
		[]any{"resource", "kubernetes_cluster_role", "it", "rule"}, `"${var.input}"`, `null`,
	},
	{
		"A setter on an element of a list",
		declaration{
			Subject: "resource.kubernetes_cluster_role", Config: object{"metadata": object{}, "rule": []any{object{"verbs": []any{"get"}}}},
			Steps: []step{{set, []any{"rule", 0, "verbs"}, []any{[]any{"list"}}}},
		},
		[]any{"resource", "kubernetes_cluster_role", "it", "rule", 0, "verbs"}, `["get"]`, `["list"]`,
	},
	{
		"Resetting the last field of a required block",
		declaration{
			Subject: "resource.kubernetes_cluster_role", Config: object{"metadata": object{"name": "a"}},
			Steps: []step{{call, []any{"metadata", "resetName"}, nil}},
		},
		[]any{"resource", "kubernetes_cluster_role", "it", "metadata"}, `null`, `{}`,
	},
	{
		"An object attribute with members left out",
		declaration{Subject: "resource.kubernetes_manifest", Config: object{"manifest": object{}, "waitFor": object{}}},
		[]any{"resource", "kubernetes_manifest", "it", "wait_for"}, `{}`, `{"fields": null}`,
	},
	{
		"`DependsOn` a resource of another stack",
		declaration{Subject: "resource.kubernetes_cluster_role", Config: object{"metadata": object{}}, Meta: []string{"dependsOnForeign"}},
		[]any{"resource", "kubernetes_cluster_role", "it", "depends_on"},
		`["data.terraform_remote_state.cross-stack-reference-input-other.outputs.cross-stack-output-kubernetes_namespace_v1base"]`, `null`,
	},
	{
		"A reference in a config's `ReplaceTriggeredBy`",
		declaration{Subject: "resource.kubernetes_cluster_role", Config: object{"metadata": object{}}, Meta: []string{"replacedWith"}},
		[]any{"resource", "kubernetes_cluster_role", "it", "lifecycle", "replace_triggered_by"},
		`["${kubernetes_namespace_v1.base}"]`, `["kubernetes_namespace_v1.base"]`,
	},
	{
		"Map keys in the provider block",
		declaration{Subject: "provider.kubernetes", Config: object{
			"alias": "it", "exec": []any{object{"apiVersion": "v1", "command": "aws", "env": object{"AWS_PROFILE": "a"}}},
		}},
		[]any{"provider", "kubernetes", 2, "exec", 0, "env"}, `{"aws_profile": "a"}`, `{"AWS_PROFILE": "a"}`,
	},
	{
		"A value that the provider would get wrong",
		declaration{Subject: "resource.kubernetes_service_v1", Config: object{"metadata": object{}, "spec": object{"port": []any{object{"port": 80.0}}}}},
		[]any{"resource", "kubernetes_service_v1", "it", "spec", "port", 0}, `{"port": 80}`, `{"port": 80, "target_port": "80"}`,
	},
	{
		"An expression in a manifest",
		declaration{Subject: "resource.kubernetes_manifest", Config: object{"manifest": object{"spec": "${var.input}"}}},
		[]any{"resource", "kubernetes_manifest", "it", "object"}, `null`, `"${[var.input] == [] ? null : null}"`,
	},
	{
		"A quote or a backslash in the key of `Lookup`",
		declaration{
			Subject: "data.kubernetes_config_map_v1", Config: object{"metadata": object{}},
			Steps: []step{{refer, []any{"data", lookup{`a"b`}}, nil}},
		},
		[]any{"output", "references", "value", "it", 0},
		`"${data.kubernetes_config_map_v1.it.data[\"a\"b\"]}"`, `"${data.kubernetes_config_map_v1.it.data[\"a\\\"b\"]}"`,
	},
}

// outcome is what one side made of a program.
type outcome struct {
	outdir   string
	readings any
}

func (o outcome) stack(t *testing.T, id string) any {
	t.Helper()
	return parseJSON(t, testbed.WithoutGuards(t, readFile(t, o.outdir, "stacks", id, "cdk.tf.json")))
}

func runOurs(t *testing.T, declare func(*programRun)) outcome {
	t.Helper()
	result := outcome{outdir: t.TempDir()}
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &result.outdir, SkipValidation: new(true), StackTraces: new(false)}, func(app cdktf.App) {
		run := newProgramRun(app)
		declare(run)
		run.finish()
		result.readings = parseJSON(t, toJSON(t, run.readings))
	}))
	return result
}

// runOfficial runs all programs in one Node.js process.
func runOfficial(t *testing.T, programs [][]*declaration) []outcome {
	t.Helper()
	outcomes, byOutdir := make([]outcome, len(programs)), object{}
	for i, program := range programs {
		outcomes[i].outdir = t.TempDir()
		byOutdir[outcomes[i].outdir] = program
	}
	node := testbed.Command(t, "", "node", filepath.Join("testdata", "official.js"))
	node.Env = append(node.Env, "NODE_PATH="+filepath.Join(testbed.NPM(t), "node_modules"))
	node.Stdin = strings.NewReader(toJSON(t, byOutdir))
	readings := parseJSON(t, testbed.Run(t, node))
	for i := range outcomes {
		outcomes[i].readings = dig(readings, outcomes[i].outdir)
	}
	return outcomes
}

func writeRandomProgram(t *testing.T, run *programRun) []*declaration {
	t.Helper()
	legacy := blocksOf(testbed.Schema(t, testbed.LegacyKubernetes))
	a := &author{maker: newMaker(3, 1), run: run}
	common := 0
	for _, s := range subjects {
		if block := legacy[s.String()]; block != nil && (s.keyword == "resource" || s.keyword == "data") {
			common++
			a.write(s, outlineOf(block))
		}
	}
	require.Greater(t, common, 100)

	// Other map keys in a provider are a deliberate difference.
	a.density, a.tokens, a.key = 1, true, func() string { return "snake_case" }
	for _, s := range subjects {
		if s.keyword == "provider" {
			a.declare(s, outlineOf(legacy[s.String()]), nil)
			a.add(set, []any{"alias"}, "random")
		}
	}

	steps := map[action]int{}
	for _, d := range a.program {
		for _, s := range d.Steps {
			steps[s.Action]++
		}
	}
	t.Logf("%d resources and data sources, %d constructs, steps %v", common, len(a.program), steps)
	return a.program
}

// uncorrected leaves out the corrections, which are a deliberate difference and have cases of their own.
type uncorrected struct{ inspect.Plugin }

func (uncorrected) Correct(*tree.Node, inspect.Context) *tree.Correction { return &tree.Correction{} }

func TestAgainstTheOfficialBindings(t *testing.T) {
	testbed.NPM(t)
	var programs [][]*declaration
	plugin := inspect.Registered
	inspect.Registered = uncorrected{plugin}
	ours := []outcome{runOurs(t, func(run *programRun) { programs = append(programs, writeRandomProgram(t, run)) })}
	inspect.Registered = plugin
	for _, behaviour := range behaviours {
		d := &behaviour.declaration
		d.ID = "it"
		programs = append(programs, []*declaration{d})
		ours = append(ours, runOurs(t, func(run *programRun) {
			construct := run.create(d)
			for _, s := range d.Steps {
				run.perform(d, construct, s)
			}
		}))
	}
	t.Parallel()
	official := runOfficial(t, programs)

	t.Run("a random program gives the same", func(t *testing.T) {
		for _, id := range []string{"main", "other"} {
			want := official[0].stack(t, id)
			dig(want, "terraform", "required_providers", "kubernetes").(object)["source"] = testbed.Kubernetes.Source()
			assertSame(t, want, ours[0].stack(t, id), "stack "+id+" (- official, + ours)")
		}
		assertSame(t, official[0].readings, ours[0].readings, "Input and InternalValue (- official, + ours)")
	})
	for i, behaviour := range behaviours {
		t.Run(behaviour.row, func(t *testing.T) {
			assert.JSONEq(t, behaviour.official, toJSON(t, dig(official[i+1].stack(t, "main"), behaviour.path...)), "official")
			assert.JSONEq(t, behaviour.ours, toJSON(t, dig(ours[i+1].stack(t, "main"), behaviour.path...)), "ours")
		})
	}
}
