package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// Method is how a request writes. Clusters grant the right to each apart.
type Method uint8

// The methods. Only for Merge is the body not a whole object.
const (
	Create Method = iota
	Put
	Merge
	Apply
)

// Write is a request that would change an object.
type Write struct {
	Method Method
	Body   map[string]any
	// Manager is a deploy's own by default. Force is for Apply.
	Manager string
	Force   bool
}

// DryRun returns the object that a write would give, or the server's refusal, and its warnings.
func (c *Cluster) DryRun(ctx context.Context, ref Ref, w Write) (result *unstructured.Unstructured, warnings []string, err error) {
	result, err = c.write(context.WithValue(ctx, warningCollector{}, &warnings), ref, w, []string{metav1.DryRunAll})
	return result, warnings, err
}

// Send carries out a write.
func (c *Cluster) Send(ctx context.Context, ref Ref, w Write) (*unstructured.Unstructured, error) {
	return c.write(ctx, ref, w, nil)
}

func (c *Cluster) write(ctx context.Context, ref Ref, w Write, dry []string) (*unstructured.Unstructured, error) {
	collection, err := c.collection(ctx, c.client, ref)
	if err != nil {
		return nil, err
	}
	body, manager := &unstructured.Unstructured{Object: w.Body}, cmp.Or(w.Manager, merge.DeployManager)
	switch w.Method {
	case Create:
		return collection.Create(ctx, body, metav1.CreateOptions{DryRun: dry, FieldManager: manager})
	case Put:
		return collection.Update(ctx, body, metav1.UpdateOptions{DryRun: dry, FieldManager: manager})
	case Apply:
		return collection.Apply(ctx, ref.Name, body, metav1.ApplyOptions{DryRun: dry, FieldManager: manager, Force: w.Force})
	default:
		text, _ := json.Marshal(w.Body) // It is JSON data.
		return collection.Patch(ctx, ref.Name, types.MergePatchType, text, metav1.PatchOptions{DryRun: dry, FieldManager: manager})
	}
}

// Update makes an object what a function says, and starts over if another writer comes between. The function may change its argument.
func (c *Cluster) Update(ctx context.Context, ref Ref, edit func(live *unstructured.Unstructured) map[string]any) (*unstructured.Unstructured, error) {
	const mostTries = 10
	for try := 1; ; try++ {
		live, err := c.Get(ctx, ref)
		if err != nil {
			return nil, err
		}
		w := Editing(live, edit(live.DeepCopy()))
		_ = unstructured.SetNestedField(w.Body, live.GetResourceVersion(), "metadata", "resourceVersion") // The metadata is an object.
		if live, err = c.Send(ctx, ref, w); !apierrors.IsConflict(err) || try == mostTries {
			return live, err
		}
	}
}

// IsPut reports whether the typed resource of a kind sends the whole object in an update, and no patch.
func IsPut(kind string) bool { return kind == "CronJob" || kind == "Ingress" || kind == "IngressClass" }

// Editing returns the write that makes one object of another, and takes the same right as the provider's.
func Editing(live *unstructured.Unstructured, next map[string]any) Write {
	if !IsPut(live.GetKind()) || RefTo(live).Key().Kind.IsCustom() {
		return Write{Method: Merge, Body: mergePatch(live.Object, next)}
	}
	unstructured.RemoveNestedField(next, "metadata", "resourceVersion") // A controller may write in between.
	return Write{Method: Put, Body: next}
}

// A warningCollector adds a request's warnings to the list that its context has under this key.
type warningCollector struct{}

func (key warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, wanted := ctx.Value(key).(*[]string); wanted {
		*warnings = append(*warnings, text)
	}
}

// mergePatch returns the patch that makes one object of another.
func mergePatch(from, to map[string]any) map[string]any {
	patch := map[string]any{}
	for key := range from {
		patch[key] = nil
	}
	for key, value := range to {
		old, wasMap := from[key].(map[string]any)
		if now, isMap := value.(map[string]any); reflect.DeepEqual(from[key], value) {
			delete(patch, key)
		} else if patch[key] = value; wasMap && isMap {
			patch[key] = mergePatch(old, now)
		}
	}
	return patch
}

// Applying returns the write by which a kubernetes_manifest makes a change.
func Applying(c *updates.Change) Write {
	force, _ := c.Terraform.After.Get("field_manager", "force_conflicts").Bool()
	return Write{Method: Apply, Body: c.After.Body.Data().(map[string]any), Manager: c.Manager(), Force: force}
}
