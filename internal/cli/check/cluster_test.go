package check_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestOnACluster(t *testing.T) {
	cluster := testbed.StartCluster(t)
	t.Setenv("GOGC", "800") // It spares each short run of Terraform and the provider much of its time.
	t.Run("edits", func(t *testing.T) { testEdits(t, cluster) })
	t.Run("edits of YAML", func(t *testing.T) { testEditsOfYAML(t, cluster) })
	t.Run("diff", func(t *testing.T) { testDiff(t, cluster) })
	t.Run("several stacks", func(t *testing.T) { testSeveralStacks(t, cluster) })
	t.Run("few rights", func(t *testing.T) { testFewRights(t, cluster) })
	t.Run("rules on oldSelf", func(t *testing.T) { testRulesOnOldSelf(t, cluster) })
	t.Run("no cluster", func(t *testing.T) { testNoCluster(t, cluster) })
	t.Run("server", func(t *testing.T) { testServer(t, cluster) })
	t.Run("stack", func(t *testing.T) { testStack(t, cluster) })
	t.Run("failed rollout", func(t *testing.T) { testFailedRollout(t, cluster) })
}

var tableRow = regexp.MustCompile(`(?m)^(\w+) (?:default/)?(\S+)  +(\w[\w ]*?)(?:, loses data)?  +(?:\S+ -> )?(\S+)$`)

// testEdits holds what check says against what the apply then does.
func testEdits(t *testing.T, cluster *testbed.Cluster) {
	edits := read(t, "edits.txt")
	workspace := newWorkspace(t, cluster)
	workspace.Require(testbed.Kubernetes)
	workspace.Write("team/main.tf", read(t, "team.tf"))
	workspace.Write("defaults.tf", read(t, "defaults.tf"))
	workspace.Write("main.tf", side(edits, "-"))
	workspace.Init()
	workspace.Apply()
	assert.Empty(t, findings(t, plan(workspace)), "what the server has filled in is no finding")

	workspace.Write("main.tf", side(edits, "+"))
	options := plan(workspace)
	found, want := findings(t, options), wantedIn(edits)
	require.Equal(t, want, rulesIn(found))
	assert.Contains(t, found["kubernetes_namespace_v1.nested"][0].Message, `MoveFromId(jsii.String("kubernetes_namespace_v1.outer"))`)
	assert.Contains(t, found["kubernetes_manifest.flipped"][0].Message, `id = "apiVersion=v1,kind=ConfigMap,namespace=default,name=flipped"`)
	assert.Equal(t, "spec.port[0].target_port", found[`module.team["a.b"].kubernetes_service.web`][1].Field)
	assert.Equal(t, "manifest.spec.template.spec.containers[0].env[0].value", found["kubernetes_manifest.job"][0].Field)

	report := run(t, options).stdout
	rows := tableRow.FindAllStringSubmatch(report, -1)
	require.Greater(t, len(rows), 25, report)
	testbed.Setenv(t)
	t.Setenv("KUBE_CONFIG_PATH", cluster.Kubeconfig)
	options.Server = true
	dryRun := rulesIn(findings(t, options))
	before := objects(t, cluster)
	failed := apply(workspace)
	for address, rules := range dryRun {
		if strings.Contains(rules, "server-refused") {
			assert.Contains(t, failed, address, "the dry run is refused")
		}
	}
	after := objects(t, cluster)
	for _, row := range rows {
		name, effect, address := row[1]+" "+row[2], row[3], row[4]
		old, now := before[name].Metadata.UID, after[name].Metadata.UID
		switch rules := want[address]; {
		case strings.Contains(rules, "address-changed"):
			// Which of the two wins the race is open, but the old object goes.
			assert.True(t, old != now || name == "Namespace shop" && strings.Contains(cluster.Kubectl(t, "get", "ns", "shop"), "Terminating"), name)
		case strings.Contains(rules, "update-refused") || rules == "already-exists" || rules == "data-key":
			assert.Contains(t, failed, address)
			assert.Equal(t, old, now, name)
		default:
			assert.NotContains(t, failed, address)
			assert.Equal(t, effect == "replaced" || effect == "runs again" || effect == "deleted" || effect == "created", old != now || old == "" && effect != "changed", "%s is %s", name, effect)
		}
	}
	assert.Regexp(t, `Deployment default/harmless +restarts its pods `, report)
	assert.Regexp(t, `Deployment default/selector +changed `, report)
	for _, kept := range []string{`"admin"`, `"node"`, `"registry"`, `"Never"`, `"cpu"`} {
		assert.Contains(t, string(after["Deployment stale"].Spec), kept)
	}
	for _, service := range []string{"Service web", "Service ports"} {
		var spec struct {
			Ports []struct{ Port, TargetPort int }
		}
		require.NoError(t, json.Unmarshal(after[service].Spec, &spec))
		assert.Equal(t, struct{ Port, TargetPort int }{443, 80}, spec.Ports[0], service)
	}
	assert.Empty(t, slices.DeleteFunc(slices.Collect(maps.Keys(failed)), func(address string) bool { return want[address] != "" || address == "" }))
}
