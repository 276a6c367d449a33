package manifest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/load/defaults"
	"github.com/kubesynth/kubesynth/internal/k8s/load/origin"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// A Set is the result of [Load].
type Set struct {
	// Objects are in the order of the input, except that each follows those it depends on. Delete
	// one to leave it out of the stack.
	Objects []*Object
	// Notices are for you to print, as with [Set.PrintNotices]: nothing else does.
	Notices []Notice
}

// An Object is a Kubernetes object and the resource that stands for it.
type Object struct {
	// These describe the object as it was loaded. Changing them has no effect on the resource.
	Place                             Place
	APIVersion, Kind, Namespace, Name string

	// ID is the construct's id, such as "deployment_shop_web". It depends on no other object.
	ID string
	// Type is the Terraform type, such as "kubernetes_deployment_v1".
	Type string
	// Config points to the config of that type, such as a deploymentv1.DeploymentV1Config.
	Config Config
	// DependsOn lists the objects to create first.
	DependsOn []*Object
	// ImportID is the id under which to import the object, or empty to create it.
	ImportID string
	// FormerTypes are the other types that its [Forms] have, under which Terraform forgets it.
	FormerTypes []string

	origin   *origin.Origin
	isHook   bool
	unstable []unstableField
}

// Config is a pointer to any resource's config.
type Config interface {
	ToTerraform() map[string]any
	ToHcl() string
	Validate() error
}

// String names the object, as in "Deployment shop/web".
func (o *Object) String() string { return o.Kind + " " + o.qualifiedName() }

func (o *Object) qualifiedName() string { return strings.TrimPrefix(o.Namespace+"/"+o.Name, "/") }

// Find returns the one object of a kind with a name, which is "web" or "shop/web". Where two groups
// have the kind, write it with its apiVersion, as in "apps/v1/Deployment".
func (s *Set) Find(kind, name string) (*Object, error) {
	var matches []*Object
	for _, o := range s.Objects {
		if (o.Name == name || o.qualifiedName() == name) && (o.Kind == kind || o.APIVersion+"/"+o.Kind == kind) {
			matches = append(matches, o)
		}
	}
	switch len(matches) {
	case 0:
		return nil, fmt.Errorf("the input has no %s named %q%s", kind, name, s.suggest(kind, name))
	case 1:
		return matches[0], nil
	default:
		a, b := matches[0], matches[1]
		return nil, fmt.Errorf("%s %q could be %s/%s or %s/%s; write it in full", kind, name, a.APIVersion, a, b.APIVersion, b)
	}
}

// suggest returns the end of a message that names the object nearest to a kind and a name, or "".
func (s *Set) suggest(kind, name string) string {
	var kinds []string
	names := map[string][]string{}
	for _, o := range s.Objects {
		for _, spelling := range []string{o.Kind, o.APIVersion + "/" + o.Kind} {
			if names[spelling] == nil {
				kinds = append(kinds, spelling)
			}
			names[spelling] = append(names[spelling], o.Name, o.qualifiedName())
		}
	}
	kind = diag.Nearest(kind, kinds)
	if name = diag.Nearest(name, names[kind]); name == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %s %q?", kind, name)
}

// Lookup returns the config of the object that [Set.Find] finds. Changes to it reach the stack.
func Lookup[T any, P interface {
	*T
	Config
}](s *Set, kind, name string) (*T, error) {
	o, err := s.Find(kind, name)
	if err != nil {
		return nil, err
	}
	config, ok := o.Config.(P)
	if !ok {
		return nil, fmt.Errorf("%s is a %s, so its config is a %T, not a %T", o, o.Type, o.Config, config)
	}
	return config, nil
}

// AddTo adds a resource for each object to a stack or another construct, and returns them by the
// objects that [Set.Find] gives. It copies the configs, so change them first. The stack needs a
// Kubernetes provider. A problem at synth names the file, the line and the field in the YAML.
//
// So that the YAML is safe to edit, the copies get those of Kubernetes' defaults that the provider
// would not restore, and the stack gets a removed block for each object's other [Forms].
func (s *Set) AddTo(scope constructs.Construct) map[*Object]cdktf.TerraformResource {
	resources := make(map[*Object]cdktf.TerraformResource, len(s.Objects))
	pending := make(map[*Object]bool, len(s.Objects))
	for _, o := range s.Objects {
		pending[o] = true
	}
	var add func(*Object)
	add = func(o *Object) {
		if !pending[o] {
			return
		}
		pending[o] = false
		var dependencies []cdktf.ITerraformDependable
		for _, dependency := range pastDeletedHooks(o.DependsOn, pending) {
			add(dependency)
			if resource, added := resources[dependency]; added {
				dependencies = append(dependencies, resource)
			}
		}
		resources[o] = catalog.Resources[o.Type].New(scope, new(o.ID), withDependencies(defaults.Written(o.Config), dependencies))
		bridge.AddFormerTypes(resources[o], o.FormerTypes)
		if construct := bridge.Of(resources[o]); o.origin != nil {
			construct.Origin, construct.Rules = o.origin.OfConfig(), o.rules()
		}
		if o.ImportID != "" {
			resources[o].ImportFrom(new(tokens.Literal(o.ImportID)), nil)
		}
	}
	for _, o := range s.Objects {
		add(o)
	}
	return resources
}

// withDependencies returns a shallow copy of a config with more in its DependsOn.
func withDependencies(config Config, dependencies []cdktf.ITerraformDependable) any {
	if len(dependencies) == 0 {
		return config
	}
	original := reflect.ValueOf(config).Elem()
	duplicate := reflect.New(original.Type())
	duplicate.Elem().Set(original)
	dependsOn := duplicate.Elem().FieldByName("DependsOn").Addr().Interface().(**[]cdktf.ITerraformDependable)
	if *dependsOn != nil {
		dependencies = slices.Concat(**dependsOn, dependencies)
	}
	*dependsOn = &dependencies
	return duplicate.Interface()
}
