package corrections_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/crd"
	vaultv1 "github.com/kubesynth/kubesynth/examples/customresource/generated/vault.example.com/v1"
	"github.com/kubesynth/kubesynth/internal/testbed"
	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

func newWorkspace(t *testing.T, engine testbed.Engine, cluster *testbed.Cluster, configuration string) *testbed.Workspace {
	workspace := testbed.NewWorkspace(t, engine)
	workspace.Connect(cluster)
	workspace.Write("cdk.tf.json", configuration)
	workspace.Init()
	return workspace
}

func declareTraps(t *testing.T, stack cdktf.TerraformStack, ports ...int) {
	load(t, stack, "restricted", manifest.Files("testdata/only-fs-group.yaml"))

	newDeployment(stack, "literal", nonRootPod(new(true)))
	newDeployment(stack, "variable", nonRootPod(tf.Bool(variable(stack, "non_root", true).Value())))
	dynamic := nonRootPod(nil)
	dynamic.SecurityContext = tf.IfPresent("${var.non_root}", func(wanted *tf.Value) *podspec.PodSecurityContext {
		return &podspec.PodSecurityContext{RunAsNonRoot: tf.Bool(wanted)}
	})
	dynamic.Container = append(dynamic.Container, tf.Dynamic([]any{object{"name": "a"}, object{"name": "b", "safe": false}}, func(each tf.Iterator) *podspec.Container {
		return &podspec.Container{Name: each.Get("name").AsString(), Image: new("app:1"), SecurityContext: &podspec.SecurityContext{RunAsNonRoot: tf.Bool(each.Optional("safe"))}}
	}))
	newDeployment(stack, "dynamic", dynamic)
	filled := nonRootPod(new(true))
	filled.Container[0].SecurityContext = tf.Expr[*podspec.SecurityContext](`${{run_as_user = "1"}}`)
	filled.Container = append(filled.Container, tf.Expr[[]*podspec.Container](
		`${[{name = "a", image = "app:1", args = ["x"], security_context = {run_as_user = "1"}}, {name = "b", image = "app:1", security_context = {run_as_non_root = false}}]}`)...)
	newDeployment(stack, "filled", filled)
	lifted := nonRootPod(nil)
	lifted.SecurityContext.FsGroup, lifted.Container[0].SecurityContext.RunAsNonRoot = new("1"), tf.Bool("${var.non_root}")
	newDeployment(stack, "lifted", lifted)
	newDeployment(stack, "quiet", podspec.PodSpec{ServiceAccountName: newAccount(stack, "quiet", new(false)).Metadata().Name()})
	load(t, stack, "", yaml(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: loaded}, spec: {replicas: 0, selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {serviceAccountName: quiet, securityContext: {runAsNonRoot: true}, containers: [{name: main, image: "app:1", securityContext: {runAsUser: 1}}]}}}}`))

	shop := namespacev1.NewNamespaceV1(stack, new("shop"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: new("shop")}}).Metadata().Name()
	newBinding(stack, "by-reference", shop)
	newBinding(stack, "by-variable", variable(stack, "namespace", "restricted").StringValue())
	subjects := []any{object{"kind": "ServiceAccount"}, object{"kind": "ServiceAccount", "namespace": "other"}}
	newBinding(stack, "by-element", shop, tf.Dynamic(subjects, func(each tf.Iterator) *rbac.Subject {
		return &rbac.Subject{Kind: each.Get("kind").AsString(), Name: new("reader"), Namespace: each.Optional("namespace").AsString()}
	}))
	newBinding(stack, "by-expression", shop, tf.Expr[[]*rbac.Subject](`${[{kind = "ServiceAccount", name = "reader"}]}`)...)
	load(t, stack, *shop, yaml(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: loaded},
  roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: reader}]}`))

	var typed []*servicev1.ServiceV1SpecPort
	var loaded string
	var listed []any
	for _, port := range ports {
		typed = append(typed, &servicev1.ServiceV1SpecPort{Name: new(fmt.Sprint("p", port)), Port: new(float64(port))})
		listed = append(listed, object{"name": fmt.Sprint("p", port), "port": port})
		loaded += fmt.Sprintf("{name: p%d, port: %[1]d},", port)
	}
	newService(stack, "typed", typed...)
	newService(stack, "listed", tf.Expr[[]*servicev1.ServiceV1SpecPort](variable(stack, "ports", listed).Value())...)
	newService(stack, "repeated", tf.Dynamic(ports, func(each tf.Iterator) *servicev1.ServiceV1SpecPort {
		return &servicev1.ServiceV1SpecPort{Name: new("p" + *each.AsString()), Port: each.AsNumber()}
	}))
	load(t, stack, "", yaml(`{apiVersion: v1, kind: Service, metadata: {name: loaded}, spec: {ports: [`+loaded+`]}}`))
}

func TestTheClusterGetsWhatTheProgramSays(t *testing.T) {
	cluster := testbed.StartCluster(t)
	cluster.Kubectl(t, "create", "namespace", "restricted")
	cluster.Kubectl(t, "label", "namespace", "restricted", "pod-security.kubernetes.io/enforce=restricted")
	get := func(namespace, object, path string) string {
		return cluster.Kubectl(t, "get", "-n", namespace, object, "-o", "jsonpath="+path)
	}
	workspace := newWorkspace(t, testbed.Terraform, cluster, synth(t, func(stack cdktf.TerraformStack) { declareTraps(t, stack, 9000) }).JSON())
	workspace.Apply()

	var web struct{ Spec struct{ Template object } }
	cluster.Get(t, "/apis/apps/v1/namespaces/restricted/deployments/web", &web)
	status, answer := cluster.Post(t, "/api/v1/namespaces/restricted/pods?dryRun=All",
		object{"apiVersion": "v1", "kind": "Pod", "metadata": object{"name": "trial"}, "spec": web.Spec.Template["spec"]})
	assert.Equal(t, http.StatusCreated, status, string(answer))

	for name, want := range map[string]string{"literal": "true", "variable": "true", "loaded": "true", "dynamic": "true true false", "filled": "true true false"} {
		assert.Equal(t, want, get("default", "deployment/"+name, "{.spec.template.spec.containers[*].securityContext.runAsNonRoot}"), name)
	}
	assert.Equal(t, "true", get("default", "deployment/lifted", "{.spec.template.spec.securityContext.runAsNonRoot}"))
	for name, want := range map[string]string{"quiet": "false", "loaded": "false", "literal": "true"} {
		assert.Equal(t, want, get("default", "deployment/"+name, "{.spec.template.spec.automountServiceAccountToken}"), name)
	}
	for name, want := range map[string]string{"by-reference": "shop", "loaded": "shop", "by-element": "shop other", "by-expression": "shop"} {
		assert.Equal(t, want, get("shop", "rolebinding/"+name, "{.subjects[*].namespace}"), name)
	}
	assert.Equal(t, "restricted", get("restricted", "rolebinding/by-variable", "{.subjects[*].namespace}"))

	uids := func() string { return get("default", "services,deployments", "{.items[*].metadata.uid}") }
	before := uids()
	var hcl string
	workspace.Write("cdk.tf.json", synth(t, func(stack cdktf.TerraformStack) { declareTraps(t, stack, 80, 9000) }).JSON())
	workspace.Apply()
	for _, name := range []string{"typed", "repeated", "listed", "loaded"} {
		assert.Equal(t, "80 9000", get("default", "service/"+name, "{.spec.ports[*].targetPort}"), name)
	}
	assert.Equal(t, before, uids())

	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir()), HclOutput: new(true)}, func(app cdktf.App) {
		declareTraps(t, newStack(app, "main"), 80, 9000)
		hcl = filepath.Join(*app.Outdir(), "stacks", "main", "cdk.tf")
	}))
	require.NoError(t, os.Remove(filepath.Join(workspace.Dir, "cdk.tf.json")))
	require.NoError(t, os.Rename(hcl, filepath.Join(workspace.Dir, "cdk.tf")))
	assert.Empty(t, testbed.ObjectChanges(workspace.Plan()), "a plan from HCL")
}

// declareSecrets puts a sensitive variable into each form of manifest.
func declareSecrets(t *testing.T, stack cdktf.TerraformStack, namespace string) {
	password := cdktf.NewTerraformVariable(stack, new("password"), &cdktf.TerraformVariableConfig{Sensitive: new(true), Default: "hunter2"}).StringValue()
	newManifest := func(name, apiVersion, kind, field string, value any) *untyped.Manifest {
		return untyped.NewManifest(stack, &name, &untyped.ManifestConfig{Manifest: object{
			"apiVersion": apiVersion, "kind": kind, "metadata": object{"name": name, "namespace": namespace}, field: value,
		}})
	}
	newOrder := func(name string, spec any) *untyped.Manifest {
		return newManifest(name, "shop.example.com/v1", "Order", "spec", spec)
	}
	newOrder("direct", object{"note": "a-" + *password, "tags": object{"known-later": "${uuidv5(\"dns\", terraform_data.later.id)}"}})
	cdktf.NewTerraformResource(stack, new("later"), &cdktf.TerraformResourceConfig{TerraformResourceType: new("terraform_data")})
	newOrder("local", cdktf.NewTerraformLocal(stack, new("spec"), object{"lines": []any{password}}).Expression())
	newOrder("overridden", object{"serial": 1}).AddOverride(new("manifest.spec.note"), password)
	newManifest("free", "free.example.com/v1", "Free", "spec", object{"note": password})
	newManifest("secret", "v1", "Secret", "data", object{"a": "aHVudGVy"})
	vaultv1.NewBackup(stack, new("typed"), &vaultv1.BackupConfig{
		Metadata: &crd.Metadata{Name: new("typed"), Namespace: &namespace},
		Spec:     &vaultv1.BackupSpec{Source: &vaultv1.BackupSpecSource{Service: password, Port: 5432}, Schedule: new("30 2 * * *")},
	})

	// The typed resource lacks trafficDistribution.
	load(t, stack, namespace, manifest.Objects(&corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: "fallback", Annotations: map[string]string{"password": *password}},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}, TrafficDistribution: new("PreferClose")},
	}))
	open := newOrder("open", object{"note": variable(stack, "note", "hello").StringValue()})
	cdktf.NewTerraformOutput(stack, new("shown"), &cdktf.TerraformOutputConfig{Value: tf.ValueOf(open.Object()).Get("spec").Get("note")})
}

// asReleased returns a stack as the releases wrote it, with no mask.
func asReleased(t *testing.T, configuration string) string {
	var stack object
	require.NoError(t, json.Unmarshal([]byte(configuration), &stack))
	manifests := stack["resource"].(object)["kubernetes_manifest"].(object)
	for _, resource := range manifests {
		delete(resource.(object), "object")
	}
	manifests["secret"].(object)["manifest"].(object)["data"] = object{"a": "aHVudGVy"}
	text, err := json.Marshal(stack)
	require.NoError(t, err)
	return string(text)
}

var secretLine = regexp.MustCompile(`.*(hunter|aHVudGVy).*`)

func TestNoPlanPrintsASensitiveValueOfAManifest(t *testing.T) {
	cluster := testbed.StartCluster(t)
	cluster.Kubectl(t, "apply", "-f", testbed.Root(t, "manifest", "testdata", "crd.yaml"), "-f", testbed.Root(t, "examples", "customresource", "crds"), "-f", "testdata/free.crd.yaml")
	cluster.AwaitDefinitions(t)
	leaks := func(output string) []string { return secretLine.FindAllString(output, -1) }
	for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
		namespace := string(engine)
		cluster.Kubectl(t, "create", "namespace", namespace)
		uids := func() string {
			return cluster.Kubectl(t, "get", "-n", namespace, "orders,frees,backups,secrets,services", "-o", "jsonpath={.items[*].metadata.uid}")
		}
		today := synth(t, func(stack cdktf.TerraformStack) { declareSecrets(t, stack, namespace) }).JSON()
		workspace := newWorkspace(t, engine, cluster, today)
		assert.Empty(t, leaks(workspace.Run("plan")), "%s, create", engine)

		workspace.Write("cdk.tf.json", asReleased(t, today))
		assert.NotEmpty(t, leaks(workspace.Run("apply", "-auto-approve")), "%s, without the masks", engine)
		before := uids()
		workspace.Write("cdk.tf.json", today)
		assert.NotContains(t, testbed.Changes(workspace.Plan()), "update kubernetes_manifest.open", engine)
		assert.Empty(t, leaks(workspace.Run("apply", "-auto-approve")), "%s, upgrade", engine)
		assert.Equal(t, before, uids(), engine)
		assert.Empty(t, testbed.Changes(workspace.Plan()), engine)

		output := workspace.Run("apply", "-auto-approve", "-var=password=hunter3")
		assert.Empty(t, leaks(output), "%s, update", engine)
		assert.Contains(t, output, `shown = "hello"`, engine)
		assert.Equal(t, "a-hunter3", cluster.Kubectl(t, "get", "-n", namespace, "order/direct", "-o", "jsonpath={.spec.note}"))
		assert.Empty(t, leaks(workspace.Run("destroy", "-auto-approve", "-var=password=hunter3")), "%s, destroy", engine)
	}
}
