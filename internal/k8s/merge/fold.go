package merge

import "fmt"

// Entry returns one for an object's managed fields.
func Entry(live Object, manager, operation string, owned Object) Object {
	return Object{"manager": manager, "operation": operation, "apiVersion": live["apiVersion"], "fieldsType": "FieldsV1", "fieldsV1": owned}
}

// Folded returns the live object's managed fields as they would be had the provider always been the one to write the
// program's values, by some operation. What the program leaves to others stays with its writer.
func (r *Request) Folded(operation string) (entries []any) {
	kept, folded := r.Merge().Kept, Object(nil)
	all, _ := clone(dig(r.Live, "metadata", "managedFields")).([]any)
	for _, entry := range all {
		manager := fmt.Sprint(dig(entry, "manager"))
		if role := RoleOf(manager); dig(entry, "subresource") != nil || role != Installer && role != Provider && manager != r.Manager {
			entries = append(entries, entry)
			continue
		}
		owned, left := dig(entry, "fieldsV1").(Object), Object(nil)
		for _, value := range kept {
			if value.Writer == manager {
				left = Union(left, cut(owned, value.Names))
			}
		}
		if folded = Union(folded, owned); len(left) > 0 {
			entry.(Object)["fieldsV1"], entries = left, append(entries, entry)
		}
	}
	if len(folded) > 0 {
		entries = append(entries, Entry(r.Live, r.Manager, operation, folded))
	}
	return entries
}

// cut takes a field out of a set, and returns the set of that field alone, or nil.
func cut(owned Object, names []string) Object {
	step := "f:" + names[0]
	inner, _ := owned[step].(Object)
	if inner != nil && len(names) > 1 {
		inner = cut(inner, names[1:])
	} else {
		delete(owned, step)
	}
	if inner == nil {
		return nil
	}
	return Object{step: inner}
}
