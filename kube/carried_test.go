package kube_test

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/render"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

// These tests are about the values that the provider would carry over from one apply to the next.

type liveObject struct {
	Kind     string
	Metadata struct{ Name, UID string }
	Spec     struct {
		Ports []struct {
			Port, NodePort int
			Protocol       string
		}
	}
	Data            map[string][]byte
	Rules           []any
	AggregationRule any
	Subjects        []struct{ Name string }
}

// liveByName takes arguments of kubectl get.
func liveByName(t *testing.T, cluster *testbed.Cluster, arguments ...string) map[string]liveObject {
	var list struct{ Items []liveObject }
	require.NoError(t, json.Unmarshal([]byte(cluster.Kubectl(t, slices.Concat([]string{"get", "--output=json"}, arguments)...)), &list))
	objects := map[string]liveObject{}
	for _, item := range list.Items {
		objects[item.Metadata.Name] = item
	}
	return objects
}

func addYAML(t *testing.T, stack *kube.Stack, ns kube.Namespace, text string) {
	set, err := manifest.Load(manifest.Options{Namespace: *ns.Resource().Metadata().Name()}, manifest.Reader("app.yaml", strings.NewReader(text)))
	require.NoError(t, err)
	set.AddTo(stack)
}

// deployUnguarded deploys what a release wrote, which had no guards.
func deployUnguarded(t *testing.T, w *testbed.Workspace, declare func(*kube.Stack)) {
	w.Write("cdk.tf.json", tftest.Synth(t, func(app cdktf.App) {
		stack := kube.NewStack(app, "main")
		stack.SkipWaits()
		declare(stack)
	}).JSON())
	w.Init()
	w.Apply()
}

func servicesWith(t *testing.T, namespace string, ports ...int) func(*kube.Stack) {
	return func(stack *kube.Stack) {
		ns := stack.Namespace(namespace, kube.Restricted)
		edited, set := ns.Deployment("edited", server()), ns.Deployment("set", server())
		var inYAML []string
		for _, port := range ports {
			edited.Expose(port, "http").Edit(func(c *servicev1.ServiceV1Config) { c.Spec.Type = new("LoadBalancer") })
			set.Expose(port, "http").Resource().Spec().SetType(new("NodePort"))
			inYAML = append(inYAML, fmt.Sprintf("{name: tcp-%[1]d, port: %[1]d}, {name: udp-%[1]d, port: %[1]d, protocol: UDP}", port))
		}
		addYAML(t, stack, ns, "{apiVersion: v1, kind: Service, metadata: {name: yaml}, spec: {type: NodePort, ports: ["+strings.Join(inYAML, ", ")+"]}}")

		kind := cdktf.NewTerraformVariable(stack, new("kind"), &cdktf.TerraformVariableConfig{Default: "NodePort"})
		servicev1.NewServiceV1(stack, new("repeated"), &servicev1.ServiceV1Config{
			Count:    2,
			Metadata: &meta.Metadata{Name: new("repeated-${count.index}"), Namespace: ns.Resource().Metadata().Name()},
			Spec: &servicev1.ServiceV1Spec{Type: kind.StringValue(), Port: []*servicev1.ServiceV1SpecPort{
				tf.Dynamic(ports, func(each tf.Iterator) *servicev1.ServiceV1SpecPort {
					return &servicev1.ServiceV1SpecPort{Name: new("port-" + *each.AsString()), Port: each.AsNumber()}
				}),
			}},
		})
	}
}

func eachPortKeepsItsNodePort(t *testing.T, cluster *testbed.Cluster) {
	// read returns each node port by its Service's name and uid, its port and its protocol.
	read := func() map[string]int {
		nodePorts := map[string]int{}
		for name, service := range liveByName(t, cluster, "services", "--namespace=ports") {
			for _, port := range service.Spec.Ports {
				require.NotZero(t, port.NodePort)
				nodePorts[fmt.Sprint(name, " ", service.Metadata.UID, " ", port.Protocol, " ", port.Port)] = port.NodePort
			}
		}
		return nodePorts
	}
	w := newWorkspace(t, cluster)
	deployUnguarded(t, w, servicesWith(t, "ports", 443))
	first := read()
	require.Len(t, first, 6)

	deploy(t, w, servicesWith(t, "ports", 80, 443))
	second := read()
	assert.Len(t, second, 12)
	assert.Subset(t, second, first)

	deploy(t, w, servicesWith(t, "ports", 22, 80, 443))
	assert.Subset(t, read(), second)
	assert.Empty(t, testbed.Changes(w.Plan()))

	deploy(t, w, servicesWith(t, "ports", 443))
	assert.Equal(t, first, read())
}

func TestAFirstPlanWithNodePortsNeedsNoClusterAndRendersNone(t *testing.T) {
	w := testbed.NewWorkspace(t, testbed.Terraform)
	write(t, w, servicesWith(t, "ports", 443))
	w.Init()
	w.Run("plan", "-out=plan")
	w.Write("manifest.json", `{"stacks": {"main": {"synthesizedStackPath": "cdk.tf.json"}}}`)
	for _, source := range []stacks.Source{{Output: w.Dir}, {Plan: "-", Stdin: strings.NewReader(w.Run("show", "-json", "plan"))}} {
		var yaml strings.Builder
		require.NoError(t, render.Run(source, &yaml, io.Discard))
		assert.Contains(t, yaml.String(), "type: LoadBalancer")
		assert.NotContains(t, yaml.String(), "nodePort")
	}
}

func nodePortsApplyAsHCL(t *testing.T, cluster *testbed.Cluster) {
	outdir := t.TempDir()
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir, HclOutput: new(true)}, func(app cdktf.App) {
		stack := kube.NewStack(app, "main")
		cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(filepath.Join(outdir, "terraform.tfstate"))})
		stack.SkipWaits()
		servicesWith(t, "ports-hcl", 80)(stack)
	}))
	w := testbed.OpenWorkspace(t, testbed.OpenTofu, filepath.Join(outdir, "stacks", "main"))
	require.FileExists(t, filepath.Join(w.Dir, "cdk.tf"))
	w.Connect(cluster)
	w.Init()
	w.Apply()
	assert.Empty(t, testbed.Changes(w.Plan()))
	w.Destroy()
	assert.Empty(t, liveByName(t, cluster, "services", "--namespace=ports-hcl"))
}

func TestAServiceWithNoNodePortToAssignKeepsItsJSON(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		_, ns := shopIn(app)
		ns.Deployment("inner", server()).Expose(80, "http")
		ns.Deployment("pinned", server()).Expose(80, "http").Edit(func(c *servicev1.ServiceV1Config) {
			c.Spec.Type, c.Spec.Port[0].NodePort = new("NodePort"), new(30080.0)
		})
	})
	for _, address := range []string{"kubernetes_service_v1.service_shop_inner", "kubernetes_service_v1.service_shop_pinned"} {
		assert.Equal(t, stack.Value(t, address), stack.WithGuards().Value(t, address))
	}
	assert.NotContains(t, stack.WithGuards().JSON(), "kubesynth_live")
}

func TestTriggersFollowAProgramsOwnLifecycle(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		stack, ns := shopIn(app)
		rotation := cdktf.NewDataResource(stack, new("rotation"), nil)
		ns.Secret("own", nil).Edit(func(c *secretv1.SecretV1Config) {
			c.Data = nil
			c.Lifecycle = &cdktf.TerraformResourceLifecycle{IgnoreChanges: []string{"data"}, ReplaceTriggeredBy: &[]any{rotation}}
		})
	})
	const triggers = "kubernetes_secret_v1.secret_shop_own.lifecycle.replace_triggered_by"
	assert.Equal(t, []any{"terraform_data.rotation"}, stack.Value(t, triggers))
	assert.Equal(t, []any{"terraform_data.rotation", `terraform_data.kubesynth_last_apply["kubernetes_secret_v1.secret_shop_own is write-only"]`},
		stack.WithGuards().Value(t, triggers))
}

const accented = "cafe\u0301"

func accessThat(t *testing.T, edited bool) func(*kube.Stack) {
	pick := func(before, after string) string { return map[bool]string{false: before, true: after}[edited] }
	return func(stack *kube.Stack) {
		ns := stack.Namespace("access", kube.Restricted)
		ns.Secret("readable", map[string]string{"a": pick("one", accented), "b": "\xff"})
		ns.WriteOnlySecret("sealed", 1, map[string]string{"a": "sealed-one", "b": pick("sealed-two", accented)})
		ns.WriteOnlySecret("bytes", len(pick("1", "22")), map[string]string{"a": pick("\xfe", "\xff")})
		generated := &secretv1.SecretV1Config{Metadata: &meta.Metadata{Name: new("generated"), Namespace: ns.Resource().Metadata().Name()}}
		if edited {
			ns.WriteOnlySecret("hidden", 1, map[string]string{"a": "sealed-new"})
			ns.Secret("shown", map[string]string{"a": "shown"})
			ns.Secret("emptied", nil)
			stack.ClusterRole("own-rules", kube.Rule{Resources: []string{"pods"}, Verbs: []string{kube.Get}}).Label("test", "access")
			generated.DataWo, generated.DataWoRevision = tf.Map(map[string]string{"a": "sealed-new"}), new(1.0)
		} else {
			ns.Secret("hidden", map[string]string{"a": "old-password"})
			ns.WriteOnlySecret("shown", 1, map[string]string{"a": "sealed-old"})
			ns.Secret("emptied", map[string]string{"a": "old-password"})
			stack.AggregatedClusterRole("own-rules").Label("test", "access")
			generated.Data = tf.Map(map[string]string{"a": "old-password"})
		}
		secretv1.NewSecretV1(stack, new("generated"), generated)

		const (
			rbac    = "---\n{apiVersion: rbac.authorization.k8s.io/v1, metadata: {labels: {test: access}, name: "
			rules   = `rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]`
			binding = "roleRef: {kind: ClusterRole, name: view}, subjects: "
			account = "{kind: ServiceAccount, name: robot, namespace: access}"
			group   = "{kind: Group, name: staff}"
		)
		addYAML(t, stack, ns, strings.Join([]string{
			"{apiVersion: v1, kind: Secret, metadata: {name: last-key}, " + pick("stringData: {a: old-password}", "") + "}",
			"---\n{apiVersion: v1, kind: Secret, metadata: {name: first-key}, " + pick("", "stringData: {a: first}") + "}",
			"---\n{apiVersion: v1, kind: Secret, metadata: {name: of-another, labels: {version: " + pick("a", "b") + "}}}",
			rbac + "last-rule}, kind: ClusterRole, " + pick(rules, "") + "}",
			rbac + "first-rule}, kind: ClusterRole, " + pick("", rules) + "}",
			rbac + "more-rules}, kind: ClusterRole, " + pick(rules, strings.Replace(rules, "[{", "[{nonResourceURLs: [/a], verbs: [get]}, {", 1)) + "}",
			rbac + "to-account}, kind: RoleBinding, " + binding + "[" + pick(group, account) + "]}",
			rbac + "to-group}, kind: RoleBinding, " + binding + "[" + pick(account, group+", "+account) + "]}",
			rbac + "group-leaves}, kind: ClusterRoleBinding, " + binding + "[" + pick(group+", "+account, account) + "]}",
		}, "\n"))
	}
}

func whatIsRevokedGoes(t *testing.T, cluster *testbed.Cluster) {
	read := func() map[string]liveObject {
		objects := liveByName(t, cluster, "clusterroles,clusterrolebindings,rolebindings", "--namespace=access", "--selector=test=access")
		for name, secret := range liveByName(t, cluster, "secrets", "--namespace=access") {
			objects[name] = secret
		}
		return objects
	}
	w := newWorkspace(t, cluster)
	deployUnguarded(t, w, accessThat(t, false))
	cluster.Kubectl(t, "patch", "secret/of-another", "--namespace=access", `--patch={"stringData": {"a": "theirs"}}`)
	before := read()

	deploy(t, w, accessThat(t, false))
	require.Equal(t, before, read(), "after the upgrade")
	require.Contains(t, w.Run("state", "pull"), "old-password")

	deploy(t, w, accessThat(t, true))
	assert.Empty(t, testbed.Changes(w.Plan()))
	assert.NotRegexp(t, "old-password|sealed-", w.Run("state", "pull"))
	got, replaced := map[string]string{}, []string{}
	for name, o := range read() {
		if o.Metadata.UID != before[name].Metadata.UID {
			replaced = append(replaced, name)
		}
		assert.Nil(t, o.AggregationRule, name)
		got[name] = map[string]string{
			"Secret": fmt.Sprintf("%s", o.Data), "ClusterRole": fmt.Sprint(len(o.Rules), " rules"),
			"RoleBinding": fmt.Sprint(o.Subjects), "ClusterRoleBinding": fmt.Sprint(o.Subjects),
		}[o.Kind]
	}
	assert.Equal(t, map[string]string{
		"readable": "map[a:" + accented + " b:\xff]", "sealed": "map[a:sealed-one b:" + accented + "]", "bytes": "map[a:\xff]",
		"hidden": "map[a:sealed-new]", "generated": "map[a:sealed-new]", "shown": "map[a:shown]",
		"emptied": "map[]", "last-key": "map[]", "first-key": "map[a:first]", "of-another": "map[a:theirs]",
		"last-rule": "0 rules", "first-rule": "1 rules", "own-rules": "1 rules", "more-rules": "2 rules",
		"to-account": "[{robot}]", "to-group": "[{staff} {robot}]", "group-leaves": "[{robot}]",
	}, got)
	assert.ElementsMatch(t, []string{"hidden", "generated", "shown", "last-key", "last-rule", "first-rule", "own-rules", "to-account", "group-leaves"}, replaced)
}

func anExistingNamespaceKeepsALevel(t *testing.T, cluster *testbed.Cluster) {
	const label = "pod-security.kubernetes.io/enforce"
	names := []string{"level-left", "level-dropped", "level-destroyed", "level-lowered"}
	for i, name := range names {
		if cluster.Kubectl(t, "create", "namespace", name); i > 0 {
			cluster.Kubectl(t, "label", "namespace", name, label+"=restricted")
		}
	}
	read := func() string {
		return cluster.Kubectl(t, slices.Concat([]string{"get", "namespaces",
			`--output=jsonpath={range .items[*]}{.metadata.uid}={.metadata.labels.pod-security\.kubernetes\.io/enforce} {end}`}, names)...)
	}
	w := newWorkspace(t, cluster)
	deploy(t, w, func(stack *kube.Stack) {
		stack.ExistingNamespace("level-left", kube.AsIs) // The call with a level decides.
		for _, name := range names[:3] {
			stack.ExistingNamespace(name, kube.Restricted)
		}
	})
	want := read()
	require.Equal(t, len(names), strings.Count(want, "=restricted "))

	write(t, w, func(stack *kube.Stack) {
		stack.ExistingNamespace("level-left", kube.AsIs)
		stack.ExistingNamespace("level-destroyed", kube.Restricted)
		stack.ExistingNamespace("level-lowered", kube.Baseline)
	})
	w.Apply()
	want = strings.TrimSuffix(want, "restricted ") + "baseline "
	assert.Equal(t, want, read())

	deploy(t, w, func(stack *kube.Stack) {
		stack.ExistingNamespace("level-destroyed", kube.Restricted)
		stack.ExistingNamespace("level-lowered", kube.AsIs)
	})
	assert.Equal(t, "kubernetes_labels.podsecurity_level-destroyed\n", w.Run("state", "list"))
	w.Destroy()
	assert.Equal(t, want, read())
}
