package mapping

import "reflect"

// A row of hooks says how the provider departs from one API struct.
type row[T any] struct {
	// noWait holds the arguments that turn off the resource's waiting.
	noWait attributes
	// adoption is what importing an object that kubectl made would cost.
	adoption adoption
	// tidy takes out what a server set, and writes what a server would add inside a value that
	// Terraform compares whole. It runs for typed resources and for kubernetes_manifest.
	tidy func(*T, *mapper)
	// adapt runs only on the way to a typed resource. It writes the values that keep the meaning
	// where that depends on other fields, or refuses the object.
	adapt func(*T, *mapper)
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

type attributes = map[string]any

// An anyRow is a row without its type parameter.
type anyRow struct {
	apiType reflect.Type
	row[reflect.Value]
}

func on[T any](r row[T]) anyRow {
	untyped := func(hook func(*T, *mapper)) func(*reflect.Value, *mapper) {
		if hook == nil {
			return nil
		}
		return func(value *reflect.Value, m *mapper) { hook(value.Addr().Interface().(*T), m) }
	}
	return anyRow{reflect.TypeFor[T](), row[reflect.Value]{r.noWait, r.adoption, untyped(r.tidy), untyped(r.adapt), r.adaptManifest}}
}

func byType(rows ...anyRow) map[reflect.Type]anyRow {
	table := make(map[reflect.Type]anyRow, len(rows))
	for _, row := range rows {
		table[row.apiType] = row
	}
	return table
}
