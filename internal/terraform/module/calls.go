package module

import "path/filepath"

// ReachesOutside reports whether the module in dir calls, directly or not, a local module outside dir.
func ReachesOutside(dir string) bool {
	seen := map[string]bool{}
	var visit func(relative string) bool
	visit = func(relative string) bool {
		if !filepath.IsLocal(relative) {
			return true
		}
		if seen[relative] {
			return false
		}
		seen[relative] = true
		// A called module that cannot be read is Terraform's to report.
		if module, err := Load(filepath.Join(dir, relative), relative); err == nil {
			for _, source := range module.localCalls {
				if visit(filepath.Join(relative, source)) {
					return true
				}
			}
		}
		return false
	}
	return visit(".")
}
