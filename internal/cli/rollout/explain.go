package rollout

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

const (
	shownEvents, shownLines, longestLine = 4, 10, 400
	// patienceForDetails bounds the requests for a log and for the Secrets to mask in it.
	patienceForDetails = 5 * time.Second
)

// An explanation is a fault on its way to the user.
type explanation struct {
	*fault
	workload *tracked

	// log has the lines about the log, and mask hides the secrets that the pod can read.
	log  []string
	mask *strings.Replacer
	// isUnmasked is set if some of those could not be read.
	isUnmasked bool
}

// explain prints some explanations. It asks the program once for all their lines.
func (t *Tracker) explain(ctx context.Context, batch []*explanation) {
	var group sync.WaitGroup
	for _, x := range batch {
		group.Go(func() { t.addDetails(ctx, x) })
	}
	group.Wait()
	var places []inspect.Place
	for _, x := range batch {
		if x.fields == nil { // The workload's own line will do.
			x.fields, x.remedy = []model.Value{x.workload.Object.Root()}, x.remedy+"%.0s"
		}
		for _, field := range x.fields {
			places = append(places, inspect.Place{Block: updates.WithoutKeys(x.workload.Address), Path: field.Path().String()})
		}
	}
	located := t.Locate(ctx, places)
	if len(located) != len(places) {
		located = make([]diag.Finding, len(places))
	}
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	t.explaining = false
	for _, x := range batch {
		if ctx.Err() == nil && !x.workload.status.done {
			t.Print(x.text(located[:len(x.fields)]))
		}
		located = located[len(x.fields):]
	}
}

var serviceAccountToken = regexp.MustCompile(`eyJ[\w-]+\.[\w-]+\.[\w-]+`)

func (x *explanation) safe(text string) string {
	text = diag.Line(serviceAccountToken.ReplaceAllString(strings.ReplaceAll(x.mask.Replace(text), "\t", "    "), secret.Hidden))
	if runes := []rune(text); len(runes) > longestLine {
		return string(runes[:longestLine]) + "..."
	}
	return text
}

func (x *explanation) text(located []diag.Finding) string {
	names := make([]any, len(located))
	for i, place := range located {
		names[i] = diag.Line(cmp.Or(place.Path, x.fields[i].Path().String()))
	}
	verdict := " is stuck: "
	if x.course == slow {
		verdict = " is not ready yet: "
	}
	lines := []string{x.workload.name() + verdict + x.safe(x.cause) + "."}
	events := distinct(x.events())
	for _, event := range events[max(len(events)-shownEvents, 0):] {
		lines = append(lines, "event "+x.safe(event.Reason+": "+strings.TrimSpace(event.Message)))
	}
	lines = append(lines, x.log...)
	return strings.Join(append(lines, cmp.Or(located[0].Position.String(), diag.Line(x.workload.Address))+": "+fmt.Sprintf(x.remedy, names...)), "\n  ")
}

// events are taken last, since they may come later than the fault.
func (x *explanation) events() []*corev1.Event {
	x.workload.view.Lock()
	defer x.workload.view.Unlock()
	return slices.DeleteFunc(x.workload.view.events(x.about), func(e *corev1.Event) bool {
		mayQuote := e.Reason == "Unhealthy" || strings.HasSuffix(e.Reason, "Hook") || e.Reason == "Failed" && (x.kind == "start" || x.kind == "create")
		return e.Type != corev1.EventTypeWarning && e.Reason != "FailedBinding" || mayQuote && x.isUnmasked
	})
}

// distinct keeps, of the events with one reason, the one that says most.
func distinct(events []*corev1.Event) (kept []*corev1.Event) {
	for _, event := range events {
		switch at := slices.IndexFunc(kept, func(other *corev1.Event) bool { return other.Reason == event.Reason }); {
		case at < 0:
			kept = append(kept, event)
		case len(event.Message) > len(kept[at].Message) && !strings.HasPrefix(event.Message, "(combined"):
			kept[at] = event
		}
	}
	return kept
}

func (t *Tracker) addDetails(ctx context.Context, x *explanation) {
	ctx, cancel := context.WithTimeout(ctx, patienceForDetails)
	defer cancel()
	pod, isPod := x.about.(*corev1.Pod)
	if !isPod {
		x.mask = t.Mask()
		return
	}
	secrets, unread := secretsOf(ctx, x.workload.Cluster, pod)
	x.mask, x.isUnmasked = t.Mask(secrets...), unread != ""
	if x.container == "" {
		return
	}
	byHand := shell.Join("kubectl", "logs", "-n", pod.Namespace, pod.Name, "-c", x.container)
	log, err := logOf(ctx, x.workload.Cluster, pod, x.container)
	x.refine(log)
	switch {
	case apierrors.IsForbidden(err):
		x.log = []string{"You may not read its log. Someone who may can run: " + byHand}
	case err != nil:
		x.log = []string{"Its log cannot be read just now. Run: " + byHand}
	case unread != "":
		x.log = []string{"Its log is left out, since it may show the Secret " + unread + ", which cannot be read to mask it. Run: " + byHand}
	case strings.TrimSpace(log) == "":
		x.log = []string{"The log of " + pod.Name + " is empty."}
	default:
		x.log = []string{"log of " + pod.Name + ":"}
		for line := range strings.Lines(log) {
			x.log = append(x.log, "  | "+x.safe(strings.TrimRight(line, "\r\n")))
		}
	}
}

// logOf falls back on the previous run, since the container may just have started again.
func logOf(ctx context.Context, server *cluster.Cluster, pod *corev1.Pod, container string) (log string, err error) {
	ref := refOf(keyOf(model.Pod, pod.Namespace, pod.Name))
	if log, err = server.Log(ctx, ref, container, false, shownLines); log == "" || err != nil || strings.HasPrefix(log, "unable to retrieve container logs") {
		if previous, failure := server.Log(ctx, ref, container, true, shownLines); failure == nil {
			return previous, nil
		}
	}
	return log, err
}

// secretsOf returns the data of the Secrets that a pod reads, which need not be in the plan, and names one that it could not get.
func secretsOf(ctx context.Context, server *cluster.Cluster, pod *corev1.Pod) (secrets []string, unread string) {
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, variable := range c.Env {
			if secret.IsName(strings.ToLower(variable.Name)) {
				secrets = append(secrets, variable.Value)
			}
		}
	}
	var manifest map[string]any
	text, _ := json.Marshal(pod) // It came as JSON.
	_ = json.Unmarshal(text, &manifest)
	manifest["apiVersion"], manifest["kind"] = "v1", model.Pod.Name
	asked := map[model.Name]bool{}
	for _, link := range model.New([]*model.Declaration{{Resource: &inspect.Resource{}, Body: sent.OfManifest(tree.FromData(manifest))}}).Objects[0].Links {
		if link.Scope.Kind != model.Secret || link.Verb == model.PullsWith || asked[link.Name] {
			continue
		}
		asked[link.Name] = true
		live, err := server.Get(ctx, refOf(keyOf(model.Secret, pod.Namespace, string(link.Name))))
		if err != nil {
			if !apierrors.IsNotFound(err) {
				unread = string(link.Name)
			}
			continue
		}
		data, _, _ := unstructured.NestedStringMap(live.Object, "data")
		for _, encoded := range data {
			decoded, _ := base64.StdEncoding.DecodeString(encoded)
			secrets = append(secrets, string(decoded))
		}
	}
	return secrets, unread
}
