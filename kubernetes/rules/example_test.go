package rules_test

import (
	"fmt"

	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
)

// The rules come with each generated struct, so a program only calls Validate or synthesizes.
func Example() {
	config := &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: new("Team_A")}}
	fmt.Println(config.Validate())
	// Output: Metadata.Name "Team_A" is not a DNS label. Use at most 63 lowercase letters, digits and "-", with a letter or digit at each end. [name]
}
