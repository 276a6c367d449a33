package hcl

// member is what a name stands for in a body.
type member struct {
	// rank orders a body as Terraform's style guide does: attributes are 0 and blocks 1.
	rank  int
	style style

	block  bool
	labels int
	// typed is set where the first label is a type, whose schema says what the body holds.
	typed bool
	body  layout
}

// keywords are the arguments and blocks that Terraform or OpenTofu defines for a body.
type keywords map[string]member

const (
	first = -1
	last  = 2
)

func block(labels int, members keywords) member {
	return member{block: true, labels: labels, body: layout{keywords: members}}
}

func typedBlock(labels int, members keywords) member {
	typed := block(labels, members)
	typed.typed = true
	return typed
}

// schemaless is a block whose schema is never at hand.
func schemaless(labels int) member {
	return member{block: true, labels: labels, body: layout{provided: true, unknown: true}}
}

// settings is a block whose other arguments all have one style.
func settings(labels int, others style, members keywords) member {
	return member{block: true, labels: labels, body: layout{keywords: members, style: others}}
}

func (m member) at(rank int) member {
	m.rank = rank
	return m
}

var (
	reference = member{style: bare}
	constant  = member{style: literal}
	plain     = block(0, nil)

	lifecycle = block(0, keywords{
		"ignore_changes":       reference,
		"replace_triggered_by": reference,
		"precondition":         plain,
		"postcondition":        plain,
		"action_trigger":       block(0, keywords{"events": reference, "actions": reference}),
	})
	provisioner = block(1, keywords{"when": reference, "on_failure": reference, "connection": plain})

	dataSource = typedBlock(2, repeatable(keywords{"provider": reference.at(first), "lifecycle": lifecycle.at(last)}))

	method       = block(0, keywords{"method": reference})
	withFallback = block(0, keywords{"method": reference, "fallback": method})
	encryption   = block(0, keywords{
		"key_provider":              schemaless(2),
		"method":                    block(2, keywords{"keys": reference}),
		"state":                     withFallback,
		"plan":                      withFallback,
		"remote_state_data_sources": block(0, keywords{"default": method, "remote_state_data_source": block(1, method.body.keywords)}),
	})
)

// repeatable adds the meta-arguments that resources, data sources and modules share.
func repeatable(members keywords) keywords {
	members["count"], members["for_each"] = member{rank: first}, member{rank: first}
	members["depends_on"] = reference.at(last)
	members["_"] = plain // It holds arguments that have a meta-argument's name.
	return members
}

// topLevel has the blocks of a file, in the order in which they are written.
var topLevel = []struct {
	keyword string
	member
}{
	{"terraform", settings(0, literal, keywords{
		"experiments":        reference,
		"required_providers": settings(0, requirement, nil),
		"provider_meta":      settings(1, literal, nil),
		"backend":            {block: true, labels: 1, typed: true, body: layout{style: backendSetting}},
		"cloud":              settings(0, backendSetting, keywords{"workspaces": settings(0, backendSetting, nil)}),
		"encryption":         encryption,
	})},
	{"provider", typedBlock(1, keywords{"alias": constant.at(first), "version": constant})},
	{"variable", settings(1, literal, keywords{"type": {rank: first, style: typeConstraint}, "validation": plain})},
	{"locals", plain},
	{"data", dataSource},
	{"ephemeral", dataSource},
	{"resource", typedBlock(2, repeatable(keywords{
		"provider":    reference.at(first),
		"connection":  plain.at(last),
		"lifecycle":   lifecycle.at(last),
		"provisioner": provisioner.at(last),
	}))},
	{"module", block(1, repeatable(keywords{
		"source":    {rank: first - 1},
		"version":   {rank: first - 1},
		"providers": reference.at(last),
		"lifecycle": lifecycle.at(last),
	}))},
	{"action", block(2, keywords{"provider": reference.at(first), "config": schemaless(0)})},
	{"import", block(0, keywords{"to": reference.at(first), "provider": reference})},
	{"moved", block(0, keywords{"from": reference, "to": reference})},
	{"removed", block(0, keywords{"from": reference, "lifecycle": lifecycle, "connection": plain, "provisioner": provisioner})},
	{"check", block(1, keywords{"data": dataSource.at(first), "assert": plain})},
	{"output", block(1, keywords{
		"type":         {rank: first, style: typeConstraint},
		"description":  constant,
		"deprecated":   constant,
		"depends_on":   reference.at(last),
		"precondition": plain.at(last),
	})},
}

// builtIn has the types that are part of Terraform. A backend that is not here has no nested block.
var builtIn = map[string]Outline{
	"resource.terraform_data":     {},
	"data.terraform_remote_state": {},
	"backend.cos":                 {"assume_role": {}},
	"backend.kubernetes":          {"exec": {}},
	"backend.oss":                 {"assume_role": {}},
	"backend.remote":              {"workspaces": {}},
}
