package rules_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/networkpolicyv1"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

func manifestOf(t *testing.T, text string) *untyped.ManifestConfig {
	t.Helper()
	var body map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &body))
	return &untyped.ManifestConfig{Manifest: body}
}

const webDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: %s}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostUsers: false
      containers: [%s]`

func TestAFindingInAManifestHasItsPathAndTheAPIsNames(t *testing.T) {
	const container = `Manifest["spec"]["template"]["spec"]["containers"][0]`
	for _, c := range []struct{ selected, container, want string }{
		{"web", `{name: Main, image: a}`, container + `["name"] "Main" is not a DNS label.`},
		{"web", `{name: a}`, container + `["image"] is required.`},
		{"web", `{name: a, image: a, ports: [{name: http}]}`, container + `["ports"][0]["containerPort"] is required.`},
		{"web", `{name: a, image: a, livenessProbe: {tcpSocket: {port: 70000}}}`, container + `["livenessProbe"]["tcpSocket"]["port"] 70000 is neither`},
		{"web", `{name: a, image: a, livenessProbe: {}}`, `Set one of exec, httpGet, tcpSocket, grpc.`},
		{"web", `{name: a, image: a, volumeMounts: [{name: a, mountPath: /a}]}`, `Declare it in the pod's volumes list.`},
		{"web", `{name: a, image: a, imagePullPolicey: Never}`, `Did you mean "imagePullPolicy"?`},
		{"db", `{name: a, image: a}`, `Put the same key and value in template.metadata.labels.`},
	} {
		assert.ErrorContains(t, manifestOf(t, fmt.Sprintf(webDeployment, c.selected, c.container)).Validate(), c.want)
	}
}

func TestAManifestOfACustomKindIsNotReadAsABuiltInOne(t *testing.T) {
	assert.Empty(t, problemsOf(manifestOf(t, `{apiVersion: serving.example.com/v1, kind: Service, metadata: {name: a}, spec: {ports: 1}}`)))
}

func TestAProblemInAManifestShowsNoSecretValue(t *testing.T) {
	for _, entries := range []string{
		`data: {a: hunter2!}`, `stringData: {a/b: hunter2}`, `stringdata: hunter2`, `data: hunter2`, `stringData: {a: "${hunter2"}`, `stringData: {.dockerconfigjson: hunter2}`,
	} {
		problems := problemsOf(manifestOf(t, `{apiVersion: v1, kind: Secret, type: kubernetes.io/dockerconfigjson, metadata: {name: a, namespace: a}, `+entries+`}`))
		assert.NotEmpty(t, problems, entries)
		assert.NotContains(t, fmt.Sprint(problems), "hunter2")
	}
}

func TestAPolicyReadsAManifestAsTypedBlocks(t *testing.T) {
	config := manifestOf(t, fmt.Sprintf(webDeployment, "web", `{name: a, image: "docker.io/a:${var.tag}", args: "${var.args}", ports: [{containerPort: 80}]}`))
	var deployment *deploymentv1.DeploymentV1Config
	var places []string
	policy := &check.Rule{Name: "policy", Check: func(object *tree.Node, _ *check.Reporter) {
		paths := []string{"Image", "Port[0].ContainerPort", `Resources.Limits["cpu"]`}
		if whole, ok := tree.As[*deploymentv1.DeploymentV1Config](object); ok {
			deployment, paths = whole, []string{"Spec.Strategy.Type", "WaitForRollout"}
		} else if _, ok := tree.As[*podspec.Container](object); !ok {
			return
		}
		for _, path := range paths {
			at, err := object.Follow(path)
			require.NoError(t, err)
			if !at.IsUnknown() {
				places = append(places, at.Where())
			}
		}
	}}
	assert.Empty(t, judge(tree.Build(config), inspect.Setting{Value: policy}))

	const container = `Manifest["spec"]["template"]["spec"]["containers"][0]`
	assert.Equal(t, []string{`Manifest["spec"]["strategy"]["type"]`, container + `["ports"][0]["containerPort"]`, container + `["resources"]["limits"]["cpu"]`}, places)
	require.NotNil(t, deployment)
	assert.Equal(t, "2", *deployment.Spec.Replicas)
	main := deployment.Spec.Template.Spec.Container[0]
	_, known := tf.Known(main.Image)
	assert.False(t, known)
	assert.Equal(t, map[string]any{
		"name": "a", "image": "docker.io/a:${var.tag}", "args": "${var.args}", "port": []any{map[string]any{"container_port": 80.0}},
	}, main.ToTerraform())
}

// findingsIn returns the findings on each object of a file in testdata, as convert loads it.
func findingsIn(t *testing.T, file string) (findings [][]diag.Finding) {
	t.Helper()
	set, err := manifest.Load(manifest.Options{}, manifest.Files("testdata/"+file))
	require.NoError(t, err)
	require.NotEmpty(t, set.Objects)
	for _, object := range set.Objects {
		findings = append(findings, problemsOf(object.Config))
	}
	return findings
}

func TestLoadedObjectsThatCannotWorkGetErrors(t *testing.T) {
	for _, findings := range findingsIn(t, "refused.yaml") {
		assert.NotEmpty(t, diag.Only(diag.Error, findings))
	}
}

func TestLoadedObjectsThatNeverSettleGetFindings(t *testing.T) {
	for _, findings := range findingsIn(t, "never-settles.yaml") {
		t.Log(findings)
		assert.NotEmpty(t, findings)
	}
}

func TestARemedySaysWhatARequiredFieldTakes(t *testing.T) {
	assert.ErrorContains(t, (&rbac.RoleRef{Kind: s("Role"), Name: s("a")}).Validate(), `ApiGroup is required. Set it to "rbac.authorization.k8s.io".`)
	policy := &networkpolicyv1.NetworkPolicyV1Config{Metadata: &meta.Metadata{Name: s("a")}, Spec: &networkpolicyv1.NetworkPolicyV1Spec{PolicyTypes: tf.List("Ingress")}}
	assert.ErrorContains(t, policy.Validate(), "PodSelector is required. Set it. An empty block will do")
	policy.Spec.PodSelector = &meta.LabelSelector{}
	assert.NoError(t, policy.Validate())
}
