package load

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCutsOnlyTheProviderOutOfCdktfJSON(t *testing.T) {
	t.Parallel()
	for list, want := range map[string]string{
		`["kubernetes"]`: `[]`,
		"[\n  \"hashicorp/kubernetes@~> 2.0\"\n]":             `[]`,
		`[ "kubernetes@2.38.0", "aws" ]`:                      `[ "aws" ]`,
		`[ "aws", "Kubernetes" ]`:                             `[ "aws" ]`,
		`["aws", {"source": "hashicorp/kubernetes"}, "helm"]`: `["aws", "helm"]`,
		`["registry.terraform.io/hashicorp/kubernetes"]`:      `[]`,
		`["kubernetes", "kubernetes@2.0"]`:                    `[]`,
		`["fork/kubernetes", "gavinbunney/kubectl"]`:          `["fork/kubernetes", "gavinbunney/kubectl"]`,
		`null`: `null`,
	} {
		project := func(list string) string {
			return `{"context": {"terraformProviders": ["kubernetes"]}, "terraformProviders": ` + list + `, "app": "kubernetes"}`
		}
		assert.Equal(t, project(want), string(withoutKubernetes([]byte(project(list)))))
	}
}
