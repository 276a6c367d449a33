package origin

import "slices"

// FormerTypes returns the types other than today's as which the object may be in a state. A nil Origin has none.
func (o *Origin) FormerTypes(today string) []string {
	if o == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(o.forms), func(form string) bool { return form == today })
}
