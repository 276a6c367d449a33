package bridge

import (
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
)

// Reconfigure gives a construct another config. Of a resource's meta-arguments, which Node.js
// holds, it sends those that differ from the last config's, so that their setters keep their effect.
func (c *Construct) Reconfigure(config any) {
	before := c.givenMetaArguments()
	c.Element.Reconfigure(config)
	host.changed(c)
	resource, isResource := c.Base.(cdktf.TerraformResource)
	if !isResource {
		return
	}
	after := c.givenMetaArguments()
	if !slices.Equal(elementsOf(before.DependsOn), elementsOf(after.DependsOn)) {
		send(resource.SetDependsOn, addressesOf(c.dependsOn()))
	}
	if !reflect.DeepEqual(before.Lifecycle, after.Lifecycle) {
		send(resource.SetLifecycle, c.lifecycle())
	}
	if before.Provider != after.Provider {
		send(resource.SetProvider, after.Provider)
	}
	if before.ForEach != after.ForEach {
		send(resource.SetForEach, after.ForEach)
	}
	if !reflect.DeepEqual(before.Count, after.Count) {
		send(resource.SetCount, c.count())
	}
	if !reflect.DeepEqual(before.Connection, after.Connection) {
		send(resource.SetConnection, after.Connection)
	}
	if !reflect.DeepEqual(before.Provisioners, after.Provisioners) {
		send(resource.SetProvisioners, after.Provisioners)
	}
}

func send[T any](setter func(T), value T) { resolvable.Serially(func() { setter(value) }) }

func elementsOf[T any](list *[]T) []T {
	if list == nil {
		return nil
	}
	return *list
}

func addressesOf(dependencies *[]cdktf.ITerraformDependable) *[]*string {
	addresses := []*string{}
	for _, dependency := range elementsOf(dependencies) {
		addresses = append(addresses, new(resolvable.WithoutBraces(*fqn(dependency))))
	}
	return &addresses
}
