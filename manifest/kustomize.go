package manifest

import (
	"errors"
	"os/exec"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/load/program"
)

// Kustomize is a source of what the kustomize on your PATH, or else kubectl, builds from a folder or
// a URL. The flags go to that program, as in "--enable-helm". Messages name a line in its output.
func Kustomize(dir string, flags ...string) Source {
	return sourceFunc(func(in *input) {
		args := slices.Concat(flags, []string{"--", dir})
		text, err := program.Output(program.TimeLimit, "kustomize", append([]string{"build"}, args...)...)
		if errors.Is(err, exec.ErrNotFound) {
			text, err = program.Output(program.TimeLimit, "kubectl", append([]string{"kustomize"}, args...)...)
		}
		if errors.Is(err, exec.ErrNotFound) {
			err = errors.New("neither kustomize nor kubectl is on PATH; install one as https://kubectl.docs.kubernetes.io/installation/ says")
		}
		if err != nil {
			in.fail(dir, err)
			return
		}
		in.read("kustomize build "+dir, strings.NewReader(text))
	})
}
