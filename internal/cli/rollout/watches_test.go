package rollout

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

// These take a number and a namespace.
var readyObjects = map[string]string{
	"deployments": `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web-%d", "namespace": %q, "uid": "d%[1]d"},
		"status": {"replicas": 1, "updatedReplicas": 1, "availableReplicas": 1}}`,
	"replicasets": `{"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": {"name": "web-%d", "namespace": %q, "uid": "r%[1]d",
		"ownerReferences": [{"uid": "d%[1]d", "controller": true}]}}`,
	"pods": `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web-%d", "namespace": %q, "uid": "p%[1]d",
		"ownerReferences": [{"uid": "r%[1]d", "controller": true}]}, "status": {"conditions": [{"type": "Ready", "status": "True"}]}}`,
}

// watchReady follows some ready Deployments on a server of its own up to the verdict. It returns a count of the requests that are no discovery.
func watchReady(t testing.TB, count, namespaces int, allowsWide bool) (requests, watches *atomic.Int32) {
	requests, watches = &atomic.Int32{}, &atomic.Int32{}
	namespaceOf := func(i int) string { return fmt.Sprint("team-", i%namespaces) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		resource, isWide := path.Base(r.URL.Path), !strings.Contains(r.URL.Path, "/namespaces/")
		if resource == "v1" {
			_, _ = fmt.Fprint(w, `{"kind": "APIResourceList", "resources": [{"name": "deployments", "kind": "Deployment", "namespaced": true},
				{"name": "replicasets", "kind": "ReplicaSet", "namespaced": true}, {"name": "pods", "kind": "Pod", "namespaced": true},
				{"name": "events", "kind": "Event", "namespaced": true}, {"name": "claims", "kind": "PersistentVolumeClaim", "namespaced": true}]}`)
			return
		}
		switch requests.Add(1); {
		case isWide && !allowsWide:
			w.WriteHeader(http.StatusForbidden)
		case r.URL.Query().Has("watch"):
			watches.Add(1)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			var items []string
			for i := range count {
				if readyObjects[resource] != "" && (isWide || path.Base(path.Dir(r.URL.Path)) == namespaceOf(i)) {
					items = append(items, fmt.Sprintf(readyObjects[resource], i, namespaceOf(i)))
				}
			}
			_, _ = fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "List", "items": [%s]}`, strings.Join(items, ","))
		}
	}))
	t.Cleanup(server.Close)

	kubeconfig := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(kubeconfig, nil, 0o600))
	planned, err := plan.Load(plan.File{Name: "-", Stdin: strings.NewReader(fmt.Sprintf(`{"format_version": "1.2", "planned_values": {}, "configuration": {"provider_config":
		{"kubernetes": {"full_name": "a/kubernetes", "expressions": {"host": {"constant_value": %q}, "config_path": {"constant_value": %q}}}}}}`, server.URL, kubeconfig))}, nil)
	require.NoError(t, err)
	connected, err := cluster.SetOf(planned, source.Open(t.TempDir())).Of("kubernetes")
	require.NoError(t, err)
	workloads := make([]Workload, count)
	for i := range workloads {
		workloads[i] = Workload{Address: fmt.Sprint("a.web_", i), Object: declared(namespaceOf(i), fmt.Sprint("web-", i)), Cluster: connected, Timeout: time.Minute}
	}
	tracker := new(Deploy).Track(t.Context(), workloads, Audience{Show: func(string, string, bool) {}, Mask: planned.Mask})
	t.Cleanup(tracker.Close)
	require.NoError(t, tracker.Verdict(t.Context()))
	return requests, watches
}

func TestParallelWatchesDoNotGrowWithTheWorkloads(t *testing.T) {
	const kinds = 5
	for name, c := range map[string]struct {
		namespaces int
		allowsWide bool
		watches    int32
		refused    int32
	}{
		"one namespace": {1, true, kinds, 0}, "a namespace each": {300, true, kinds, 0}, "rights in six namespaces": {6, false, 6 * kinds, kinds},
	} {
		t.Run(name, func(t *testing.T) {
			requests, watches := watchReady(t, 300, c.namespaces, c.allowsWide)
			require.Eventually(t, func() bool { return watches.Load() == c.watches }, time.Minute, 10*time.Millisecond)
			assert.Equal(t, 2*c.watches+c.refused, requests.Load(), "one list and one watch for each kind")
		})
	}
}

// BenchmarkWatch gives the memory that stays in use. That for one workload must not grow with their number.
func BenchmarkWatch(b *testing.B) {
	heap := func() float64 {
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // The second empties the pools.
		runtime.ReadMemStats(&memory)
		return float64(memory.HeapAlloc)
	}
	for _, count := range []int{300, 3000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			before := heap()
			for b.Loop() {
				watchReady(b, count, 1, true)
			}
			b.ReportMetric((heap()-before)/1024/float64(b.N*count), "KiB/workload")
		})
	}
}
