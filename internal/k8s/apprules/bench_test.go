package apprules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/testbed/testapp"
)

// shop is ten linked objects. NAME is how they are declared, and USE how they are named and selected.
const shop = `
{kind: ConfigMap, metadata: {name: NAME, namespace: SPACE}, data: {color: red}}
---
{kind: Secret, metadata: {name: NAME, namespace: SPACE}, data: {password: eA==}}
---
{kind: ServiceAccount, metadata: {name: NAME, namespace: SPACE}}
---
kind: Deployment
metadata: {name: NAME, namespace: SPACE}
spec:
  template:
    metadata: {labels: {app: NAME, part-of: shop}}
    spec:
      serviceAccountName: USE
      volumes: [{name: settings, configMap: {name: USE}}]
      containers:
        - name: main
          ports: [{name: http, containerPort: 8080}]
          env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: USE, key: password}}}]
---
{kind: Service, metadata: {name: NAME, namespace: SPACE}, spec: {selector: {app: USE, part-of: shop}, ports: [{port: 80, targetPort: http}]}}
---
{kind: Ingress, metadata: {name: NAME, namespace: SPACE}, spec: {defaultBackend: {service: {name: USE, port: {number: 80}}}}}
---
{kind: HorizontalPodAutoscaler, metadata: {name: NAME, namespace: SPACE}, spec: {minReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: USE}}}
---
{kind: PodDisruptionBudget, metadata: {name: NAME, namespace: SPACE}, spec: {minAvailable: 1, selector: {matchLabels: {app: USE}}}}
---
{kind: NetworkPolicy, metadata: {name: NAME, namespace: SPACE}, spec: {podSelector: {matchLabels: {part-of: shop}}, ingress: [{ports: [{port: http}]}]}}
---
{kind: LimitRange, metadata: {name: NAME, namespace: SPACE}, spec: {limits: [{type: Container, max: {cpu: 1}}]}}
---
`

const namespace = `
{kind: Namespace, metadata: {name: SPACE, labels: {pod-security.kubernetes.io/enforce: baseline}}}
---
{kind: ResourceQuota, metadata: {name: quota, namespace: SPACE}, spec: {hard: {limits.cpu: 1M}}}
---
`

const cronJob = `
kind: CronJob
metadata: {name: NAME, namespace: SPACE}
spec:
  jobTemplate:
    spec:
      template:
        spec:
          volumes: [{name: settings, configMap: {name: USE}}]
          containers: [{name: main, env: [{name: A, value: b}], resources: {limits: {cpu: 1}}}]
---
`

// Time is linear if the time for each object is about the same at both sizes.
func BenchmarkCheck(b *testing.B) {
	for _, app := range []struct {
		name, once, each, space, use string
		findings                     bool
	}{
		{"own namespaces", "", namespace + shop, "NAME", "NAME", false},
		{"one namespace", namespace, shop, "shop", "NAME", false},
		{"every link misspelt", namespace, shop, "shop", "xNAME", true},
		{"CronJobs with unresolved names", "", cronJob, "shop", "NAME", false},
	} {
		for _, size := range []int{1000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", app.name, size), func(b *testing.B) {
				var declarations []*model.Declaration
				for i, text := 0, app.once+app.each; len(declarations) < size; i, text = i+1, app.each {
					text = strings.NewReplacer("SPACE", app.space, "USE", app.use).Replace(text)
					more, _ := testapp.Read(b, "app", strings.ReplaceAll(text, "NAME", fmt.Sprint("store-", i)))
					declarations = append(declarations, more...)
				}
				findings := Check(model.New(declarations), nil)
				require.Equal(b, app.findings, len(findings) > 0, lines(findings[:min(3, len(findings))]))
				b.ReportAllocs()
				for b.Loop() {
					Check(model.New(declarations), nil)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(declarations)), "µs/object")
			})
		}
	}
}
