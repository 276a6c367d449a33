package generator_test

import (
	"fmt"
	"log"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/generator"
)

func ExampleProvider() {
	schema := &tfjson.ProviderSchema{ResourceSchemas: map[string]*tfjson.Schema{
		"widgets_gear": {Block: &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{
			"teeth": {AttributeType: cty.Number, Required: true},
		}}},
	}}
	files, err := generator.Provider(schema, generator.ProviderOptions{
		Source: "acme/widgets", Version: "1.2.0", ImportPath: "example.com/app/gen/widgets",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(maps.Keys(files)))
	// Output: [gear/package.gen.go gear/structs.gen.go provider/package.gen.go provider/structs.gen.go]
}

func ExampleModule() {
	files, err := generator.Module("../examples/fleet/modules/fleet", generator.ModuleOptions{Source: "./modules/fleet"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(maps.Keys(files)))
	// Output: [package.gen.go structs.gen.go]
}
