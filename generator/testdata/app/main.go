// This program is built against freshly generated packages. It synthesizes the scenario that its argument names.
package main

import (
	"fmt"
	"os"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/tf"
)

var scenarios = map[string]func(cdktf.TerraformStack){
	"awkward":        awkward,
	"modules":        modules,
	"refused-inputs": refusedInputs,
	"google":         google,
	"legacy":         legacy("Never"),
	"legacy-refused": legacy("Always"),
	"ephemeral":      ephemeral,
	"functions":      manifestFunctions,
}

func main() {
	app := cdktf.NewApp(nil)
	scenarios[os.Args[1]](cdktf.NewTerraformStack(app, new("main")))
	err := tf.Synth(app)
	jsii.Close()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func outputs(stack cdktf.TerraformStack, values map[string]any) {
	for name, value := range values {
		cdktf.NewTerraformOutput(stack, new("out-"+name), &cdktf.TerraformOutputConfig{Value: value}).OverrideLogicalId(&name)
	}
}
