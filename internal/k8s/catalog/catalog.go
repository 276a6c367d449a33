// Package catalog finds the generated Kubernetes packages by Terraform type, for code that
// handles all of them. Importing it compiles all of them.
package catalog

import (
	"reflect"

	"github.com/aws/constructs-go/constructs/v10"
)

// Entry is one resource or data source.
type Entry[Class any] struct {
	// Config is the config's struct type.
	Config reflect.Type
	// New calls the constructor. The config is a pointer to a Config.
	New func(scope constructs.Construct, id *string, config any) Class
}

// NewConfig returns a pointer to an empty config.
func (e Entry[Class]) NewConfig() Config { return reflect.New(e.Config).Interface().(Config) }

// Config is what every generated config offers.
type Config interface {
	ToTerraform() map[string]any
	ToHcl() string
	Validate() error
}

func entry[Class, Generated, GeneratedConfig any](constructor func(constructs.Construct, *string, *GeneratedConfig) *Generated) Entry[Class] {
	return Entry[Class]{
		Config: reflect.TypeFor[GeneratedConfig](),
		New: func(scope constructs.Construct, id *string, config any) Class {
			return any(constructor(scope, id, config.(*GeneratedConfig))).(Class)
		},
	}
}
