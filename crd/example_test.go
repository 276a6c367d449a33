package crd_test

import (
	"fmt"

	"github.com/kubesynth/kubesynth/crd"
	"github.com/kubesynth/kubesynth/tf"
)

// Every generated config has such a field, beside its Spec.
func ExampleMetadata() {
	metadata := &crd.Metadata{Name: new("orders"), Labels: tf.Map(map[string]string{"team": "shop"})}
	fmt.Println(metadata.ToTerraform())
	// Output: map[labels:map[team:shop] name:orders namespace:default]
}
