package convert_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/manifest"
)

// application is five objects that name each other. NAME stands for their name.
const application = `---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: NAME}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME}, data: {start.sh: "echo ${HOME}\n"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: NAME}, data: {password: c2VjcmV0}}
---
{apiVersion: v1, kind: Service, metadata: {name: NAME}, spec: {selector: {app: NAME}, ports: [{port: 80}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME}
spec:
  selector: {matchLabels: {app: NAME}}
  template:
    metadata: {labels: {app: NAME}}
    spec:
      serviceAccountName: NAME
      containers:
      - name: main
        image: main:1
        envFrom: [{secretRef: {name: NAME}}]
        resources: {limits: {cpu: 500m, memory: 128Mi}}
        readinessProbe: {httpGet: {port: 80, path: /ready}}
        volumeMounts: [{name: scripts, mountPath: /scripts}]
      volumes: [{name: scripts, configMap: {name: NAME}}]
`

// BenchmarkConvert shows linear growth as figures per object that stay level from 500 objects to
// 5,000: the time, the bytes allocated, and the bytes that the loaded set keeps.
func BenchmarkConvert(b *testing.B) {
	writers := []struct {
		name  string
		write func(*manifest.Set) ([]byte, error)
	}{
		{"load", func(*manifest.Set) ([]byte, error) { return nil, nil }},
		{"go", func(set *manifest.Set) ([]byte, error) { return convert.Go(set, "main") }},
		{"json", convert.JSON},
		{"hcl", func(set *manifest.Set) ([]byte, error) { return convert.HCL(set), nil }},
	}
	for _, writer := range writers {
		for _, objects := range []int{500, 1500, 5000} {
			var input strings.Builder
			for i := range objects / 5 {
				input.WriteString(strings.ReplaceAll(application, "NAME", fmt.Sprint("app-", i)))
			}
			b.Run(fmt.Sprintf("%s/objects=%d", writer.name, objects), func(b *testing.B) {
				var set *manifest.Set
				before := settledMemory()
				for b.Loop() {
					var err error
					set, err = manifest.Load(manifest.Options{}, manifest.Reader("input", strings.NewReader(input.String())))
					require.NoError(b, err)
					require.Empty(b, errorsOf(set))
					_, err = writer.write(set)
					require.NoError(b, err)
				}
				after, converted := settledMemory(), float64(b.N*objects)
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/converted, "ns/object")
				b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/converted, "allocated-B/object")
				b.ReportMetric((float64(after.HeapAlloc)-float64(before.HeapAlloc))/float64(objects), "kept-B/object")
				require.Len(b, set.Objects, objects)
			})
		}
	}
}

func settledMemory() (stats runtime.MemStats) {
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return stats
}
