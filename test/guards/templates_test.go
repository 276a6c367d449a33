package guards

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

type template = statefulsetv1.StatefulSetV1SpecVolumeClaimTemplate

func statefulSetConfig(namespace, name string, templates ...*template) *statefulsetv1.StatefulSetV1Config {
	labels := tf.Map(map[string]string{"app": name})
	return &statefulsetv1.StatefulSetV1Config{
		Metadata:       &meta.Metadata{Name: &name, Namespace: &namespace},
		WaitForRollout: new(false),
		Spec: &statefulsetv1.StatefulSetV1Spec{
			ServiceName: &name, Selector: &meta.LabelSelector{MatchLabels: labels}, VolumeClaimTemplate: templates,
			Template: &statefulsetv1.StatefulSetV1SpecTemplate{
				Metadata: &meta.Metadata{Labels: labels},
				Spec:     &podspec.PodSpec{Container: []*podspec.Container{{Name: new("db"), Image: new("db:1")}}},
			},
		},
	}
}

func templateOf(name, size string) *template {
	return &template{Metadata: &meta.Metadata{Name: &name}, Spec: claimConfig(nil, nil, size).Spec}
}

func computedTemplatesAreGuarded(d *deployment, namespace string) {
	const sets = "kubernetes_stateful_set_v1."
	type edits struct{ id, movedFrom, template, size, shardSize, computed string }
	declare := func(edit func(*edits)) program {
		e := edits{id: "db", template: "data", size: "1Gi", shardSize: "1Gi", computed: "log"}
		edit(&e)
		return inPlainStack(func(stack cdktf.TerraformStack) {
			secretly := func(name, value string) string {
				return *cdktf.NewTerraformVariable(stack, &name, &cdktf.TerraformVariableConfig{Default: value, Sensitive: new(true)}).StringValue()
			}
			db := statefulsetv1.NewStatefulSetV1(stack, &e.id, statefulSetConfig(secretly("namespace", namespace), "db", templateOf(e.template, secretly("size", e.size))))
			if e.movedFrom != "" {
				db.MoveFromId(new(sets + e.movedFrom))
			}
			shards := statefulSetConfig(namespace, "shard-${each.key}", templateOf("data", "${each.value}"), templateOf("log", "1Gi"))
			shards.ForEach = cdktf.TerraformIterator_FromMap(&map[string]any{"a": "1Gi", "b": e.shardSize})
			statefulsetv1.NewStatefulSetV1(stack, new("shards"), shards)

			dynamic := statefulsetv1.NewStatefulSetV1(stack, new("dynamic"), statefulSetConfig(namespace, "dynamic"))
			dynamic.AddOverride(new("spec.dynamic.volume_claim_template"), map[string]any{
				"for_each": []string{e.computed}, "content": templateOf("${volume_claim_template.value}", "1Gi").ToTerraform(),
			})
		})
	}
	d.cluster.Kubectl(d.t, "create", "namespace", namespace)
	d.deploy(declare(func(*edits) {}))
	d.refuses(declare(func(e *edits) { e.size, e.shardSize, e.computed = "2Gi", "2Gi", "journal" }),
		sets+"db keeps data", sets+`shards[\"b\"] keeps data`, sets+"dynamic keeps data")
	d.refuses(declare(func(e *edits) { e.id, e.movedFrom, e.template = "moved", "db", "disk" }), "keeps data in the claims of its template data")
	d.keepsAll(declare(func(e *edits) { e.id, e.movedFrom = "moved", "db" }))
}
