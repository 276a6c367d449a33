package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	secretManifest = "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: hunter2}}"
	orderManifest  = "{apiVersion: example.com/v1, kind: Order, metadata: {name: first, namespace: shop}}"
	emptyPod       = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{image: i}]}}"
	strayAccount   = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}\n---\n" +
		"{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: shop}, spec: {serviceAccountName: web, automountServiceAccountToken: true, containers: [{name: c, image: i}]}}"
)

func TestConvertWarnsUnlessTheObjectIsExternal(t *testing.T) {
	got := kubesynth(strayAccount, "convert", "-")
	assert.Equal(t, exitOK, got.code)
	assert.Regexp(t, `(?m)^warning: stdin:3 \(document 2\): Pod shop/p: spec.serviceAccountName "web" .* \[missing-object\]$`, got.stderr)
	assert.Contains(t, got.stdout, "podv1.NewPodV1(")

	got = kubesynth(strayAccount, "convert", "-", "--external", "ServiceAccount/shop/web", "--fail-on-warnings")
	assert.Equal(t, exitOK, got.code, got.stderr)
}

func TestConvertWritesEachFormatWithoutNode(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("JSII_NODE", "")
	for line, want := range map[string]string{
		"convert -":                          "func main() {",
		"convert - --package shop":           "package shop\n",
		"convert - --to hcl -n shop":         `resource "kubernetes_secret_v1" "secret_shop_db" {`,
		"convert - --to json --import":       `"id": "default/db"`,
		"convert - ../../manifest/testdata/": "cronjobv1.NewCronJobV1(",
	} {
		got := kubesynth(secretManifest, strings.Fields(line)...)
		assert.Equal(t, exitOK, got.code, got.stderr)
		assert.Contains(t, got.stdout, want, line)
		assert.Regexp(t, `(?m)^notice: stdin:1 \(document 1\): Secret \w+/db: its values are now in source code`, got.stderr, line)
		assert.NotContains(t, got.stderr, "hunter2", line)
	}
}

func TestConvertFailsWithoutOutput(t *testing.T) {
	for _, test := range []struct {
		stdin, line string
		code        int
		stderr      string
	}{
		{"", "convert", exitUsage, "name a file"},
		{secretManifest, "convert - --to yaml", exitUsage, "--to must be go, json or hcl"},
		{secretManifest, "convert - --package func", exitUsage, "--package must be"},
		{secretManifest, "convert - --to hcl --package shop", exitUsage, "only with --to go"},
		{secretManifest, "convert - -n Bad_NS", exitUsage, `--namespace must be at most 63 lower-case letters, digits and inner hyphens, not "Bad_NS"`},
		{"", "convert -", exitFailure, "stdin: no Kubernetes objects found"},
		{secretManifest, "convert - absent.yaml", exitFailure, "absent.yaml: no such file"},
		{orderManifest, "convert - --strict", exitFailure, "Order shop/first: needs kubernetes_manifest"},
		{emptyPod, "convert -", exitFailure, "error: stdin:1 (document 1): Pod default/p: spec.containers[0].name"},
		{strayAccount, "convert - --fail-on-warnings", exitFailure, "[missing-object]\nkubesynth: there are warnings"},
		{strayAccount, "convert - --fail-on-warnings --skip-validation", exitUsage, "none of the others"},
		{strayAccount, "convert - --external web", exitUsage, `--external: "web" is not KIND/NAME`},
		{emptyPod, "convert -", exitFailure, "fix the input, or pass --skip-validation to convert it as it is"},
	} {
		got := kubesynth(test.stdin, strings.Fields(test.line)...)
		assert.Equal(t, test.code, got.code, test.line)
		assert.Contains(t, got.stderr, test.stderr, test.line)
		assert.Empty(t, got.stdout, test.line)
	}
	assert.Contains(t, kubesynth(emptyPod, "convert", "-", "--skip-validation").stdout, "podv1.NewPodV1(")
}
