package mapping

import (
	"reflect"

	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"
)

// A row of the table says how the provider departs from one API struct.
type row[T any] struct {
	// resource is the Terraform type of a struct that is a whole object.
	resource string
	// noWait holds the arguments that turn off the resource's waiting.
	noWait attributes
	// adoption is what importing an object that kubectl made would cost.
	adoption adoption
	fields   fields
	// tidy takes out what a server set, and writes what a server would add inside a value that
	// Terraform compares whole. It runs for typed resources and for kubernetes_manifest.
	tidy func(*T, *scene)
	// adapt runs only on the way to a typed resource. It writes the values that keep the meaning
	// where that depends on other fields, or refuses the object.
	adapt func(*T, *scene)
	// adaptManifest runs only on the way to a kubernetes_manifest that creates its object.
	adaptManifest func(manifest map[string]any)
}

type adoption int

const (
	adoptsInPlace adoption = iota
	// The provider sends defaults that kubectl left unset, and so changes the pod template.
	adoptionRestartsPods
	// The same defaults are in fields that the provider cannot update.
	adoptionReplaces
	adoptionUnsupported
)

type (
	attributes = map[string]any
	fields     map[string]field
)

// A field says how the provider departs from one API field. Values are written as object.Plain
// gives them.
type field struct {
	// name is the Terraform name, with a dot for each extra level, where it cannot be inferred.
	name string
	// octal marks a number that the provider takes as octal text.
	octal bool
	// fill is the Terraform value to write when the field is unset.
	fill any
	// fillInside is fill for the attributes of a block, in this place only.
	fillInside attributes
	// neutral is a value that means the same as unset. It is left out.
	neutral any
	// dropEmpty marks a block that means nothing when empty, and that the provider does not read back.
	dropEmpty bool
	// idle marks a field that has no effect in those places where the provider lacks it.
	idle bool
	// neverSent marks a field that the provider accepts and then loses.
	neverSent bool
	// unsendable is a value that the provider refuses or loses.
	unsendable any
	// only lists the values that the provider sends, where the API takes more.
	only []any
	// names is the kind of the object that the field names, and that must exist first.
	names kubeschema.GroupKind
}

// An exception is a row without its type parameter.
type exception struct {
	apiType reflect.Type
	row[reflect.Value]
}

func on[T any](r row[T]) exception {
	untyped := func(hook func(*T, *scene)) func(*reflect.Value, *scene) {
		if hook == nil {
			return nil
		}
		return func(value *reflect.Value, s *scene) { hook(value.Addr().Interface().(*T), s) }
	}
	return exception{reflect.TypeFor[T](), row[reflect.Value]{r.resource, r.noWait, r.adoption, r.fields, untyped(r.tidy), untyped(r.adapt), r.adaptManifest}}
}

func byType(rows ...exception) map[reflect.Type]exception {
	table := make(map[reflect.Type]exception, len(rows))
	for _, row := range rows {
		table[row.apiType] = row
	}
	return table
}
