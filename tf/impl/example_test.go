package impl_test

import (
	"fmt"

	"github.com/kubesynth/kubesynth/tf/impl"
)

// Generated structs carry their schema in tags, which the runtime reads.
func Example() {
	type Bearing struct {
		Sealed *bool `tf:"sealed"`
	}
	type Gear struct {
		Teeth   *float64   `tf:"teeth,required"`
		Bearing []*Bearing `tf:"bearing,block,max=2"`
	}
	gear := &Gear{Bearing: []*Bearing{{Sealed: new(true)}}}
	fmt.Println(impl.ToTerraform(gear))
	fmt.Println(impl.Validate(gear))
	// Output:
	// map[bearing:[map[sealed:true]]]
	// Teeth is required. Set it. [required]
}
