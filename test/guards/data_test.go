package guards

import (
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/persistentvolumeclaimv1"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

// shop is an app with a shared claim and a database. An empty name leaves its object out.
type shop struct {
	namespace, image          string
	shared, sharedSize        string
	database, claim, size     string
	secondClaim, deletesClaim bool
	more                      func(*kube.Stack)
}

func newShop(namespace string) shop {
	return shop{namespace: namespace, image: "app:1", shared: "files", sharedSize: "2Gi", database: "db", claim: "data", size: "1Gi"}
}

func (s shop) with(edit func(*shop)) program {
	edit(&s)
	return inKubeStack(s.declare)
}

func (s shop) declare(stack *kube.Stack) {
	ns := stack.Namespace(s.namespace, kube.Restricted)
	web := kube.Container{Image: s.image}
	if s.shared != "" {
		web.Mounts = kube.Mounts{"/files": ns.SharedClaim(s.shared, s.sharedSize)}
	}
	ns.Deployment("web", web)
	if s.database != "" {
		mounts := kube.Mounts{}
		if s.claim != "" {
			mounts["/data"] = kube.Claim(s.claim, s.size)
		}
		if s.secondClaim {
			mounts["/log"] = kube.Claim("log", "1Gi")
		}
		ns.StatefulSet(s.database, kube.Container{Image: s.image, Mounts: mounts}).Edit(func(config *statefulsetv1.StatefulSetV1Config) {
			if s.deletesClaim {
				config.Spec.PersistentVolumeClaimRetentionPolicy[0].WhenDeleted = new("Delete")
			}
		})
	}
	if s.more != nil {
		s.more(stack)
	}
}

func (s shop) sharedAddress() string {
	return fmt.Sprintf("kubernetes_persistent_volume_claim_v1.persistentvolumeclaim_%s_%s", s.namespace, s.shared)
}

func (s shop) databaseAddress() string {
	return fmt.Sprintf("kubernetes_stateful_set_v1.statefulset_%s_%s", s.namespace, s.database)
}

func claimsAreGuarded(d *deployment, namespace string) {
	s := newShop(namespace)
	d.deploy(inKubeStack(s.declare))
	d.isSettled()

	shared, database := s.sharedAddress()+" holds data", s.databaseAddress()
	d.refuses(s.with(func(s *shop) { s.shared = "" }), shared, "kube.AllowDataLoss", "kube.Forget")
	d.refuses(s.with(func(s *shop) { s.shared = "uploads" }), shared)
	d.refuses(s.with(func(s *shop) { s.sharedSize = "1Gi" }), shared, "would be deleted or made anew")
	d.refuses(s.with(func(s *shop) { s.namespace += "-new" }), "kubernetes_namespace_v1.namespace_"+namespace+" holds data")
	d.refuses(s.with(func(s *shop) { s.database = "postgres" }), database+" holds data")
	d.refuses(s.with(func(s *shop) { s.claim = "disk" }), database+" keeps data in the claims of its template data")
	d.refuses(s.with(func(s *shop) { s.size = "5Gi" }), database+" keeps data in the claims of its template data")
	d.refuses(func(app cdktf.App) {
		kube.NewStack(app, "main")
		s.declare(kube.NewStack(app, "other"))
	}, "kubernetes_namespace_v1.namespace_"+namespace+" holds data")
	d.refuses(inKubeStack(func(stack *kube.Stack) {
		s := s
		s.namespace = *cdktf.NewTerraformVariable(stack, new("namespace"), &cdktf.TerraformVariableConfig{Default: namespace}).StringValue()
		s.declare(stack)
	}), "kubernetes_namespace_v1.namespace_"+namespace+" holds data")

	// A further claim replaces the StatefulSet, which is harmless unless that deletes the others.
	s.image, s.size, s.secondClaim = "app:2", "1024Mi", true
	d.keepsAll(inKubeStack(s.declare))
	s.deletesClaim = true
	d.keepsAll(inKubeStack(s.declare))
	d.write(inKubeStack(s.declare))
	_, err := d.Try("plan", "-replace="+database)
	assert.ErrorContains(d.t, err, "prevent_destroy")

	// The steps that grow a template.
	d.cluster.Kubectl(d.t, "delete", "statefulset/db", "--cascade=orphan", "--namespace="+namespace)
	s.size = "2Gi"
	d.keepsAll(s.with(func(s *shop) { s.more = func(stack *kube.Stack) { kube.AllowDataLoss(stack, database) } }))
	d.keepsAll(inKubeStack(s.declare))

	// What was deleted by hand is made anew only when asked.
	d.cluster.Kubectl(d.t, "delete", "deployment/web", "pvc/files", "--namespace="+namespace)
	d.refuses(inKubeStack(s.declare), shared, guard.AcceptVariable)
	d.with(guard.AcceptVariable, func() {
		d.keepsAll(inKubeStack(s.declare))
		d.refuses(s.with(func(s *shop) { s.sharedSize = "1Gi" }), "prevent_destroy")
	})

	// Each line frees only the object that it names.
	allow := func(address string) func(*kube.Stack) {
		return func(stack *kube.Stack) { kube.AllowDataLoss(stack, address) }
	}
	address := s.sharedAddress()
	d.refuses(s.with(func(s *shop) { s.shared, s.database, s.more = "", "", allow(address) }), database+" holds data")
	d.keepsAll(s.with(func(s *shop) {
		s.shared, s.more = "", func(stack *kube.Stack) { kube.Forget(stack, address) }
	}))
	assert.NotContains(d.t, d.Run("state", "list"), "persistentvolumeclaim")
	s.shared = "spare"
	d.keepsAll(inKubeStack(s.declare))
	d.cluster.Kubectl(d.t, "patch", "pvc/spare", "--namespace="+namespace, `--patch={"metadata": {"finalizers": null}}`) // No kubelet ends its pod.
	address = s.sharedAddress()
	d.deploy(s.with(func(s *shop) { s.shared, s.more = "", allow(address) }))
	assert.False(d.t, d.has("PersistentVolumeClaim "+namespace+"/spare"))
	assert.True(d.t, d.has("PersistentVolumeClaim "+namespace+"/files"))

	s.shared = ""
	d.write(inKubeStack(s.declare))
	d.fails("destroy", database+" holds data", guard.DestroyVariable)
	d.with(guard.DestroyVariable, func() { d.refuses(s.with(func(s *shop) { s.database = "" }), "Destroy it, or unset that") })
	d.Destroy()
	assert.Empty(d.t, d.uids(dataKinds))
}

func claimConfig(namespace, name *string, size string) *persistentvolumeclaimv1.PersistentVolumeClaimV1Config {
	return &persistentvolumeclaimv1.PersistentVolumeClaimV1Config{
		Metadata:       &meta.Metadata{Name: name, Namespace: namespace},
		Spec:           &volume.ClaimSpec{AccessModes: tf.List("ReadWriteOnce"), Resources: &volume.ClaimResources{Requests: &map[string]*string{"storage": &size}}},
		WaitUntilBound: new(false),
	}
}

func aPlainStackIsGuarded(d *deployment, namespace string) {
	type edits struct {
		id, name, size       string
		movedFrom            string
		fromVariable, stable bool
	}
	declare := func(e edits) program {
		return inPlainStack(func(stack cdktf.TerraformStack) {
			if e.stable {
				kube.StableAddresses(stack)
			}
			if e.fromVariable {
				e.name = *cdktf.NewTerraformVariable(stack, new("name"), &cdktf.TerraformVariableConfig{Default: e.name}).StringValue()
			}
			ns := namespacev1.NewNamespaceV1(stack, &e.id, &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: &e.name}})
			claim := persistentvolumeclaimv1.NewPersistentVolumeClaimV1(stack, new(e.id+"-data"), claimConfig(ns.Metadata().Name(), new("data"), e.size))
			if e.movedFrom != "" {
				ns.MoveFromId(new("kubernetes_namespace_v1." + e.movedFrom))
				claim.MoveFromId(new("kubernetes_persistent_volume_claim_v1." + e.movedFrom + "-data"))
			}
		})
	}
	// The command "import" works on an empty state, and what it takes over is guarded from the next apply.
	d.cluster.Kubectl(d.t, "create", "namespace", namespace)
	first := declare(edits{id: "old", name: namespace, size: "2Gi"})
	d.write(first)
	d.Run("import", "kubernetes_namespace_v1.old", namespace)
	d.keepsAll(first)

	d.refuses(declare(edits{id: "new", name: namespace, size: "2Gi"}), "kubernetes_namespace_v1.old holds data")
	d.refuses(declare(edits{id: "old", name: namespace + "-new", size: "2Gi"}), "kubernetes_namespace_v1.old holds data")
	d.refuses(declare(edits{id: "new", name: namespace, size: "1Gi", movedFrom: "old"}), "kubernetes_persistent_volume_claim_v1.new-data holds data")
	d.keepsAll(declare(edits{id: "old", name: namespace, size: "2Gi", fromVariable: true}))
	d.refuses(declare(edits{id: "new", name: namespace, size: "1Gi", movedFrom: "old", stable: true}), "_data holds data")
	d.keepsAll(declare(edits{id: "new", name: namespace, size: "2Gi", movedFrom: "old", stable: true}))
	d.write(declare(edits{id: "newest", name: namespace, size: "2Gi", stable: true}))
	d.isSettled()
	d.refuses(inPlainStack(func(cdktf.TerraformStack) {}), "kubernetes_namespace_v1.namespace_"+namespace+" holds data")
}

func instancesAreGuarded(d *deployment, namespace string) {
	d.cluster.Kubectl(d.t, "create", "namespace", namespace)
	const claims = "kubernetes_persistent_volume_claim_v1."
	type edits struct {
		id, movedFrom, allowed string
		sizes                  map[string]any
		count                  any
		wasSingle              bool
	}
	declare := func(e edits) program {
		return inPlainStack(func(stack cdktf.TerraformStack) {
			each := claimConfig(&namespace, new("each-${each.key}"), "${each.value}")
			each.ForEach = cdktf.TerraformIterator_FromMap(&e.sizes)
			repeated := persistentvolumeclaimv1.NewPersistentVolumeClaimV1(stack, &e.id, each)
			if e.movedFrom != "" {
				repeated.MoveFromId(new(claims + e.movedFrom))
			}
			counted := claimConfig(&namespace, new("counted-0"), "1Gi")
			if e.count != nil {
				counted.Count, counted.Metadata.Name = e.count, new("counted-${count.index}")
			}
			persistentvolumeclaimv1.NewPersistentVolumeClaimV1(stack, new("counted"), counted)
			if e.wasSingle {
				stack.AddOverride(new("moved"), []any{map[string]any{"from": claims + "single", "to": claims + e.id + `["c"]`}})
			} else if e.sizes["c"] == nil {
				persistentvolumeclaimv1.NewPersistentVolumeClaimV1(stack, new("single"), claimConfig(&namespace, new("each-c"), "1Gi"))
			}
			if e.allowed != "" {
				kube.AllowDataLoss(stack, claims+e.allowed)
			}
		})
	}
	two, three := map[string]any{"a": "2Gi", "b": "2Gi"}, map[string]any{"a": "2Gi", "b": "2Gi", "c": "1Gi"}
	d.deploy(declare(edits{id: "each", sizes: two}))
	d.keepsAll(declare(edits{id: "each", sizes: three, count: 2, wasSingle: true}))

	d.refuses(declare(edits{id: "each", sizes: three, count: 1}), claims+"counted[1] holds data")
	d.refuses(declare(edits{id: "each", sizes: map[string]any{"a": "2Gi", "c": "1Gi"}, count: 2}), claims+`each[\"b\"] holds data`)
	d.refuses(declare(edits{id: "each", sizes: map[string]any{"a": "1Gi", "c": "1Gi"}, count: 2, allowed: `each["b"]`}), claims+`each[\"a\"] holds data`)
	d.refuses(declare(edits{id: "moved", movedFrom: "each", sizes: map[string]any{"a": "2Gi", "c": "1Gi"}, count: 2}), claims+`moved["b"]`)
	d.keepsAll(declare(edits{id: "moved", movedFrom: "each", sizes: three, count: 2}))

	d.deploy(declare(edits{id: "moved", sizes: three, count: 1, allowed: "counted[1]"}))
	d.deploy(declare(edits{id: "moved", sizes: map[string]any{"a": "2Gi", "c": "1Gi"}, allowed: `moved["b"]`}))
	for name, exists := range map[string]bool{"each-a": true, "each-b": false, "each-c": true, "counted-0": true, "counted-1": false} {
		assert.Equal(d.t, exists, d.has("PersistentVolumeClaim "+namespace+"/"+name), name)
	}
}

func guardsHoldInHCL(d *deployment, namespace string) {
	d.asHCL = true
	s := newShop(namespace)
	d.deploy(inKubeStack(s.declare))
	d.Run("fmt", "-check")
	d.isSettled()
	d.refuses(s.with(func(s *shop) { s.shared, s.size = "", "3Gi" }), s.sharedAddress()+" holds data", s.databaseAddress()+" keeps data")
}

func markedResourcesAreGuarded(d *deployment, namespace string) {
	declare := func(secret, trigger string) program {
		return inKubeStack(func(stack *kube.Stack) {
			ns := stack.Namespace(namespace, kube.Restricted)
			ns.Deployment("web", kube.Container{Image: "app:1"})
			kube.HoldsData(ns.Secret(secret, map[string]string{"key": "only copy"}).Resource())
			if trigger != "" {
				kube.HoldsData(cdktf.NewDataResource(stack, new("bucket"), &cdktf.DataConfig{TriggersReplace: &map[string]any{"name": trigger}}))
			}
		})
	}
	d.deploy(declare("signing", "a"))
	d.refuses(declare("sealing", "a"), "kubernetes_secret_v1.secret_"+namespace+"_signing holds data")
	d.refuses(declare("signing", ""), "terraform_data.bucket holds data")
	d.refuses(declare("signing", "b"), "terraform_data.bucket has lifecycle.prevent_destroy")
	d.write(declare("signing", "a"))
	d.fails("destroy", "kubernetes_namespace_v1.namespace_"+namespace+" holds data")
}

func anAppWithNoDataIsFree(d *deployment, namespace string) {
	testbed.Long(d.t)
	// A namespace is guarded until the app runs something in it.
	d.deploy(inKubeStack(func(stack *kube.Stack) { stack.Namespace(namespace, kube.Restricted) }))
	d.fails("destroy", "kubernetes_namespace_v1.namespace_"+namespace+" holds data")
	s := shop{namespace: namespace, image: "app:1"}
	d.keepsAll(inKubeStack(s.declare))

	s.namespace += "-new"
	d.deploy(inKubeStack(s.declare))
	d.isSettled()
	d.cluster.Kubectl(d.t, "delete", "deployment/web", "--namespace="+s.namespace)
	d.keepsAll(inKubeStack(s.declare))
	d.Apply("-replace=kubernetes_namespace_v1.namespace_"+s.namespace, "-replace=kubernetes_deployment_v1.deployment_"+s.namespace+"_web")
	d.isSettled()
	d.cluster.Kubectl(d.t, "delete", "deployment/web", "--namespace="+s.namespace)
	d.Run("plan", "-refresh-only")
	d.Destroy()
	assert.Empty(d.t, d.uids(dataKinds))
	d.Destroy()
}
