package convert_test

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/manifest"
)

var allEdits = flag.Bool("all-edits", false, "also make the edits that take minutes")

// stopsAndAdopts applies an edit that changes forms, and then the step in the docs.
func (d *deployment) stopsAndAdopts(t *testing.T, edited, adopting *manifest.Set) {
	uids := d.uids(t, edited)
	d.write(t, edited)
	for range 2 { // A failed creation could leave a resource that the second apply deletes.
		_, err := d.Try("apply", "-auto-approve")
		require.ErrorContains(t, err, "already exists")
		require.Equal(t, uids, d.uids(t, edited))
	}
	d.write(t, adopting)
	d.Apply()
	assert.Equal(t, uids, d.uids(t, edited))
	assertNoChanges(t, d.Workspace)
}

func TestAnEditThatChangesFormsDeletesNothing(t *testing.T) {
	t.Parallel()
	first, second := versions(t, "forms.yaml")
	cluster := testbed.StartCluster(t)
	for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
		for _, hcl := range []bool{false, true} {
			if hcl != (engine == testbed.OpenTofu) && !*allEdits {
				continue
			}
			first.namespace = fmt.Sprint(engine, "-hcl-", hcl)
			second.namespace = first.namespace
			t.Run(first.namespace, func(t *testing.T) {
				cluster.Kubectl(t, "create", "namespace", first.namespace)
				d := newDeployment(t, cluster, engine, hcl)
				d.applyAsReleased(t, load(t, manifest.Options{}, first))

				forms := &manifest.Forms{Adopt: []string{"PersistentVolumeClaim/gains-finalizer", "Deployment", "HorizontalPodAutoscaler"}}
				adopting := load(t, manifest.Options{Forms: forms}, second)
				d.stopsAndAdopts(t, load(t, manifest.Options{}, second), adopting)
				status, _ := cluster.Do(t, http.MethodGet, "/api/v1/namespaces/"+first.namespace+"/configmaps/leaves", nil)
				assert.Equal(t, http.StatusNotFound, status, "what leaves the YAML is deleted")
				assert.Equal(t, "nginx:2 5\nnginx:1 \n", cluster.Kubectl(t, "get", "deployments", "-n", first.namespace, "-o",
					`jsonpath={range .items[*].spec.template.spec.containers[0]}{.image} {.lifecycle.preStop.sleep.seconds}{"\n"}{end}`))

				d.write(t, load(t, manifest.Options{Forms: &manifest.Forms{Untyped: []string{"PersistentVolumeClaim", "Deployment/gains-sleep"}}}, second))
				assertNoChanges(t, d.Workspace)

				cluster.Kubectl(t, "patch", "pvc", "gains-finalizer", "-n", first.namespace, "--type=merge", "-p", `{"metadata":{"finalizers":null}}`)
				d.Destroy("-refresh=false")
				assert.Empty(t, cluster.Kubectl(t, "get", "deployments,pvc,hpa", "-n", first.namespace, "-o", "name"))
			})
		}
	}
}

func TestACustomResourceSurvivesANewVersion(t *testing.T) {
	t.Parallel()
	cluster := testbed.StartCluster(t)
	const schema = "served: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}"
	definition := sampleOf(t, `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: disks.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {kind: Disk, plural: disks},
  versions: [{name: v1, storage: true, `+schema+`}, {name: v2, storage: false, `+schema+`}]}}`)
	cluster.Kubectl(t, "apply", "-f", definition.path)
	cluster.AwaitDefinitions(t)
	disk := func(n int) *manifest.Set {
		return load(t, manifest.Options{}, sampleOf(t, fmt.Sprintf("apiVersion: example.com/v%d\nkind: Disk\nmetadata: {name: a, namespace: default}\nsize: %[1]d\n", n)))
	}
	d := newDeployment(t, cluster, testbed.OpenTofu, true)
	d.applyAsReleased(t, disk(1))
	uids := d.uids(t, disk(1))
	d.write(t, disk(1))
	assertNoChanges(t, d.Workspace)

	d.write(t, disk(2))
	d.Apply()
	assert.Equal(t, uids, d.uids(t, disk(2)))
	assert.Equal(t, int64(2), fetch(t, cluster, disk(2))[0]["size"])
}

func kindsOf(set *manifest.Set) (kinds []string) {
	for _, o := range set.Objects {
		kinds = append(kinds, o.Kind)
	}
	return kinds
}

func TestEveryKindChangesItsForm(t *testing.T) {
	if !*allEdits {
		t.Skip("make verify-edits runs it")
	}
	fixtures := sample{path: fixture(t, "typed")}
	kinds := kindsOf(load(t, manifest.Options{}, fixtures))
	loadAs := func(forms manifest.Forms, ordered bool) *manifest.Set {
		set := load(t, manifest.Options{Forms: &forms}, fixtures)
		// An object without a name is a new one in each form. The typed Job "migrate" loses its template's
		// namespace, which the server then refuses to add.
		set.Objects = slices.DeleteFunc(set.Objects, func(o *manifest.Object) bool { return strings.HasSuffix(o.Name, "-") || o.Name == "migrate" })
		for _, o := range set.Objects {
			if !ordered {
				o.DependsOn = nil // So that each resource tries to create its object.
			}
		}
		return set
	}
	// A new namespace's default account exists before a kubernetes_manifest could create it.
	creatable := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return kind == "ServiceAccount" })
	for name, steps := range map[string][][]string{"typed first": {nil, kinds, nil}, "untyped first": {creatable, nil}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDeployment(t, testbed.StartClusterWith(t, testbed.Flags{AdmitServiceAccounts: true}), testbed.Terraform, false)
			d.write(t, loadAs(manifest.Forms{Untyped: steps[0]}, true))
			d.Apply()
			for _, untyped := range steps[1:] {
				d.stopsAndAdopts(t, loadAs(manifest.Forms{Untyped: untyped}, false), loadAs(manifest.Forms{Untyped: untyped, Adopt: kinds}, false))
			}
		})
	}
}
