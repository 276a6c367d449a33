// Package lowered shows the body of a kubernetes_manifest in the shape of the typed resource for its
// kind, so that one rule serves both.
//
// A field that the provider has keeps its Terraform name and type. Any other has its name in the
// API, and a block of those has its API type for a subject, as in "core.SleepAction". No field is
// required or has a default. Nullable marks a string whose "" the API server tells from none.
package lowered

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// OtherKind is the subject of an object of which only the metadata is known.
const OtherKind = "object"

// Lowerer builds the plan of each block once.
type Lowerer struct {
	// Rules gives the rules for a lowered block.
	Rules check.RuleSet

	mutex  sync.Mutex
	blocks map[*fields.Block]*shape
	roots  map[string]*shape
}

type shape struct {
	typ     *schema.Type
	members []*member
	// keys are the names in the API, and spellings has them by their names in Terraform.
	keys      []string
	spellings map[string]string
}

type member struct {
	*fields.Field
	lowered *schema.Field
	child   *shape
	// implied is set where rules leave an unset field to the provider's schema. The server reads it as zero.
	implied bool
	// emptyIsUnset is set where the server does not tell "" or 0 from an unset field.
	emptyIsUnset bool
}

// sharedBlocks are the families that serve for an API type in places where the provider lacks it.
var sharedBlocks = map[string]string{
	"meta.LabelSelector":                 "meta.LabelSelector",
	"core.Toleration":                    "podspec.Toleration",
	"core.ResourceRequirements":          "podspec.Resources",
	"core.WindowsSecurityContextOptions": "podspec.WindowsOptions",
}

var (
	// serverDefaults are the fields that the provider requires or fills in, and that the server has a default for.
	serverDefaults = []string{"rbac.RoleRef.apiGroup"}
	// emptyPointers are the optional strings in which the server takes "".
	emptyPointers = []string{
		"core.PersistentVolumeClaimSpec.storageClassName", "core.PersistentVolumeClaimSpec.volumeAttributesClassName",
		"discovery.EndpointPort.name", "core.SeccompProfile.localhostProfile", "core.TypedObjectReference.apiGroup",
		"core.TypedObjectReference.namespace", "batch.SuccessPolicyRule.succeededIndexes",
	}
)

// Type returns the lowered type of a kind.
func (l *Lowerer) Type(apiVersion, kind string) *schema.Type { return l.root(apiVersion, kind).typ }

func (l *Lowerer) root(apiVersion, kind string) *shape {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.blocks == nil {
		l.blocks, l.roots = map[*fields.Block]*shape{}, map[string]*shape{}
	}
	if resource := fields.ResourceFor(apiVersion, kind); resource != nil {
		return l.shapeOf(resource.Root())
	}
	deployment := fields.ResourceFor("apps/v1", "Deployment").Root()
	subject, members := OtherKind, []*fields.Field{deployment.Field("metadata")}
	switch apiVersion + "/" + kind {
	case "apps/v1/ReplicaSet":
		subject, members = "replica_set", append(members, deployment.Field("spec"))
	case "v1/PodTemplate":
		subject, members = "pod_template", append(members, deployment.Field("spec").Child.Field("template"))
	}
	if l.roots[subject] == nil {
		l.roots[subject] = l.newShape(subject, "", members)
	}
	return l.roots[subject]
}

func (l *Lowerer) shapeOf(block *fields.Block) *shape {
	if shared := sharedBlocks[block.APIType]; shared != "" && (block.Plan == nil || block.Plan.Subject != shared) {
		block = fields.BlockOf(shared)
	}
	if l.blocks[block] == nil {
		subject := block.APIType
		if block.Plan != nil {
			subject = block.Plan.Subject
		}
		l.blocks[block] = l.newShape(subject, block.APIType, block.Fields)
	}
	return l.blocks[block]
}

func (l *Lowerer) newShape(subject, apiType string, all []*fields.Field) *shape {
	s := &shape{spellings: map[string]string{}}
	var planned []*schema.Field
	for _, field := range all {
		m := l.newMember(apiType+"."+field.API.Name, field)
		switch {
		case field.Inline:
			s.keys = append(s.keys, m.child.keys...)
		case field.API.Name != "":
			s.keys, s.spellings[m.lowered.Name] = append(s.keys, field.API.Name), field.API.Name
		}
		if field.Inline || field.API.Shape != fields.Opaque {
			s.members = append(s.members, m)
		}
		planned = append(planned, m.lowered)
	}
	slices.SortFunc(planned, func(a, b *schema.Field) int { return strings.Compare(a.Name, b.Name) })
	plan := schema.Declare(subject, planned)
	plan.Marker = l.Rules
	s.typ = &schema.Type{Kind: schema.Object, Struct: plan}
	return s
}

func (l *Lowerer) newMember(id string, field *fields.Field) *member {
	api, typed := field.API, field.Terraform
	m := &member{Field: field, lowered: &schema.Field{Name: api.Name, GoName: api.Name}}
	typ := &schema.Type{Kind: schema.String}
	switch {
	case field.Child != nil:
		m.child = l.shapeOf(field.Child)
		typ = m.child.typ
	case typed != nil && typed.Type.Elem != nil:
		typ = typed.Type.Elem
	case typed != nil:
		typ = typed.Type
	case api.Shape == fields.Bool:
		typ.Kind = schema.Bool
	case api.Shape == fields.Int32 || api.Shape == fields.Int64:
		typ.Kind = schema.Number
	}
	if api.Map {
		typ = &schema.Type{Kind: schema.Map, Elem: typ}
	} else if api.List || typed != nil && typed.Type.Kind == schema.List {
		typ = &schema.Type{Kind: schema.List, Elem: typ}
	}
	m.lowered.Type, m.emptyIsUnset = typ, id == "storage.StorageClass.reclaimPolicy" || !api.Pointer && !api.List && !api.Map
	m.lowered.Nullable = api.Pointer && (api.Shape == fields.String || api.Shape == fields.IntOrString) && !slices.Contains(emptyPointers, id)
	if typed != nil {
		m.lowered.Name, m.lowered.Sensitive = typed.Name, typed.Sensitive
		m.implied = (typed.Required || api.KeepsZero && field.Default != nil) &&
			!api.Pointer && !api.List && !api.Map && !slices.Contains(serverDefaults, id)
	}
	return m
}
