package parity

import (
	"maps"
	"reflect"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/kubernetes/ephemeralkubernetescertificatesigningrequestv1"
	"github.com/kubesynth/kubesynth/kubernetes/ephemeralkubernetestokenrequestv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
)

// subject is a generated construct, under the keyword and type of its Terraform block.
type subject struct {
	keyword, name string
	config        reflect.Type
	create        func(scope constructs.Construct, id *string, config any) any
}

// subjects are all the constructs that are generated for the provider.
var subjects = slices.Concat(
	fromCatalog("resource", catalog.Resources),
	fromCatalog("data", catalog.DataSources),
	[]subject{
		subjectOf("provider", "kubernetes", provider.NewKubernetesProvider),
		subjectOf("ephemeral", "kubernetes_token_request_v1", ephemeralkubernetestokenrequestv1.NewEphemeralKubernetesTokenRequestV1),
		subjectOf("ephemeral", "kubernetes_certificate_signing_request_v1",
			ephemeralkubernetescertificatesigningrequestv1.NewEphemeralKubernetesCertificateSigningRequestV1),
	},
)

func fromCatalog[Class any](keyword string, entries map[string]catalog.Entry[Class]) (all []subject) {
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[name]
		all = append(all, subject{keyword, name, entry.Config, func(scope constructs.Construct, id *string, config any) any {
			return entry.New(scope, id, config)
		}})
	}
	return all
}

func subjectOf[Class, Config any](keyword, name string, constructor func(constructs.Construct, *string, *Config) *Class) subject {
	return subject{keyword, name, reflect.TypeFor[Config](), func(scope constructs.Construct, id *string, config any) any {
		return constructor(scope, id, config.(*Config))
	}}
}

func (s subject) String() string { return s.keyword + "." + s.name }

func (s subject) configType() *schema.Type { return schema.TypeOf(reflect.PointerTo(s.config)) }

// blocksOf returns all that a provider's schema describes, by the String of its subject.
func blocksOf(provider *tfjson.ProviderSchema) map[string]*tfjson.SchemaBlock {
	blocks := map[string]*tfjson.SchemaBlock{"provider.kubernetes": provider.ConfigSchema.Block}
	for keyword, schemas := range map[string]map[string]*tfjson.Schema{
		"resource": provider.ResourceSchemas, "data": provider.DataSourceSchemas, "ephemeral": provider.EphemeralResourceSchemas,
	} {
		for name, described := range schemas {
			blocks[keyword+"."+name] = described.Block
		}
	}
	return blocks
}

// outline is the names in a block or an object, at every depth.
type outline map[string]outline

func outlineOf(block *tfjson.SchemaBlock) outline {
	names := outline{}
	for name, attribute := range block.Attributes {
		if nested := attribute.AttributeNestedType; nested != nil {
			names[name] = outlineOf(&tfjson.SchemaBlock{Attributes: nested.Attributes})
		} else {
			names[name] = outlineOfType(attribute.AttributeType)
		}
	}
	for name, nested := range block.NestedBlocks {
		names[name] = outlineOf(nested.Block)
	}
	return names
}

func outlineOfType(typ cty.Type) outline {
	if typ.IsCollectionType() {
		return outlineOfType(typ.ElementType())
	}
	names := outline{}
	if typ.IsObjectType() {
		for name, member := range typ.AttributeTypes() {
			names[name] = outlineOfType(member)
		}
	}
	return names
}
