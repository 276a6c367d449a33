// Empty synthesizes a cdktf app with nothing in it: the cost that no bindings can avoid.
package main

import (
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

func main() {
	defer jsii.Close()
	cdktf.NewApp(nil).Synth()
}
