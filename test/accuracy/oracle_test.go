package accuracy

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

type outcome string

const (
	accepted       outcome = "accepted"
	refusedEarly   outcome = "refused by validate or plan"
	refusedAtApply outcome = "refused at apply"
	inconclusive   outcome = "inconclusive"
)

func (o outcome) isConclusive() bool { return o != "" && o != inconclusive }

// A verdict is the real stack's answer to one config.
type verdict struct {
	Outcome outcome
	Error   string
}

// A trial is a config that awaits its verdict.
type trial struct {
	resourceType string
	config       object
	verdict
}

// oracleFlags make a control plane judge an object by itself alone.
var oracleFlags = testbed.Flags{
	APIServer: []string{
		// These plugins ask whether another object exists, which no config can tell.
		"--disable-admission-plugins=NamespaceLifecycle,PodSecurity,Priority,RuntimeClass",
		"--service-cluster-ip-range=10.0.0.0/24,fd00::/120",
	},
	// The provider always waits for a volume to become available. Nothing needs to make pods.
	ControllerManager: []string{"--controllers=serviceaccount-controller,persistentvolume-binder-controller"},
}

// askRealStack gives every trial its verdict. Those that collided with another get a new cluster, while that helps.
func askRealStack(t *testing.T, flags testbed.Flags, trials []*trial) {
	if len(trials) == 0 {
		return
	}
	t.Run("terraform", func(t *testing.T) {
		cluster := testbed.StartClusterWith(t, flags)
		for index, batch := range batches(trials) {
			t.Run(strconv.Itoa(index), func(t *testing.T) {
				t.Parallel()
				settle(t, newOracleWorkspace(t, cluster), batch)
			})
		}
	})
	open := slices.DeleteFunc(slices.Clone(trials), func(trial *trial) bool { return trial.Outcome != inconclusive })
	if len(open) < len(trials) {
		for _, trial := range open {
			trial.verdict = verdict{}
		}
		askRealStack(t, flags, open)
	}
}

func newOracleWorkspace(t *testing.T, cluster *testbed.Cluster) *testbed.Workspace {
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Require(testbed.Kubernetes)
	workspace.Connect(cluster)
	// Most of the time would go to collecting garbage.
	workspace.Env = append(workspace.Env, "GOGC=800")
	workspace.Init()
	return workspace
}

// batches keeps apart the configs with an empty element of a block list. They
// often crash the provider, and the rest of the batch must then be planned again.
func batches(trials []*trial) [][]*trial {
	var sturdy, fragile []*trial
	for _, trial := range trials {
		if strings.Contains(asJSON(trial.config), "[{}]") {
			fragile = append(fragile, trial)
		} else {
			sturdy = append(sturdy, trial)
		}
	}
	return slices.AppendSeq(slices.Collect(slices.Chunk(sturdy, 150)), slices.Chunk(fragile, 25))
}

// settle applies trials until each has a verdict. One run is seldom enough:
// an error before the apply stops it, and so does a crash of the provider.
func settle(t *testing.T, workspace *testbed.Workspace, trials []*trial) {
	for len(trials) > 0 {
		run := apply(t, workspace, trials)
		run.judge(trials)
		open := slices.DeleteFunc(slices.Clone(trials), func(trial *trial) bool { return trial.Outcome != "" })
		if len(open) < len(trials) {
			trials = open
			continue
		}
		// The run failed before the apply and blamed no resource.
		require.Greater(t, len(trials), 1, "no verdict on %s: %v", asJSON(trials[0].config), run.failure)
		half := len(trials) / 2
		settle(t, workspace, trials[:half])
		trials = trials[half:]
	}
}

func TestOracleBlamesTheRightConfig(t *testing.T) {
	configMap := func(name string, metadata object) *trial {
		metadata["name"] = name
		return &trial{resourceType: "kubernetes_config_map_v1", config: object{"metadata": metadata}}
	}
	valid, twin := configMap("valid", object{}), configMap("valid", object{})
	badLabel := configMap("label", object{"labels": object{"a": "b c"}})
	badNamespace := configMap("namespace", object{"namespace": "Shop"})
	crasher := &trial{resourceType: "kubernetes_pod_v1", config: object{
		"metadata": object{"name": "crasher"}, "spec": object{"volume": []any{object{}}},
	}}
	trials := []*trial{valid, twin, badLabel, badNamespace, crasher}
	for index := range 10 {
		trials = append(trials, configMap("bystander"+strconv.Itoa(index), object{}))
	}

	settle(t, newOracleWorkspace(t, testbed.StartClusterWith(t, oracleFlags)), trials)

	assert.ElementsMatch(t, []outcome{accepted, inconclusive}, []outcome{valid.Outcome, twin.Outcome})
	assert.Equal(t, refusedEarly, badLabel.Outcome)
	assert.Equal(t, refusedAtApply, badNamespace.Outcome)
	assert.Equal(t, refusedAtApply, crasher.Outcome)
	assert.Contains(t, crasher.Error, "panic: ")
	for _, bystander := range trials[5:] {
		assert.Equal(t, verdict{Outcome: accepted}, bystander.verdict)
	}
}
