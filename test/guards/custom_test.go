package guards

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/manifest"
)

// definition returns a CRD for a kind in the group NAMESPACE.example.com. With no fields it has no schema.
func definition(namespace, kind, fields string) string {
	schema := "{type: object, x-kubernetes-preserve-unknown-fields: true}"
	if fields != "" {
		schema = "{type: object, properties: {spec: {type: object, properties: {" + fields + "}}}}"
	}
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]ss.%[2]s.example.com}
spec:
  group: %[2]s.example.com
  scope: Namespaced
  names: {kind: %[3]s, plural: %[1]ss}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: %[4]s}}]
`, strings.ToLower(kind), namespace, kind, schema)
}

// clusterFields are those by which CloudNativePG's Cluster asks for storage.
const clusterFields = "instances: {type: integer}, storage: {type: object, properties: {size: {type: string}}}"

func customResourcesAreGuarded(d *deployment, namespace string) {
	fromYAML := func(yaml string, options manifest.Options) program {
		options.Namespace = namespace
		set := load(d.t, yaml, options)
		return inPlainStack(func(stack cdktf.TerraformStack) { set.AddTo(stack) })
	}
	definitions := newDeployment(d.t, d.engine, d.cluster, namespace)
	loose := definition(namespace, "Loose", "")
	definitions.deploy(fromYAML(definition(namespace, "Cluster", clusterFields)+loose, manifest.Options{}))
	definitions.keepsAll(fromYAML(definition(namespace, "Cluster", clusterFields+", image: {type: string}")+loose, manifest.Options{}))
	definitions.isSettled()
	definitions.refuses(fromYAML(loose, manifest.Options{}), "kubernetes_manifest.customresourcedefinition_clusters_", " holds data")

	object := func(kind, name string, instances int) string {
		return fmt.Sprintf("---\n{apiVersion: %s.example.com/v1, kind: %s, metadata: {name: %s, namespace: %[1]s}, spec: {instances: %[4]d, storage: {size: 1Gi}}}\n", namespace, kind, name, instances)
	}
	uids := func() []string {
		return d.uids("clusters." + namespace + ".example.com,looses." + namespace + ".example.com")
	}
	d.cluster.Kubectl(d.t, "create", "namespace", namespace)
	existing := filepath.Join(d.t.TempDir(), "cluster.yaml")
	testbed.WriteFile(d.t, existing, object("Cluster", "imported", 1))
	d.cluster.Kubectl(d.t, "apply", "--namespace="+namespace, "--filename="+existing)
	adopting := manifest.Options{Forms: &manifest.Forms{Adopt: []string{"Cluster/imported"}}}

	d.deploy(fromYAML(object("Cluster", "db", 1)+object("Cluster", "imported", 1)+object("Loose", "db", 1), adopting))
	before := uids()
	require.Len(d.t, before, 3)
	d.deploy(fromYAML(object("Cluster", "db", 3)+object("Cluster", "imported", 3)+object("Loose", "db", 1), adopting))
	d.isSettled()
	d.refuses(fromYAML(object("Cluster", "pg", 3)+object("Cluster", "imported", 3)+object("Loose", "db", 1), adopting), "kubernetes_manifest.cluster_"+namespace+"_db_", " holds data")
	d.refuses(fromYAML(object("Cluster", "db", 3)+object("Cluster", "imported", 3)+object("Loose", "db", 2), adopting), "kubernetes_manifest.loose_", "would be deleted or made anew")

	// A new name at the same address.
	set := load(d.t, object("Cluster", "db", 3)+object("Cluster", "imported", 3)+object("Loose", "db", 1), manifest.Options{Namespace: namespace})
	d.refuses(inPlainStack(func(stack cdktf.TerraformStack) {
		set.AddTo(stack)[set.Objects[0]].AddOverride(new("manifest.metadata.name"), "pg")
	}), "kubernetes_manifest.cluster_"+namespace+"_db_", "would be deleted or made anew")
	assert.ElementsMatch(d.t, before, uids())
}

func aChartsDataIsGuarded(d *deployment, namespace string) {
	const kept = "metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}"
	claim := "{apiVersion: v1, kind: PersistentVolumeClaim, " + kept + ", spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}%s}}"
	files := map[string]string{
		"crds/widgets.yaml":     definition(namespace, "Widget", "size: {type: integer}"),
		"templates/claim.yaml":  fmt.Sprintf(claim, ""),
		"templates/secret.yaml": "{apiVersion: v1, kind: Secret, " + kept + "}",
	}
	chart := func(without string, options manifest.Options) program {
		dir := d.t.TempDir()
		testbed.WriteFile(d.t, filepath.Join(dir, "Chart.yaml"), "{apiVersion: v2, name: demo, version: 1.0.0}")
		for name, text := range files {
			if name != without {
				testbed.WriteFile(d.t, filepath.Join(dir, name), text)
			}
		}
		rendered := testbed.Run(d.t, testbed.Command(d.t, dir, "helm", "template", "demo", ".", "--include-crds"))
		options.Namespace = namespace
		set := load(d.t, rendered, options)
		return inKubeStack(func(stack *kube.Stack) { set.AddTo(stack) })
	}
	d.cluster.Kubectl(d.t, "create", "namespace", namespace)
	d.deploy(chart("", manifest.Options{}))
	d.refuses(chart("crds/widgets.yaml", manifest.Options{}), "kubernetes_manifest.customresourcedefinition_widgets_", " holds data")
	d.refuses(chart("templates/claim.yaml", manifest.Options{}), "persistentvolumeclaim_"+namespace+"_kept holds data")
	d.refuses(chart("templates/secret.yaml", manifest.Options{}), "secret_"+namespace+"_kept holds data")

	// A change of form forgets the claim and imports it, and it is guarded again.
	untyped := manifest.Options{Forms: &manifest.Forms{Untyped: []string{"PersistentVolumeClaim"}, Adopt: []string{"PersistentVolumeClaim"}}}
	d.keepsAll(chart("", untyped))
	d.refuses(chart("templates/claim.yaml", manifest.Options{}), "kubernetes_manifest.persistentvolumeclaim_"+namespace+"_kept holds data")
}
