package hcl

// keyword is an argument or a block that Terraform itself defines.
type keyword struct {
	// rank orders a body as Terraform's style guide does: attributes are 0 and blocks 1.
	rank     int
	style    style
	block    bool
	labelled bool
	members  map[string]keyword
}

const (
	first = -1
	last  = 2
)

var (
	reference = keyword{style: bare}
	condition = keyword{block: true}

	metaArguments = map[string]keyword{
		"count":      {rank: first},
		"for_each":   {rank: first},
		"provider":   {rank: first, style: bare},
		"depends_on": {rank: last, style: bare},
		"connection": {rank: last, block: true},
		"lifecycle": {rank: last, block: true, members: map[string]keyword{
			"ignore_changes":       reference,
			"replace_triggered_by": reference,
			"precondition":         condition,
			"postcondition":        condition,
		}},
		"provisioner": {rank: last, block: true, labelled: true, members: map[string]keyword{
			"when":       reference,
			"on_failure": reference,
			"connection": {block: true},
		}},
	}

	topLevel = map[string]map[string]keyword{
		"resource":  metaArguments,
		"data":      metaArguments,
		"ephemeral": metaArguments,
		"import":    {"to": {rank: first, style: bare}, "provider": reference},
		"moved":     {"from": reference, "to": reference},
		"removed": {
			"from":        {rank: first, style: bare},
			"connection":  metaArguments["connection"],
			"lifecycle":   metaArguments["lifecycle"],
			"provisioner": metaArguments["provisioner"],
		},
		"terraform": {"required_providers": {block: true}},
		"module": {
			"source":     {rank: first - 1},
			"version":    {rank: first - 1},
			"count":      {rank: first},
			"for_each":   {rank: first},
			"providers":  {rank: last, style: bare},
			"depends_on": {rank: last, style: bare},
		},
	}
)
