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
)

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
		{emptyPod, "convert -", exitFailure, "stdin:1 (document 1): Pod default/p: Spec.Container[0].Name"},
		{emptyPod, "convert -", exitFailure, "fix the input, or pass --skip-validation to convert it as it is"},
	} {
		got := kubesynth(test.stdin, strings.Fields(test.line)...)
		assert.Equal(t, test.code, got.code, test.line)
		assert.Contains(t, got.stderr, test.stderr, test.line)
		assert.Empty(t, got.stdout, test.line)
	}
	assert.Contains(t, kubesynth(emptyPod, "convert", "-", "--skip-validation").stdout, "podv1.NewPodV1(")
}
