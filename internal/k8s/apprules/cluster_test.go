package apprules

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/internal/testbed/testapp"
)

func collection(body object) string {
	version := body["apiVersion"].(string)
	path := "/apis/" + version
	if version == "v1" {
		path = "/api/v1"
	}
	if namespace, ok := body["metadata"].(object)["namespace"].(string); ok {
		path += "/namespaces/" + namespace
	}
	return path + "/" + pluralOf(model.Kind{Name: body["kind"].(string)})
}

func bodyOf(t *testing.T, yaml string) object {
	declarations, _ := testapp.Read(t, "app", yaml)
	return declarations[0].Body.Data().(map[string]any)
}

func TestAgainstTheAPIServer(t *testing.T) {
	cluster := testbed.StartClusterWith(t, testbed.Flags{AdmitServiceAccounts: true})
	create := func(t *testing.T, body object) object {
		status, answer := cluster.Post(t, collection(body), body)
		require.Equal(t, http.StatusCreated, status, "%s", answer)
		return body
	}
	create(t, bodyOf(t, "{kind: ServiceAccount, metadata: {name: runner}}"))

	t.Run("what needs another object first", func(t *testing.T) {
		pod := func(spec string) string { return "{" + spec + ", containers: [{name: main, image: busybox}]}" }
		for yaml, refusal := range map[string]string{
			"{kind: ConfigMap, metadata: {name: a, namespace: absent}}":                                                  `namespaces \"absent\" not found`,
			"{kind: Pod, metadata: {name: a}, spec: " + pod("serviceAccountName: absent") + "}":                          "error looking up service account",
			"{kind: Pod, metadata: {name: a}, spec: " + pod("serviceAccountName: runner, priorityClassName: gone") + "}": "no PriorityClass",
			"{kind: Pod, metadata: {name: a}, spec: " + pod("serviceAccountName: runner, runtimeClassName: gone") + "}":  `RuntimeClass \"gone\" not found`,

			"{kind: RoleBinding, metadata: {name: a}, roleRef: {kind: Role, name: absent}}":                                                                           "",
			"{kind: PersistentVolumeClaim, metadata: {name: a}, spec: {storageClassName: absent, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}": "",
			"{kind: Job, metadata: {name: a}, spec: {template: {spec: " + pod("restartPolicy: Never, serviceAccountName: absent, priorityClassName: absent") + "}}}":  "",
		} {
			body := bodyOf(t, yaml)
			status, answer := cluster.Post(t, collection(body)+"?dryRun=All", body)
			assert.Equal(t, refusal == "", status == http.StatusCreated, "%s: %s", yaml, answer)
			assert.Contains(t, string(answer), refusal)
		}
	})

	t.Run("a namespace's administrator cannot bind a role that does not exist", func(t *testing.T) {
		cluster.Kubectl(t, "create", "role", "binder", "--verb=create", "--resource=rolebindings")
		cluster.Kubectl(t, "create", "rolebinding", "binder", "--role=binder", "--user=ada")
		_, err := testbed.Try(testbed.Command(t, "", "kubectl", "--kubeconfig", cluster.Kubeconfig, "--as=ada", "create", "rolebinding", "early", "--role=absent", "--user=ada"))
		assert.ErrorContains(t, err, `"absent" not found`)
	})

	t.Run("a token Secret without its account is deleted", func(t *testing.T) {
		create(t, bodyOf(t, "{kind: Secret, type: "+tokenType+", metadata: {name: early, annotations: {kubernetes.io/service-account.name: absent}}}"))
		assert.Eventually(t, func() bool {
			status, _ := cluster.Do(t, http.MethodGet, "/api/v1/namespaces/default/secrets/early", nil)
			return status == http.StatusNotFound
		}, time.Minute, 100*time.Millisecond)
	})

	t.Run("node ports and default priorities", func(t *testing.T) {
		for _, yaml := range []string{
			"{kind: Service, metadata: {name: NAME}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30080, protocol: PROTOCOL}]}}",
			"{kind: PriorityClass, metadata: {name: NAME}, globalDefault: true}",
		} {
			create(t, bodyOf(t, strings.NewReplacer("NAME", "a", "PROTOCOL", "TCP").Replace(yaml)))
			second := bodyOf(t, strings.NewReplacer("NAME", "b", "PROTOCOL", "UDP").Replace(yaml))
			assert.Eventually(t, func() bool {
				_, answer := cluster.Post(t, collection(second)+"?dryRun=All", second)
				return strings.Contains(string(answer), "already")
			}, time.Minute, 100*time.Millisecond, yaml)
		}
	})

	t.Run("seeded pods against LimitRanges and quotas", func(t *testing.T) {
		random := rand.New(rand.NewPCG(5, 6))
		var namespaces [][]object
		for i := range 40 {
			name := fmt.Sprint("limits-", i)
			objects := []object{create(t, bodyOf(t, "{kind: Namespace, metadata: {name: "+name+"}}"))}
			for _, yaml := range []string{"kind: ServiceAccount", randomLimitRange(random), randomQuota(random)} {
				// The server refuses a LimitRange that contradicts itself.
				body := bodyOf(t, "{metadata: {name: runner, namespace: "+name+"}, "+yaml+"}")
				if status, _ := cluster.Post(t, collection(body), body); status == http.StatusCreated {
					objects = append(objects, body)
				}
			}
			namespaces = append(namespaces, objects)
		}
		require.Eventually(t, func() bool {
			return !strings.Contains(cluster.Kubectl(t, "get", "quota", "-A", "-o", "custom-columns=:.status.used"), "<none>")
		}, time.Minute, 200*time.Millisecond)

		verdicts := map[bool]int{}
		for i, objects := range namespaces {
			for range 25 {
				pod := bodyOf(t, fmt.Sprintf("{kind: Pod, metadata: {name: web, namespace: limits-%d}, spec: %s}", i, randomPodSpec(random)))
				var declarations []*model.Declaration
				for _, body := range append(slices.Clip(objects), pod) {
					declarations = append(declarations, testapp.Declare(body))
				}
				findings := Check(model.New(declarations), nil)
				passes := !slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == diag.Error })
				status, answer := cluster.Post(t, collection(pod)+"?dryRun=All", pod)
				require.Equal(t, status == http.StatusCreated, passes, "%v\n%v\n%s\n%s", objects, pod, answer, lines(findings))
				verdicts[passes]++
			}
		}
		t.Logf("%d pods were admitted, and %d refused", verdicts[true], verdicts[false])
		assert.Greater(t, min(verdicts[true], verdicts[false]), 100)
	})
}

// some returns each of some fields one time in a few.
func some(random *rand.Rand, few int, fields ...string) string {
	return strings.Join(slices.DeleteFunc(fields, func(string) bool { return random.IntN(few) > 0 }), ", ")
}

func cpu(random *rand.Rand, field string, least, most int) string {
	return fmt.Sprintf("%s: {cpu: %dm}", field, 100*(least+random.IntN(most-least+1)))
}

func randomLimitRange(random *rand.Rand) string {
	container := some(random, 3, cpu(random, "min", 1, 2), cpu(random, "defaultRequest", 2, 3), cpu(random, "default", 3, 5),
		cpu(random, "max", 5, 7), cpu(random, "maxLimitRequestRatio", 15, 25))
	pod := some(random, 4, cpu(random, "min", 1, 4), cpu(random, "max", 7, 14), cpu(random, "maxLimitRequestRatio", 15, 17))
	return fmt.Sprintf("kind: LimitRange, spec: {limits: [{type: Container, %s}, {type: Pod, %s}]}", container, pod)
}

func randomQuota(random *rand.Rand) string {
	return fmt.Sprintf("kind: ResourceQuota, spec: {hard: {pods: 5, %s}}", some(random, 5, "cpu: 700m", "requests.cpu: 900m", "limits.cpu: 1200m"))
}

func randomPodSpec(random *rand.Rand) string {
	containers := func(prefix string, count int, more string) string {
		var list []string
		for i := range count {
			resources := []string{cpu(random, "requests", 0, 4), cpu(random, "limits", 4, 8)}
			resources = slices.DeleteFunc(resources, func(string) bool { return random.IntN(4) == 0 })
			list = append(list, fmt.Sprintf("{name: %s%d, image: busybox, resources: {%s}, %s}", prefix, i, strings.Join(resources, ", "), some(random, 2, more)))
		}
		return "[" + strings.Join(list, ", ") + "]"
	}
	return fmt.Sprintf("{serviceAccountName: runner, initContainers: %s, containers: %s}",
		containers("init", random.IntN(3), "restartPolicy: Always"), containers("main", 1+random.IntN(2), ""))
}
