package document

import "github.com/kubesynth/kubesynth/internal/core/tree"

// A Path leads into a value. Each step is a key or an index.
type Path = tree.Path
