package rollout

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

func declared(namespace, name string, args ...any) *model.Object {
	return model.NewObject(&model.Declaration{Resource: &inspect.Resource{}, Body: tree.FromData(map[string]any{
		"apiVersion": "apps/v1", "kind": "Deployment", "metadata": map[string]any{"name": name, "namespace": namespace},
		"spec": map[string]any{"template": map[string]any{"spec": map[string]any{"containers": []any{map[string]any{"name": "app", "args": args}}}}},
	})})
}

// A story gives a workload's status at each second.
type story struct {
	name  string
	args  []any
	state func(second int) status
}

// crashing tries again as the kubelet does, and is ready at its first try after some second.
func crashing(until int) func(int) status {
	return func(second int) status {
		last := 0
		for _, try := range []int{10, 30, 70, 150, 310} {
			if try <= second {
				last = try
			}
		}
		if last > until {
			return status{done: true, text: "ready"}
		}
		return status{text: "down", fault: &fault{kind: crashed, course: mendable, attempt: time.Duration(last).String()}}
	}
}

func stuck(how course, until int) func(int) status {
	return func(second int) status {
		if second > until {
			return status{done: true, text: "ready"}
		}
		return status{text: "down", fault: &fault{kind: "stuck", course: how}}
	}
}

const never = 1000

func TestWhenADeployGivesUp(t *testing.T) {
	for name, c := range map[string]struct {
		stories []story
		// end is the second at which it gives up, or never.
		end int
	}{
		"a final fault":                         {[]story{{"web", nil, stuck(final, never)}}, 0},
		"a crash":                               {[]story{{"web", nil, crashing(never)}}, 60},
		"a fault that passes":                   {[]story{{"web", nil, stuck(mendable, 50)}}, never},
		"a slow start":                          {[]story{{"web", nil, stuck(slow, 400)}}, never},
		"a start that never ends":               {[]story{{"web", nil, stuck(slow, never)}}, 601},
		"a crash until a slow database is up":   {[]story{{"web", nil, crashing(100)}, {"db", nil, stuck(slow, 100)}}, never},
		"a crash that the database leaves":      {[]story{{"web", nil, crashing(never)}, {"db", nil, stuck(slow, 100)}}, 150},
		"no image, beside a slow database":      {[]story{{"web", nil, stuck(lasting, never)}, {"db", nil, stuck(slow, 400)}}, 60},
		"a Secret that a slow workload makes":   {[]story{{"web", nil, stuck(mendable, 110)}, {"issuer", nil, stuck(slow, 100)}}, never},
		"a crash, which a client waits for":     {[]story{{"db", nil, crashing(never)}, {"web", []any{"--host=db.shop.svc"}, stuck(slow, never)}}, 60},
		"two that crash":                        {[]story{{"web", nil, crashing(never)}, {"db", nil, crashing(never)}}, 60},
		"a crash, beside one that is soon up":   {[]story{{"web", nil, crashing(never)}, {"db", nil, stuck(slow, 20)}}, 60},
		"a name that only contains the other's": {[]story{{"db", nil, crashing(100)}, {"web", []any{"--mode=dbx"}, stuck(slow, 100)}}, never},
	} {
		began := time.Now()
		tracker := &Tracker{deploy: &Deploy{}, explained: mostExplained, Audience: Audience{Show: func(string, string, bool) {}}}
		tracker.deploy.trackers = []*Tracker{tracker}
		for _, s := range c.stories {
			o := declared("shop", s.name, s.args...)
			tracker.workloads = append(tracker.workloads, &tracked{Workload: Workload{Object: o, Timeout: 10 * time.Minute}, key: o.Key, since: began, spells: map[string]*spell{}})
		}
		end := 0
		for ; end < never; end++ {
			for i, w := range tracker.workloads {
				tracker.advance(w, c.stories[i].state(end), began.Add(time.Duration(end)*time.Second))
			}
			if tracker.IsDoomed() {
				break
			}
		}
		assert.Equal(t, c.end, end, name)
	}
}
