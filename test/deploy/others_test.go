package deploy

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// writes patches an object as a controller does.
func (u *user) writes(object, patchType, patch string) {
	u.Helper()
	u.kubectl("patch", object, "--field-manager=operator", "--type="+patchType, "-p", patch)
}

const (
	finalizer = `{"metadata": {"finalizers": ["example.com/theirs"]}}`
	timed     = "{type: object, properties: {size: {type: integer}, every: {type: string}, extra: {type: string}}}"
)

// shared returns objects to which others add. The version is a number in each.
func shared(version int) []string {
	var documents []string
	for _, text := range []string{
		namespace,
		`{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {defaultBackend: {service: {name: web, port: {number: 8VERSION}}}}}`,
		`{apiVersion: batch/v1, kind: CronJob, metadata: {name: report}, spec: {schedule: "VERSION 0 1 1 *", suspend: true, jobTemplate: {spec: {template: {spec: {
  restartPolicy: Never, containers: [{name: app, image: "app:1"}]}}}}}}`,
		`{apiVersion: v1, kind: Service, metadata: {name: web, annotations: {mine: "VERSION"}}, spec: {ports: [{port: 8VERSION}]}}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: shared}, stringData: {mine: "VERSION"}}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: placeholder}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}}`,
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: shared}}`,
		workload("Deployment", "typed", "replicas: 0,", "", `env: [{name: MINE, value: "VERSION"}],`),
		workload("Deployment", "untyped", "replicas: 0,", "", `env: [{name: MINE, value: "VERSION"}],`),
		knob("v1", "name: own, finalizers: [example.com/mine]", "{size: VERSION, every: 1h}"),
	} {
		documents = append(documents, strings.ReplaceAll(text, "VERSION", fmt.Sprint(version)))
	}
	return documents
}

func whatOthersWriteStays(u *user) {
	u.define(map[string]string{"v1": timed})
	own := u.knobs() + "/own"
	u.set("UNTYPED=Deployment/untyped").stack("main", shared(1)...).deploys()
	u.writes("ingress/web", "merge", finalizer)
	u.writes("cronjob/report", "merge", finalizer)
	u.writes(own, "json", `[{"op": "add", "path": "/metadata/finalizers/-", "value": "example.com/theirs"}]`)
	u.writes("service/web", "merge", `{"metadata": {"annotations": {"cloud.google.com/neg-status": "{}", "example.com/status": "up"}}}`)
	u.writes("secret/shared", "merge", `{"stringData": {"theirs": "planted-marker"}}`)
	u.writes("configmap/shared", "merge", `{"data": {"theirs": "x"}}`)
	u.writes("serviceaccount/shared", "merge", `{"imagePullSecrets": [{"name": "theirs"}]}`)
	for _, name := range []string{"typed", "untyped"} {
		u.writes("deployment/"+name, "strategic", `{"spec": {"template": {"spec": {"containers": [{"name": "app", "env": [{"name": "THEIRS", "value": "x"}]}]}}}}`)
	}
	u.kubectl("patch", "secret/placeholder", "-p", `{"stringData": {"token": "planted-marker"}}`)
	u.kubectl("label", "namespace", u.namespace, "pod-security.kubernetes.io/warn=baseline")
	u.kubectl("rollout", "restart", "deployment")
	theirs := func() (values []string) {
		for _, row := range [][2]string{
			{"ingress/web", ".metadata.finalizers"}, {"cronjob/report", ".metadata.finalizers"}, {own, ".metadata.finalizers"}, {"secret/shared", ".data.theirs"},
			{"service/web", `.metadata.annotations.cloud\.google\.com/neg-status`}, {"service/web", `.metadata.annotations.example\.com/status`}, {"secret/placeholder", ".data"},
			{"configmap/shared", ".data"}, {"serviceaccount/shared", ".imagePullSecrets"}, {"namespace/" + u.namespace, ".metadata.labels"},
			{"deployments", `..env[?(@.name=="THEIRS")]`}, {"deployments", ".items[*].spec.template.metadata.annotations"},
		} {
			values = append(values, u.get(row[0], row[1]))
		}
		return values
	}
	before := theirs()
	require.NotContains(u, before, "")
	u.contains(u.deploys(), "No changes.")
	u.stack("main", shared(2)...).deploys()
	assert.Equal(u, before, theirs())
	assert.Equal(u, []string{"82", "2 0 1 1 *", "Mg==", "2", "2 2"}, []string{
		u.get("ingress/web", "..port.number"), u.get("cronjob/report", ".spec.schedule"), u.get("secret/shared", ".data.mine"), u.get(own, ".spec.size"),
		u.get("deployments", `..env[?(@.name=="MINE")].value`),
	})

	specs := func() string {
		return u.get("deployments", ".items[*].spec") + u.get(own, ".spec") + u.get(own, ".metadata.labels")
	}
	written := specs()
	u.kubectl("set", "image", "deployments", "--all", "app=other:1")
	u.kubectl("patch", "deployment/untyped", "-p", `{"spec": {"template": {"spec": {"hostname": "added"}}}}`)
	u.kubectl("patch", "deployment/typed", "-p", `{"spec": {"template": {"spec": {"hostUsers": false}}}}`)
	u.kubectl("patch", own, "--type=merge", "-p", `{"metadata": {"labels": {"added": "x"}}, "spec": {"extra": "added"}}`)
	u.writes(own, "merge", `{"spec": {"every": "1h0m0s"}}`)
	_, drift, _ := strings.Cut(u.deploys(), "Drift, which the apply undoes:")
	u.contains(drift, `image: "other:1" -> "local.test/busybox:user" (changed by kubectl-set)`, `- spec.template.spec.hostname: "added" (changed by kubectl-patch)`,
		"- spec.template.spec.hostUsers: false", `- spec.extra: "added"`, `~ spec.every: "1h0m0s" -> "1h" (changed by operator)`)
	assert.Equal(u, written, specs())
	assert.Equal(u, before, theirs())
	assert.Regexp(u, `No changes.\s+Deployed`, u.exits(0, "deploy"))

	withPullSecret := append(shared(2), `{apiVersion: v1, kind: ServiceAccount, metadata: {name: both}, imagePullSecrets: [{name: mine}]}`)
	u.stack("main", withPullSecret...).deploys()
	u.writes("serviceaccount/both", "json", `[{"op": "add", "path": "/imagePullSecrets/-", "value": {"name": "theirs"}}]`)
	u.contains(u.fails(), "a value in imagePullSecrets that operator has written", `IgnoreChanges: []string{"image_pull_secret"}`)
}

func aPlainApplyLeavesOthersAlone(u *user) {
	u.define(map[string]string{"v1": timed})
	own := u.knobs() + "/own"
	applies := func(version int) {
		testbed.Run(u, u.set("UNTYPED=Deployment/untyped").stack("main", shared(version)...).command(u.app))
		for _, args := range [][]string{{"init"}, {"apply", "-auto-approve"}} {
			_, err := u.terraform(args...)
			require.NoError(u, err)
		}
	}
	applies(1)
	u.kubectl("annotate", "service/web", "cloud.google.com/neg-status={}")
	u.writes(own, "json", `[{"op": "add", "path": "/metadata/finalizers/-", "value": "example.com/theirs"}, {"op": "add", "path": "/spec/every", "value": "1h0m0s"}]`)
	u.kubectl("set", "image", "deployment/untyped", "app=other:1")
	applies(2)
	assert.Equal(u, "{}", u.get("service/web", `.metadata.annotations.cloud\.google\.com/neg-status`))
	assert.Equal(u, "example.com/mine example.com/theirs 1h", u.get(own, ".metadata.finalizers[*]} {.spec.every"))
	assert.Equal(u, testbed.UserImage, u.get("deployment/untyped", "..image"))
	_, err := u.terraform("plan", "-detailed-exitcode")
	require.NoError(u, err)
}
