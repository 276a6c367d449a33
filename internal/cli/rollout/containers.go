package rollout

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

func (e examination) containerFault(pod *corev1.Pod, c corev1.ContainerStatus) *fault {
	declared, waiting := e.container(c.Name), cmp.Or(c.State.Waiting, &corev1.ContainerStateWaiting{})
	switch waiting.Reason {
	case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName":
		return &fault{
			kind: "image", cause: fmt.Sprintf("the image %s cannot be pulled", containerOf(pod, c.Name).Image), course: lasting,
			remedy: "Check the name and the tag in %s. A private registry needs %s.", fields: []model.Value{declared.Get("image"), e.declared.Pod("spec.imagePullSecrets")},
		}
	case "CreateContainerConfigError", "CreateContainerError":
		if strings.Contains(waiting.Message, "non-root") || strings.Contains(waiting.Message, "runAsNonRoot") {
			return runsAsRoot(c, declared)
		}
		return cmp.Or(e.missing(waiting.Message), &fault{
			kind: "create", cause: fmt.Sprintf("the container %s cannot be made", c.Name), course: lasting, remedy: "Mend what the event says, in %s.", fields: []model.Value{declared},
		})
	}
	ended := c.State.Terminated
	if waiting.Reason == "CrashLoopBackOff" || waiting.Reason == "RunContainerError" {
		ended = c.LastTerminationState.Terminated
	}
	isInit := slices.ContainsFunc(pod.Spec.InitContainers, func(init corev1.Container) bool { return init.Name == c.Name && init.RestartPolicy == nil })
	switch {
	case ended != nil && (ended.ExitCode != 0 || !isInit && pod.Spec.RestartPolicy == corev1.RestartPolicyAlways):
		f := e.crash(pod, c, ended, declared)
		f.attempt, f.container = ended.ContainerID, c.Name
		return f
	case c.State.Running != nil && isInit:
		return &fault{
			kind: "init", cause: fmt.Sprintf("the init container %s is still running", c.Name), container: c.Name,
			remedy: "If it is not just slow, see what %s waits for.", fields: []model.Value{declared},
		}
	case c.State.Running != nil && !c.Ready:
		return e.failedProbe(pod, c.Name, c.State.Running.StartedAt.Time, "Readiness", "Startup")
	}
	return nil
}

func runsAsRoot(c corev1.ContainerStatus, declared model.Value) *fault {
	cause := "would run as root, which it may not"
	if strings.Contains(c.State.Waiting.Message, "non-numeric") {
		cause = "may not run as root, and its image has a user's name, from which the kubelet cannot tell"
	}
	return &fault{
		kind: "root", cause: "the container " + c.Name + " " + cause, course: final, remedy: "Set %s to a user id other than 0. If it needs root, change %s.",
		fields: []model.Value{declared.Get("securityContext.runAsUser"), declared.Get("securityContext.runAsNonRoot")},
	}
}

const crashed = "crash"

func (e examination) crash(pod *corev1.Pod, c corev1.ContainerStatus, ended *corev1.ContainerStateTerminated, declared model.Value) *fault {
	f := &fault{
		kind: crashed, cause: fmt.Sprintf("the container %s exits with code %d", c.Name, ended.ExitCode), course: mendable,
		remedy: "Mend what its log says, in %s or in the image.", fields: []model.Value{declared},
	}
	killed := e.failedProbe(pod, c.Name, ended.StartedAt.Time, "Liveness", "Startup")
	switch {
	case ended.Reason == "OOMKilled":
		f.kind, f.cause = "memory", fmt.Sprintf("the container %s runs out of memory", c.Name)
		f.remedy, f.fields = "Raise %s.", []model.Value{declared.Get("resources.limits.memory")}
	case ended.Reason == "StartError":
		f.kind, f.cause, f.course = "start", fmt.Sprintf("the container %s cannot start", c.Name), lasting
		f.remedy, f.fields = "Check %s against the image.", []model.Value{declared.Get("command")}
	case killed != nil && e.hasEvent(pod, "Killing"):
		f.kind, f.cause, f.remedy, f.fields = "killed", killed.cause+", and is restarted for that", killed.remedy, killed.fields
	case ended.ExitCode == 0:
		f.remedy, f.fields = "It must keep running: check %s. Work that ends is for a Job.", []model.Value{declared.Get("command")}
	}
	return f
}

// probeAnswer is what may be shown of a probe's failure. A command's output may hold a secret.
var probeAnswer = regexp.MustCompile(`statuscode: (\d+)|connection refused|[Tt]ime(?:d )?out|deadline exceeded|executable file\b.*not found`)

// failedProbe returns nil unless one of some probes has failed since a container's start.
func (e examination) failedProbe(pod *corev1.Pod, container string, since time.Time, probes ...string) *fault {
	for _, event := range slices.Backward(e.events(pod)) {
		probe, _, _ := strings.Cut(event.Message, " ")
		if event.Reason != "Unhealthy" || !slices.Contains(probes, probe) || timeOf(event).Before(since) || !strings.HasSuffix(event.InvolvedObject.FieldPath, "{"+container+"}") {
			continue
		}
		probe = strings.ToLower(probe)
		f := &fault{
			kind: "probe", cause: fmt.Sprintf("the container %s fails its %s probe", container, probe), container: container,
			remedy: "If it is not just slow to start, check %s against what it serves.", fields: []model.Value{e.container(container).Get(probe + "Probe")},
		}
		if answer := probeAnswer.FindStringSubmatch(event.Message); answer != nil {
			f.cause += " (" + answer[0] + ")"
			// A server that says "no such page" is up. A startup probe has the time that the program gave it.
			if isWrong := strings.HasPrefix(answer[1], "40") && answer[1] != "408" || strings.HasPrefix(answer[0], "executable"); isWrong && probe == "readiness" {
				f.kind, f.course, f.remedy = "wrong probe", mendable, "Check %s against what it serves."
			}
		}
		return f
	}
	return nil
}

// refine gives a crash a better cause, if the container's log has one.
func (f *fault) refine(log string) {
	pod, isPod := f.about.(*corev1.Pod)
	if !isPod || f.kind != crashed || !strings.Contains(strings.ToLower(log), "read-only file system") {
		return
	}
	if security := containerOf(pod, f.container).SecurityContext; security != nil && security.ReadOnlyRootFilesystem != nil && *security.ReadOnlyRootFilesystem {
		declared := examination{declared: f.fields[0].Object()}.container(f.container)
		f.cause += ", since it writes to a read-only file system"
		f.remedy, f.fields = "Add a scratch volume to %s where it writes, or change %s.", []model.Value{declared.Get("volumeMounts"), declared.Get("securityContext.readOnlyRootFilesystem")}
	}
}
