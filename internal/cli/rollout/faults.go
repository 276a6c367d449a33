package rollout

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// A course says what may become of a fault.
type course uint8

const (
	// slow cannot be told from a slow start.
	slow course = iota
	// mendable may pass once something else in the deploy is up, as a crash may with its database.
	mendable
	// lasting may pass by itself, but no other workload helps.
	lasting
	// final takes another deploy.
	final
)

// A fault is why a workload is stuck.
type fault struct {
	// kind is the same for as long as the cause is. cause is a sentence without its capital and its stop.
	kind, cause string
	course      course
	// attempt changes with each try, where the cluster backs off between them.
	attempt string
	// remedy has a %s for each of the fields. The line that is named is that of the first.
	remedy string
	fields []model.Value

	// about has the events, and may be a pod. container is the one whose log tells more, if any.
	about     metav1.Object
	container string
}

// firstFault returns the worst among some pods, or else why the controller cannot make more.
func (e examination) firstFault(maker metav1.Object, pods []*corev1.Pod, lacksPods bool) (worst *fault) {
	for _, pod := range pods {
		if f := e.podFault(pod); f != nil && (worst == nil || f.course > worst.course) {
			worst = f
		}
	}
	events := e.events(maker)
	if last := len(events) - 1; worst == nil && lacksPods && last >= 0 && events[last].Reason == "FailedCreate" {
		worst = e.refused(maker, events[last].Message)
		worst.attempt = events[last].ResourceVersion
	}
	return worst
}

var (
	refusalStart     = regexp.MustCompile(`^.*? is forbidden: `)
	namedContainer   = regexp.MustCompile(`containers? "([^"]+)"`)
	securitySettings = regexp.MustCompile(`securityContext\.(\w+)`)
)

// refused reads why the API server has not admitted a pod.
func (e examination) refused(maker metav1.Object, message string) *fault {
	message = refusalStart.ReplaceAllString(message, "")
	f := &fault{kind: "refused", cause: "its pods are refused: " + message, course: mendable, about: maker, remedy: "Change what that names."}
	container := e.container("")
	if name := namedContainer.FindStringSubmatch(message); name != nil {
		container = e.container(name[1])
	}
	switch {
	case strings.Contains(message, "quota"):
		f.remedy, f.fields = "Set %s and %s within the namespace's quota, or run fewer pods, or raise the quota.", []model.Value{container.Get("resources.requests"), container.Get("resources.limits")}
	case strings.Contains(message, "violates PodSecurity"):
		var names []string
		for _, setting := range securitySettings.FindAllStringSubmatch(message, -1) {
			if !slices.Contains(names, setting[1]) {
				names, f.fields = append(names, setting[1]), append(f.fields, container.Get(setting[0]))
			}
		}
		if strings.Contains(message, "volume") {
			f.fields = append(f.fields, container.Get("volumeMounts"))
		}
		f.course, f.remedy = lasting, "Change "+cmp.Or(strings.TrimSuffix(strings.Repeat("%s, ", len(f.fields)), ", "), "what that names")+", or give the namespace a lower Pod Security level."
	case strings.Contains(message, "serviceaccount"):
		f.remedy, f.fields = "Declare that account, or change %s.", []model.Value{e.declared.Pod("spec.serviceAccountName")}
	}
	return f
}

// container returns the declared one with a name, or else the first.
func (e examination) container(name string) model.Value {
	for _, c := range e.declared.Containers() {
		if c.Get("name").Text() == name {
			return c
		}
	}
	for first := range e.declared.Pod("spec.containers").Items() {
		return first
	}
	return e.declared.Root()
}

// reference returns where the workload names an object, or else its volumes.
func (e examination) reference(kind model.Kind, name, key string) model.Value {
	found := e.declared.Pod("spec.volumes")
	for _, link := range e.declared.Links {
		if link.Scope.Kind == kind && string(link.Name) == name {
			found = link.At
			if at := slices.IndexFunc(link.Keys(), func(each model.Value) bool { return each.Text() == key }); at >= 0 {
				return link.Keys()[at]
			}
		}
	}
	for template := range e.declared.Get("spec.volumeClaimTemplates").Items() {
		if kind == model.Claim && strings.HasPrefix(name, template.Get("metadata.name").Text()+"-") {
			return template
		}
	}
	return found
}

func (e examination) podFault(pod *corev1.Pod) *fault {
	if pod.Spec.NodeName == "" {
		return e.unscheduled(pod)
	}
	for _, c := range statusesOf(pod) {
		if f := e.containerFault(pod, c); f != nil {
			f.about = pod
			return f
		}
	}
	events := e.events(pod)
	hasSandbox := slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReadyToStartContainers && c.Status == corev1.ConditionTrue
	})
	if pod.Status.Phase == corev1.PodFailed {
		return &fault{kind: "failed", cause: "its pod has failed: " + pod.Status.Reason + " " + pod.Status.Message, course: mendable, attempt: pod.Name, about: pod, remedy: "Mend what that names."}
	}
	// The scheduler's event may come within the same second.
	events = slices.DeleteFunc(events, func(event *corev1.Event) bool { return strings.Contains(event.Reason, "Schedul") })
	if last := len(events) - 1; !hasSandbox && pod.Status.Phase == corev1.PodPending && last >= 0 && events[last].Type == corev1.EventTypeWarning {
		f := cmp.Or(e.missing(events[last].Message), &fault{kind: "setup", cause: "its node cannot set its pod up: " + events[last].Message, remedy: "Mend what that names."})
		f.about, f.attempt = pod, events[last].ResourceVersion
		return f
	}
	return nil
}

func (e examination) unscheduled(pod *corev1.Pod) *fault {
	for _, volume := range pod.Spec.Volumes {
		if source := volume.PersistentVolumeClaim; source != nil {
			claim, _ := e.objects[keyOf(model.Claim, pod.Namespace, source.ClaimName)].(*corev1.PersistentVolumeClaim)
			// A claim that waits for its pod is not why the pod waits.
			if claim != nil && claim.Status.Phase != corev1.ClaimBound && !strings.Contains(whyUnscheduled(pod), "Insufficient") {
				return e.unbound(claim, e.reference(model.Claim, claim.Name, ""))
			}
		}
	}
	why := whyUnscheduled(pod)
	if f := e.missing(why); f != nil {
		f.about = pod
		return f
	}
	f := &fault{kind: "no node", cause: "no node has room for its pod: " + why, course: mendable, about: pod}
	switch {
	case why == "":
		return nil
	case strings.Contains(why, "Insufficient"), strings.Contains(why, "Too many pods"):
		f.remedy, f.fields = "Lower %s, or add a node.", []model.Value{e.container("").Get("resources.requests")}
	default:
		f.cause = "no node suits its pod: " + why
		f.remedy, f.fields = "Change %s, %s or the rules that place it, or add such a node.", []model.Value{e.declared.Pod("spec.nodeSelector"), e.declared.Pod("spec.tolerations")}
	}
	if e.hasEvent(pod, "TriggeredScaleUp", "Nominated") { // An autoscaler has a node on its way.
		f.course = slow
	}
	return f
}

func whyUnscheduled(pod *corev1.Pod) string {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable {
			why, _, _ := strings.Cut(c.Message, ". ") // The rest is about preemption.
			return why
		}
	}
	return ""
}

func (e examination) hasEvent(about metav1.Object, reasons ...string) bool {
	return slices.ContainsFunc(e.events(about), func(event *corev1.Event) bool { return slices.Contains(reasons, event.Reason) })
}

func (e examination) unbound(claim *corev1.PersistentVolumeClaim, at model.Value) *fault {
	f := &fault{
		kind: "claim", cause: fmt.Sprintf("the claim %s is not bound to a volume", claim.Name), course: mendable, about: claim,
		remedy: "Give the claim in %s a storage class that the cluster has, or create a volume that fits it.", fields: []model.Value{at},
	}
	if e.hasEvent(claim, "Provisioning") && !e.hasEvent(claim, "ProvisioningFailed") {
		f.course = slow
	}
	return f
}

var (
	missingObject = regexp.MustCompile(`(secret|configmap|persistentvolumeclaim) "([^"]+)" not found`)
	missingKey    = regexp.MustCompile(`couldn't find key (\S+) in (Secret|ConfigMap) [^/]+/(\S+)`)
	missingItem   = regexp.MustCompile(`references non-existent (?:secret|config) key: (\S+)`)
	namedKinds    = map[string]model.Kind{"secret": model.Secret, "configmap": model.ConfigMap, "persistentvolumeclaim": model.Claim}
)

// missing returns nil unless a message says that an object or a key is.
func (e examination) missing(message string) *fault {
	f := &fault{kind: "missing", course: mendable, remedy: "Add the key there, or change %s."}
	if found := missingObject.FindStringSubmatch(message); found != nil {
		kind := namedKinds[found[1]]
		f.cause, f.remedy, f.fields = fmt.Sprintf("the %s %s does not exist", kind.Name, found[2]), "Create it, or change %s.", []model.Value{e.reference(kind, found[2], "")}
	} else if found := missingKey.FindStringSubmatch(message); found != nil {
		f.cause, f.fields = fmt.Sprintf("the %s %s has no key %s", found[2], found[3], found[1]), []model.Value{e.reference(namedKinds[strings.ToLower(found[2])], found[3], found[1])}
	} else if found := missingItem.FindStringSubmatch(message); found != nil {
		f.cause, f.fields = "what it mounts has no key "+found[1], []model.Value{e.container("").Get("volumeMounts")}
	} else {
		return nil
	}
	return f
}
