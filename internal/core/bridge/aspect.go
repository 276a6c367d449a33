package bridge

import (
	"fmt"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/caller"
)

// Visit lets an aspect visit a construct, and gives a panic its place.
func (p *process) Visit(aspect cdktf.IAspect, construct constructs.IConstruct) *string {
	return reply(func() string {
		defer func() {
			if failure := recover(); failure != nil {
				panic(fmt.Errorf("%v: an aspect panicked as it visited %s: %v", caller.OfPanic(), *construct.Node().Path(), failure))
			}
		}()
		aspect.Visit(construct)
		return ""
	})
}
