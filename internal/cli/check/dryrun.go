package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

const concurrentRequests = 8

// A trial is the dry run of one change.
type trial struct {
	*updates.Change
	// skipped says why the server could not judge it, and is otherwise empty.
	skipped  string
	findings []diag.Finding
}

// askServers returns the findings with what each provider's cluster says of its planned objects.
func askServers(ctx context.Context, planned *Plan, findings []diag.Finding, stderr io.Writer) ([]diag.Finding, error) {
	var trials []*trial
	byProvider := map[string][]*trial{}
	for _, c := range planned.Changes {
		if c.After != nil && c.Action != updates.Keep && !c.IsDirect() { // A deploy has asked about its own.
			t := &trial{Change: c}
			trials, byProvider[c.Provider] = append(trials, t), append(byProvider[c.Provider], t)
		}
	}
	j := newJudge(planned.Plan)
	for _, provider := range slices.Sorted(maps.Keys(byProvider)) {
		if provider == "" {
			return nil, errors.New("--server cannot tell which cluster is meant, since the plan lacks its configuration")
		}
		server, err := planned.Clusters.Of(provider)
		if err != nil {
			return nil, fmt.Errorf("--server cannot tell which cluster the provider %s points at: %s", provider, j.mask.Replace(err.Error()))
		}
		host := j.mask.Replace(server.Host)
		_, _ = fmt.Fprintf(stderr, "notice: the dry run for the provider %s goes to %s\n", diag.Line(provider), host)
		switch err := j.tryAll(ctx, server, planned.Plan, byProvider[provider]); {
		case err == nil:
		case errors.Is(err, errOtherCluster) || cluster.IsAnswer(err):
			return nil, fmt.Errorf("--server: %s: %s", host, j.mask.Replace(err.Error()))
		default:
			return nil, fmt.Errorf("--server: no answer from %s: %s\nTry again, or leave out --server", host, diag.Line(j.mask.Replace(err.Error())))
		}
	}

	answered, skipped := map[string]bool{}, map[string][]string{}
	for _, t := range trials {
		findings, answered[t.Address] = append(findings, t.findings...), t.skipped == ""
		if t.skipped != "" {
			skipped[t.skipped] = append(skipped[t.skipped], t.Address)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		which := skipped[reason][0]
		if more := len(skipped[reason]) - 1; more > 0 {
			which += fmt.Sprintf(" and %d more", more)
		}
		_, _ = fmt.Fprintf(stderr, "notice: %s: no dry run, since %s\n", diag.Line(which), reason)
	}
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Rule == updates.ClaimGrowth && answered[f.Subject] }), nil
}

// tryAll takes the trials of one provider.
func (j *judge) tryAll(ctx context.Context, server *cluster.Cluster, planned *plan.Plan, trials []*trial) error {
	if err := confirm(ctx, server, planned, trials[0].Provider); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentRequests)
	for _, t := range trials {
		group.Go(func() error { return j.try(ctx, server, t) })
	}
	return group.Wait()
}

var errOtherCluster = errors.New("it does not have the plan's objects, so it is another cluster, or the plan is out of date; plan again in this environment")

// confirm makes sure, where a uid can tell, that this is the cluster that the plan was made for.
// The environment may have been another then.
func confirm(ctx context.Context, server *cluster.Cluster, planned *plan.Plan, provider string) error {
	const enough = 5 // Some may have gone since.
	doubts := 0
	for _, change := range planned.Changes {
		if change.Provider != provider || change.UID == "" || change.IsPatch() || doubts == enough {
			continue
		}
		switch live, err := server.Get(ctx, cluster.RefOf(change.Before)); {
		case err == nil && string(live.GetUID()) == change.UID:
			return nil
		case err != nil && !apierrors.IsNotFound(err) && !errors.Is(err, cluster.ErrNotServed):
			return err
		}
		doubts++
	}
	if doubts > 0 {
		return errOtherCluster
	}
	return nil
}

// try returns an error only if the server gives no answer.
func (j *judge) try(ctx context.Context, server *cluster.Cluster, t *trial) error {
	switch {
	case t.IsPatch():
		t.skipped = "it patches a part of an object"
	case t.Resource.Effect == fields.Adopts && t.Creates():
		t.skipped = "the cluster makes the object"
	case t.After.Body.HoldsUnknown():
		t.skipped = "some values are known only after the apply, or are write-only"
	case j.created[model.Identity{Cluster: t.After.Cluster, Key: model.Key{Kind: model.Namespace, Name: t.After.Namespace}}]:
		t.skipped = "the plan creates the namespace"
	default:
		w, err := writeFor(ctx, server, t.Change)
		var warnings []string
		if err == nil {
			_, warnings, err = server.DryRun(ctx, cluster.RefOf(t.After), w)
		}
		return j.weigh(t, warnings, err)
	}
	return nil
}

// writeFor returns a request that does to the object what the provider's will, and takes the same right.
func writeFor(ctx context.Context, server *cluster.Cluster, c *updates.Change) (cluster.Write, error) {
	if c.Creates() {
		return cluster.Write{Method: cluster.Create, Body: dataOf(c.After)}, nil
	}
	if c.IsManifest() {
		return cluster.Applying(c), nil
	}
	live, err := server.Get(ctx, cluster.RefOf(c.Before))
	if err != nil {
		return cluster.Write{}, err
	}
	body, _ := edited(live.DeepCopy().Object, dataOf(c.Before), dataOf(c.After)).(map[string]any)
	if c.After.Kind == model.Deployment && c.After.Get("spec.strategy.type").Text() == "Recreate" { // The plan keeps it, but the provider does not send it.
		unstructured.RemoveNestedField(body, "spec", "strategy", "rollingUpdate")
	}
	return cluster.Editing(live, body), nil
}

// edited returns a live value with the step from before to after made on it, so that what others have added stays.
func edited(live, before, after any) any {
	if reflect.DeepEqual(before, after) {
		return live
	}
	liveMap, isLiveMap := live.(map[string]any)
	oldMap, _ := before.(map[string]any)
	if newMap, isMap := after.(map[string]any); isLiveMap && isMap {
		for key := range oldMap {
			if newMap[key] == nil {
				delete(liveMap, key)
			}
		}
		for key, value := range newMap {
			if liveMap[key] = edited(liveMap[key], oldMap[key], value); liveMap[key] == nil {
				delete(liveMap, key)
			}
		}
		return liveMap
	}
	liveList, _ := live.([]any)
	oldList, _ := before.([]any)
	if newList, isList := after.([]any); isList && len(liveList) == len(newList) && len(oldList) == len(newList) {
		for i := range newList {
			liveList[i] = edited(liveList[i], oldList[i], newList[i])
		}
		return liveList
	}
	return after
}

func dataOf(o *model.Object) map[string]any { return o.Body.Data().(map[string]any) }
