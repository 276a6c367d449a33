// Package updates learns what an update does. Its sweep sets, changes and removes every field with the
// real provider and API server, and writes the outcomes into internal/k8s/fields. A second test applies
// other edits with Terraform, and compares what happens with what `kubesynth check` said of their plan.
// docs/update-accuracy.md has the method and the results.
package updates
