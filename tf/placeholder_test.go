package tf_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

func privilegedIfPresent() *podspec.SecurityContext {
	return tf.IfPresent("${terraform.workspace}", func(*tf.Value) *podspec.SecurityContext {
		return &podspec.SecurityContext{Privileged: new(true), Capabilities: &podspec.Capabilities{Add: tf.List("NET_ADMIN")}}
	})
}

func TestAMishandledPlaceholderIsAnError(t *testing.T) {
	const source = "${path.module}"
	for name, c := range map[string]struct {
		field  string
		misuse func(*podspec.Container)
	}{
		"copy a conditional block": {"SecurityContext", func(c *podspec.Container) { c.SecurityContext = new(*privilegedIfPresent()) }},
		"copy it and change a field": {"SecurityContext", func(c *podspec.Container) {
			c.SecurityContext = new(*privilegedIfPresent())
			c.SecurityContext.Privileged = new(false)
		}},
		"copy a dynamic block": {"Env[0]", func(c *podspec.Container) {
			c.Env = []*podspec.Env{new(*tf.Dynamic([]int{1}, func(tf.Iterator) *podspec.Env { return &podspec.Env{Name: new("A")} }))}
		}},
		"append to a list":        {"Args", func(c *podspec.Container) { c.Args = tf.Expr[*[]*string](source); *c.Args = append(*c.Args, new("a")) }},
		"append to a null":        {"Args", func(c *podspec.Container) { c.Args = tf.Null[*[]*string](); *c.Args = append(*c.Args, new("a")) }},
		"append to a list's copy": {"Args[0]", func(c *podspec.Container) { c.Args = new(append(*tf.Expr[*[]*string](source), new("a"))) }},
		"clone a list":            {"Args[0]", func(c *podspec.Container) { c.Args = new(slices.Clone(*tf.Expr[*[]*string](source))) }},
		"add a key": {"Resources.Limits", func(c *podspec.Container) {
			c.Resources = &podspec.Resources{Limits: tf.Expr[*map[string]*string](source)}
			(*c.Resources.Limits)["cpu"] = new("1")
		}},
		"clone a map": {"Resources.Limits", func(c *podspec.Container) {
			c.Resources = &podspec.Resources{Limits: new(maps.Clone(*tf.Expr[*map[string]*string](source)))}
		}},
		"set a field": {"SecurityContext", func(c *podspec.Container) {
			c.SecurityContext = tf.Expr[*podspec.SecurityContext](source)
			c.SecurityContext.AllowPrivilegeEscalation = new(false)
		}},
		"set a field of a null": {"SecurityContext", func(c *podspec.Container) {
			c.SecurityContext = tf.Null[*podspec.SecurityContext]()
			c.SecurityContext.Privileged = new(true)
		}},
		"set a field in a list of blocks": {"Env[0]", func(c *podspec.Container) { c.Env = tf.Expr[[]*podspec.Env](source); c.Env[0].Value = new("a") }},
		"copy a block": {"SecurityContext.AllowPrivilegeEscalation", func(c *podspec.Container) {
			c.SecurityContext = new(*tf.Expr[*podspec.SecurityContext](source))
		}},
		"write through a bool":   {"Tty", func(c *podspec.Container) { c.Tty = tf.Bool(source); *c.Tty = true }},
		"write through a string": {"WorkingDir", func(c *podspec.Container) { c.WorkingDir = tf.Expr[*string](source); *c.WorkingDir = "/" }},
		"write 0 through a number": {"Port[0].ContainerPort", func(c *podspec.Container) {
			c.Port = []*podspec.Port{{ContainerPort: tf.Expr[*float64](source)}}
			*c.Port[0].ContainerPort = 0
		}},
		"copy a number": {"Port[0].ContainerPort", func(c *podspec.Container) {
			c.Port = []*podspec.Port{{ContainerPort: new(*tf.Expr[*float64](source))}}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			main := container("main")
			c.misuse(main)
			assert.Equal(t, []string{"encodable " + c.field}, validationFindings(t, main.Validate()))

			p := newProgram(t)
			tf.DisableRules(newPod(p.stack, main), "encodable")
			assert.Equal(t, []string{"encodable Spec.Container[0]." + c.field}, findings(p.problems()))
		})
	}
}

func TestADynamicBlockMayShareWithPlainOnes(t *testing.T) {
	source := &volume.Secret{}
	name := new("certificate")
	optional := tf.IfPresent("${terraform.workspace}", func(*tf.Value) *volume.Volume { return &volume.Volume{Name: name, Secret: source} })
	source.SecretName = new("written-later")
	main := container("main")
	main.VolumeMount = []*podspec.VolumeMount{{Name: optional.Name, MountPath: new("/tls")}}
	config := podConfig(main)
	config.Spec.Volume = []*volume.Volume{optional, {Name: name, Secret: source}}

	require.NoError(t, config.Validate())
	assert.Equal(t, "written-later", at(config.ToTerraform(), "spec.dynamic.volume.0.content.secret.secret_name"))
}

func TestAnOverrideLosesNothing(t *testing.T) {
	p := newProgram(t)
	pod := newPod(p.stack, container("main"))
	pod.AddOverride(new("spec.volume"), tf.Expr[[]*volume.Volume]("${[]}"))
	assert.Equal(t, "${[]}", at(p.synth(), "resource.kubernetes_pod_v1.pod.spec.volume"))

	pod.AddOverride(new("spec.container.0.security_context"), privilegedIfPresent())
	pod.AddOverride(new("spec.init_container"), []*podspec.Container{{Name: new("\xff")}})
	assert.Equal(t, []string{"encodable the override spec.container.0.security_context", "encodable the override spec.init_container[0]"}, findings(p.problems()))
}
