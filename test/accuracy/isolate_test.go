package accuracy

import (
	"fmt"
	"maps"

	tfjson "github.com/hashicorp/terraform-json"
)

const (
	// seedNodePort stands for a free node port in the seeds.
	seedNodePort = 30080.0
	// firstNodePort starts the band that the API server hands out last.
	firstNodePort = 30000.0
)

// An isolator keeps configs from waiting, and from colliding in one cluster.
// Both judges see the config that it returns.
type isolator struct {
	schema    *tfjson.ProviderSchema
	names     int
	nodePorts float64
}

// trial prepares a seed's config, or a mutant of it. A mutated name or node port stays as it is.
func (i *isolator) trial(s *seed, config object) *trial {
	config = maps.Clone(config)
	for name := range i.schema.ResourceSchemas[s.resourceType].Block.Attributes {
		if isWait(name) {
			config[name] = false
		} else if name == "target_state" {
			config[name] = []any{"Pending"}
		}
	}
	name := path{"metadata", "name"}
	if original := name.in(s.config); original != nil && name.in(config) == original {
		i.names++
		config = name.set(config, fmt.Sprint(original, "-", i.names)).(object)
	}
	ports := path{"spec", "port"}
	if list, _ := ports.in(config).([]any); len(list) > 0 {
		free := firstNodePort + i.nodePorts + 1
		for index := range list {
			if nodePort := ports.child(index).child("node_port"); nodePort.in(config) == seedNodePort {
				config, i.nodePorts = nodePort.set(config, free).(object), free-firstNodePort
			}
		}
	}
	return &trial{resourceType: s.resourceType, config: config}
}
