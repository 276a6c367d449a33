package deploy

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestOnANode(t *testing.T) {
	newBed(t).sideBySide(t, map[string]func(*user){
		"hello": theReadmeAnswers, "root": anImageRunsAsRoot, "faults": eachFaultIsExplained,
		"first": aFirstRolloutCrashes, "update": anUpdateCrashes, "late-crash": aPodCrashesLate, "late-start": aPodStartsLate,
		"migration": aMigrationFails, "twelve": twelveNeedADatabase, "mount": aClaimGoesWithItsMount,
		"ctrl-c": ctrlCDuringAWait, "cdktf": afterAFailedCdktfDeploy, "left": destroyAfterAFailedApply, "class": aClaimOfTheWrongClass, "killed": killedAtRandom,
		"database": aDatabaseGetsNoVolume, "balancer": ctrlCDuringTheProvidersWait, "module": aModulesWorkloadCrashes, "manifest": aManifestWaits, "new": theApplyMakesTheCluster,
		"stacks": severalStacks, "limited": oneNamespaceAndNoLogs, "asked": onlyAYesApplies, "bad": badInput, "plain": aJobFromAPlainApply, "refused": theServerRefusesAnObject,
	})
}

// theReadmeAnswers also holds the README's output to the real one.
func theReadmeAnswers(u *user) {
	readme, err := os.ReadFile(testbed.Root(u, "README.md"))
	require.NoError(u, err)
	block := func(start string) string {
		return regexp.MustCompile("(?s)```\\w+\n(" + start + ".*?)```").FindStringSubmatch(string(readme))[1]
	}
	module := testbed.NewUserModule(u)
	useImage := func(image string) {
		module.Write("main.go", regexp.MustCompile(`Image: .*`).ReplaceAllString(block("package main"),
			`Image: "`+image+`", Command: []string{"sh", "-c", "trap exit TERM; httpd -f -p 8080 -h /usr/share/nginx/html & wait"},`))
	}
	module.Write("cdktf.json", `{"app": "go run ."}`)
	u.dir = module.Dir

	useImage(testbed.UserImage)
	assert.Regexp(u, testbed.OutputPattern(block("Stack main")), u.deploys())
	useImage(testbed.RootImage)
	assert.Regexp(u, testbed.OutputPattern(block("Deployment hello/web is stuck")), strings.ReplaceAll(u.fails(), module.Dir, "/src/infra"))

	address := u.kubectl("get", "service/web", "-o", "jsonpath={.spec.clusterIP}")
	assert.Equal(u, "Hello, world", testbed.Run(u, u.command("busybox", "wget", "-qO-", "http://"+address)))
	u.exits(0, "destroy", "--auto-approve")
	assert.NotContains(u, u.uids("namespaces"), "Namespace hello")
}

func anImageRunsAsRoot(u *user) {
	u.contains(u.explanation(u.set("CASE=root").fails(), "web"),
		"the container web would run as root", "event Failed: ", u.line("main.go", "root")+": Set Pod.Containers[0].User to a user id", "Pod.Containers[0].Allow.Root")
}

func eachFaultIsExplained(u *user) {
	u.apply(`
{apiVersion: v1, kind: Namespace, metadata: {name: faults}}
---
{apiVersion: v1, kind: Secret, metadata: {name: other}, stringData: {token: planted-marker-2}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: faults-quota}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: faults-strict, labels: {pod-security.kubernetes.io/enforce: baseline}}}`)
	u.Kubectl(u, "create", "quota", "none", "--hard=pods=0", "--namespace=faults-quota")
	printed := u.set("CASE=faults", "EXISTING=1").fails("--var", "password=planted-marker-1")
	for workload, parts := range map[string][]string{
		"image":   {"the image local.test/missing:1 cannot be pulled", "event Failed: ", "Pod.Containers[0].Image"},
		"crash":   {"exits with code 3", "| (sensitive) and (sensitive)\n", "| no such table\n"},
		"writes":  {"read-only file system", "| mkdir: ", "Pod.Containers[0].Mounts", "Pod.Containers[0].Allow.Writes"},
		"secret":  {"the Secret absent does not exist", "event FailedMount: ", `Pod.Containers[0].Mounts["/tls"]`},
		"key":     {"the Secret other has no key absent", `Pod.Containers[0].EnvKeys["A"]`},
		"probe":   {"fails its readiness probe (statuscode: 404)", "event Unhealthy: ", "Pod.Containers[0].Ready"},
		"room":    {"no node has room", "Insufficient cpu", "Pod.Containers[0].Requests"},
		"claim":   {"the claim data-claim-0 is not bound", "event FailedBinding: ", `Pod.Containers[0].Mounts["/data"]`},
		"command": {"cannot start", "Pod.Containers[0].Command"},
		"quota":   {"exceeded quota: none", "Pod.Containers[0].Requests"},
	} {
		u.contains(u.explanation(printed, workload), append(parts, u.line("main.go", workload)+": ")...)
	}
	u.contains(u.explanation(printed, "privileged"),
		"violates PodSecurity", u.line("privileged.yaml", "privileged"), "Change spec.template.spec.containers[0].securityContext.privileged,")
}

// allCrash is how the verdict starts when each kind of workload does.
var allCrash = []string{
	"\n  Deployment NS/web: the container web exits with code 3", "\n  StatefulSet NS/db: the container db exits with code 3",
	"\n  DaemonSet NS/agent: the container agent exits with code 3",
}

// runs asserts that all pods are ready, and are those of a step.
func (u *user) runs(step string) {
	u.Helper()
	pods := u.kubectl("get", "pods", "-o", `go-template={{range .items}}{{if not .metadata.deletionTimestamp}}{{(index .spec.containers 0).command}} {{(index .status.containerStatuses 0).ready}}{{"\n"}}{{end}}{{end}}`)
	assert.Equal(u, strings.Repeat("[sh -c echo "+step+"; exec httpd -f -p 8080 -h /bin] true\n", 3), pods)
}

func aFirstRolloutCrashes(u *user) {
	u.contains(u.set("CASE=kinds", "STEP=crash").fails(), allCrash...)
	before := u.uids("deployments,statefulsets,daemonsets")
	u.contains(u.set("STEP=mended").deploys(), "! its pod db-0 is stuck, and is deleted", "with 3 workloads running as declared")
	u.runs("mended")
	assert.Equal(u, before, u.uids("deployments,statefulsets,daemonsets"))
}

func anUpdateCrashes(u *user) {
	u.set("CASE=kinds", "STEP=first", "TERRAFORM_BINARY_NAME=tofu").deploys()
	u.contains(u.set("STEP=crash").fails(), allCrash...)
	u.contains(u.fails(), append(allCrash, "No changes.", "| no such table")...)
	u.set("STEP=first").deploys()
	u.runs("first")
}

func aPodCrashesLate(u *user) {
	printed := u.set("CASE=late crash").fails()
	u.contains(u.explanation(printed, "web"), "exits with code 3", "| no such table")
	assert.NotContains(u, printed, "web: ready")
}

// The database takes over a minute, and until then its client crashes.
func aPodStartsLate(u *user) {
	u.contains(u.set("CASE=late start").deploys(), "Deployment NS/db is not ready yet: the container db fails its readiness probe (connection refused)", "Deployment NS/web is stuck")
}

func aMigrationFails(u *user) {
	printed := u.set("CASE=migration", "STEP=crash").fails()
	u.contains(u.explanation(printed, "migrate"), "exits with code 3", "| no such table", u.line("main.go", "migrate"))
	u.contains(printed, "not applied, since they come later: Deployment NS/web")

	u.contains(u.set("ONE_TRY=1").fails(), "backoff limit")
	first := u.uids("jobs")
	u.contains(u.fails(), "runs again", "! its last run failed", "| no such table")
	assert.NotEqual(u, first, u.uids("jobs"))
	assert.Empty(u, u.uids("deployments"))

	printed = u.set("STEP=mended").deploys()
	assert.Regexp(u, `(?s)Job migration/migrate: complete\n.*Deployment migration/web: ready`, printed)
	assert.NotContains(u, printed, "warning")
}

func twelveNeedADatabase(u *user) {
	u.contains(u.set("CASE=twelve").deploys(), "with 13 workloads running as declared")
}

func aClaimGoesWithItsMount(u *user) {
	u.addVolume("mount-1", "mount")
	u.addVolume("mount-2", "mount")
	u.set("CASE=claim", "STEP=mount 2Gi").deploys()
	before := u.uids("pvc")
	u.contains(u.set("STEP=none").fails(), "[data-guard]")
	u.contains(u.set("MAY_GO=1").fails(), "deleted, loses data", "--allow data-loss:")
	assert.Equal(u, before, u.uids("pvc"))

	u.contains(u.set("STEP=mount 1Gi").deploys("--allow", "data-loss"), "holds it, and is deleted")
	assert.NotEqual(u, before, u.uids("pvc"))
	assert.Regexp(u, `(?s)Deployment mount/web: ready\n.*PersistentVolumeClaim mount/files: deleted`, u.set("STEP=none").deploys("--allow", "data-loss"))
	assert.Empty(u, u.kubectl("get", "pvc", "-o", "name"))
}

// A deploy cannot turn off the provider's wait in a module, and so must cut it short.
func aModulesWorkloadCrashes(u *user) {
	u.contains(u.explanation(u.set("CASE=module", "STEP=crash").fails(), "web"), "exits with code 3", "| no such table", "module.web.kubernetes_deployment_v1.web: ")
	before := u.uids("deployments")
	u.contains(u.set("STEP=mended").deploys(), "with 1 workload running as declared")
	assert.Equal(u, before, u.uids("deployments"))
}

func aManifestWaits(u *user) {
	u.kubectl("create", "namespace", u.namespace)
	u.contains(u.explanation(u.set("CASE=manifest", "EXISTING=1", "STEP=crash").fails(), "web"), "| no such table", u.line("main.go", "manifest"))
	u.contains(u.set("STEP=mended").deploys(), "with 1 workload running as declared")
}

func theApplyMakesTheCluster(u *user) {
	u.contains(u.set("CASE=new cluster", "STEP=first", "KUBE_CONFIG_PATH=", "KUBE_CONFIG_PATHS=").deploys(), "on a cluster that only Terraform can tell", "with 1 workload running as declared")
}
