package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/crd"
	vaultv1 "github.com/kubesynth/kubesynth/examples/customresource/generated/vault.example.com/v1"
	"github.com/kubesynth/kubesynth/internal/cli/generate"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func Example_validate() {
	config := &vaultv1.BackupConfig{
		Metadata: &crd.Metadata{Name: new("orders")},
		Spec: &vaultv1.BackupSpec{
			Source:   &vaultv1.BackupSpecSource{Service: new("orders-db"), Port: "postgres"},
			Schedule: new("30 2 * * *"),
			Keep:     new(0),
		},
	}
	fmt.Println(config.Validate())
	// Output: Spec.Keep 0 must be greater than or equal to 1. [custom-value]
}

func TestTheGeneratedCodeIsUpToDate(t *testing.T) {
	assert.NoError(t, generate.Check(t.Context(), os.Stdout, io.Discard, generate.CRDs{Paths: []string{"crds"}, Out: "generated"}))
}

func TestOneDeployFillsAnEmptyCluster(t *testing.T) {
	const definitionPath = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/backups.vault.example.com"
	cluster := testbed.StartCluster(t)
	project := testbed.NewProject(t, "cdktf", ".", cluster)
	printed := project.Deploy("*")
	assert.Contains(t, printed, "copies = 7", "the getter reads the server's default")
	assert.NotContains(t, printed, "WARNING")

	var backup struct{ Spec map[string]any }
	cluster.Get(t, "/apis/vault.example.com/v1/namespaces/shop/backups/orders", &backup)
	assert.Equal(t, map[string]any{
		"source": map[string]any{"service": "orders-db", "port": 5432.0}, "schedule": "30 2 * * *", "mode": "Incremental", "keep": 7.0,
	}, backup.Spec)
	for _, stack := range []string{"definitions", "backups"} {
		assert.Empty(t, testbed.Changes(project.Stack(stack).Plan()), "a second plan of %s", stack)
	}

	project.Env = []string{"KUBESYNTH_DESTROY=*"}
	project.Destroy("*")
	for _, path := range []string{definitionPath, "/api/v1/namespaces/shop"} {
		status, _ := cluster.Do(t, http.MethodGet, path, nil)
		assert.Equal(t, http.StatusNotFound, status, path)
	}
}
