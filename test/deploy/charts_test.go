package deploy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestChartsOnANode(t *testing.T) {
	testbed.Mirror(t, testbed.Helm)
	newBed(t).sideBySide(t, map[string]func(*user){
		"life": aReleaseLivesAsUnderHelm, "retried": aFailedInstallStartsOver, "stuck": aReleasesPodIsStuck,
		"nulls": nullsAreForeseenAsTheProviderHasThem, "aliased": nullsAreForeseenUnderEachAlias, "unlisted": nullsAreForeseenInAnUnlistedSubchart,
		"moved": aChartMovesIntoAReleaseAndBack, "installed": helmsOwnReleaseIsAdopted, "served": aChartComesFromAServer, "builtin": whatTheControlPlaneMaintainsIsLeft,
	})
}

const releaseAddress = "helm_release.release_NS_shop"

// withChart gives the project a copy of our chart, and creates the namespace with a volume.
func (u *user) withChart() *user {
	require.NoError(u, os.CopyFS(filepath.Join(u.dir, "chart"), os.DirFS("testdata/chart")))
	u.kubectl("create", "namespace", u.namespace)
	u.addVolume(u.namespace, u.namespace)
	return u.set("CASE=chart", "CHART=./chart")
}

// withoutKinds takes out what the cases would share.
func (u *user) withoutKinds() *user {
	require.NoError(u, os.RemoveAll(filepath.Join(u.dir, "chart", "crds")))
	u.editChart("web.yaml", `(?s)---\napiVersion: shop.example.com.*?count: 1\}\n`, "")
	return u
}

func (u *user) editChart(template, pattern, with string) {
	file := filepath.Join("chart", "templates", template)
	text, err := os.ReadFile(filepath.Join(u.dir, file))
	require.NoError(u, err)
	require.Regexp(u, pattern, string(text))
	u.write(file, regexp.MustCompile(pattern).ReplaceAllString(string(text), with))
}

func (u *user) helm(args ...string) (string, error) {
	return testbed.Try(u.command("helm", append(args, "--namespace="+u.namespace)...))
}

// asHelmSees returns the history, and what the chart's objects hold, but for the password and the namespace.
func (u *user) asHelmSees() string {
	var history []struct{ Status string }
	text, _ := u.helm("history", "shop", "--output=json") // There is none after an uninstall.
	_ = json.Unmarshal([]byte(text), &history)
	objects := u.kubectl("get", "deployments,jobs,pvc", "-o", `go-template={{range .items}}{{.kind}} {{.metadata.name}} {{.status.succeeded}} {{.status.failed}} `+
		`{{.metadata.annotations}} {{with .spec.template}}{{.metadata.annotations}} {{.spec}}{{end}}{{"\n"}}{{end}}`) +
		u.kubectl("get", "--ignore-not-found", "configmap/facts", "order/first", "-o", `go-template={{range .items}}{{.metadata.labels}} {{.data}} {{.spec}}{{end}}`) +
		u.kubectl("get", "--ignore-not-found", "secret/login", "-o", "jsonpath={.data.token}")
	return fmt.Sprintln(history) + strings.ReplaceAll(objects, u.namespace, "NS")
}

func aReleaseLivesAsUnderHelm(u *user) {
	u.withChart().set("TF_VAR_token=planted-marker,{1}", "FOLLOWER=Order")
	peer := u.newUser(u.T, "peer").withChart()
	peer.write("token.json", `{"token": "planted-marker,{1}"}`)
	alike := func(succeeds bool, args ...string) {
		u.Helper()
		_, err := peer.helm(args...)
		require.Equal(u, succeeds, err == nil, err)
		require.Equal(u, peer.asHelmSees(), u.asHelmSees())
	}
	upgrade := func(succeeds bool, values ...string) {
		u.Helper()
		alike(succeeds, append([]string{"upgrade", "--install", "shop", "./chart", "--wait", "--values=token.json"}, values...)...)
	}
	printed := u.deploys()
	assert.Regexp(u, `(?s)Deployment life/web +created +helm_release.release_life_shop.*Order life/second +created`, printed)
	assert.NotContains(u, printed, "warning")
	upgrade(true)
	password := u.get("secret/login", ".data.password")
	u.contains(u.exits(0, "check"), "No changes.")

	printed = u.set(`VALUES={"tag": "2", "migration": "echo no such table; exit 3"}`).fails()
	u.contains(u.explanation(printed, "pre-upgrade"), "no such table", u.line("charts.go", "release"))
	upgrade(false, "--set-string=tag=2,migration=echo no such table; exit 3")

	u.set(`VALUES={"tag": "2"}`)
	shown := u.exits(0, "check")
	u.contains(shown, `env[name=TAG].value: "1" -> "2"`, `data.revision: "1 false" -> "3 true"`)
	assert.Regexp(u, `(?s)Deployment life/web +restarts its pods.*Job life/pre-upgrade +runs again`, shown)
	assert.NotContains(u, shown, "life/login")
	u.deploys()
	upgrade(true, "--set-string=tag=2")
	assert.Equal(u, password, u.get("secret/login", ".data.password"))
	u.settles()

	u.exits(0, "destroy", "--auto-approve")
	alike(true, "uninstall", "shop", "--wait")
	assert.Equal(u, "files", u.get("pvc", ".items[*].metadata.name"))
}

func aFailedInstallStartsOver(u *user) {
	u.withChart().withoutKinds().set(`VALUES={"migration": "false", "keep": false}`).fails()
	u.contains(u.set(`VALUES={"keep": false}`).deploys(), "its install has failed, and starts over")
	assert.Equal(u, "post-install pre-install 1 false", u.get("jobs", ".items[*].metadata.name")+" "+u.get("configmap/facts", ".data.revision"))

	// Its claim is not kept, so nothing takes that without a word.
	address := strings.Replace(releaseAddress, "NS", u.namespace, 1)
	u.contains(u.set("STEP=none").fails(), "[data-guard]", "PersistentVolumeClaim NS/files is deleted")
	u.contains(u.set("STEP=", `VALUES={"claim": false}`, "MAY_GO="+address).fails(), "[data-loss]", "PersistentVolumeClaim NS/files is deleted")
	assert.Equal(u, "Bound", u.get("pvc/files", ".status.phase"))
	u.set("STEP=none").deploys("--allow", "data-loss:"+address)
	assert.Empty(u, u.uids("deployments,pvc,secrets"))
	u.settles()
}

func aReleasesPodIsStuck(u *user) {
	u.withChart().withoutKinds().set("FLAGS=--no-hooks").deploys()
	u.editChart("web.yaml", `image: local.test/busybox:user`, "image: local.test/busybox:root\n          securityContext: {runAsNonRoot: true}")
	u.contains(u.explanation(u.fails(), "web"), "would run as root", u.line("charts.go", "release"))
	u.editChart("web.yaml", `busybox:root`, "busybox:user")
	u.deploys()

	u.kubectl("delete", "deployment/web")
	u.contains(u.deploys(), "Deployment NS/web is missing from the cluster")
	_, err := u.helm("upgrade", "shop", "./chart", "--no-hooks", "--set-string=tag=by-hand", "--server-side=false")
	require.NoError(u, err)
	u.contains(u.deploys(), "someone has upgraded it", `"by-hand" -> "1"`)
	assert.Equal(u, "1", u.get("deployment/web", "..env[0].value"))
	u.settles()
}

func aChartMovesIntoAReleaseAndBack(u *user) {
	u.withChart().withoutKinds()
	u.editChart("web.yaml", `  revision: .*\n`, "")
	u.editChart("hooks.yaml", `"pre-upgrade" "post-upgrade" `, "")
	u.editChart("login.yaml", `\{\{ if \$old`, "{{ if .Values.password }}{{ b64enc .Values.password }}{{ else if $$old")
	u.set("STEP=objects", `VALUES={"password": "planted-marker"}`).deploys()
	const kinds = "deployments,replicasets,pods,jobs,pvc,configmaps"
	before, login := u.uids(kinds), u.get("secret/login", ".metadata.uid}{.data")
	assertKept := func() {
		u.Helper()
		assert.Equal(u, before, u.uids(kinds))
		assert.Equal(u, login, u.get("secret/login", ".metadata.uid}{.data"))
		u.settles()
	}
	assert.Regexp(u, `Deployment moved/web +moved +kubernetes_deployment_v1.deployment_moved_web -> helm_release`, u.set("STEP=", "VALUES=").deploys())
	assertKept()
	assert.Regexp(u, `Deployment moved/web +moved +helm_release.release_moved_shop -> `, u.set("STEP=objects", `VALUES={"password": "planted-marker"}`, "FLAGS=--no-hooks").deploys())
	assertKept()
	assert.Equal(u, "login", u.get("secrets", ".items[*].metadata.name"))
}

func helmsOwnReleaseIsAdopted(u *user) {
	_, err := u.withChart().withoutKinds().helm("install", "shop", "./chart", "--no-hooks", "--wait", "--set=extra=1")
	require.NoError(u, err)
	before, password := u.uids("deployments,replicasets,pods,pvc"), u.get("secret/login", ".data.password")
	u.contains(u.set("FLAGS=--no-hooks").fails(), "Release NS/shop is in the cluster", "Pass --adopt")
	u.deploys("--adopt")
	assert.Equal(u, before, u.uids("deployments,replicasets,pods,pvc"))
	assert.Equal(u, password, u.get("secret/login", ".data.password"))
	values, err := u.helm("get", "values", "shop")
	require.NoError(u, err)
	assert.NotContains(u, values, "extra")
	u.settles()
}

func nullsAreForeseenAsTheProviderHasThem(u *user) {
	u.foreseesValues("{name: db, version: 1.0.0}", `{"web": {"deleted": null, "set": "a"}, "db": {"disk": {"deleted": null, "size": "b"}}}`,
		`{"db":{"disk":{"size":"b"},"global":{}},"top":null,"web":{"kept":null,"set":"a"}}`)
}

func nullsAreForeseenUnderEachAlias(u *user) {
	u.foreseesValues("{name: db, version: 1.0.0, alias: one}, {name: db, version: 1.0.0, alias: two}", `{"one": {"disk": {"deleted": null}}}`,
		`{"one":{"disk":{},"global":{}},"top":null,"two":{"disk":{},"global":{}},"web":{"deleted":null,"kept":null,"set":null}}`)
}

func nullsAreForeseenInAnUnlistedSubchart(u *user) {
	u.foreseesValues("", `{"db": {"disk": {"deleted": null}}}`,
		`{"db":{"disk":{"dropped":null},"global":{}},"top":null,"web":{"deleted":null,"kept":null,"set":null}}`)
}

// foreseesValues holds the render and the diff to the values that the provider gives a chart whose defaults are null.
func (u *user) foreseesValues(dependencies, given, installed string) {
	u.kubectl("create", "namespace", u.namespace)
	u.write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0, dependencies: ["+dependencies+"]}")
	u.write("chart/values.yaml", "{top: null, web: {kept: null, deleted: null, set: null}}")
	u.write("chart/templates/all.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: printed}, data: {values: '{{ toJson .Values }}'}}")
	u.write("chart/charts/database/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}")
	u.write("chart/charts/database/values.yaml", "{disk: {dropped: null, deleted: null}}")
	u.set("CASE=chart", "CHART=./chart", "VALUES="+given).deploys()
	assert.JSONEq(u, installed, u.get("configmap/printed", ".data.values"))
	u.contains(u.exits(0, "render"), strconv.Quote(installed))

	u.write("chart/templates/added.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: added}}")
	shown := u.deploys()
	u.contains(shown, "ConfigMap NS/added")
	assert.NotContains(u, shown, "printed")
}

func whatTheControlPlaneMaintainsIsLeft(u *user) {
	u.stack("main", "{apiVersion: v1, kind: Namespace, metadata: {name: kube-public}}", namespace).deploys("--adopt")
	assert.Regexp(u, `Namespace kube-public +forgotten`, u.exits(0, "destroy", "--auto-approve", "--allow", "data-loss"))
	assert.Equal(u, "Active", u.get("namespace/kube-public", ".status.phase"))
}

// serve returns the address of a chart's repository and of a registry, both with one archive.
func serve(t *testing.T, archive []byte) string {
	digestOf := func(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }
	config := []byte(`{"apiVersion": "v2", "name": "shop", "version": "1.0.0"}`)
	image := fmt.Appendf(nil, `{"schemaVersion": 2, "mediaType": "application/vnd.oci.image.manifest.v1+json",
		"config": {"mediaType": "application/vnd.cncf.helm.config.v1+json", "digest": %q, "size": %d},
		"layers": [{"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": %q, "size": %d}]}`, digestOf(config), len(config), digestOf(archive), len(archive))
	files := map[string][]byte{
		"/index.yaml":     []byte("{apiVersion: v1, entries: {shop: [{apiVersion: v2, name: shop, version: 1.0.0, urls: [shop-1.0.0.tgz]}]}}"),
		"/shop-1.0.0.tgz": archive, "/v2/shop/tags/list": []byte(`{"tags": ["1.0.0"]}`), "/v2/shop/manifests/1.0.0": image, "/v2/shop/manifests/" + digestOf(image): image,
		"/v2/shop/blobs/" + digestOf(config): config, "/v2/shop/blobs/" + digestOf(archive): archive,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, has := files[r.URL.Path]
		if !has {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
		w.Header().Set("Content-Length", fmt.Sprint(len(data)))
		w.Header().Set("Docker-Content-Digest", digestOf(data))
		_, _ = w.Write(data)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// The node cannot reach the test's own servers, so this synthesizes outside it.
func aChartComesFromAServer(u *user) {
	u.withChart().withoutKinds()
	testbed.Run(u, testbed.Command(u, u.dir, "helm", "package", "./chart"))
	archive, err := os.ReadFile(filepath.Join(u.dir, "shop-1.0.0.tgz"))
	require.NoError(u, err)
	host := serve(u.T, archive)
	for tag, source := range [][2]string{{"shop", "--repo=http://" + host}, {"oci://" + host + "/shop", "--plain-http"}} {
		synth := testbed.Command(u, u.dir, u.app)
		synth.Env = append(append(synth.Env, u.env...), "CHART="+source[0], "FLAGS=--no-hooks --version=1.0.0 "+source[1], fmt.Sprintf(`VALUES={"tag": "%d"}`, tag))
		testbed.Run(u, synth)
		u.deploys("--skip-synth")
		assert.Equal(u, fmt.Sprint(tag), u.get("deployment/web", "..env[0].value"))
	}
}
