package rules

// Declarations exposes, for each rule, the kinds of block that it is declared for.
func Declarations() map[string][]string {
	kinds := map[string][]string{}
	for _, group := range Groups {
		for _, rule := range group.Rules {
			for _, place := range rule.places {
				kinds[rule.Name] = append(kinds[rule.Name], place.kinds...)
			}
		}
	}
	return kinds
}
