package merge

import (
	"regexp"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

var isControllersAnnotation = regexp.MustCompile(fields.ControllersAnnotations).MatchString

// isKubernetes reports whether the provider leaves a label or an annotation alone because of its domain.
func isKubernetes(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return strings.HasSuffix(domain, "kubernetes.io") && domain != "app.kubernetes.io" && domain != "service.beta.kubernetes.io"
}
