package deploy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func anAddressChanges(u *user) {
	u.kubectl("create", "namespace", u.namespace)
	u.set("CASE=renamed", "STEP=old a b c").deploys()
	before := u.uids("pvc,configmaps")
	testbed.Run(u, u.set("STEP=new d c b").command(u.app))
	u.contains(u.exits(1, "check"), "[data-guard]")
	for _, printed := range []string{u.exits(0, "check", "--deploy", "--server"), u.deploys()} {
		assert.Regexp(u, `files +moved +kubernetes_persistent_volume_claim_v1.old -> kubernetes_persistent_volume_claim_v1.new`, printed)
	}
	after := u.uids("pvc,configmaps")
	assert.NotEmpty(u, after["ConfigMap d"])
	delete(before, "ConfigMap a")
	delete(after, "ConfigMap d")
	assert.Equal(u, before, after)
	u.contains(u.exits(0, "check"), "No changes.")
	u.contains(u.exits(1, "destroy", "--auto-approve"), "data would go")
}

// byHand creates the namespace, and applies some YAML there with kubectl.
func (u *user) byHand(documents ...string) {
	u.Helper()
	u.kubectl("create", "namespace", u.namespace)
	u.apply(strings.ReplaceAll(strings.Join(documents, "\n---\n"), "NS", u.namespace))
}

const probed = `readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}, securityContext: {runAsUser: 1000}, volumeMounts: [{name: settings, mountPath: /settings}],`

func served(kind, name, spec string) []string {
	return []string{
		workload(kind, name, spec, "volumes: [{name: settings, configMap: {name: "+name+"}}],", probed),
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: ` + name + `}, data: {a: b}}`,
		`{apiVersion: v1, kind: Service, metadata: {name: ` + name + `}, spec: {selector: {app: ` + name + `}, ports: [{port: 80, targetPort: 8080}]}}`,
	}
}

func anAppIsAdoptedAndSplit(u *user) {
	web, db, agent := served("Deployment", "web", ""), served("StatefulSet", "db", "serviceName: db,"), served("DaemonSet", "agent", "")
	rest := []string{
		job("migrate", "a: b", "1"), `{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: planted-marker}}`,
		`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: files}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`,
		`{apiVersion: batch/v1, kind: CronJob, metadata: {name: report}, spec: {schedule: "0 0 1 1 *", suspend: true, jobTemplate: {spec: {template: {spec: {
  restartPolicy: Never, containers: [{name: app, image: "app:1"}]}}}}}}`,
	}
	u.byHand(slices.Concat(web, db, agent, rest)...)
	for _, name := range []string{"deployment/web", "statefulset/db", "daemonset/agent"} {
		u.kubectl("rollout", "status", "--timeout=2m", name)
	}
	const kinds = "deployments,statefulsets,daemonsets,jobs,cronjobs,replicasets,pods,services,configmaps,secrets,pvc"
	before := u.uids(kinds)
	stop := u.keepCalling("web")

	u.stack("main", slices.Concat([]string{namespace}, web, db, agent, rest)...)
	u.contains(u.fails(), "Deployment NS/web is in the cluster, but not in this stack's state", "Secret NS/login is in the cluster", "Pass --adopt")
	printed := u.deploys("--adopt")
	assert.Regexp(u, `Deployment split/web +adopted `, printed)
	assert.NotRegexp(u, "restarts|runs again|replaced", printed)
	assert.Equal(u, before, u.uids(kinds))
	u.settles()

	// The old stack goes first, then the new one, and then both at once.
	u.stack("main", slices.Concat([]string{namespace}, db, agent, rest)...).stack("front", web...)
	assert.Regexp(u, `Deployment split/web +moved +\S+ -> stack front`, u.deploys("main"))
	assert.Regexp(u, `Deployment split/web +moved +stack main -> `, u.deploys("front"))
	u.stack("main", slices.Concat([]string{namespace}, agent)...).stack("front", slices.Concat(web, db, rest)...)
	u.deploys("front")
	u.deploys("main")
	u.stack("main", slices.Concat([]string{namespace}, db)...).stack("front", slices.Concat(web, agent, rest)...).deploys("*")
	assert.Equal(u, before, u.uids(kinds))
	assert.Equal(u, 2, strings.Count(u.exits(0, "deploy", "*"), "No changes."))
	u.contains(u.exits(0, "check", "main"), "No changes.")

	stop()
	assert.Equal(u, "  ", u.get("deployment/web", ".spec.paused")+"  "+u.get("secret/login", ".metadata.annotations"))
	assert.Equal(u, "RollingUpdate RollingUpdate", u.get("statefulsets,daemonsets", ".items[*].spec.updateStrategy.type"))
}

func settings(names ...string) (documents []string) {
	for _, name := range names {
		documents = append(documents, `{apiVersion: v1, kind: ConfigMap, metadata: {name: `+name+`}, data: {a: b}}`)
	}
	return documents
}

// Each deploy is killed at a line of its output, and the other stack runs next.
func aMoveIsCutOff(u *user) {
	testbed.Long(u)
	u.kubectl("create", "namespace", u.namespace)
	stacks := []string{"left", "right"}
	u.stack("left", settings("left", "moving")...).stack("right", settings("right")...).deploys("*")
	before := u.uids("configmaps")
	for round, moment := range []string{"OBJECT", "moving: moved", "moving: moved"} {
		from, to := stacks[round%2], stacks[1-round%2]
		first, second := from, to
		if round == 2 {
			first, second = to, from
		}
		r := u.stack(from, settings(from)...).stack(to, settings(to, "moving")...).start(u.command(u.kubesynth, "deploy", "--auto-approve", first))
		r.until(moment)
		killAll(r.cmd.Process.Pid)
		r.end()
		u.deploys(second)
		u.deploys(first)
		require.Equal(u, before, u.uids("configmaps"), "round %d", round)
	}
	u.stack("right", settings("right")...).stack("left", settings("left", "moving")...).exits(0, "destroy", "--auto-approve", "right")
	assert.Equal(u, before["ConfigMap moving"], u.uids("configmaps")["ConfigMap moving"])
}

// The states are on a server, and so a draft is planned without the backend.
func twoClustersHaveTheSameNames(u *user) {
	testbed.Long(u)
	staging, production := testbed.StartCluster(u), testbed.StartCluster(u)
	u.set("BACKEND=" + testbed.StartBackend(u))
	deploys := func(stack string, cluster *testbed.Cluster) string {
		cmd := testbed.Command(u, u.dir, u.kubesynth, "deploy", "--auto-approve", stack)
		cmd.Env = slices.Concat(cmd.Env, u.env, cluster.Env())
		return testbed.Run(u, cmd)
	}
	names := func(cluster *testbed.Cluster) string {
		return cluster.Kubectl(u, "get", "configmaps", "--namespace=two", "--ignore-not-found", "-o", "jsonpath={..metadata.name}", "a", "b")
	}
	both := append(settings("a", "b"), namespace)
	u.stack("staging", both...).stack("production", both...)
	deploys("staging", staging)
	deploys("production", production)
	u.stack("staging", both[1:]...)
	assert.Regexp(u, `two/a +deleted`, deploys("staging", staging))
	assert.Equal(u, []string{"b", "a b"}, []string{names(staging), names(production)})

	u.stack("staging", namespace).stack("second", both[1])
	assert.Regexp(u, `two/b +moved +\S+ -> stack second`, deploys("staging", staging))
	assert.Regexp(u, `two/b +moved`, deploys("second", staging))
	assert.Contains(u, deploys("second", staging), "No changes.")
}

func aWorkloadIsAdoptedIntoKube(u *user) {
	u.byHand(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {LEVEL: info}}`,
		`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}}`,
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {
  automountServiceAccountToken: false, enableServiceLinks: false, terminationGracePeriodSeconds: 1, securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
  containers: [{name: web, image: "local.test/busybox:user", command: [sh, -c, exec httpd -f -p 8080 -h /bin], ports: [{name: http, containerPort: 8080}],
    envFrom: [{configMapRef: {name: settings}}], readinessProbe: {tcpSocket: {port: http}, periodSeconds: 2},
    securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}}]}}}}`)
	u.kubectl("rollout", "status", "--timeout=2m", "deployment/web")
	const kinds = "deployments,replicasets,pods,services"
	before := u.uids(kinds)
	u.contains(u.set("CASE=adopted").fails("--adopt"), `Select(kube.Labels{"app": "web"})`, "nothing has changed")
	u.contains(u.set("STEP=selected").deploys("--adopt"), `~ spec.ports[port=80].targetPort: 8080 -> "http"`)
	assert.Equal(u, before, u.uids(kinds))
	assert.JSONEq(u, `{"app":"web"}`, u.get("service/web", ".spec.selector"))
	assert.JSONEq(u, `{"app":"web"}`, u.get("pdb/web", ".spec.selector.matchLabels"))
	u.contains(u.exits(0, "check"), "No changes.")
}

func importedAndUntyped(u *user) {
	app := func(pod, container string) []string {
		return []string{workload("Deployment", "typed", "", pod, container), workload("Deployment", "untyped", "", pod, container)}
	}
	first := app("nodeSelector: {kubernetes.io/os: linux},", "env: [{name: A, value: a}, {name: B, value: b}],")
	u.byHand(first...)
	u.kubectl("rollout", "status", "--timeout=2m", "deployment")
	before := u.uids("deployments,replicasets,pods")
	u.set("IMPORT=1", "UNTYPED=Deployment/untyped").stack("main", first...).deploys()
	assert.Equal(u, before, u.uids("deployments,replicasets,pods"))

	// Now they are like any other, also to a plain apply.
	testbed.Run(u, u.set("IMPORT=").stack("main", app("", "env: [{name: B, value: b}],")...).command(u.app))
	_, err := u.terraform("apply", "-auto-approve")
	require.NoError(u, err)
	assert.Equal(u, "B B", u.get("deployments", "..env[*].name}{..spec.nodeSelector"))
}

func whatIsOwnedIsNotAdopted(u *user) {
	u.byHand(settings("parent")...)
	u.apply(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: child, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: parent, uid: %s, controller: true}]}}`,
		u.get("configmap/parent", ".metadata.uid")))
	colleague := u.newUser(u.T, u.namespace)
	colleague.stack("billing", settings("theirs")...).deploys()
	u.stack("base", settings("sibling")...).deploys()
	before := u.versions("configmaps")
	u.contains(u.stack("main", settings("child", "theirs", "sibling", "new")...).fails("--adopt", "main"),
		"NS/child belongs to the ConfigMap parent", "NS/theirs belongs to the stack billing of the project "+filepath.Base(colleague.dir), "NS/sibling belongs to the stack base")
	assert.Equal(u, before, u.versions("configmaps"))
	u.stack("main", settings("theirs")...).deploys("--adopt", "--allow", "owned-by-another", "main")
}

func aReleaseIsAdopted(u *user) {
	app := []string{workload("Deployment", "web", "", "", "env: [{name: A, value: a}],"), settings("settings")[0]}
	u.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
	u.write("chart/templates/all.yaml", "---\n# A comment keeps Helm from taking this for JSON.\n"+strings.Join(app, "\n---\n# As above.\n"))
	testbed.Run(u, u.command("helm", "install", "web", "./chart", "--namespace="+u.namespace, "--create-namespace", "--wait"))
	before := u.uids("deployments,replicasets,pods,configmaps")
	u.contains(u.stack("main", app...).deploys("--adopt"), `- metadata.annotations["meta.helm.sh/release-name"]: "web"`, "helm uninstall")
	assert.Equal(u, before, u.uids("deployments,replicasets,pods,configmaps"))
	u.stack("main", workload("Deployment", "web", "", "", "")).deploys()
	assert.Empty(u, u.get("deployment/web", ".spec..env"))
	assert.NotContains(u, u.uids("configmaps"), "ConfigMap settings")
}
