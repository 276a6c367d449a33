package cluster

import (
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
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
	// Manager and Force are for Apply.
	Manager string
	Force   bool
}

// DryRun returns the server's verdict on a write, and its warnings.
func (c *Cluster) DryRun(ctx context.Context, ref Ref, w Write) (warnings []string, err error) {
	collection, err := c.collection(ctx, c.client, ref)
	if err != nil {
		return nil, err
	}
	ctx = context.WithValue(ctx, warningCollector{}, &warnings)
	body, dry := &unstructured.Unstructured{Object: w.Body}, []string{metav1.DryRunAll}
	switch w.Method {
	case Create:
		_, err = collection.Create(ctx, body, metav1.CreateOptions{DryRun: dry})
	case Put:
		_, err = collection.Update(ctx, body, metav1.UpdateOptions{DryRun: dry})
	case Apply:
		_, err = collection.Apply(ctx, ref.Name, body, metav1.ApplyOptions{DryRun: dry, FieldManager: w.Manager, Force: w.Force})
	case Merge:
		text, _ := json.Marshal(w.Body) // It is JSON data.
		_, err = collection.Patch(ctx, ref.Name, types.MergePatchType, text, metav1.PatchOptions{DryRun: dry})
	}
	return warnings, err
}

// A warningCollector adds a request's warnings to the list that its context has under this key.
type warningCollector struct{}

func (key warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, wanted := ctx.Value(key).(*[]string); wanted {
		*warnings = append(*warnings, text)
	}
}
