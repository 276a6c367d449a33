package manifest_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/manifest"
)

func loadText(options manifest.Options, text string) (*manifest.Set, error) {
	return manifest.Load(options, manifest.Reader("app.yaml", strings.NewReader(text)))
}

func mustLoad(t testing.TB, options manifest.Options, sources ...manifest.Source) *manifest.Set {
	t.Helper()
	set, err := manifest.Load(options, sources...)
	require.NoError(t, err)
	return set
}

func find(t *testing.T, set *manifest.Set, kind, name string) *manifest.Object {
	t.Helper()
	o, err := set.Find(kind, name)
	require.NoError(t, err)
	return o
}

// at follows a path such as "spec.container.0.name" through Terraform's JSON.
func at(o *manifest.Object, path string) any {
	var value any = o.Config.ToTerraform()
	for step := range strings.SplitSeq(path, ".") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[step]
		case []any:
			index := int(step[0] - '0')
			if index >= len(parent) {
				return nil
			}
			value = parent[index]
		default:
			return nil
		}
	}
	return value
}

func noticesAbout(set *manifest.Set, object string) (text string) {
	for _, notice := range set.Notices {
		if notice.Object == object {
			text += notice.Field + ": " + notice.Message + "\n"
		}
	}
	return text
}

func TestValuesKeepTheirMeaning(t *testing.T) {
	set := mustLoad(t, manifest.Options{Strict: true}, manifest.Files("testdata/typed", "testdata/requests.yaml"))
	const pod = "spec.template.spec."
	for _, test := range []struct {
		object, path string
		want         any
	}{
		{"Deployment web", "spec.replicas", "0"},
		{"Deployment web", "wait_for_rollout", false},
		{"Deployment web", pod + "service_account_name", "web"},
		{"Deployment web", pod + "automount_service_account_token", false},
		{"Deployment web", pod + "container.0.security_context.run_as_non_root", true},
		{"Deployment web", pod + "container.0.command.2", `echo "$${HOME}" $(MODE)`},
		{"Deployment web", pod + "volume.0.empty_dir", map[string]any{}},
		{"Deployment web", pod + "volume.3.config_map.default_mode", "0755"},
		{"Deployment web", pod + "volume.4.secret.default_mode", "0644"},
		{"Deployment web", pod + "volume.5.projected.0.sources.1.secret", []any{map[string]any{"name": "registry"}}},
		{"StatefulSet db", "spec.revision_history_limit", 10.0},
		{"ReplicationController legacy", pod + "termination_grace_period_seconds", 30.0},
		{"Job shards", "spec.backoff_limit", 2147483647.0},
		{"CronJob backup", "spec.timezone", "Europe/Oslo"},
		{"StatefulSet db", "spec.volume_claim_template.0.metadata.namespace", ""},
		{"Service shop/web", "spec.port.0.node_port", 30080.0},
		{"Service db", "spec.cluster_ips", []any{"None"}},
		{"ClusterRole shop:metrics", "rule.0.non_resource_urls", []any{"/metrics"}},
		{"ClusterRole shop:metrics", "metadata.namespace", nil},
		{"RoleBinding readers", "subject.0.namespace", "shop"},
		{"RoleBinding readers", "subject.1.namespace", ""},
		{"Secret database", "data", map[string]any{"user": "admin", "password": "pa$${ss}word", "blank": "", "also-blank": ""}},
		{"Secret database", "binary_data", map[string]any{"key.der": "MIIB/wAC", "decomposed": "ZcyB"}},
		{"StorageClass shop-fast", "allow_volume_expansion", false},
		{"PersistentVolume shop-local", "spec.0.persistent_volume_source.local.path", "/mnt/disk"},
		{"HorizontalPodAutoscaler web", "spec.behavior.scale_down.0.stabilization_window_seconds", 300.0},
		{"NetworkPolicy open", "spec.policy_types", []any{"Ingress", "Egress"}},
		{"MutatingWebhookConfiguration shop-defaults", "webhook.0.client_config.ca_bundle", "not a certificate\n"},
		{"CertificateSigningRequest robot", "auto_approve", false},
	} {
		kind, name, _ := strings.Cut(test.object, " ")
		assert.Equal(t, test.want, at(find(t, set, kind, name), test.path), "%s %s", test.object, test.path)
	}
}

func TestFallbacksNameTheirReason(t *testing.T) {
	set := mustLoad(t, manifest.Options{}, manifest.Files("testdata/untyped"))
	_, strict := manifest.Load(manifest.Options{Strict: true}, manifest.Files("testdata/untyped"))
	for _, o := range set.Objects {
		require.Equal(t, "kubernetes_manifest", o.Type, o.String())
		field := at(o, "manifest.metadata.annotations.reason").(string)
		assert.Contains(t, noticesAbout(set, o.String()), field+": becomes a kubernetes_manifest, which needs the cluster at plan time: the provider ")
		assert.ErrorContains(t, strict, strings.TrimSuffix(o.String()+": "+field, ": ")+": needs kubernetes_manifest")
	}
}

func TestUntypedPodDeclaresItsTokenVolume(t *testing.T) {
	set := mustLoad(t, manifest.Options{}, manifest.Files("testdata/untyped"))
	assert.Equal(t, "kube-api-access-token", at(find(t, set, "Pod", "ceph"), "manifest.spec.volumes.1.name"))
	assert.Nil(t, at(find(t, set, "Pod", "ceph"), "manifest.spec.containers.0.volumeMounts.1"), "admission decides whether to mount it")
	assert.Nil(t, at(find(t, set, "Pod", "tolerant"), "manifest.spec.volumes"))

	adopted := mustLoad(t, manifest.Options{Import: true}, manifest.Files("testdata/untyped"))
	assert.Nil(t, at(find(t, adopted, "Pod", "ceph"), "manifest.spec.volumes.1"), "a Pod that exists cannot gain a volume")
}

func TestDependencies(t *testing.T) {
	set := mustLoad(t, manifest.Options{}, manifest.Files("testdata"))
	for object, want := range map[string]string{
		"Deployment shop/web": "configmap_shop_frozen configmap_shop_scripts_v2 namespace_shop priorityclass_shop-high " +
			"runtimeclass_sandboxed secret_shop_database secret_shop_registry serviceaccount_shop_web",
		"CronJob backup":            "namespace_shop serviceaccount_shop_default",
		"ServiceAccount web":        "namespace_shop secret_shop_database secret_shop_registry",
		"Secret web-token":          "namespace_shop serviceaccount_shop_web",
		"RoleBinding readers":       "namespace_shop role_shop_reader serviceaccount_shop_web",
		"Ingress web":               "namespace_shop secret_shop_database",
		"PersistentVolume shop-csi": "secret_shop_database",
		"Service default/web":       "",
	} {
		kind, name, _ := strings.Cut(object, " ")
		o := find(t, set, kind, name)
		var ids []string
		for _, dependency := range o.DependsOn {
			ids = append(ids, dependency.ID)
			assert.Less(t, slices.Index(set.Objects, dependency), slices.Index(set.Objects, o))
		}
		assert.Equal(t, want, strings.Join(ids, " "), object)
	}
}

func TestOrderOfDocumentsChangesNothing(t *testing.T) {
	paths, err := filepath.Glob("testdata/*typed/*.yaml")
	require.NoError(t, err)
	var documents []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		documents = append(documents, strings.Split(string(text), "\n---\n")...)
	}
	summary := func() map[string]string {
		set, err := loadText(manifest.Options{}, strings.Join(documents, "\n---\n"))
		require.NoError(t, err)
		byID := map[string]string{}
		for _, o := range set.Objects {
			byID[o.ID] = fmt.Sprint(o, o.DependsOn, o.Config.ToTerraform())
		}
		require.Len(t, byID, len(documents))
		return byID
	}
	want := summary()
	random := rand.New(rand.NewPCG(1, 2))
	for range 5 {
		random.Shuffle(len(documents), func(i, j int) { documents[i], documents[j] = documents[j], documents[i] })
		assert.Equal(t, want, summary())
	}
}

func TestIDsAreValidAndDistinct(t *testing.T) {
	long := strings.Repeat("a", 250)
	var text strings.Builder
	for _, name := range []string{"a.b", "a-b", "a:b", "a_b", "A.b", "a..b", "a b", "a/b", "${a}", "é", long + "1", long + "2"} {
		fmt.Fprintf(&text, "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %q}}\n", name)
	}
	for _, object := range []string{"v1 a b.c", "v1 b a.c", "serving.example.com/v1 a b.c", "other.example.com/v1 a b.c"} {
		parts := strings.Fields(object)
		fmt.Fprintf(&text, "---\n{apiVersion: %s, kind: Service, metadata: {namespace: %s, name: %s}}\n", parts[0], parts[1], parts[2])
	}
	set, err := loadText(manifest.Options{}, text.String())
	require.NoError(t, err)
	ids := map[string]bool{}
	for _, o := range set.Objects {
		assert.Regexp(t, `^[a-z][a-z0-9_-]{0,130}$`, o.ID)
		ids[o.ID] = true
	}
	assert.Len(t, ids, 16)
	assert.Equal(t, "clusterrole_a_b", set.Objects[0].ID)
	assert.Equal(t, "clusterrole_a_b__3f6817b6", set.Objects[2].ID, "a changed id would replace users' resources")
}

func TestBadInput(t *testing.T) {
	const (
		first  = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\n"
		pod    = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n  - name: c\n"
		secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"
	)
	for text, want := range map[string]string{
		"# nothing\n":                        "app.yaml: no Kubernetes objects found",
		"replicaCount: 1\nimage: {tag: x}":   "app.yaml:1 (document 1): apiVersion: missing, so this is not a Kubernetes manifest; for a Helm chart",
		"just some text":                     "app.yaml:1 (document 1): not a Kubernetes manifest: found text",
		first + "a: [1,\nb: }":               "(document 2): invalid YAML or JSON",
		first + first:                        "app.yaml:5 (document 2): ConfigMap default/a: metadata.name: already defined at app.yaml:1 (document 1)",
		first + pod + "    imgae: x":         "app.yaml:11 (document 2): Pod p: spec.containers[0].imgae: Container has no such field; did you mean image?",
		pod + "    Image: x":                 "did you mean image?",
		pod + "    args: -v":                 `args: must be a list, not text; start each item with "- "`,
		pod + "    tty: 'true'":              "tty: must be true or false, not text; write it without quotes",
		pod + "    env: [{value: yes}]":      "env[0].value: must be text, not a boolean; put quotes around it",
		pod + "    ports: [{hostPort: 9e9}]": "must be a whole number of at most 32 bits",
		pod + "    resources: {limits: {example.com/gpu: 1MB}}":   `limits["example.com/gpu"]: must be a quantity such as`,
		pod + "    resources: {limits: {cpu: '1e-999999999'}}":    "must be a quantity such as",
		secret + "data: {password: hunter2}":                      "Secret s: data.password: must be text in base64",
		secret + "stringData: hunter2":                            "stringData: must be an object, not text",
		"{apiVersion: v1, kind: ConfigMap}":                       "metadata.name: missing",
		"{apiVersion: apps/v1, kind: Deploymnet}":                 "kind: current clusters have no kind Deploymnet in apps/v1; did you mean Deployment?",
		"{apiVersion: networking.k8s.io/v1, kind: ingress}":       "did you mean Ingress?",
		"{apiVersion: batch/v1beta1, kind: CronJob}":              "apiVersion: current clusters do not serve CronJob as batch/v1beta1; use batch/v1",
		"{apiVersion: extensions/v1beta1, kind: Ingress}":         "use networking.k8s.io/v1",
		"{apiVersion: a/b/c, kind: X}":                            "apiVersion: must be a group and a version",
		"{apiVersion: kustomize.config.k8s.io/v1beta1, kind: K}":  "use the output of kustomize build",
		"{apiVersion: a.io/v1, kind: X, metadata: {title: x}}":    "metadata.title: ObjectMeta has no such field",
		"apiVersion: v1\nkind: List\nitems:\n- {kind: ConfigMap}": "app.yaml:4 (document 1): items[0].apiVersion: missing",
	} {
		set, err := loadText(manifest.Options{}, text)
		assert.Nil(t, set, text)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestEveryFaultIsReportedWithItsParts(t *testing.T) {
	_, err := loadText(manifest.Options{}, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndta: {}\n---\nb: 1")
	fault, ok := errors.AsType[*manifest.Error](err)
	require.True(t, ok)
	assert.Equal(t, &manifest.Error{
		Place: manifest.Place{File: "app.yaml", Document: 1, Line: 4}, Object: "ConfigMap a", Field: "dta",
		Message: "ConfigMap has no such field; did you mean data?",
	}, fault)
	assert.ErrorContains(t, err, "\napp.yaml:6 (document 2)")
}

func TestNamespaces(t *testing.T) {
	const text = `
{apiVersion: v1, kind: ConfigMap, metadata: {name: bare}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: placed, namespace: own}}
---
{apiVersion: shop.example.com/v1, kind: Order, metadata: {name: defined}}
---
{apiVersion: example.com/v1, kind: Issuer, metadata: {name: unknown}}
---
{apiVersion: example.com/v1, kind: ClusterIssuer, metadata: {name: wide}}
`
	for chosen, want := range map[string][]string{"": {"default", "own", "default", "", ""}, "shop": {"shop", "own", "shop", "shop", ""}} {
		set := mustLoad(t, manifest.Options{Namespace: chosen}, manifest.Files("testdata/crd.yaml"), manifest.Reader("", strings.NewReader(text)))
		var got []string
		for _, o := range set.Objects[1:] {
			got = append(got, o.Namespace)
		}
		assert.Equal(t, want, got)
		assert.Contains(t, noticesAbout(set, find(t, set, "Issuer", "unknown").String()), "CustomResourceDefinition is not in the input")
		assert.Contains(t, noticesAbout(set, find(t, set, "Order", "defined").String()), "apply orders.shop.example.com first")
	}
	_, err := loadText(manifest.Options{Namespace: "My Shop"}, text)
	assert.ErrorContains(t, err, `"My Shop" is not a namespace's name`)
}

func TestImportAndWait(t *testing.T) {
	set := mustLoad(t, manifest.Options{Import: true, Wait: true}, manifest.Files("testdata"))
	assert.Equal(t, "shop/web", find(t, set, "Deployment", "web").ImportID)
	assert.Equal(t, "shop:all", find(t, set, "ClusterRole", "shop:all").ImportID)
	assert.Equal(t, "apiVersion=shop.example.com/v1,kind=Order,namespace=default,name=first", find(t, set, "Order", "first").ImportID)
	assert.Empty(t, find(t, set, "ServiceAccount", "default").ImportID)
	assert.Nil(t, at(find(t, set, "Deployment", "web"), "wait_for_rollout"))
	assert.Contains(t, noticesAbout(set, "Deployment shop/web"), "restarts the pods")
	assert.Contains(t, noticesAbout(set, "Job shop/migrate"), "would delete and recreate it")
}

func TestImportWarnsOfWhatTheControlPlaneMaintains(t *testing.T) {
	const notice = "the control plane maintains it, and once it is imported a plain destroy will try to delete it; take it out of the input"
	const slice = "apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4"
	for text, want := range map[string]bool{
		"{apiVersion: v1, kind: Service, metadata: {name: kubernetes}}":                          true,
		"{apiVersion: v1, kind: Endpoints, metadata: {name: kubernetes, namespace: default}}":    true,
		"{" + slice + ", metadata: {name: kubernetes}}":                                          true,
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, namespace: shop}}": true,
		"{apiVersion: v1, kind: Namespace, metadata: {name: default}}":                           true,
		"{apiVersion: v1, kind: Namespace, metadata: {name: kube-system}}":                       true,
		"{apiVersion: v1, kind: Namespace, metadata: {name: kube-public}}":                       true,
		"{apiVersion: v1, kind: Namespace, metadata: {name: kube-node-lease}}":                   true,
		"{apiVersion: v1, kind: Namespace, metadata: {name: shop}}":                              false,
		"{apiVersion: v1, kind: Service, metadata: {name: kubernetes, namespace: shop}}":         false,
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: kubernetes}}":                        false,
		"{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: kubernetes}}":      false,
	} {
		for _, adopt := range []bool{true, false} {
			set, err := loadText(manifest.Options{Import: adopt}, text)
			require.NoError(t, err)
			warned := slices.ContainsFunc(set.Notices, func(n manifest.Notice) bool { return n.Message == notice })
			assert.Equal(t, want && adopt, warned, "%s with Import: %t", text, adopt)
		}
	}
}

func TestNotices(t *testing.T) {
	for text, want := range map[string]string{
		"{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter2}}":             "Secret default/s: its values are now in source code",
		"{apiVersion: v1, kind: Namespace, metadata: {name: kube-system}}":                          "Terraform cannot create it",
		"{apiVersion: v1, kind: Service, metadata: {name: s, uid: u}, spec: {clusterIP: 10.0.0.9}}": "spec.clusterIP: left out",
	} {
		set, err := loadText(manifest.Options{}, text)
		require.NoError(t, err)
		require.Len(t, set.Notices, 1, text)
		assert.Contains(t, set.Notices[0].String(), want)
	}
}

func TestWhatAdmissionAddsToAPodIsDropped(t *testing.T) {
	const written = `
apiVersion: v1
kind: Pod
metadata: {name: p}
spec:
  serviceAccountName: default
  containers: [{name: c, image: i}]
`
	const exported = `
apiVersion: v1
kind: Pod
metadata: {name: p, namespace: default, uid: u, resourceVersion: "7", creationTimestamp: "2025-01-01T00:00:00Z"}
spec:
  serviceAccount: default
  serviceAccountName: default
  nodeName: one
  priority: 0
  tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}]
  containers: [{name: c, image: i, volumeMounts: [{name: kube-api-access-x7k2p, mountPath: /var/run/secrets}]}]
  volumes: [{name: kube-api-access-x7k2p, projected: {sources: [{serviceAccountToken: {path: token}}]}}]
status: {phase: Running, fromANewerServer: true}
`
	want := mustLoad(t, manifest.Options{}, manifest.Reader("", strings.NewReader(written)))
	got := mustLoad(t, manifest.Options{}, manifest.Reader("", strings.NewReader(exported)))
	assert.Equal(t, want.Objects[0].Config, got.Objects[0].Config)
}

func TestWhatOnlyTheTypedResourceRefusesFallsBack(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {generateName: probe-}, spec: {containers: [{name: %s, image: i}]}}"
	set := loadDocuments(t, fmt.Sprintf(pod, "c"))
	assert.Regexp(t, "^probe-[0-9a-f]{5}$", at(set.Objects[0], "manifest.metadata.name"))
	assert.NoError(t, set.Objects[0].Config.Validate())
	assert.Contains(t, noticesAbout(set, "Pod default/probe-"), "in kubernetes_pod_v1, this is required, since the provider cannot find a Pod")

	assert.Equal(t, "kubernetes_pod_v1", loadDocuments(t, fmt.Sprintf(pod, "Invalid")).Objects[0].Type, "a program may still mend the typed config")
}
