package volume_test

import (
	"fmt"

	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

// A volume has a name and one source. It goes into the field Volume of a podspec.PodSpec.
func Example() {
	settings := &volume.Volume{Name: new("settings"), ConfigMap: &volume.ConfigMap{Name: new("shop-settings")}}
	fmt.Print(settings.ToHcl())
	// Output:
	// name = "settings"
	//
	// config_map {
	//   name = "shop-settings"
	// }
}

// One ClaimSpec fits a PersistentVolumeClaim and a StatefulSet's claim template.
func ExampleClaimSpec() {
	claim := &volume.ClaimSpec{
		AccessModes: tf.List("ReadWriteOnce"),
		Resources:   &volume.ClaimResources{Requests: tf.Map(map[string]string{"storage": "10Gi"})},
	}
	fmt.Println(claim.Validate())
	// Output: <nil>
}
