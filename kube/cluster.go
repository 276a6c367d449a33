package kube

import (
	"fmt"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/policy"
	"github.com/kubesynth/kubesynth/tf"
)

// Cluster declares namespaces and cluster-wide objects. Get one from [NewStack] or [In].
type Cluster struct {
	scope    constructs.Construct
	stack    cdktf.TerraformStack
	provider cdktf.TerraformProvider
	alias    string
	app      *app
	// stackPath is that of the stack's construct. labelled has the labels for all objects.
	stackPath string
	labelled  *object
	// existingNamespaces are by name, so that all handles to one know whether it is isolated.
	existingNamespaces map[string]*namespace

	// carrier reports the problems that have no resource of their own. They wait in homeless until there is one.
	carrier  *object
	homeless []diag.Finding
}

// In returns a cluster whose resources go into a cdktf stack of your own, or a construct in one.
// Their addresses do not depend on the scope. A nil provider is the stack's default Kubernetes provider.
func In(scope constructs.Construct, provider cdktf.TerraformProvider) *Cluster {
	if isNil(scope) {
		stopAtZero("In")
	}
	c := &Cluster{scope: scope, existingNamespaces: map[string]*namespace{}}
	c.stack = fromCdktf(func() cdktf.TerraformStack { return cdktf.TerraformStack_Of(scope) })
	core, path := bridge.Locate(c.stack)
	c.app, c.stackPath = appOf(core), path
	c.labelled = c.existing("In", nil, "stack", "").object
	if !isNil(provider) {
		c.provider = provider
		if alias := fromCdktf(provider.Alias); alias != nil {
			c.alias = *alias
		}
	}
	return c
}

// SensitiveVariable declares a Terraform variable that plans do not show, and returns a reference
// to it. Give it a value at apply time, as with TF_VAR_name.
func (c *Cluster) SensitiveVariable(name string) string {
	defer lock()()
	t := c.existing("SensitiveVariable", nil, "variable", name)
	if !hclsyntax.ValidIdentifier(name) {
		t.in("name").refuse(plugin.KubeArgument, name, "is not a name for a Terraform variable", `Use letters, digits, "_" and "-", and start with a letter.`)
		return name
	}
	id := "variable_" + name
	return *fromCdktf(func() *string {
		variable, declared := c.stack.Node().TryFindChild(&id).(cdktf.TerraformVariable)
		if !declared {
			variable = cdktf.NewTerraformVariable(c.stack, &id, &cdktf.TerraformVariableConfig{Type: new("string"), Sensitive: new(true)})
			variable.OverrideLogicalId(&name)
		}
		return variable.StringValue()
	})
}

// declare starts a cluster-wide object.
func (c *Cluster) declare(method, kind, name string) cursor {
	c.mustExist(method)
	return c.newObject(nil, kind, name)
}

func (c *Cluster) mustExist(method string) {
	if c == nil || c.scope == nil {
		stopAtZero(method)
	}
}

// existing starts an object that has no resource.
func (c *Cluster) existing(method string, ns *namespace, kind, name string) cursor {
	c.mustExist(method)
	t := c.newObject(ns, kind, name)
	t.object.exists = true
	return t
}

// external returns an object that something outside the app creates, and tells the rules of it.
func (c *Cluster) external(method string, ns *namespace, kind, name string) *object {
	t := c.existing(method, ns, kind, name)
	if name == "" {
		t.in("name").refuse(plugin.KubeArgument, "", "is empty", "Name the "+kind+".")
	}
	namespaceName := ""
	if ns != nil {
		namespaceName, _ = tf.Known(text(ns.name))
	}
	policy.External(c.scope, kind, namespaceName, name)
	return t.object
}

func (c *Cluster) report(finding diag.Finding) {
	if c.carrier != nil {
		c.carrier.report(finding)
	} else {
		c.homeless = append(c.homeless, finding)
	}
}

func (c *Cluster) carryProblemsOn(o *object) {
	if c.carrier == nil {
		c.carrier = o
		for _, finding := range c.homeless {
			o.report(finding)
		}
	}
}

// stableID returns the id that StableAddresses would give an object.
func (c *Cluster) stableID(o *object) string {
	_, group, _ := strings.Cut(resourceOfKind[o.kind], ".")
	key := model.Key{Kind: model.Kind{Group: group, Name: o.kind}, Name: model.Name(c.spell(o.name))}
	if o.namespace != nil {
		key.Namespace = model.Name(c.spell(o.namespace.name))
	}
	if c.alias != "" {
		return c.alias + "__" + key.ID()
	}
	return key.ID()
}

// idOf returns the construct id and logical id of an object.
func (c *Cluster) idOf(o *object) string {
	first := c.stableID(o)
	// An object that is declared twice must get as far as the rule that says so.
	id := first
	isTaken := func() bool { return c.scope.Node().TryFindChild(&id) != nil }
	for n := 2; fromCdktf(isTaken); n++ {
		id = fmt.Sprintf("%s--%d", first, n)
	}
	return id
}

// spell returns a name's value, or else its expression. A token would depend on the order of the program.
func (c *Cluster) spell(name string) string {
	if !tokens.InString(name) {
		return name
	}
	if value, known := tf.Known(text(name)); known {
		return value
	}
	return bridge.Resolve(c.stack, name)
}
