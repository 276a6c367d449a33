package rules

import (
	"math"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

const container = "core.Container"

var containerRules = []*rule{
	refuse("container-name", "Containers and init containers have DNS labels for names, and no two the same.",
		on(container, required("name", dnsLabel)),
		on(podSpec, unique("containers initContainers", "name"), checkBlock(initNamesDiffer))),
	refuse("container-image", "A container has an image. In a Pod, it has no space around it.",
		on(container, demand("image", "is required", `Name an image, such as "busybox:1.36".`)),
		on("core.Pod", checkEach("spec.containers spec.initContainers", imageTrimmed))),
	refuse("container-port", "Container ports are from 1 to 65535, and their names are valid and differ.",
		validator("podspec.Port", inRange("container_port host_port", portNumbers), valid("name", portName)),
		on("core.ContainerPort", inRange("containerPort hostPort", portNumbers), valid("name", portName)),
		on(container, unique("ports", "name"))),
	refuse("init-container", "An init container has probes or lifecycle hooks only if it is a sidecar.",
		on(podSpec, checkEach("initContainers", onlySidecarHasProbes)),
		on(podSpec, checkEach("initContainers", sidecarRestartsAlways))),
	refuse("handler", "A probe or a lifecycle hook has exactly one action, with its command or its port.",
		on("core.Probe core.LifecycleHandler", exactlyOne("exec httpGet tcpSocket grpc sleep")),
		on("core.ExecAction", required("command")),
		on("core.HTTPGetAction", present("port")),
		validator("podspec.HttpGet podspec.TcpSocket", valid("port", portOrName)),
		on("core.HTTPGetAction core.TCPSocketAction", valid("port", portOrName)),
		validator("podspec.Grpc", inRange("port", portNumbers)),
		on("core.GRPCAction", inRange("port", portNumbers)),
		on("core.HTTPHeader", required("name", headerName))),
	refuse("probe-timing", "A probe's times and thresholds are positive, and a liveness or startup probe succeeds after one success.",
		validator("podspec.Probe", inRange("period_seconds timeout_seconds success_threshold failure_threshold", positive)),
		on("core.Probe", inRange("initialDelaySeconds", notNegative), inRange("periodSeconds timeoutSeconds successThreshold failureThreshold", positive)),
		on(container, checkEach("livenessProbe.successThreshold startupProbe.successThreshold", succeedsAtOnce)),
		on("core.Probe", inRange("terminationGracePeriodSeconds", numbers(1, math.MaxInt64))),
		on(container, forbid("readinessProbe.terminationGracePeriodSeconds", "cannot be set in a readiness probe", "Remove it."))),
	warn("probe-port", "A probe or a hook that gives its port by name uses the name of one of its container's ports.",
		on("core.HTTPGetAction core.TCPSocketAction", checkField("port", portDeclared))),
	refuse("mount-volume", "A mount or a device names a volume of its pod, or a claim template of its StatefulSet.",
		on("core.VolumeMount core.VolumeDevice", required("name"), checkBlock(volumeDeclared))),
	refuse("mount-path", "Mount paths are set and differ. A sub-path stays inside the volume, and is either fixed or an expression.",
		on("core.VolumeMount", required("mountPath"), optional("subPath subPathExpr", innerPath), atMostOne("subPath subPathExpr")),
		on(container, unique("volumeMounts", "mountPath"))),
	refuse("mount-propagation", "Only a privileged container has a `Bidirectional` mount.",
		on(container, checkBlock(bidirectionalIsPrivileged))),
	refuse("volume-device", "A block device comes from a claim, and shares neither its volume nor its path with another device or a mount.",
		on("core.VolumeDevice", required("devicePath", noBacksteps), checkBlock(deviceIsClaim), checkBlock(deviceNotMounted)),
		on(container, unique("volumeDevices", "name"), unique("volumeDevices", "devicePath"))),
}

var (
	trimmed    = format{func(text string) bool { return text == strings.TrimSpace(text) }, "starts or ends with white space", "Trim it."}
	headerName = format{syntax.IsHeaderName, "is not an HTTP header name", `Use letters, digits and "-".`}
)

func initNamesDiffer(pod *node, r reporter) {
	for _, initial := range pod.Get("initContainers").Items() {
		r.differs(initial, pod.Get("containers").Items(), "name")
	}
}

func imageTrimmed(container *node, r reporter) { r.valid(container.Get("image"), trimmed) }

func onlySidecarHasProbes(initial *node, r reporter) {
	if !lacks(initial.Get("restartPolicy")) {
		return
	}
	for _, field := range []string{"lifecycle", "livenessProbe", "readinessProbe", "startupProbe"} {
		r.forbid(initial.Get(field), "cannot be set on an init container that runs to completion",
			`Remove it, or set {restartPolicy} to "Always" to make the container a sidecar.`)
	}
}

func sidecarRestartsAlways(initial *node, r reporter) {
	r.oneOf(initial.Get("restartPolicy"), "Always")
}

func portDeclared(port *node, r reporter) {
	name, _ := port.Text()
	owner := port.Owner().Owner().Owner()
	if kindOf(owner) == "core.Lifecycle" {
		owner = owner.Owner()
	}
	if found, certain := find(owner.Get("ports"), name, "name"); owner != nil && found == nil && certain && portName.accepts(name) {
		r.suggest(port, "is not the name of one of the container's ports, so it can never be reached", "Give a port that name, or use the number.", namesIn(owner.Get("ports")))
	}
}

func namesIn(list *node) (names []string) {
	for _, block := range list.Items() {
		if name, known := block.Get("name").Text(); known {
			names = append(names, name)
		}
	}
	return names
}

func bidirectionalIsPrivileged(container *node, r reporter) {
	for _, mount := range container.Get("volumeMounts").Items() {
		if propagation := mount.Get("mountPropagation"); is(propagation, "Bidirectional") && lacks(container.Get("securityContext", "privileged")) {
			r.report(propagation, "needs a privileged container", `Set {securityContext.privileged}, or use "HostToContainer".`)
		}
	}
}

func succeedsAtOnce(threshold *node, r reporter) {
	if number, _ := numberOr(threshold, 1); number > 1 {
		r.report(threshold, "must be 1 in a liveness or startup probe", "Remove it; only a readiness probe can wait for more successes.")
	}
}

// volumeOf returns the volume or claim template that a mount or a device names. If there is
// none, certain says that nothing unknown, or outside the validated block, can be it.
func volumeOf(mount *node) (volume *node, certain bool) {
	name, known := mount.Get("name").Text()
	pod := mount.Owner().Owner()
	if !known || name == "" || pod == nil {
		return nil, false
	}
	claim, claimsCertain := find(pod.Owner().Owner().Get("volumeClaimTemplates"), name, "metadata", "name")
	if claim != nil {
		return claim, true
	}
	volume, certain = find(pod.Get("volumes"), name, "name")
	// A pod spec or a template that is validated alone may yet go into a StatefulSet.
	root := kindOf(mount.Root())
	return volume, certain && claimsCertain && root != podSpec && root != "core.PodTemplateSpec"
}

func volumeDeclared(mount *node, r reporter) {
	if volume, certain := volumeOf(mount); volume != nil || !certain {
		return
	}
	r.suggest(mount.Get("name"), "is not a volume of the pod", "Declare it in the pod's {volumes} list.", namesIn(mount.Owner().Owner().Get("volumes")))
}

func deviceIsClaim(device *node, r reporter) {
	volume, certain := volumeOf(device)
	if certain && kindOf(volume) == "core.Volume" && lacks(volume.Get("persistentVolumeClaim")) && lacks(volume.Get("ephemeral")) {
		r.report(device.Get("name"), "is not a claim, so it cannot be a block device", "Give the volume a {persistentVolumeClaim} or {ephemeral} source, or mount it.")
	}
}

func deviceNotMounted(device *node, r reporter) {
	mounts := device.Owner().Get("volumeMounts").Items()
	r.differs(device, mounts, "name")
	for _, mount := range mounts {
		if path := device.Get("devicePath"); has(path) && same(path, mount.Get("mountPath"), "") {
			r.report(path, "is already used by "+mount.Where(), "Give the device a path of its own.")
		}
	}
}
