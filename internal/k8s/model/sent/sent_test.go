package sent_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
)

func config(t testing.TB, resourceType, text string) *tree.Node {
	var body map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &body))
	return tree.FromJSON(body, fields.ResourceOf("kubernetes_"+resourceType).Root().Config)
}

func declare(t *testing.T, resourceType, text string, ignoreChanges ...string) *model.Declaration {
	d := sent.Declare(&inspect.Resource{IgnoreChanges: ignoreChanges}, config(t, resourceType, text))
	require.NotNil(t, d)
	return d
}

func at(value any, path ...any) any {
	for _, step := range path {
		if name, isName := step.(string); isName {
			value = value.(map[string]any)[name]
		} else {
			value = value.([]any)[step.(int)]
		}
	}
	return value
}

func assertYAML(t *testing.T, expected string, value any) {
	t.Helper()
	actual, err := json.Marshal(value)
	require.NoError(t, err)
	assert.YAMLEq(t, expected, string(actual))
}

const cronJob = `
metadata: {name: report, labels: {app: report}}
spec:
  schedule: "0 * * * *"
  starting_deadline_seconds: 0
  job_template:
    metadata: {}
    spec:
      backoff_limit_per_index: 2
      template:
        metadata: {}
        spec:
          container:
            name: main
            image: "report:${var.tag}"
            env: [{name: A, value: "$${HOME}"}]
            resources: {limits: {cpu: 1}}
            security_context: {run_as_user: "1000"}
          volume: [{name: v, secret: {secret_name: s, default_mode: "0400"}}]
`

func TestDefaultsZerosAndDroppedValues(t *testing.T) {
	assertYAML(t, `
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, namespace: default, labels: {app: report}}
spec:
  schedule: "0 * * * *"
  concurrencyPolicy: Allow
  failedJobsHistoryLimit: 1
  successfulJobsHistoryLimit: 3
  suspend: false
  jobTemplate:
    metadata: {}
    spec:
      backoffLimit: 6
      completions: 1
      parallelism: 1
      manualSelector: false
      template:
        metadata: {}
        spec:
          automountServiceAccountToken: true
          dnsPolicy: ClusterFirst
          enableServiceLinks: true
          restartPolicy: Never
          shareProcessNamespace: false
          terminationGracePeriodSeconds: 30
          containers:
          - name: main
            image: {Template: "report:${var.tag}", Spread: false, Sensitive: false}
            env: [{name: A, value: "${HOME}"}]
            resources: {limits: {cpu: "1"}}
            terminationMessagePath: /dev/termination-log
            securityContext: {allowPrivilegeEscalation: true, privileged: false, readOnlyRootFilesystem: false, runAsNonRoot: false, runAsUser: 1000}
          volumes: [{name: v, secret: {secretName: s, defaultMode: 256, optional: false}}]
`, declare(t, "cron_job_v1", cronJob).Body.Data())
}

func TestUnknownValues(t *testing.T) {
	service := declare(t, "service", `
metadata: {name: web, labels: {"${var.key}": x, app: web}}
spec:
  type: ${var.type}
  selector: ${var.selector}
  dynamic: {port: {for_each: "${var.ports}", content: {port: "${port.value}"}}}
  port: [{port: 80}]`).Body.Data()
	assert.Equal(t, map[string]any{"app": "web", tree.UnknownKey: tree.Unknown{}}, at(service, "metadata", "labels"))
	assert.Equal(t, tree.Unknown{Template: "${var.selector}"}, at(service, "spec", "selector"))
	assert.Equal(t, tree.Unknown{}, at(service, "spec", "allocateLoadBalancerNodePorts"), "it is sent only for some types")
	assert.Equal(t, []any{tree.Unknown{Template: "${var.ports}", Spread: true}, map[string]any{"port": 80.0, "protocol": "TCP"}}, at(service, "spec", "ports"))

	secret := declare(t, "secret_v1", `{metadata: {name: s}, data: {password: "${upper(\"hunter2\")}"}}`).Body.Data()
	assert.Equal(t, tree.Unknown{Sensitive: true}, at(secret, "stringData", "password"))

	assert.Equal(t, tree.Unknown{}, declare(t, "manifest", `manifest: ${yamldecode(var.text)}`).Body.Lookup("kind").Data())
}

func TestLocate(t *testing.T) {
	locate := func(d *model.Declaration, path ...any) string {
		return d.Body.Descend(path...).Where()
	}
	pod := declare(t, "pod_v1", `
metadata: {name: p}
spec:
  container: {name: c, env: [{}, {name: A}], liveness_probe: {tcp_socket: {port: http}}}
  volume: {name: v, projected: {sources: {config_map: [{name: a}, {name: b}], secret: {name: s}}}}`)
	assert.Equal(t, `Metadata.Labels["a.b"]`, locate(pod, "metadata", "labels", "a.b"))
	assert.Equal(t, "Spec.Container[0].Env[1].Name", locate(pod, "spec", "containers", 0, "env", 0, "name"))
	assert.Equal(t, "Spec.Container[0].LivenessProbe.TcpSocket[0].Port", locate(pod, "spec", "containers", 0, "livenessProbe", "tcpSocket", "port"))
	assert.Equal(t, "b", at(pod.Body.Data(), "spec", "volumes", 0, "projected", "sources", 2, "configMap", "name"))
	assert.Equal(t, "Spec.Volume[0].Projected[0].Sources[0].ConfigMap[1].Name", locate(pod, "spec", "volumes", 0, "projected", "sources", 2, "configMap", "name"))
	assert.Equal(t, "Spec", locate(pod, "spec", "hostUsers"))

	volume := declare(t, "persistent_volume_v1", `spec: {persistent_volume_source: {nfs: {path: /}}}`)
	assert.Equal(t, "Spec[0].PersistentVolumeSource.Nfs.Path", locate(volume, "spec", "nfs", "path"))

	role := declare(t, "role_v1", `rule: {verbs: [get, list, watch, get]}`)
	assert.Equal(t, []any{"list", "watch", "get"}, at(role.Body.Data(), "rules", 0, "verbs"))
	assert.Equal(t, "Rule[0].Verbs[0]", locate(role, "rules", 0, "verbs", 2))

	secret := declare(t, "secret_v1", `{data: {a: b}, data_wo: {c: d}, data_wo_revision: 1}`)
	assert.Equal(t, map[string]any{"c": "d"}, secret.Body.Lookup("stringData").Data())
	assert.Equal(t, `DataWo["c"]`, locate(secret, "stringData", "c"))

	assert.Equal(t, `Manifest["spec"]["ports"][1]`, locate(declare(t, "manifest", `manifest: {}`), "spec", "ports", 1))
}

func TestAManifestGetsTheTypesOfItsKind(t *testing.T) {
	assertYAML(t, `{apiVersion: v1, kind: Service, metadata: {labels: {a: "1"}}, spec: {ports: [{port: 80, targetPort: 8080}], further: "1"}}`, declare(t, "manifest",
		`manifest: {apiVersion: v1, kind: Service, metadata: {labels: {a: 1}}, spec: {type: null, ports: [{port: "80", targetPort: "8080"}], further: "1"}}`).Body.Data())
}

func TestTheUnversionedAutoscalerChoosesItsAPI(t *testing.T) {
	assert.Equal(t, "autoscaling/v1", declare(t, "horizontal_pod_autoscaler", `spec: {max_replicas: 2}`).Body.Lookup("apiVersion").Data())
	withMetric := declare(t, "horizontal_pod_autoscaler", `spec: {metric: {type: Pods}}`).Body.Data()
	assert.Equal(t, "autoscaling/v2beta2", at(withMetric, "apiVersion"))
	assert.Equal(t, "Pods", at(withMetric, "spec", "metrics", 0, "type"))
}

func TestWaitsAndIgnored(t *testing.T) {
	deployment := declare(t, "deployment_v1", `{}`, "spec[0].replicas", `metadata[0].labels["team"]`, "wait_for_rollout", "all")
	assert.True(t, deployment.Waits)
	assert.Equal(t, [][]string{{"spec", "replicas"}, {"metadata", "labels", "team"}, nil}, deployment.Ignored)
	assert.False(t, declare(t, "job_v1", `wait_for_completion: false`).Waits)
	assert.True(t, declare(t, "pod_v1", `{}`).Waits)
	assert.False(t, declare(t, "pod_v1", `target_state: [Pending]`).Waits)
	assert.Equal(t, [][]string{{"spec", "replicas"}}, declare(t, "manifest", `computed_fields: [spec.replicas]`).Ignored)
}

func TestPatches(t *testing.T) {
	var all []*model.Declaration
	add := func(resourceType, text string) *model.Declaration {
		all = append(all, declare(t, resourceType, text))
		return all[len(all)-1]
	}
	settings := add("config_map_v1", `{metadata: {name: settings}, data: {a: "1"}}`)
	secret := add("secret_v1", `metadata: {name: keys}`)
	namespace := add("namespace_v1", `metadata: {name: shop}`)
	job := add("cron_job_v1", cronJob)
	add("config_map_v1_data", `{metadata: {name: settings}, data: {b: "2"}}`)
	add("config_map_v1_data", `{metadata: {name: settings, namespace: other}, data: {c: "3"}}`)
	add("secret_v1_data", `{metadata: {name: "${var.name}"}, data: {c: "3"}}`)
	add("labels", `{api_version: v1, kind: Namespace, metadata: {name: shop}, labels: {team: a}}`)
	add("env", `{api_version: batch/v1, kind: CronJob, metadata: {name: report}, container: main, env: [{name: A, value: a}, {name: B, value: b}]}`)
	add("token_request_v1", `metadata: {name: a}`)

	_, patches := model.Merge(all)
	assert.Len(t, patches, 2)
	assert.Nil(t, secret.Body.Lookup("stringData").Data())

	assert.Len(t, model.MergeForRules(all), 4)
	assertYAML(t, `{a: "1", b: "2"}`, settings.Body.Lookup("data").Data())
	assertYAML(t, `{team: a}`, at(namespace.Body.Data(), "metadata", "labels"))
	assertYAML(t, `[{name: A, value: a}, {name: B, value: b}]`, at(job.Body.Data(), "spec", "jobTemplate", "spec", "template", "spec", "containers", 0, "env"))
	assert.Equal(t, map[string]any{tree.UnknownKey: tree.Unknown{}}, secret.Body.Lookup("stringData").Data())
}

func BenchmarkCronJob(b *testing.B) {
	root := config(b, "cron_job_v1", cronJob)
	b.ReportAllocs()
	for b.Loop() {
		sent.Body(root)
	}
}
