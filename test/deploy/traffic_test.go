package deploy

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestTrafficOnANode(t *testing.T) {
	newBed(t).sideBySide(t, map[string]func(*user){"ledger": thePlatformRolls, "port": aPortIsRenamed, "callee": aCalleeIsRenamed, "pulls": newPullSecretsRollThePods})
}

// keepCalling asks some Services for a file ten times a second, until its result is called. That fails the test if a request was lost.
func (u *user) keepCalling(services ...string) (stop func()) {
	u.Helper()
	var calls string
	for _, service := range services {
		call := "timeout 5 busybox wget -qO/dev/null http://" + u.get("service/"+service, ".spec.clusterIP") + "/ready"
		testbed.Run(u, u.command("timeout", "30", "sh", "-c", "until "+call+"; do sleep 0.2; done"))
		calls += call + " && echo answered || echo lost; "
	}
	client := u.start(u.command("sh", "-c", fmt.Sprintf("until [ -e %s ] || [ ! -d %s ]; do %s sleep 0.1; done", filepath.Join(u.dir, "stop"), u.dir, calls)))
	return func() {
		u.Helper()
		u.write("stop", "")
		printed, _ := client.lines.ReadString(0)
		assert.Zero(u, client.end())
		u.Logf("%d requests were answered", strings.Count(printed, "answered"))
		assert.Zero(u, strings.Count(printed, "lost"), "lost requests")
		assert.Greater(u, strings.Count(printed, "answered"), 20)
	}
}

// Nothing acts on the custom resources here, and the test plays the load balancer.
func thePlatformRolls(u *user) {
	program := filepath.Join(u.TempDir(), "platform")
	testbed.Run(u, testbed.Command(u, testbed.Root(u), "go", "build", "-o", program, "./examples/platform"))
	u.write("cdktf.json", fmt.Sprintf(`{"language": "go", "app": %q}`, program))
	for _, image := range []string{"api:1", "api:2", "web:1", "web:2"} {
		u.AddImage(u, "registry.example.com/"+image, "trap exit TERM; httpd -f -p 8080 -h / & wait")
	}
	u.AddImage(u, "registry.example.com/report:2", "ls /out")
	u.kubectl("apply", "-f", testbed.Root(u, "examples", "platform", "crds"), "-f", testbed.Root(u, "kube", "testdata", "httproutes.yaml"))
	u.kubectl("create", "priorityclass", "product", "--value=1000")
	u.apply(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: reports},
  spec: {storageClassName: nfs, capacity: {storage: 20Gi}, accessModes: [ReadWriteMany], hostPath: {path: %q}}}`, u.TempDir()))

	first := u.set("TAG=1").start(u.command(u.kubesynth, "deploy", "--auto-approve"))
	first.until("Deployment ledger/api: ")
	u.kubectl("wait", "--for=create", "--timeout=2m", "service/web-external")
	u.kubectl("patch", "service/web-external", "--subresource=status", `--patch={"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}}`)
	assert.Zero(u, first.end())
	assert.NotContains(u, first.printed, "warning")

	before, stop := u.uids("pods"), u.keepCalling("web", "api")
	u.set("TAG=2").deploys()
	u.kubectl("create", "job", "once", "--from=cronjob/report")
	u.kubectl("wait", "--for=condition=Complete", "--timeout=2m", "job/once")
	for pod := range before {
		u.kubectl("wait", "--for=delete", "--timeout=2m", "pod/"+strings.TrimPrefix(pod, "Pod "))
	}
	stop()
	assert.Len(u, before, 2)
	assert.Equal(u, "api", u.get("services", ".items[?(@.metadata.labels.kubesynth/service=='"+u.get("servicemonitor/api", ".spec.selector.matchLabels.kubesynth/service")+"')].metadata.name"))
	u.settles()
}

// The step names the workload and its port, behind a Service that keeps its own name.
func aPortIsRenamed(u *user) {
	u.set("CASE=served", "STEP=web http").deploys()
	stop := u.keepCalling("front")
	u.set("STEP=web main").deploys()
	assert.Equal(u, "main main", u.get("service/front", ".spec.ports[0]['name','targetPort']"))
	u.set("STEP=site main").deploys()
	assert.Equal(u, "site", u.get("deployments", ".items[*].metadata.name"))
	u.kubectl("wait", "--for=delete", "--timeout=2m", "pods", "--selector=kubesynth/deployment=web")
	stop()
	assert.Equal(u, "endpointslice-controller.k8s.io", u.get("endpointslices", `.items[*].metadata.labels.endpointslice\.kubernetes\.io/managed-by`))
	u.settles()
}

// The caller is a pod, which logs each answer until it is killed.
func aCalleeIsRenamed(u *user) {
	u.set("CASE=called", "STEP=api").deploys()
	log := u.start(u.command("kubectl", "logs", "--follow", "--namespace="+u.namespace, "deployment/caller"))
	log.until("answered")
	u.set("STEP=backend").deploys()
	since, _ := log.lines.ReadString(0)
	log.end()
	assert.Contains(u, since, "answered")
	assert.NotContains(u, since, "lost")
	assert.Equal(u, "backend", u.get("services", ".items[*].metadata.name"))
	assert.Contains(u, u.kubectl("logs", "deployment/caller"), "answered")
}

// The first host has the route that bears the plain name, so b changes its object twice.
func aHostAlwaysHasARoute(u *user) {
	u.kubectl("apply", "-f", testbed.Root(u, "kube", "testdata", "httproutes.yaml"))
	u.set("CASE=routed", "STEP=b").deploys()
	assert.Regexp(u, `(?s)routed/web-b: created\n.*routed/web: changed\n`, u.set("STEP=a b").deploys())
	assert.Regexp(u, `(?s)routed/web: changed\n.*routed/web-b: deleted\n`, u.set("STEP=b").deploys())
	assert.Equal(u, "b", u.get("httproutes", ".items[*].spec.hostnames[*]"))
}

func newPullSecretsRollThePods(u *user) {
	u.set("CASE=pulls", "STEP=first").deploys()
	u.settles()
	for _, names := range []string{"second", "", "first"} {
		u.set("STEP=" + names).deploys()
		assert.Equal(u, names, u.kubectl("get", "pods", "-o", `go-template={{range .items}}{{if not .metadata.deletionTimestamp}}{{range .spec.imagePullSecrets}}{{.name}}{{end}}{{end}}{{end}}`))
	}
	u.settles()
}
