package deploy

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func (u *user) terraform(args ...string) (string, error) {
	return testbed.Try(u.command("terraform", append([]string{"-chdir=" + u.stack()}, args...)...))
}

func ctrlCDuringAWait(u *user) {
	r := u.set("CASE=slow", "STEP=1000").start(u.command(u.kubesynth, "deploy", "--auto-approve"))
	r.until("db: 0 of 1 pods ready")
	require.NoError(u, r.cmd.Process.Signal(os.Interrupt))
	assert.Equal(u, 1, r.end())
	u.contains(r.printed, "interrupted")
	state, err := u.terraform("state", "list")
	require.NoError(u, err)
	assert.Contains(u, state, "kubernetes_deployment_v1.deployment_ctrl-c_db")
	assert.Len(u, u.uids("deployments"), 1, "web comes after db")

	// Although db does not change now, web still waits for it.
	u.contains(u.fails("--timeout", "8s"), "db: 0 of 1 pods ready, after 8s; --timeout allows more", "not applied, since they come later: Deployment NS/web")
	u.set("STEP=0").deploys()
	assert.Len(u, u.uids("deployments"), 2)
}

func afterAFailedCdktfDeploy(u *user) {
	cdktf := func() error {
		_, err := testbed.Try(u.command("cdktf", "deploy", "--auto-approve", "--skip-provider-lock", "--no-color"))
		return err
	}
	u.set("CASE=kinds", "STEP=crash", "PROVIDER_WAIT=5s")
	require.Error(u, cdktf())
	before := u.uids("deployments,statefulsets,daemonsets")
	require.Len(u, before, 3)
	u.contains(u.set("STEP=mended", "PROVIDER_WAIT=").exits(1, "deploy"), "Unexpected Identity Change", "--auto-approve")
	u.contains(u.deploys(), "Mended the state's record of")
	u.runs("mended")
	assert.Equal(u, before, u.uids("deployments,statefulsets,daemonsets"))

	pods := u.uids("pods")
	require.NoError(u, cdktf())
	u.contains(u.deploys(), "No changes.")
	assert.Equal(u, pods, u.uids("pods"), "switching between the commands restarts nothing")
}

// The namespace is not the stack's own, so it takes nothing along.
func destroyAfterAFailedApply(u *user) {
	u.kubectl("create", "namespace", u.namespace)
	testbed.Run(u, u.set("CASE=kinds", "EXISTING=1", "STEP=crash", "PROVIDER_WAIT=5s").command(u.app))
	_, err := u.terraform("init")
	require.NoError(u, err)
	_, err = u.terraform("apply", "-auto-approve")
	require.Error(u, err)
	u.contains(u.exits(0, "destroy", "--auto-approve", "--skip-synth"), "has left it outside the state")
	assert.Empty(u, u.uids("deployments,statefulsets,daemonsets"))

	u.kubectl("create", "configmap", "settings")
	u.contains(u.set("STEP=none").fails(), "ConfigMap NS/settings is in the cluster, but not in this stack's state", "nothing has changed")
}

// The claim never gets a volume, so no data is lost with it.
func aClaimOfTheWrongClass(u *user) {
	u.addVolume("class", "class")
	u.set("CASE=claim", "STEP=misspelt 1Gi").fails("--timeout", "8s")
	u.set("STEP=class 1Gi").deploys()
	assert.Equal(u, "class", u.kubectl("get", "pvc/files", "-o", "jsonpath={.spec.volumeName}"))
}

var (
	kills = flag.Int("kills", 6, "how many deploys to interrupt or kill")
	seed  = flag.Uint64("seed", 1, "the seed of their moments")
)

// killedAtRandom counts a moment in lines of output and then in milliseconds, so that it falls into the apply on any machine.
func killedAtRandom(u *user) {
	u.addVolume("killed", "killed")
	u.set("CASE=release")
	random, claim := rand.New(rand.NewPCG(*seed, 0)), ""
	for round := range *kills {
		r := u.set(fmt.Sprint("STEP=", round)).start(u.command(u.kubesynth, "deploy", "--auto-approve"))
		if random.IntN(5) > 0 {
			r.until("OBJECT")
			r.until([]string{"OBJECT", ": created", ": created", "Job killed/migrate: "}[random.IntN(4)])
		}
		time.Sleep(time.Duration(random.IntN(3)*random.IntN(400)) * time.Millisecond)
		switch process := r.cmd.Process; round % 3 {
		case 0:
			killAll(process.Pid)
		case 1:
			_ = process.Kill()
		case 2:
			_ = process.Signal(os.Interrupt)
		}
		r.end()

		step := round
		if round > 0 && random.IntN(2) == 0 {
			step += *kills // The next deploy is of another program.
		}
		u.set(fmt.Sprint("STEP=", step)).deploys()
		want := []string{"ConfigMap kube-root-ca.crt"}
		for i := range 6 {
			want = append(want, fmt.Sprint("ConfigMap only-", step, "-", i))
		}
		want = append(want, "ConfigMap settings", "Deployment web", "Job migrate", "PersistentVolumeClaim files", "Service db-headless", "Service web", "StatefulSet db")
		objects := u.uids("configmaps,deployments,jobs,pvc,services,statefulsets")
		require.Equal(u, want, slices.Sorted(maps.Keys(objects)), "round %d", round)
		assert.Equal(u, strconv.Itoa(step), u.kubectl("exec", "deployment/web", "--", "sh", "-c", "echo -n $VERSION"))
		if round == 0 {
			claim = objects["PersistentVolumeClaim files"]
		}
		require.Equal(u, claim, objects["PersistentVolumeClaim files"])
	}
	u.contains(u.exits(0, "deploy"), "No changes.")
}

// killAll ends a process and all below it at once, as a machine that loses its power does.
func killAll(pid int) {
	_ = syscall.Kill(pid, syscall.SIGSTOP)
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/children", pid, thread.Name()))
		for child := range strings.FieldsSeq(string(children)) {
			number, _ := strconv.Atoi(child)
			killAll(number)
		}
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
}
