package deploy

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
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
	return testbed.Try(u.command(*engine, append([]string{"-chdir=cdktf.out/stacks/main"}, args...)...))
}

func ctrlCDuringAWait(u *user) {
	r := u.set("CASE=slow", "STEP=1000").start(u.command(u.kubesynth, "deploy", "--auto-approve"))
	r.until("db: 0 of 1 pods ready")
	u.contains(u.fails("--skip-synth"), "another kubesynth command is at work on the stack main")
	colleague := u.newUser(u.T, u.namespace)
	for _, file := range []string{"manifest.json", "stacks/main/cdk.tf.json"} { // It names the same state.
		text, err := os.ReadFile(filepath.Join(u.dir, "cdktf.out", file))
		require.NoError(u, err)
		colleague.write(filepath.Join("cdktf.out", file), string(text))
	}
	u.contains(colleague.fails("--skip-synth"), "the state is locked by ", "force-unlock")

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
	u.contains(u.set("STEP=mended", "PROVIDER_WAIT=").exits(1, "deploy"), "unfinished, which is mended", "--auto-approve")
	u.deploys()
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

	u.kubectl("create", "configmap", "settings", "--field-manager=HashiCorp") // Another project's Terraform has made it.
	u.contains(u.set("STEP=none").fails(), "ConfigMap NS/settings is in the cluster, but not in this stack's state", "nothing has changed")
	u.contains(u.fails("--allow", "already-exists"), "already exists")
	u.exits(0, "destroy", "--auto-approve")
	assert.Contains(u, u.uids("configmaps"), "ConfigMap settings")
}

// Only the waits differ between the commands, and a Job must not run again for that.
func aJobFromAPlainApply(u *user) {
	testbed.Run(u, u.set("CASE=migration").command(u.app))
	for _, args := range [][]string{{"init"}, {"apply", "-auto-approve"}} {
		_, err := u.terraform(args...)
		require.NoError(u, err)
	}
	before := u.uids("jobs,pods")
	u.contains(u.deploys(), "No changes.")
	assert.Equal(u, before, u.uids("jobs,pods"))
}

// The claim never gets a volume, so no data is lost with it.
func aClaimOfTheWrongClass(u *user) {
	u.addVolume("class", "class")
	u.set("CASE=claim", "STEP=misspelt 1Gi").fails("--timeout", "8s")
	u.set("STEP=class 1Gi").deploys()
	assert.Equal(u, "class", u.kubectl("get", "pvc/files", "-o", "jsonpath={.spec.volumeName}"))
}

// No volume is as large as the first claim. Then the namespace goes again, or the claim shrinks.
func aDatabaseGetsNoVolume(u *user) {
	u.addVolume("database", "database")
	u.set("CASE=database", "STEP=900Gi").fails("--timeout", "5s")
	u.set("STEP=none").deploys()
	assert.NotContains(u, u.uids("namespaces"), "Namespace database-db")

	u.set("STEP=900Gi").fails("--timeout", "5s")
	u.contains(u.set("STEP=1Gi").deploys(), "! its claim data-db-0 has no volume, and is made anew")
	u.contains(u.set("STEP=none").fails(), "[data-guard]")
}

func ctrlCDuringTheProvidersWait(u *user) {
	r := u.set("CASE=balancer", "STEP=LoadBalancer").start(u.command(u.kubesynth, "deploy", "--auto-approve"))
	r.until("Service balancer/web: still creating")
	require.NoError(u, r.cmd.Process.Signal(os.Interrupt))
	assert.Equal(u, 1, r.end())
	before := u.uids("services")
	u.set("STEP=ClusterIP").deploys()
	assert.Equal(u, before, u.uids("services"))
	assert.Equal(u, "ClusterIP", u.kubectl("get", "service/web", "-o", "jsonpath={.spec.type}"))
}

var (
	kills = flag.Int("kills", 3, "how many deploys to interrupt or kill")
	seed  = flag.Uint64("seed", 1, "the seed of their moments")
)

// moments count from a line that every deploy prints, so that most fall into the apply on any machine. Terraform does its first steps within milliseconds.
var moments = []struct {
	after  string
	within time.Duration
}{{"", 4 * time.Second}, {"OBJECT", 2 * time.Second}, {": created", 20 * time.Millisecond}, {": created", 200 * time.Millisecond}, {"/db: ready\n", 4 * time.Second}}

func killedAtRandom(u *user) {
	u.addVolume("killed", "killed")
	u.set("CASE=release")
	random, claim := rand.New(rand.NewPCG(*seed, 0)), ""
	for round := range *kills {
		r := u.set(fmt.Sprint("STEP=", round)).start(u.command(u.kubesynth, "deploy", "--auto-approve"))
		moment := moments[random.IntN(len(moments))]
		r.until(moment.after)
		time.Sleep(time.Duration(random.Int64N(int64(moment.within))))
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
		for i := range 25 {
			want = append(want, fmt.Sprint("ConfigMap only-", step, "-", i))
		}
		want = append(want, "ConfigMap settings", "Deployment web", "Job migrate", "PersistentVolumeClaim files", "Service db-headless", "Service web", "StatefulSet db")
		objects := u.uids("configmaps,deployments,jobs,pvc,services,statefulsets")
		require.ElementsMatch(u, want, slices.Collect(maps.Keys(objects)), "round %d", round)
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
