package check_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// marker is part of every secret in these tests. The second is how base64 starts it.
const marker, markerInBase64 = "planted-marker", "cGxhbnRlZC1tYXJr"

type finding struct{ Stack, Severity, Rule, Address, Field, Message string }

type outcome struct {
	stdout, stderr string
	err            error
}

// run also sees to it that no secret is printed.
func run(t testing.TB, options check.Options) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	err := check.Run(t.Context(), options, &stdout, &stderr)
	printed := stdout.String() + stderr.String()
	if err != nil {
		printed += err.Error()
	}
	assert.NotContains(t, printed, marker)
	assert.NotContains(t, printed, markerInBase64)
	return outcome{stdout.String(), stderr.String(), err}
}

// findings returns them by address.
func findings(t *testing.T, options check.Options) map[string][]finding {
	t.Helper()
	options.JSON = true
	got := run(t, options)
	var list []finding
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &list), "%v", got.err)
	byAddress, failed := map[string][]finding{}, false
	for _, f := range list {
		byAddress[f.Address], failed = append(byAddress[f.Address], f), failed || f.Severity == "error"
	}
	assert.Equal(t, failed, got.err != nil)
	return byAddress
}

func rulesIn(found map[string][]finding) map[string]string {
	rules := map[string]string{}
	for address, list := range found {
		for _, f := range list {
			rules[address] = strings.TrimSpace(rules[address] + " " + f.Rule)
		}
	}
	return rules
}

func read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

var update = flag.Bool("update", false, "rewrite the reports that are pinned in testdata")

// pinned compares a report with the one in a file.
func pinned(t *testing.T, name, report string) {
	t.Helper()
	file := testbed.Root(t, "internal/cli/check/testdata", name)
	if *update {
		testbed.WriteFile(t, file, report)
	}
	want, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, string(want), report)
}

// side returns the lines without a sign, and those with the given one.
func side(text, sign string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !strings.ContainsAny(line[:1], "+-") || line[:1] == sign {
			kept.WriteString(strings.TrimPrefix(line, sign))
		}
	}
	return kept.String()
}

// wantedIn returns the rules that a file's comments expect, by address.
func wantedIn(text string) map[string]string {
	want := map[string]string{}
	for _, line := range regexp.MustCompile(`(?m)^# want (\S+) (.*)$`).FindAllStringSubmatch(text, -1) {
		want[line[1]] = line[2]
	}
	return want
}

func newWorkspace(t *testing.T, cluster *testbed.Cluster) *testbed.Workspace {
	t.Helper()
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Connect(cluster)
	return workspace
}

// plan saves a plan as "plan", and returns the options that check it.
func plan(workspace *testbed.Workspace) check.Options {
	workspace.Run("plan", "-out=plan")
	workspace.Write("plan.json", workspace.Run("show", "-json", "plan"))
	return check.Options{Source: stacks.Source{Plan: filepath.Join(workspace.Dir, "plan.json")}}
}

// asStack returns the options that have check plan a workspace, with a kubeconfig.
func asStack(t *testing.T, workspace *testbed.Workspace, kubeconfig string) check.Options {
	testbed.Setenv(t)
	t.Setenv("KUBE_CONFIG_PATH", kubeconfig)
	workspace.Write("manifest.json", `{"stacks": {"shop": {"workingDirectory": "."}}}`)
	return check.Options{Source: stacks.Source{Output: workspace.Dir}}
}

// defineThings installs the definition of Thing, whose size changes only while its status says that it is stopped.
func defineThings(t *testing.T, cluster *testbed.Cluster) (file string) {
	file = filepath.Join(t.TempDir(), "things.yaml")
	testbed.WriteFile(t, file, strings.NewReplacer(
		"RULE", "self.spec.size == oldSelf.spec.size || has(oldSelf.status) && oldSelf.status.phase == 'Stopped'", "SUBRESOURCES", "{status: {}}",
	).Replace(read(t, "../../../k8s/custom/testdata/things.yaml")))
	cluster.Kubectl(t, "apply", "-f", file)
	cluster.AwaitDefinitions(t)
	return file
}

// apply applies the saved plan, and returns the addresses at which that failed.
func apply(workspace *testbed.Workspace) map[string]string {
	log, _ := workspace.Try("apply", "-json", "plan")
	failed := map[string]string{}
	for line := range strings.Lines(log) {
		var entry struct {
			Diagnostic struct{ Severity, Address, Summary, Detail string }
		}
		if d := &entry.Diagnostic; json.Unmarshal([]byte(line), &entry) == nil && d.Severity == "error" {
			failed[d.Address] = d.Summary + d.Detail
		}
	}
	return failed
}

type liveObject struct {
	Kind     string
	Metadata struct{ Name, UID string }
	Spec     json.RawMessage
}

// objects returns what the cluster has, by kind and name as in "Service web".
func objects(t *testing.T, cluster *testbed.Cluster) map[string]liveObject {
	t.Helper()
	var list struct{ Items []liveObject }
	listed := cluster.Kubectl(t, "get", "-o", "json", "ns,cm,secret,svc,pvc,pod,deploy,ds,sts,job,ing,hpa,rolebinding")
	require.NoError(t, json.Unmarshal([]byte(listed), &list))
	byName := map[string]liveObject{}
	for _, o := range list.Items {
		byName[o.Kind+" "+o.Metadata.Name] = o
	}
	return byName
}

func allowing(t *testing.T, text string) []check.Allowance {
	t.Helper()
	allowance, err := check.ParseAllowance(text)
	require.NoError(t, err)
	return []check.Allowance{allowance}
}
