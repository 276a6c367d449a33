package convert_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

func TestFindingsSpeakOfTheYAML(t *testing.T) {
	set, err := manifest.Load(manifest.Options{}, manifest.Files("testdata/mistakes.yaml"))
	require.NoError(t, err)
	var got []string
	for _, f := range set.Check(manifest.CheckOptions{}) {
		assert.NotContains(t, f.Error(), "hunter2")
		got = append(got, summary(f))
	}
	// The Secret has an error, so the key that it lacks is not reported.
	assert.Equal(t, []string{
		`5 error data-key stringData["bad key"]`,
		"21 error account-token spec.template.spec.automountServiceAccountToken",
		"22 warning missing-object spec.template.spec.serviceAccount",
		"31 error missing-key spec.template.spec.containers[0].env[0].valueFrom.configMapKeyRef.key",
		"43 error privilege-escalation spec.containers[0].securityContext.privileged",
	}, got)
}

func TestWhatTheProviderMendsGetsAWarning(t *testing.T) {
	set, err := manifest.Load(manifest.Options{}, manifest.Reader("app.yaml", strings.NewReader(`
{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {template: {spec: {containers: [{name: main, image: once}]}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec: {rules: [{http: {paths: [{path: /, backend: {service: {name: web, port: {number: 80}}}}]}}]}`)))
	require.NoError(t, err)
	var got []string
	for _, f := range set.Check(manifest.CheckOptions{}) {
		got = append(got, summary(f))
	}
	assert.Equal(t, []string{"2 warning job-restart-policy spec.template.spec.restartPolicy", "7 warning ingress-path spec.rules[0].http.paths[0].pathType"}, got)
}

func summary(p *tf.Problem) string {
	line, severity := lineOfSource.FindStringSubmatch(p.Source)[1], "error"
	if p.Warning {
		severity = "warning"
	}
	return fmt.Sprint(line, " ", severity, " ", p.Rule, " ", p.Field)
}

var lineOfSource = regexp.MustCompile(`\.yaml:(\d+)`)

func TestARestrictedPodStaysRestricted(t *testing.T) {
	set, err := manifest.Load(manifest.Options{}, manifest.Reader("app.yaml", strings.NewReader(`
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec:
  securityContext: {seccompProfile: {type: RuntimeDefault}}
  containers: [{name: main, image: web, securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]`)))
	require.NoError(t, err)
	assert.Empty(t, set.Check(manifest.CheckOptions{}))
}

func TestRealInstallsGetNoFinding(t *testing.T) {
	overlays, err := filepath.Glob(testbed.Shared(t, "kustomize", "metrics-server", "overlays") + "/*")
	require.NoError(t, err)
	require.NotEmpty(t, overlays)
	for _, overlay := range overlays {
		built := testbed.Run(t, testbed.Command(t, "", "kubectl", "kustomize", overlay))
		// One overlay is for clusters from before 1.21.
		set, err := manifest.Load(manifest.Options{}, manifest.Reader(overlay, strings.NewReader(strings.ReplaceAll(built, "policy/v1beta1", "policy/v1"))))
		require.NoError(t, err)
		assert.Empty(t, set.Check(manifest.CheckOptions{}))
	}
}

func TestPublicManifestsGetNoFinding(t *testing.T) {
	paths, err := filepath.Glob(testbed.Shared(t, "manifests") + "/*.yaml")
	require.NoError(t, err)
	loaded := 0
	for _, path := range paths {
		if set, err := manifest.Load(manifest.Options{}, manifest.Files(path, publicAccounts)); err == nil {
			loaded++
			assert.Empty(t, set.Check(manifest.CheckOptions{}))
		}
	}
	assert.GreaterOrEqual(t, loaded, len(paths)-1, "one has a misplaced field")
}

func TestAValueThatTheTypedResourceWouldLoseGetsAManifest(t *testing.T) {
	set := load(t, manifest.Options{}, sampleOf(t, `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {minReadySeconds: 3,
  selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "db:1"}]}}}}`))
	assert.Empty(t, set.Check(manifest.CheckOptions{}))
	assert.Equal(t, "kubernetes_manifest", set.Objects[0].Type)
}

func errorsOf(set *manifest.Set) tf.Problems {
	return slices.DeleteFunc(set.Check(manifest.CheckOptions{}), func(p *tf.Problem) bool { return p.Warning })
}

func TestSettingsHoldForYAML(t *testing.T) {
	set, err := manifest.Load(manifest.Options{}, manifest.Files("testdata/mistakes.yaml"))
	require.NoError(t, err)
	var rules []string
	for _, p := range set.Check(manifest.CheckOptions{Disable: []string{"missing-object", "account-token", "privilege-escalation", "missing-ky"}}) {
		rules = append(rules, p.Rule)
	}
	assert.Equal(t, []string{"rule-name", "data-key", "missing-key"}, rules)
}

func TestANameReachesNoTerminalUnquoted(t *testing.T) {
	set, err := manifest.Load(manifest.Options{}, manifest.Reader("app.yaml", strings.NewReader(`{apiVersion: v1, kind: ConfigMap, metadata: {name: "a\e[2J\nb"}}`)))
	require.NoError(t, err)
	problems := errorsOf(set)
	require.Len(t, problems, 1)
	assert.NotRegexp(t, `[\x1b\n]`, problems[0].Error())
	assert.Contains(t, problems[0].Error(), `a\x1b[2J\nb`)
}
