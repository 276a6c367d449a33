package main

import (
	"fmt"

	"github.com/kubesynth/kubesynth/examples/fleet/generated/fleet"
)

func Example_validation() {
	config := &fleet.FleetConfig{
		ProjectId: new("acme-fleet"),
		Features:  &fleet.FleetFeatures{Servicemesh: new(true)},
		Clusters: map[string]*fleet.FleetClusters{
			"prod": {Id: new("projects/acme/locations/europe-west1/clusters/main"), Servicemesh: new("managed")},
		},
	}
	fmt.Println(config.Validate())
	// Output: Clusters is refused by the module: Not in servicemesh_templates: 'managed' (cluster prod). [module-validation]
}
