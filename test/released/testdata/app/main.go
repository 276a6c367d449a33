// This program uses as much of the release's API as a small one can.
package main

import (
	"errors"
	"log"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/tf"
)

func main() {
	app := cdktf.NewApp(nil)
	declare(app)
	err := tf.Synth(app)
	jsii.Close()
	var problems tf.Problems
	if errors.As(err, &problems) {
		log.Fatalf("%d problems:\n%v", len(problems), problems)
	} else if err != nil {
		log.Fatal(err)
	}
}

func declare(app cdktf.App) {
	declareShop(app, declarePlatform(app))
}
