package corrections

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

const (
	podSpec   = "podspec.PodSpec"
	nonRoot   = "run_as_non_root"
	automount = "automount_service_account_token"
)

func containersOf(pod *node) (containers []*node, all bool) {
	return blocksIn(pod, "init_container", "container")
}

// inheritNonRoot repeats the pod's choice in each container's security context, where the provider would send false.
func inheritNonRoot(pod *node, e *editor) {
	wanted := pod.Get("security_context").Attribute(nonRoot)
	if wanted == nil || wanted == false {
		return
	}
	for _, container := range e.open(pod, "init_container", "container") {
		e.nullTo(e.Open(container.Get("security_context")), nonRoot, wanted)
	}
}

// liftNonRoot repeats what all containers choose in the pod's security context. The provider would
// send false there, which the Pod Security level "restricted" refuses whatever the containers say.
func liftNonRoot(pod *node, e *editor) {
	context := pod.Get("security_context").Content()
	if isEmpty(context) || !context.Get(nonRoot).IsAbsent() {
		return
	}
	containers, all := containersOf(pod)
	var expressions []string
	for _, container := range containers {
		switch own := container.Get("security_context").Attribute(nonRoot); {
		case own == true:
		case own == nil || own == false || container.InDynamicBlock():
			return
		default:
			expressions = append(expressions, inline(own))
		}
	}
	switch {
	case !all || containers == nil:
	case expressions == nil:
		e.mend(context, nonRoot, true)
	default:
		e.mend(context, nonRoot, "${alltrue(["+strings.Join(slices.Compact(expressions), ", ")+"])}")
	}
}

// NoToken is the fact that a workload's account mounts no token.
type NoToken struct{}

// LeavesTokenToAccount reports whether a typed config has a pod that does not say whether it gets a token.
func LeavesTokenToAccount(config *tree.Node) bool {
	for n := config.Get("spec").Content(); n.Schema() != nil; {
		switch {
		case n.Schema().Subject == podSpec:
			return n.Get(automount).IsAbsent()
		case n.Schema().Field("job_template") != nil:
			n = n.Get("job_template").Content().Get("spec").Content()
		default:
			n = n.Get("template").Content().Get("spec").Content()
		}
	}
	return false
}

func withholdToken(pod *node, e *editor) {
	if e.known.Facts == (NoToken{}) {
		e.unsetTo(pod, automount, false)
	}
}

func gracePeriod(controller *node, e *editor) {
	e.unsetTo(controller.Get("template").Content().Get("spec").Content(), "termination_grace_period_seconds", 30.0)
}
