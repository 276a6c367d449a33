package deploy

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func severalStacks(u *user) {
	u.set("CASE=stacks", "STEP=1", "TF_VAR_password=planted-marker")
	u.contains(u.exits(2, "deploy"), "the app has 3 stacks; name one of them")
	u.contains(u.exits(2, "deploy", "app-shp", "--skip-synth"), `did you mean "app-shop"?`)

	printed := u.deploys("app-*", "--outputs-file", "outputs.json")
	u.contains(printed, `Stack definitions, on https://10.244.0.1:6443 (context "local")`, "[app-shop] Widget NS/first: created", "[app-other] terraform_data.note: created",
		"Outputs:\n  app-shop.address = \"web.stacks.svc:80\"\n  app-shop.login = (sensitive)\n")
	outputs, err := os.ReadFile(filepath.Join(u.dir, "outputs.json"))
	require.NoError(u, err)
	assert.JSONEq(u, `{"app-shop": {"address": "web.stacks.svc:80"}}`, string(outputs))

	u.contains(u.exits(1, "destroy", "definitions", "--auto-approve", "--allow", "data-loss", "--skip-synth"), "the stack app-shop is deployed and depends on what would go")
	u.contains(u.exits(1, "destroy", "*", "--auto-approve", "--skip-synth"), "This data goes", "[definitions] CustomResourceDefinition widgets.example.com is deleted", "nothing has changed")
	assert.Len(u, u.uids("widgets,deployments"), 2)
	assert.Regexp(u, `(?s)Widget stacks/first: deleted.*CustomResourceDefinition widgets.example.com: deleted`, u.exits(0, "destroy", "*", "--auto-approve", "--allow", "data-loss"))
	assert.NotContains(u, u.uids("namespaces"), "Namespace stacks")
}

// The role has what the provider needs, and lets the user see pods. The second has only the former.
func oneNamespaceAndNoLogs(u *user) {
	u.kubectl("create", "namespace", u.namespace)
	u.kubectl("create", "serviceaccount", "ci")
	u.kubectl("create", "role", "apply", "--verb=get,create,patch,delete", "--resource=deployments,statefulsets,daemonsets,services")
	u.kubectl("create", "role", "see", "--verb=list,watch", "--resource=deployments,statefulsets,daemonsets,replicasets,pods,events")
	for _, role := range []string{"apply", "see"} {
		u.kubectl("create", "rolebinding", role, "--role="+role, "--serviceaccount="+u.namespace+":ci")
	}
	admin, err := os.ReadFile(u.Kubeconfig)
	require.NoError(u, err)
	token, _ := json.Marshal(strings.TrimSpace(u.kubectl("create", "token", "ci")))
	u.write("kubeconfig", strings.Replace(string(admin), `"token":"local"`, `"token":`+string(token), 1))
	u.set("CASE=kinds", "EXISTING=1", "KUBE_CONFIG_PATH="+filepath.Join(u.dir, "kubeconfig"))

	u.contains(u.explanation(u.set("STEP=crash").fails(), "web"), "exits with code 3", "You may not read its log", "kubectl logs -n NS web-")
	u.kubectl("delete", "rolebinding", "see")
	u.kubectl("delete", "statefulset", "db") // The user may not delete its stuck pod.
	u.contains(u.set("STEP=mended").deploys(), "with 3 workloads running as declared")
	u.runs("mended")
}

// types starts kubesynth at a terminal, and types a line.
func (u *user) types(answer string, args ...string) *run {
	u.Helper()
	cmd := u.command("script", "--quiet", "--return", "--command", shell.Join(append([]string{u.kubesynth}, args...)...), os.DevNull)
	cmd.Env = append(cmd.Env, "TERM=xterm")
	keys, err := cmd.StdinPipe()
	require.NoError(u, err)
	r := u.start(cmd)
	_, err = io.WriteString(keys, answer+"\n")
	require.NoError(u, err)
	return r
}

func (u *user) answers(answer string, code int, args ...string) string {
	u.Helper()
	r := u.types(answer, args...)
	require.Equal(u, code, r.end())
	return r.printed
}

func onlyAYesApplies(u *user) {
	volume := u.addVolume("asked", "asked")
	u.contains(u.set("CASE=claim", "STEP=asked 1Gi", "AWAITS=/files/go").exits(1, "deploy"), "PersistentVolumeClaim NS/files  created", "no terminal", "--auto-approve")
	u.contains(u.answers("", 1, "deploy"), `on https://10.244.0.1:6443 (context "local")`, "Deploy main? [y/N]", "nothing has changed")
	assert.NotContains(u, u.uids("namespaces"), "Namespace asked")

	// A pod that is ready at the first look has no row of progress to erase.
	r := u.types("y", "deploy")
	r.until("  Deployment asked/web: ")
	testbed.WriteFile(u, filepath.Join(volume, "go"), "")
	require.Zero(u, r.end())
	u.contains(r.printed, "\x1b[1A\x1b[J", "Deployment NS/web: ready")

	u.contains(u.answers("y", 1, "destroy"), "PersistentVolumeClaim NS/files is deleted", `Only "yes" goes on`)
	assert.Len(u, u.uids("pvc,deployments"), 2)
	u.answers("yes", 0, "destroy")
	assert.NotContains(u, u.uids("namespaces"), "Namespace asked")
}

func badInput(u *user) {
	oneMessage := func(printed string, parts ...string) {
		u.Helper()
		u.contains(printed, parts...)
		assert.LessOrEqual(u, strings.Count(printed, "\n"), 2, printed)
	}
	u.set("CASE=faults", "EXISTING=1")
	oneMessage(u.fails(), "no value is given for the variable password; pass --var password=VALUE")
	oneMessage(u.exits(2, "deploy", "--skip-synth", "--var", "pasword=planted-marker"), `no variable is named "pasword"`)

	// A first plan asks no cluster. Nothing listens on that port in the node's network.
	admin, err := os.ReadFile(u.Kubeconfig)
	require.NoError(u, err)
	u.write("kubeconfig", strings.Replace(string(admin), ":6443", ":6444", 1))
	u.set("CASE=root", "KUBE_CONFIG_PATH="+filepath.Join(u.dir, "kubeconfig"))
	oneMessage(u.fails(), "the cluster cannot be reached", "connection refused", "KUBE_CONFIG_PATH")
	oneMessage(u.set("KUBE_CONFIG_PATH=", "KUBE_CONFIG_PATHS=").fails("--skip-synth"), "the cluster cannot be reached", "it names none")

	u.write("cdktf.json", `{"app": "true"}`)
	oneMessage(u.fails(), "has synthesized nothing")
	oneMessage(u.set("PATH="+u.TempDir()).fails(), "neither terraform nor tofu is on PATH")
}

func theServerRefusesAnObject(u *user) {
	u.kubectl("create", "namespace", u.namespace)
	u.kubectl("create", "quota", "none", "--hard=count/jobs.batch=0")
	u.contains(u.set("CASE=migration", "EXISTING=1").fails(), "kubernetes_job_v1.job_NS_migrate: ", "quota", "not applied, since they come later: Deployment NS/web")
	u.kubectl("delete", "quota", "none")
	u.deploys()
}
