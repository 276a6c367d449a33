// Kubesynth deploys apps, generates typed Go for Terraform providers and modules,
// converts Kubernetes YAML, and moves programs off the official cdktf bindings.
//
// Run "kubesynth help" for the commands. The exit code is 0 on success, 1 when
// the work failed or a check found something, and 2 when the command line is wrong.
package main

import (
	"os"

	"github.com/aws/jsii-runtime-go"
)

func main() {
	code := run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	// jsii makes a temporary folder as soon as it is linked in, even if Node.js never starts.
	jsii.Close()
	os.Exit(code)
}
