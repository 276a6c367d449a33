package convert_test

import (
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
)

// stackOf adds each set to a construct of its own. Those from stableFrom on have stable addresses.
func stackOf(t *testing.T, stableFrom int, sets ...*manifest.Set) (cdktf.TerraformStack, map[string]string) {
	stack := cdktf.NewTerraformStack(cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())}), new("main"))
	cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new("terraform.tfstate")})
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	ids := map[string]string{}
	for i, set := range sets {
		scope := constructs.NewConstruct(stack, new(set.Objects[0].Namespace+"-objects"))
		if i >= stableFrom {
			kube.StableAddresses(scope)
		}
		for o, resource := range set.AddTo(scope) {
			if !strings.HasSuffix(o.Name, "-") {
				ids[o.String()] = *resource.FriendlyUniqueId()
			}
		}
	}
	return stack, ids
}

func TestBothFormsHaveOneStableID(t *testing.T) {
	fixtures := sample{path: fixture(t, "typed")}
	typed := load(t, manifest.Options{}, fixtures)
	_, want := stackOf(t, 0, typed)
	_, got := stackOf(t, 0, load(t, manifest.Options{Forms: &manifest.Forms{Untyped: kindsOf(typed)}}, fixtures))
	assert.Equal(t, want, got)
}

// One set never has stable addresses, one gets them with the edit, and one has them from the start.
func TestLoadedObjectsSurviveAChangeOfFormAndAddress(t *testing.T) {
	cluster := testbed.StartCluster(t)
	first, second := versions(t, "forms.yaml")
	namespaces := []string{"never", "with-the-edit", "always"}
	for _, namespace := range namespaces {
		cluster.Kubectl(t, "create", "namespace", namespace)
	}
	sets := func(s sample, adopt ...string) (loaded []*manifest.Set) {
		for _, s.namespace = range namespaces {
			loaded = append(loaded, load(t, manifest.Options{Forms: &manifest.Forms{Adopt: adopt}}, s))
		}
		return loaded
	}
	d := newDeployment(t, cluster, testbed.Terraform, false)
	synth := func(hcl bool, stableFrom int, sets []*manifest.Set) {
		stack, _ := stackOf(t, stableFrom, sets...)
		if hcl {
			d.writeFiles(cdktf.Testing_SynthHcl(stack, nil, nil).(string), "{}")
		} else {
			d.writeFiles("", *cdktf.Testing_Synth(stack, nil))
		}
	}
	synth(false, 2, sets(first))
	d.Init()
	d.Apply()
	all := &manifest.Set{}
	for _, set := range sets(second) {
		all.Objects = append(all.Objects, set.Objects...)
	}
	uids := d.uids(t, all)

	synth(true, 1, sets(second))
	var deleted []string
	for _, change := range testbed.Changes(d.Plan()) {
		if kind, _, _ := strings.Cut(change, "."); strings.Contains(kind, "delete") {
			deleted = append(deleted, kind)
		}
	}
	const leaves = "delete kubernetes_config_map_v1"
	assert.Equal(t, []string{leaves, leaves, leaves}, deleted)

	synth(false, 1, sets(second, kindsOf(all)...))
	d.Apply()
	assert.Equal(t, uids, d.uids(t, all))
}
