package deploy

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// These cases mostly plan, so they take their turns.
func TestEditsOnANode(t *testing.T) {
	b := newBed(t)
	for name, run := range map[string]func(*user){
		"values": valuesThatWouldStayGo, "kube": kubesOwnEditsKeepTheirUIDs, "refusals": whatCannotChangeIsRefused, "grown": aClaimGrows, "ordered": aWriteKeepsItsPlace,
		"versions": aKindGetsANewVersion, "shapes": aKindChangesItsShape, "others": whatOthersWriteStays, "plain": aPlainApplyLeavesOthersAlone,
		"taken": aDeletionNamesWhatItTakes, "renamed": anAddressChanges, "split": anAppIsAdoptedAndSplit, "cut": aMoveIsCutOff, "two": twoClustersHaveTheSameNames,
		"selector": aWorkloadIsAdoptedIntoKube, "imported": importedAndUntyped, "owned": whatIsOwnedIsNotAdopted, "helm": aReleaseIsAdopted,
		"routed": aHostAlwaysHasARoute,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(b.newUser(t, name))
		})
	}
}

// stack gives a stack of the program some YAML, with the namespace in place of NS.
func (u *user) stack(id string, documents ...string) *user {
	u.write(filepath.Join("stacks", id+".yaml"), strings.ReplaceAll(strings.Join(documents, "\n---\n"), "NS", u.namespace))
	return u.set("CASE=yaml")
}

func (u *user) get(object, path string) string {
	u.Helper()
	return u.kubectl("get", object, "-o", "jsonpath={"+path+"}")
}

// settles sees to it that there is nothing left to do.
func (u *user) settles() {
	u.Helper()
	u.contains(u.exits(0, "deploy"), "No changes.")
}

// versions returns those of the objects of some kinds, which change with any write.
func (u *user) versions(kinds string) string {
	return u.get(kinds, "range .items[*]}{.metadata.name} {.metadata.uid} {.metadata.generation} {.data}{end")
}

const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: NS}}"

// workload returns a Deployment or the like with no pods, and with more in its spec, its pod and its container.
func workload(kind, name, spec, pod, container string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {%s selector: {matchLabels: {app: %[2]s}}, template: {metadata: {labels: {app: %[2]s}},
  spec: {%[4]s terminationGracePeriodSeconds: 1, containers: [{%s name: app, image: "local.test/busybox:user", command: [httpd, -f, -p, "8080", -h, /]}]}}}}`, kind, name, spec, pod, container)
}

func job(name, labels, run string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s}, spec: {template: {metadata: {labels: {%s}},
  spec: {restartPolicy: Never, containers: [{name: app, image: "local.test/busybox:user", command: [echo, %q]}]}}}}`, name, labels, run)
}

const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: admin}}"

func valuesThatWouldStayGo(u *user) {
	role := `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: NS}%s}`
	secret := `{apiVersion: v1, kind: Secret, metadata: {name: login}%s}`
	binding := `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: read}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view},
  subjects: [%s {kind: Group, name: staff, apiGroup: rbac.authorization.k8s.io}]}`
	claim := `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: files%s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
	const pod, limit, none = "serviceAccountName: admin, imagePullSecrets: [{name: registry}], nodeName: elsewhere,", "resources: {limits: {cpu: 1}},", "replicas: 0,"
	u.set("UNTYPED=Deployment/untyped Job/untyped").stack("main", namespace, account,
		workload("Deployment", "typed", none, pod, limit), workload("Deployment", "untyped", none, pod, limit), workload("Deployment", "form", none, "", ""),
		workload("Deployment", "back", none, "", "lifecycle: {preStop: {sleep: {seconds: 1}}},"), workload("StatefulSet", "db", none+"serviceName: db,", "", ""),
		fmt.Sprintf(role, `, rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]`), fmt.Sprintf(secret, ", stringData: {password: planted-marker}"),
		fmt.Sprintf(binding, ""), fmt.Sprintf(claim, ""), job("typed", "a: b", "1"), job("untyped", "a: b", "1")).deploys()
	const kept = "deployments,statefulsets,secrets,rolebindings,pvc"
	before, jobs, roleUID := u.uids(kept), u.uids("jobs"), u.get("clusterrole/values", ".metadata.uid")

	u.stack("main", namespace, account,
		workload("Deployment", "typed", none, "", ""), workload("Deployment", "untyped", none+"strategy: {type: Recreate},", "", ""),
		workload("Deployment", "form", none, "", "lifecycle: {preStop: {sleep: {seconds: 1}}},"), workload("Deployment", "back", none, "", ""),
		workload("StatefulSet", "db", none+"serviceName: db, revisionHistoryLimit: 3, updateStrategy: {type: OnDelete},", "", ""),
		fmt.Sprintf(role, ""), fmt.Sprintf(secret, ""), fmt.Sprintf(binding, "{kind: ServiceAccount, name: admin},"), fmt.Sprintf(claim, ", finalizers: [example.com/keep]"),
		job("typed", "a: b, c: d", "1"), job("untyped", "a: b", "2"))
	unapproved := u.versions(kept)
	shown := u.exits(1, "deploy")
	assert.Equal(u, unapproved, u.versions(kept))
	u.contains(shown, `- spec.template.spec.serviceAccountName: "admin"`, "- data.password: (sensitive)", "- rules[0]: ")
	assert.Regexp(u, `PersistentVolumeClaim values/files +moved +kubernetes_persistent_volume_claim_v1\.\S+ -> kubernetes_manifest\.`, shown)
	assert.Regexp(u, `Job values/untyped +runs again`, shown)

	u.deploys()
	assert.Equal(u, before, u.uids(kept))
	assert.Equal(u, roleUID, u.get("clusterrole/values", ".metadata.uid"))
	for name, uid := range u.uids("jobs") {
		assert.NotEqual(u, jobs[name], uid, name)
	}
	for _, name := range []string{"typed", "untyped", "back"} {
		assert.NotRegexp(u, "admin|registry|elsewhere|cpu|sleep", u.get("deployment/"+name, ".spec"), name)
	}
	for _, row := range [][3]string{
		{"deployment/untyped", ".spec.strategy", `{"type":"Recreate"}`}, {"deployment/form", "..preStop.sleep.seconds", "1"}, {"clusterrole/values", ".rules[*]", ""},
		{"secret/login", ".data", ""}, {"rolebinding/read", ".subjects[*].kind", "ServiceAccount Group"}, {"job/typed", ".spec.template.metadata.labels.c", "d"},
		{"statefulset/db", ".spec.updateStrategy", `{"type":"OnDelete"}`}, {"pvc/files", ".metadata.finalizers[*]", "example.com/keep kubernetes.io/pvc-protection"},
	} {
		assert.ElementsMatch(u, strings.Fields(row[2]), strings.Fields(u.get(row[0], row[1])), row)
	}
	u.settles()
	u.contains(u.exits(0, "check"), "No changes.")
}

func kubesOwnEditsKeepTheirUIDs(u *user) {
	u.set("CASE=kube", "TF_VAR_password=planted-marker-1").deploys()
	const kept = "deployments,ingresses,secrets"
	before, roleUID := u.uids(kept), u.get("clusterrole/kube", ".metadata.uid")
	u.contains(u.set("STEP=2", "TF_VAR_password=planted-marker-2").fails(), "Secret NS/login has other values than the cluster, but the same revision", "Raise the revision.")
	assert.Equal(u, "nginx", u.get("ingress/web", ".spec.ingressClassName"))

	u.set("REVISED=1").deploys()
	assert.Equal(u, before, u.uids(kept))
	assert.Equal(u, roleUID, u.get("clusterrole/kube", ".metadata.uid"))
	assert.Equal(u, "cGxhbnRlZC1tYXJrZXItMg==", u.get("secret/login", ".data.password"))
	assert.Empty(u, u.get("ingress/web", ".spec.ingressClassName")+u.get("deployment/web", "..initContainers[0].restartPolicy")+u.get("clusterrole/kube", ".aggregationRule"))
	assert.Equal(u, "pods", u.get("clusterrole/kube", ".rules[*].resources[*]"))
	u.settles()
	state, err := u.terraform("state", "pull")
	require.NoError(u, err)
	assert.NotContains(u, state, marker)
}

func whatCannotChangeIsRefused(u *user) {
	service := `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {%s ports: [{port: 80}]}}`
	settings := `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: %q}}`
	agent := workload("DaemonSet", "agent", "", "nodeSelector: {none: here},", "")
	u.stack("main", namespace, agent, fmt.Sprintf(service, "clusterIP: None,"), fmt.Sprintf(settings, "1")).deploys()
	const kinds = "daemonsets,services,configmaps"
	before := u.versions(kinds)
	u.stack("main", namespace, strings.ReplaceAll(agent, "app: agent", "app: other"), fmt.Sprintf(service, ""), fmt.Sprintf(settings, "2"))
	u.contains(u.fails(), "DaemonSet NS/agent cannot change in place (spec.selector: field is immutable)", `selector: {"matchLabels":{"app":"agent"}}`,
		"a Service that was made headless stays so", "--allow replacement:kubernetes_service_v1.service_NS_web", "nothing has changed")
	assert.Equal(u, before, u.versions(kinds))

	u.deploys("--allow", "replacement")
	assert.Equal(u, "other", u.get("daemonset/agent", ".spec.selector.matchLabels.app"))
	assert.NotEqual(u, "None", u.get("service/web", ".spec.clusterIP"))
}

func aClaimGrows(u *user) {
	class := "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: grown}, provisioner: example.com/disk, allowVolumeExpansion: %t}"
	u.apply(fmt.Sprintf(class, false))
	u.addVolume("grown", "grown")
	u.set("CASE=grown", "STEP=1Gi").deploys()
	before, set := u.uids("pods,pvc"), u.uids("statefulsets")
	u.contains(u.set("STEP=2Gi").fails(), "StatefulSet NS/db has a claim that cannot grow: ", "Allow volume expansion")
	u.contains(u.set("STEP=500Mi").fails(), "[data-guard]")
	assert.Equal(u, set, u.uids("statefulsets"))

	u.apply(fmt.Sprintf(class, true))
	u.contains(u.set("STEP=2Gi").deploys(), "! its claim data-db-0 grows to 2Gi")
	assert.Equal(u, before, u.uids("pods,pvc"))
	assert.Equal(u, "2Gi 2Gi", u.get("pvc/data-db-0", ".spec.resources.requests.storage")+" "+u.get("statefulset/db", "..requests.storage"))
	u.settles()
	u.contains(u.set("STEP=1Gi").fails(), "[data-guard]")
}

func aWriteKeepsItsPlace(u *user) {
	u.set("CASE=ordered").deploys()
	u.set("STEP=crash").fails()
	assert.Equal(u, "old", u.get("deployment/web", ".spec.template.spec.hostname"), "it comes after the migration")
	u.set("STEP=mended").deploys()
	assert.Empty(u, u.get("deployment/web", ".spec.template.spec.hostname"))
	assert.Len(u, u.uids("replicasets"), 2, "no version ran that nobody wrote")
	u.settles()
}

// define installs a kind Knob, with a version for each schema of its spec. A version that starts with "-" is not served.
func (u *user) define(versions map[string]string) {
	var list []string
	names := slices.Sorted(maps.Keys(versions))
	for _, name := range names {
		version, isDropped := strings.CutPrefix(name, "-")
		schema := "properties: {spec: " + versions[name] + "}"
		if versions[name] == "" {
			schema = "x-kubernetes-preserve-unknown-fields: true"
		}
		list = append(list, fmt.Sprintf("{name: %s, served: %t, storage: %t, schema: {openAPIV3Schema: {type: object, %s}}}", version, !isDropped, version == "v1" || len(names) == 1, schema))
	}
	u.apply(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: knobs.%s.example.com},
  spec: {group: %[1]s.example.com, scope: Namespaced, names: {kind: Knob, plural: knobs}, versions: [%s]}}`, u.namespace, strings.Join(list, ", ")))
	u.kubectl("wait", "--for=jsonpath={.status.acceptedNames.kind}=Knob", "crd/"+u.knobs()) // Until then it has no conditions, on which a wait fails.
	u.kubectl("wait", "--for=condition=established", "crd/"+u.knobs())
}

func (u *user) knobs() string { return "knobs." + u.namespace + ".example.com" }

func knob(version, metadata, spec string) string {
	return fmt.Sprintf("{apiVersion: NS.example.com/%s, kind: Knob, metadata: {namespace: NS, %s}, spec: %s}", version, metadata, spec)
}

const sized = "{type: object, properties: {size: {type: integer}}}"

func aKindGetsANewVersion(u *user) {
	const coloured = "{type: object, properties: {size: {type: integer}, colour: {type: string}}}"
	u.define(map[string]string{"v1beta1": sized})
	u.stack("main", namespace, knob("v1beta1", "name: a", "{size: 1}"), knob("v1beta1", "name: late", "{size: 1}")).deploys()
	before := u.uids(u.knobs())

	u.define(map[string]string{"v1beta1": sized, "v1": coloured})
	printed := u.stack("main", namespace, knob("v1", "name: a", "{size: 2, colour: red}"), knob("v1beta1", "name: late", "{size: 1}")).deploys()
	assert.Regexp(u, `Knob versions/a +moved`, printed)
	assert.JSONEq(u, `{"colour":"red","size":2}`, u.get(u.knobs()+"/a", ".spec"))

	u.define(map[string]string{"-v1beta1": sized, "v1": coloured})
	u.stack("main", namespace, knob("v1", "name: a", "{size: 2}"), knob("v1", "name: late", "{colour: blue}")).deploys()
	assert.Equal(u, "2 blue", u.get(u.knobs(), ".items[*].spec.*"))
	assert.Equal(u, before, u.uids(u.knobs()))
	u.contains(u.exits(0, "check"), "No changes.")
}

func aKindChangesItsShape(u *user) {
	testbed.Long(u)
	const sources = "{type: object, properties: {sources: {type: array, items: {type: object, properties: {url: {type: string}%s}}}}}"
	u.define(map[string]string{"v1": fmt.Sprintf(sources, "")})
	u.stack("main", namespace, knob("v1", "name: a", "{sources: [{url: a}, {url: b}]}")).deploys()
	before := u.uids(u.knobs())
	becomes := func(spec string) {
		u.Helper()
		u.stack("main", namespace, knob("v1", "name: a", spec)).deploys()
		assert.JSONEq(u, spec, u.get(u.knobs()+"/a", ".spec"))
		assert.Equal(u, before, u.uids(u.knobs()))
	}
	u.define(map[string]string{"v1": fmt.Sprintf(sources, ", values: {type: object, x-kubernetes-preserve-unknown-fields: true}")})
	becomes(`{"sources": [{"url": "a", "values": {"x": 1}}, {"url": "b"}, {"url": "c", "values": {"z": ["q"]}}]}`)
	u.settles()

	u.define(map[string]string{"v1": ""})
	becomes(`{"size": 1}`)
	u.kubectl("patch", u.knobs()+"/a", "--type=merge", "--field-manager=operator", "-p", `{"metadata": {"finalizers": ["example.com/theirs"]}}`)
	becomes(`{"sizes": [1, "two"]}`)
	assert.Equal(u, "example.com/theirs", u.get(u.knobs()+"/a", ".metadata.finalizers[*]"))
	u.settles()
}

func aDeletionNamesWhatItTakes(u *user) {
	definition := `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: dials.NS.example.com}, spec: {group: NS.example.com, scope: Namespaced,
  names: {kind: Dial, plural: dials}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	spare := "{apiVersion: v1, kind: Namespace, metadata: {name: NS-spare}}"
	u.define(map[string]string{"v1": sized})
	u.stack("main", namespace, spare, definition, knob("v1", "name: db", "{size: 1}")).deploys()
	claim := "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s, ownerReferences: [%s]}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
	u.apply(fmt.Sprintf(claim, "db-1", fmt.Sprintf("{apiVersion: taken.example.com/v1, kind: Knob, name: db, uid: %s}", u.get(u.knobs()+"/db", ".metadata.uid"))) +
		"\n---\n{apiVersion: taken.example.com/v1, kind: Dial, metadata: {name: theirs}}")
	u.write("spare.yaml", fmt.Sprintf(claim, "stray", ""))
	u.Kubectl(u, "apply", "--namespace=taken-spare", "-f", filepath.Join(u.dir, "spare.yaml"))

	state, err := u.terraform("state", "list")
	require.NoError(u, err)
	addresses := slices.DeleteFunc(strings.Fields(state), func(address string) bool {
		return !strings.HasPrefix(address, "kubernetes_") || !strings.Contains(address, "spare") && !strings.Contains(address, "dials")
	})
	u.set("MAY_GO="+strings.Join(addresses, " ")).stack("main", namespace)
	for _, printed := range []string{u.fails(), u.exits(1, "check", "--server")} {
		u.contains(printed, "Knob NS/db is deleted, and with it the claims that it owns: PersistentVolumeClaim NS/db-1", "PersistentVolumeClaim NS-spare/stray", "Dial NS/theirs")
		assert.Equal(u, 3, strings.Count(printed, "[data-loss]"))
	}
	assert.Len(u, u.uids(u.knobs()), 1)
}
