package tf_test

import (
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/datakubernetesnodes"
	"github.com/kubesynth/kubesynth/kubernetes/datakubernetesserviceaccountv1"
	"github.com/kubesynth/kubesynth/kubernetes/endpointsv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

func TestReferencesAreValidTerraform(t *testing.T) {
	p := newProgram(t)
	pod := newPod(p.stack, container("main"))
	containers := pod.Spec().Container()
	main := containers.Get(new(0.0))
	subsets := endpointsv1.NewEndpointsV1(p.stack, new("ends"), &endpointsv1.EndpointsV1Config{Metadata: &meta.Metadata{Name: new("ends")}}).Subset()
	account := datakubernetesserviceaccountv1.NewDataKubernetesServiceAccountV1(p.stack, new("account"), &datakubernetesserviceaccountv1.DataKubernetesServiceAccountV1Config{
		Metadata: &datakubernetesserviceaccountv1.DataKubernetesServiceAccountV1Metadata{Name: new("default")},
	})
	service := servicev1.NewServiceV1(p.stack, new("web"), &servicev1.ServiceV1Config{
		Metadata: &meta.Metadata{Name: new("web")}, Spec: &servicev1.ServiceV1Spec{Port: []*servicev1.ServiceV1SpecPort{{Port: new(80.0)}}},
	})
	index := cdktf.NewTerraformVariable(p.stack, new("index"), &cdktf.TerraformVariableConfig{Default: 0})

	const spec = "kubernetes_pod_v1.pod.spec[0]"
	for _, c := range []struct {
		reference any
		want      string
	}{
		{main.Image(), spec + ".container[0].image"},
		{main.Stdin(), spec + ".container[0].stdin"},
		{main.Args(), spec + ".container[0].args"},
		{main.Resources().Limits(), spec + ".container[0].resources[0].limits"},
		{pod.Spec().ActiveDeadlineSeconds(), spec + ".active_deadline_seconds"},
		{pod.Timeouts().Create(), "kubernetes_pod_v1.pod.timeouts.create"},
		{pod.Spec(), spec},
		{containers, spec + ".container"},
		{main.Fqn(), spec + ".container[0]"},
		{main.GetStringAttribute(new("name")), spec + ".container[0].name"},
		{containers.Get(index.NumberValue()).Name(), spec + `.container["${var.index}"].name`},
		{cdktf.Fn_Element(containers, new(1.0)), "element(" + spec + ".container, 1)"},
		{cdktf.Fn_Element(main.Args(), new(1.0)), "element(" + spec + ".container[0].args, 1)"},
		{cdktf.Fn_Upper(subsets.Get(new(1.0)).Port().Get(new(0.0)).Name()), "upper(tolist(tolist(kubernetes_endpoints_v1.ends.subset).1.port).0.name)"},
		{subsets, "tolist(kubernetes_endpoints_v1.ends.subset)"},
		{service.Spec().ExternalIps(), "tolist(kubernetes_service_v1.web.spec[0].external_ips)"},
		{service.Status().Get(new(0.0)).LoadBalancer().Get(new(0.0)).Ingress(), "kubernetes_service_v1.web.status[0].load_balancer[0].ingress"},
		{account.Secret().Get(new(0.0)).Name(), "data.kubernetes_service_account_v1.account.secret[0].name"},
	} {
		assert.Equal(t, "${"+c.want+"}", p.output(c.reference))
	}

	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Write("cdk.tf.json", p.file("main"))
	workspace.Init()
	workspace.Validate()
}

func TestLookupsInComputedMaps(t *testing.T) {
	p := newProgram(t)
	nodes := datakubernetesnodes.NewDataKubernetesNodes(p.stack, new("all"), nil)
	capacity := nodes.Nodes().Get(new(0.0)).Status().Get(new(0.0)).Capacity()
	key := cdktf.NewTerraformVariable(p.stack, new("key"), &cdktf.TerraformVariableConfig{})

	const address = "${data.kubernetes_nodes.all.nodes[0].status[0].capacity"
	assert.Equal(t, address+`["cpu"]}`, p.output(capacity.Lookup(new("cpu"))))
	assert.Equal(t, address+`["a\"b\\"]}`, p.output(capacity.Lookup(new(`a"b\`))))
	assert.Equal(t, address+`["${var.key}"]}`, p.output(capacity.Lookup(key.StringValue())))
	assert.Equal(t, address+`}`, p.output(capacity))
}

func TestListsFeedIterators(t *testing.T) {
	p := newProgram(t)
	containers := newPod(p.stack, container("main")).Spec().Container()
	each := containers.AllWithMapKey(new("name"))
	config := configMap("images", &map[string]*string{"image": each.GetString(new("image"))})
	config.ForEach = each
	configmapv1.NewConfigMapV1(p.stack, new("images"), config)

	images := at(p.synth(), "resource.kubernetes_config_map_v1.images")
	assert.Equal(t, "${{ for key, val in kubernetes_pod_v1.pod.spec[0].container: val.name => val }}", at(images, "for_each"))
	assert.Equal(t, "${each.value.image}", at(images, "data.image"))
}

func TestBlocksCrossStacks(t *testing.T) {
	p := newProgram(t)
	pod := newPod(p.addStack("other"), container("main"))
	const remote = "${data.terraform_remote_state.cross-stack-reference-input-other.outputs.cross-stack-output-kubernetes_pod_v1pod"
	assert.Equal(t, remote+"metadata0}", p.output(pod.Metadata()))
	assert.Equal(t, remote+"spec0container}", p.output(pod.Spec().Container()))
	assert.Equal(t, "${kubernetes_pod_v1.pod.spec[0].container}", at(parse(t, p.file("other")), "output.cross-stack-output-kubernetes_pod_v1podspec0container.value"))
}

func TestDependsOnAnotherStack(t *testing.T) {
	type wrapper struct{ *configmapv1.ConfigMapV1 }
	p := newProgram(t)
	far, farther := newConfigMap(p.addStack("other"), "far", nil), newConfigMap(p.addStack("third"), "farther", nil)
	near := newConfigMap(p.stack, "near", nil)
	config := podConfig(container("main"))
	config.DependsOn = &[]cdktf.ITerraformDependable{far, &wrapper{near}}
	podv1.NewPodV1(p.stack, new("pod"), config)
	newConfigMap(p.stack, "late", nil).SetDependsOn(&[]*string{farther.Fqn(), near.Fqn()})

	resources := at(p.synth(), "resource")
	assert.Equal(t, []any{"kubernetes_config_map_v1.near"}, at(resources, "kubernetes_pod_v1.pod.depends_on"))
	assert.Equal(t, []any{"${kubernetes_config_map_v1.near}"}, at(resources, "kubernetes_config_map_v1.late.depends_on"))
	require.Len(t, *p.stack.Dependencies(), 2)
}

func TestSettersFromAnAspect(t *testing.T) {
	p := newProgram(t)
	newPod(p.stack, container("main"), container("sidecar"), container("unwanted"))
	cdktf.Aspects_Of(p.stack).Add(&aspect{func(node constructs.IConstruct) {
		if pod, ok := node.(*podv1.PodV1); ok {
			pod.Metadata().SetLabels(&map[string]*string{"name": pod.Metadata().NameInput()})
			pod.Spec().SecurityContext().SeccompProfile().SetType(new("RuntimeDefault"))
			containers := pod.Spec().Container()
			containers.Get(new(2.0)).SetInternalValue(nil)
			containers.Get(new(1.0)).PutEnv([]*podspec.Env{{Name: new("ROLE"), Value: new("first")}})
			containers.Get(new(1.0)).Env().Get(new(0.0)).SetValue(new("second"))
		}
	}})

	pod := at(p.synth(), "resource.kubernetes_pod_v1.pod")
	assert.Equal(t, "pod", at(pod, "metadata.labels.name"))
	assert.JSONEq(t, `{"security_context": {"seccomp_profile": {"type": "RuntimeDefault"}}, "container": [
		{"name": "main", "image": "busybox:1.36"},
		{"name": "sidecar", "image": "busybox:1.36", "env": [{"name": "ROLE", "value": "second"}]}]}`, encode(t, at(pod, "spec")))
}

func TestResetRemovesABlockUnlessItWasGivenEmpty(t *testing.T) {
	spec := newPod(newProgram(t).stack, container("main")).Spec()
	spec.SecurityContext().SeLinuxOptions().SetUser(new("user"))
	spec.SecurityContext().SeLinuxOptions().ResetUser()
	assert.Nil(t, spec.SecurityContextInput())

	spec.Container().Get(new(0.0)).Resources().SetLimits(tf.Map(map[string]string{"cpu": "1"}))
	spec.Container().Get(new(0.0)).Resources().ResetLimits()
	assert.Equal(t, []*podspec.Container{container("main")}, spec.ContainerInput())

	spec.PutSecurityContext(&podspec.PodSecurityContext{})
	spec.SecurityContext().SetRunAsUser(new("1"))
	spec.SecurityContext().ResetRunAsUser()
	assert.Equal(t, &podspec.PodSecurityContext{}, spec.SecurityContext().InternalValue())
}

func TestSettersThatCanChangeNothing(t *testing.T) {
	p := newProgram(t)
	spec := newPod(p.stack, container("main")).Spec()
	spec.Container().Get(new(3.0)).Resources().SetLimits(tf.Map(map[string]string{"cpu": "1"}))
	spec.PutDnsConfig(tf.Expr[*podspec.DnsConfig](map[string]any{"searches": []string{"example.com"}}))
	spec.DnsConfig().SetSearches(tf.List("example.org"))
	assert.Equal(t, []string{"misuse Spec.Container[3]", "misuse Spec.DnsConfig"}, findings(p.problems()))
}

func TestReplaceTriggeredByTakesResourcesAndReferences(t *testing.T) {
	p := newProgram(t)
	settings := newConfigMap(p.stack, "settings", nil)
	config := podConfig(container("main"))
	config.Lifecycle = &cdktf.TerraformResourceLifecycle{ReplaceTriggeredBy: &[]any{settings, settings.Id(), "kubernetes_config_map_v1.settings.data"}}
	podv1.NewPodV1(p.stack, new("pod"), config)

	const address = "kubernetes_config_map_v1.settings"
	assert.Equal(t, []any{address, address + ".id", address + ".data"}, at(p.synth(), "resource.kubernetes_pod_v1.pod.lifecycle.replace_triggered_by"))
	assert.Contains(t, p.planned(), "kubernetes_pod_v1.pod")
}
