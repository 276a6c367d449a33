package variables_test

import (
	"fmt"

	"github.com/kubesynth/kubesynth/tf/impl"
	"github.com/kubesynth/kubesynth/tf/impl/variables"
)

type declarations struct{}

func (declarations) HCL() string {
	return `
variable "replicas" {
  type = number
  validation {
    condition     = var.replicas % 2 == 1
    error_message = "A quorum needs an odd number."
  }
}`
}

func ExampleRules() {
	type Config struct {
		_        variables.Rules[declarations] `tf:"module"`
		Replicas *float64                      `tf:"replicas,required"`
	}
	fmt.Println(impl.Validate(&Config{Replicas: new(2.0)}))
	// Output: Replicas 2 is refused by the module: A quorum needs an odd number. [module-validation]
}
