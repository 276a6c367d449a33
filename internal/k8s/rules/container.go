package rules

import (
	"math"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

const container = "podspec.Container"

var containerRules = []rule{
	refuse("container-name", "Containers and init containers have DNS labels for names, and no two the same.",
		on(container, required("name", dnsLabel)),
		on(podSpec, unique("container init_container", "name"), checkBlock(initNamesDiffer))),
	refuse("container-image", "A container has an image. In a Pod, it has no space around it.",
		on(container, demand("image", "is required", `Name an image, such as "busybox:1.36".`)),
		on("pod", checkEach("spec.container spec.init_container", imageTrimmed))),
	refuse("container-port", "Container ports are from 1 to 65535, and their names are valid and differ.",
		on("podspec.Port", inRange("container_port host_port", portNumbers), valid("name", portName)),
		on(container, unique("port", "name"))),
	refuse("init-container", "An init container has probes or lifecycle hooks only if it is a sidecar.",
		on(podSpec, checkEach("init_container", onlySidecarHasProbes)),
		inManifest(podSpec, checkEach("init_container", sidecarRestartsAlways))),
	refuse("handler", "A probe or a lifecycle hook has exactly one action, with its command or its port.",
		on("podspec.Probe podspec.LifecycleHandler", exactlyOne("exec http_get tcp_socket grpc sleep")),
		on("podspec.Exec", required("command")),
		on("podspec.HttpGet", present("port")),
		on("podspec.HttpGet podspec.TcpSocket", valid("port", portOrName)).from(providerToo),
		on("podspec.Grpc", inRange("port", portNumbers)).from(providerToo),
		on("podspec.HttpHeader", required("name", headerName))),
	refuse("probe-timing", "A probe's times and thresholds are positive, and a liveness or startup probe succeeds after one success.",
		on("podspec.Probe", inRange("initial_delay_seconds", notNegative), inRange("period_seconds timeout_seconds success_threshold failure_threshold", positive)),
		on(container, checkEach("liveness_probe.success_threshold startup_probe.success_threshold", succeedsAtOnce)),
		inManifest("podspec.Probe", inRange("terminationGracePeriodSeconds", numbers(1, math.MaxInt64))),
		inManifest(container, forbid("readiness_probe.terminationGracePeriodSeconds", "cannot be set in a readiness probe", "Remove it."))),
	warn("probe-port", "A probe or a hook that gives its port by name uses the name of one of its container's ports.",
		on("podspec.HttpGet podspec.TcpSocket", checkField("port", portDeclared))),
	refuse("mount-volume", "A mount or a device names a volume of its pod, or a claim template of its StatefulSet.",
		on("podspec.VolumeMount podspec.VolumeDevice", required("name"), checkBlock(volumeDeclared))),
	refuse("mount-path", "Mount paths are set and differ. A sub-path stays inside the volume, and is either fixed or an expression.",
		on("podspec.VolumeMount", required("mount_path"), optional("sub_path sub_path_expr", innerPath), atMostOne("sub_path sub_path_expr")),
		on(container, unique("volume_mount", "mount_path"))),
	refuse("mount-propagation", "Only a privileged container has a `Bidirectional` mount.",
		on(container, checkBlock(bidirectionalIsPrivileged))),
	refuse("volume-device", "A block device comes from a claim, and shares neither its volume nor its path with another device or a mount.",
		on("podspec.VolumeDevice", required("device_path", noBacksteps), checkBlock(deviceIsClaim), checkBlock(deviceNotMounted)),
		on(container, unique("volume_device", "name"), unique("volume_device", "device_path"))),
}

var (
	trimmed    = format{func(text string) bool { return text == strings.TrimSpace(text) }, "starts or ends with white space", "Trim it."}
	headerName = format{syntax.IsHeaderName, "is not an HTTP header name", `Use letters, digits and "-".`}
)

func initNamesDiffer(pod *node, r reporter) {
	for _, initial := range pod.Get("init_container").Items() {
		r.differs(initial, pod.Get("container").Items(), "name")
	}
}

func imageTrimmed(container *node, r reporter) { r.valid(container.Get("image"), trimmed) }

func onlySidecarHasProbes(initial *node, r reporter) {
	if !lacks(initial.Get("restart_policy")) {
		return
	}
	for _, field := range []string{"lifecycle", "liveness_probe", "readiness_probe", "startup_probe"} {
		r.forbid(initial.Get(field), "cannot be set on an init container that runs to completion",
			`Remove it, or set RestartPolicy to "Always" to make the container a sidecar.`)
	}
}

func sidecarRestartsAlways(initial *node, r reporter) {
	r.oneOf(initial.Get("restart_policy"), "Always")
}

func portDeclared(port *node, r reporter) {
	name, _ := port.Text()
	owner := port.Owner().Owner().Owner()
	if kindOf(owner) == "podspec.Lifecycle" {
		owner = owner.Owner()
	}
	if found, certain := find(owner.Get("port"), name, "name"); owner != nil && found == nil && certain && portName.accepts(name) {
		r.suggest(port, "is not the name of one of the container's ports, so it can never be reached", "Give a port that name, or use the number.", namesIn(owner.Get("port")))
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
	for _, mount := range container.Get("volume_mount").Items() {
		if propagation := mount.Get("mount_propagation"); is(propagation, "Bidirectional") && lacks(container.Get("security_context", "privileged")) {
			r.report(propagation, "needs a privileged container", `Set SecurityContext.Privileged, or use "HostToContainer".`)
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
	claim, claimsCertain := find(pod.Owner().Owner().Get("volume_claim_template"), name, "metadata", "name")
	if claim != nil {
		return claim, true
	}
	volume, certain = find(pod.Get("volume"), name, "name")
	// A pod spec or a template that is validated alone may yet go into a StatefulSet.
	root := kindOf(mount.Root())
	return volume, certain && claimsCertain && root != podSpec && root != "stateful_set.spec.template"
}

func volumeDeclared(mount *node, r reporter) {
	if volume, certain := volumeOf(mount); volume != nil || !certain {
		return
	}
	r.suggest(mount.Get("name"), "is not a volume of the pod", "Declare it in the pod's Volume list.", namesIn(mount.Owner().Owner().Get("volume")))
}

func deviceIsClaim(device *node, r reporter) {
	volume, certain := volumeOf(device)
	if certain && kindOf(volume) == "volume.Volume" && lacks(volume.Get("persistent_volume_claim")) && lacks(volume.Get("ephemeral")) {
		r.report(device.Get("name"), "is not a claim, so it cannot be a block device", "Give the volume a PersistentVolumeClaim or Ephemeral source, or mount it.")
	}
}

func deviceNotMounted(device *node, r reporter) {
	mounts := device.Owner().Get("volume_mount").Items()
	r.differs(device, mounts, "name")
	for _, mount := range mounts {
		if path := device.Get("device_path"); has(path) && same(path, mount.Get("mount_path"), "") {
			r.report(path, "is already used by "+mount.Path(), "Give the device a path of its own.")
		}
	}
}
