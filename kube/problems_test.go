package kube_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

// assertProblems holds a program to the comments "// want: FIELD [RULE]" in its function: each such
// line has those problems, and no other line has any.
func assertProblems(t *testing.T, declare func(app cdktf.App)) {
	t.Helper()
	source, err := os.ReadFile("problems_test.go")
	require.NoError(t, err)
	var want, got []string
	inTest := false
	for i, line := range strings.Split(string(source), "\n") {
		if strings.HasPrefix(line, "func ") {
			inTest = strings.HasPrefix(line, "func "+t.Name()+"(")
		}
		if _, wanted, ok := strings.Cut(line, "// want: "); ok && inTest {
			for problem := range strings.SplitSeq(wanted, "; ") {
				want = append(want, strconv.Itoa(i+1)+" "+problem)
			}
		}
	}
	err = tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, declare)
	problems, ok := errors.AsType[tf.Problems](err)
	require.True(t, ok, "%v", err)
	for _, p := range problems {
		got = append(got, fmt.Sprintf("%s %s [%s]", regexp.MustCompile(`.*/problems_test.go:`).ReplaceAllString(p.Source, ""), p.Field, p.Rule))
	}
	assert.ElementsMatch(t, want, got, err)
}

func shopIn(app cdktf.App) (*kube.Stack, kube.Namespace) {
	stack := kube.NewStack(app, "main")
	return stack, stack.Namespace("shop", kube.Restricted)
}

func server() kube.Container { return kube.Container{Image: "app:1", Ports: kube.Ports{"http": 8080}} }

func TestMistakesInAPod(t *testing.T) {
	assertProblems(t, func(app cdktf.App) {
		_, ns := shopIn(app)
		count := 0
		run := func(c kube.Container) (string, kube.Template) {
			count++
			c.Image = "app:1"
			return fmt.Sprint("web", count), c
		}
		type C = kube.Container
		slow := kube.Exec("true")
		slow.Period = 5

		ns.Deployment("empty", C{})                                                                 // want: Container.Image [container-image]
		ns.Deployment("none", nil)                                                                  // want: Pod.Containers [pod-containers]
		ns.Deployment("Web_1", server())                                                            // want: name [name]
		ns.CronJob("nightly", "0 25 * * *", server())                                               // want: schedule [cron-schedule]
		ns.CronJob(strings.Repeat("a", 53), "@daily", server())                                     // want: name [job-name]
		ns.Deployment(run(C{Requests: kube.Resources{Memory: "1GB"}}))                              // want: Container.Requests.Memory [resource-quantity]
		ns.Job(run(C{Requests: kube.Resources{CPU: "2"}, Limits: kube.Resources{CPU: "1"}}))        // want: Container.Requests.CPU [request-limit]
		ns.Deployment(run(C{Ports: kube.Ports{"HTTP_": 80}}))                                       // want: Container.Ports["HTTP_"] [container-port]
		ns.Deployment(run(C{Ports: kube.Ports{"http": 0}}))                                         // want: Container.Ports["http"] [container-port]
		ns.Deployment(run(C{Ports: kube.Ports{"dns": 53}, UDPPorts: kube.Ports{"dns": 53}}))        // want: Container.UDPPorts["dns"] [kube-port]
		ns.DaemonSet(run(C{Ready: kube.TCP("htp")}))                                                // want: Container.Ready [kube-port]
		ns.Deployment(run(C{Ports: kube.Ports{"http": 80}, Live: kube.HTTPGet("http", "healthz")})) // want: Container.Live [kube-argument]
		ns.Deployment(run(C{Startup: slow}))                                                        // want: Container.Startup.Period [kube-argument]
		ns.Deployment(run(C{Ready: kube.Probe{Delay: time.Second}}))                                // want: Container.Ready [kube-argument]
		ns.Deployment(run(C{Ready: kube.Exec()}))                                                   // want: Container.Ready [kube-argument]
		ns.Deployment(run(C{User: -1}))                                                             // want: Container.User [user-id]
		ns.Deployment(run(C{Env: kube.Env{"A=": "b"}}))                                             // want: Container.Env["A="] [env-name]
		ns.Deployment(run(C{Env: kube.Env{"A": "$(B)", "B": "$(A)"}}))                              // want: Container.Env["B"] [kube-argument]
		ns.Deployment(run(C{EnvKeys: kube.EnvKeys{"A": kube.Field("metadata.nam")}}))               // want: Container.EnvKeys["A"] [field-ref]
		ns.Deployment(run(C{Mounts: kube.Mounts{"tmp": kube.Scratch()}}))                           // want: Container.Mounts["tmp"] [kube-argument]
		ns.Deployment(run(C{Mounts: kube.Mounts{"/data": kube.Claim("data", "1Gi")}}))              // want: Container.Mounts["/data"] [kube-argument]
		ns.StatefulSet(run(C{Mounts: kube.Mounts{"/data": kube.Claim("data", "1 GB")}}))            // want: Container.Mounts["/data"] [storage-size]
		ns.Deployment(run(C{Mounts: kube.Mounts{"/name": kube.Field("metadata.name")}}))            // want: Container.Mounts["/name"] [kube-argument]
		ns.Deployment(run(C{Mounts: kube.Mounts{"/logs": kube.HostPath("/var/log")}}))              // want: Container.Mounts["/logs"] [pod-security]
		ns.Deployment(run(C{Allow: kube.Allow{Root: true}}))                                        // want: Container.Allow.Root [pod-security]
		ns.Deployment(run(C{Env: kube.Env{"A": "e\u0301"}}))                                        // want: Container.Env["A"] [composed-text]
		ns.Deployment(run(C{Command: []string{"e\u0301"}, Args: []string{"\u00e9", "\u212b"}}))     // want: Container.Command[0] [composed-text]; Container.Args[1] [composed-text]

		one := []C{server()}
		ns.Job("a", kube.Pod{Containers: one, Init: []C{{Image: "app:1"}}})                                 // want: Pod.Init[0].Name [required]
		ns.Job("b", kube.Pod{Containers: one, Tolerations: []kube.Toleration{{Key: "a", Effect: "Never"}}}) // want: Pod.Tolerations[0].Effect [enum]
		ns.Job("c", kube.Pod{Containers: one, NodeLabels: map[string]string{"a": "b c"}})                   // want: Pod.NodeLabels["a"] [labels]
	})
}

func TestMistakesWithHandles(t *testing.T) {
	assertProblems(t, func(app cdktf.App) {
		stack, ns := shopIn(app)
		other := stack.Namespace("other", kube.Restricted)
		foreign := other.Secret("login", map[string]string{"password": "x"})
		elsewhere := kube.NewStack(app, "second").ExistingNamespace("shop", kube.AsIs).ConfigMap("elsewhere", nil)
		settings := ns.ConfigMap("settings", map[string]string{"LEVEL": "info"})
		sealed := ns.WriteOnlySecret("sealed", 1, map[string]string{"a": "x"})
		var zero kube.Secret
		var zeroPointer *kube.Deployment
		with := func(keys kube.EnvKeys, mounts kube.Mounts, from ...kube.Data) kube.Container {
			return kube.Container{Image: "app:1", EnvKeys: keys, Mounts: mounts, EnvFrom: from}
		}

		misspelt := settings.Key("LEVL") // want: Container.EnvKeys["A"] [missing-key]; Container.Mounts["/a"] [missing-key]
		ns.Deployment("a", with(kube.EnvKeys{"A": misspelt}, nil))
		ns.Deployment("b", with(nil, kube.Mounts{"/a": misspelt}))
		ns.Job("a", with(kube.EnvKeys{"A": ns.ConfigMap("empty", nil).Key("a")}, nil)) // want: Container.EnvKeys["A"] [missing-key]
		ns.Job("b", with(kube.EnvKeys{"A": sealed.Key("b")}, nil))                     // want: Container.EnvKeys["A"] [missing-key]
		ns.Deployment("c", with(kube.EnvKeys{"A": foreign.Key("password")}, nil))      // want: Container.EnvKeys["A"] [kube-handle]
		ns.Deployment("d", with(kube.EnvKeys{"A": zero.Key("a"), "B": {}}, nil))       // want: Container.EnvKeys["A"] [kube-handle]; Container.EnvKeys["B"] [kube-handle]
		ns.Deployment("e", with(nil, kube.Mounts{"/a": nil, "/b": foreign}))           // want: Container.Mounts["/a"] [kube-handle]; Container.Mounts["/b"] [kube-handle]
		ns.Deployment("f", with(nil, nil, nil, elsewhere))                             // want: Container.EnvFrom[0] [kube-handle]; Container.EnvFrom[1] [kube-handle]

		ns.Job("pull", kube.Pod{Containers: []kube.Container{server()}, PullSecrets: []kube.Secret{zero}}) // want: Pod.PullSecrets[0] [kube-handle]

		web := ns.Deployment("web", server())
		away := other.Deployment("web", server()).Expose(80, "http")
		ingress := ns.Ingress("web", kube.Routes{"/a": away, "/b": {}}) // want: Routes["/a"] [kube-handle]; Routes["/b"] [kube-handle]
		ingress.TLS(foreign)                                            // want: TLS [kube-handle]
		web.AllowFrom("http", kube.Job{}, zeroPointer)                  // want: AllowFrom.peers[0] [kube-handle]; AllowFrom.peers[1] [kube-handle]
		web.Grant(zero, kube.Get)                                       // want: Grant [kube-handle]
		web.Bind(kube.ClusterRole{}, ns).Label("a", "b")                // want: Bind.role [kube-handle]
		web.After(nil)                                                  // want: After[0] [misuse]
		ns.ExistingSecret("outside").Label("a", "b")                    // want: Label [kube-handle]
	})
}

func TestAReferenceThatGoMadeAnIntIsNamedAsThat(t *testing.T) {
	for rule, use := range map[string]func(kube.Deployment, int){
		"workload-counts":     func(web kube.Deployment, n int) { web.Replicas(n) },
		"autoscaler-replicas": func(web kube.Deployment, n int) { web.Autoscale(kube.Scale{Max: n}) },
	} {
		problem := tftest.SynthFails(t, rule, func(app cdktf.App) {
			stack, ns := shopIn(app)
			count := cdktf.NewTerraformVariable(stack, new("count_of_pods"), &cdktf.TerraformVariableConfig{Type: new("number")})
			use(ns.Deployment("web", server()), int(*count.NumberValue()))
		})
		assert.Contains(t, problem.Message, "int() of a reference")
	}
}

func TestTheRemedyForAnAllowanceIsInThisPackagesWords(t *testing.T) {
	problem := tftest.SynthFails(t, "pod-security", func(app cdktf.App) {
		_, ns := shopIn(app)
		ns.Deployment("web", kube.Container{Image: "app:1", Allow: kube.Allow{Root: true}})
	})
	assert.Empty(t, problem.Value)
	assert.Contains(t, problem.Remedy, "Remove it, or give the namespace a lower level.")
}

func TestAMethodOfAZeroHandle(t *testing.T) {
	assertProblems(t, func(cdktf.App) {
		kube.Deployment{}.Replicas(1) // want: Replicas [kube-handle]
	})
}

func TestMistakesInCalls(t *testing.T) {
	assertProblems(t, func(app cdktf.App) {
		stack, ns := shopIn(app)
		web, api := ns.Deployment("web", server()), ns.Deployment("api", server())
		settings := ns.ConfigMap("settings", nil)
		service := ns.Deployment("site", server()).Expose(80, "http")
		role := stack.ClusterRole("reader", kube.Rule{Resources: []string{"pods"}, Verbs: []string{kube.Get}})
		files := fstest.MapFS{"a/x": {}, "b/x": {}, "huge": {Data: make([]byte, 2<<20)}}

		web.Expose(80, "htp")                                                                // want: Expose [kube-port]
		api.Expose(70000, "http")                                                            // want: Expose [service-ports]
		web.AllowFrom("htp", api)                                                            // want: AllowFrom [kube-port]
		web.AllowTo(443, kube.CIDR("10.0.0.0"))                                              // want: AllowTo [network-policy-peer]
		api.AllowTo(80, web)                                                                 // want: AllowTo [kube-argument]
		web.Autoscale(kube.Scale{Min: 3, Max: 2})                                            // want: Scale.Max [autoscaler-replicas]
		web.LimitDisruption(-1)                                                              // want: LimitDisruption [disruption-budget]
		api.Replicas(-1)                                                                     // want: Replicas [workload-counts]
		api.Replicas(2)                                                                      // want: Replicas [kube-argument]
		web.Label("tier", "a b")                                                             // want: Label["tier"] [labels]
		web.Label("kubesynth/deployment", "other")                                           // want: Label [kube-argument]
		web.Grant(settings)                                                                  // want: Grant [kube-argument]
		api.Grant(settings, kube.Create)                                                     // want: Grant [kube-argument]
		role.AggregateTo(role)                                                               // want: AggregateTo [kube-argument]
		stack.ClusterRole("empty")                                                           // want: rules [kube-argument]
		stack.ClusterRole("idle", kube.Rule{Resources: []string{"pods"}})                    // want: rules[0].Verbs [required]
		stack.Namespace("typo", "restrictd")                                                 // want: level [pod-security-labels]
		stack.ExistingNamespace("Bad_", kube.AsIs).ConfigMap("a", nil)                       // want: name [namespace]
		stack.SensitiveVariable("db password")                                               // want: name [kube-argument]
		ns.Ingress("a", kube.Routes{"Shop_/": service})                                      // want: Routes["Shop_/"] [ingress-host]
		ns.Ingress("url", kube.Routes{"https://a.io/": service})                             // want: Routes["https://a.io/"] [kube-argument]
		ns.Ingress("b", nil)                                                                 // want: Routes [ingress-rules]
		ns.Secret("keys", map[string]string{"a/b": "hunter2"})                               // want: data["a/b"] [data-key]
		ns.Secret("mixed", map[string]string{"a": "e\u0301" + stack.SensitiveVariable("a")}) // want: data["a"] [composed-text]
		ns.ConfigMap("accent", map[string]string{"a": "e\u0301"})                            // want: data["a"] [composed-text]
		web.Annotate("a", "e\u0301")                                                         // want: Annotate["a"] [composed-text]
		ns.SharedClaim("disk", "")                                                           // want: size [storage-size]
		ns.ConfigMap("settings", nil)                                                        // want: name [declared-twice]
		ns.ConfigMapFromFiles("files", "absent.conf")                                        // want: paths[0] [kube-argument]
		ns.ConfigMapFromFS("tree", files, "*/x", "c/*", "huge")                              // want: patterns[0] [kube-argument]; patterns[1] [kube-argument]; patterns[2] [kube-argument]

		settings.Edit(func(*configmapv1.ConfigMapV1Config) {})
		tf.FailOnWarnings(ns.Deployment("idle", server()).Autoscale(kube.Scale{Max: 2}).Resource()) // want: Scale.CPUPercent [autoscaler-requests]
		both := ns.Deployment("both", kube.Container{Image: "app:1", Requests: kube.Resources{CPU: "1"}})
		tf.FailOnWarnings(both.Resource())
		both.Autoscale(kube.Scale{Max: 2})
		both.Replicas(2) // want: Replicas [autoscaler-fixed-replicas]

		edited := ns.Deployment("edited", server())
		edited.Edit(func(c *deploymentv1.DeploymentV1Config) { c.Spec.MinReadySeconds = new(-1.0) }) // want: Spec.MinReadySeconds [workload-counts]
		edited.Edit(func(c *deploymentv1.DeploymentV1Config) { c.Spec.RevisionHistoryLimit = new(3.0) })
	})
}

func TestFilesBeyondWhatAConfigMapHolds(t *testing.T) {
	files, half := fstest.MapFS{}, &fstest.MapFile{Data: []byte(strings.Repeat("x", 1<<19))}
	for i := range 200 {
		files[strconv.Itoa(i)] = half
	}
	assertProblems(t, func(app cdktf.App) {
		_, ns := shopIn(app)
		ns.ConfigMapFromFS("fits", files, "0", "1")
		ns.ConfigMapFromFS("third", files, "0", "1", "2") // want: patterns[2] [kube-argument]
		ns.ConfigMapFromFS("all", files)                  // want: patterns[0] [kube-argument]
	})
}

func TestMistakesInOptions(t *testing.T) {
	assertProblems(t, func(app cdktf.App) {
		stack, ns := shopIn(app)
		count := 0
		name := func() string {
			count++
			return fmt.Sprint("web", count)
		}
		type C = kube.Container
		run := func(c C) (string, kube.Template) {
			c.Image, c.Ports = "app:1", kube.Ports{"http": 8080}
			return name(), c
		}
		pod := func(p kube.Pod) (string, kube.Template) {
			p.Containers = []C{server()}
			return name(), p
		}
		settings := ns.ConfigMap("settings", map[string]string{"a": "b"})
		type R = kube.Rollout

		ns.Deployment(run(C{})).Rollout(R{Surge: "lots"})                                       // want: Rollout.Surge [update-strategy]
		ns.Deployment(run(C{})).Rollout(R{Surge: "0", Unavailable: "0"})                        // want: Rollout [update-strategy]
		ns.Deployment(run(C{})).Rollout(R{Recreate: true, Surge: "1"})                          // want: Rollout.Surge [kube-argument]
		ns.Deployment(run(C{})).Rollout(R{MinReady: 5})                                         // want: Rollout.MinReady [kube-argument]
		ns.Deployment(run(C{})).Rollout(R{MinReady: time.Hour, Deadline: time.Minute})          // want: Rollout.MinReady [workload-counts]
		ns.StatefulSet(run(C{})).Rollout(R{Surge: "1", Partition: -1})                          // want: Rollout.Surge [kube-argument]; Rollout.Partition [update-strategy]
		ns.StatefulSet(run(C{})).Rollout(R{MinReady: time.Second})                              // want: Rollout.MinReady [value-dropped]
		ns.DaemonSet(run(C{})).Rollout(R{Surge: "1", Unavailable: "1"})                         // want: Rollout.Surge [update-strategy]
		ns.Job(run(C{})).Attempts(kube.Attempts{Retries: -5, Parallelism: -1})                  // want: Attempts.Retries [job-counts]; Attempts.Parallelism [job-counts]
		ns.CronJob(name(), "@daily", server()).Schedule(kube.Schedule{TimeZone: "Europe/Olso"}) // want: Schedule.TimeZone [cron-time-zone]
		ns.CronJob(name(), "@daily", server()).Schedule(kube.Schedule{Overlap: "Skip"})         // want: Schedule.Overlap [enum]
		ns.Deployment(run(C{})).Select(nil)                                                     // want: Select [kube-argument]
		ns.Deployment(run(C{})).Select(kube.Labels{"app": "a b"})                               // want: Select["app"] [kube-argument]

		ns.Deployment(run(C{PreStop: kube.TCP("http")}))                                                      // want: Container.PreStop [kube-argument]
		ns.Deployment(run(C{PostStart: kube.HTTPGet("htp", "/")}))                                            // want: Container.PostStart [kube-port]
		ns.Deployment(run(C{Pull: "Sometimes"}))                                                              // want: Container.Pull [enum]
		ns.Deployment(run(C{Ready: kube.TCP("http").HTTPS()}))                                                // want: Container.Ready [kube-argument]
		ns.Deployment(run(C{Ready: kube.HTTPGet("http", "/").Header("a b", "c")}))                            // want: Container.Ready.Header [handler]
		ns.Deployment(run(C{Devices: map[string]int{"gpu": 1}}))                                              // want: Container.Devices["gpu"] [resource-name]
		ns.Deployment(run(C{Mounts: kube.Mounts{"/etc/app": settings, "/etc/app/b": settings.Key("a")}}))     // want: Container.Mounts["/etc/app/b"] [kube-argument]
		ns.Deployment(run(C{Mounts: kube.Mounts{"/etc/app": settings.Mode(0o1755)}}))                         // want: Container.Mounts["/etc/app"] [kube-argument]
		ns.Deployment(run(C{Mounts: kube.Mounts{"/a": kube.Scratch(kube.ManyNodes)}}))                        // want: Container.Mounts["/a"] [kube-argument]
		ns.Deployment(run(C{Mounts: kube.Mounts{"/a": kube.Scratch(kube.Size("1GB"))}}))                      // want: Container.Mounts["/a"] [empty-dir]
		ns.Job(pod(kube.Pod{Subdomain: "a"}))                                                                 // want: Pod.Subdomain [kube-argument]
		ns.Deployment(pod(kube.Pod{HostNetwork: true}))                                                       // want: Pod.HostNetwork [pod-security]
		ns.Deployment(pod(kube.Pod{DNS: kube.DNS{Only: true}}))                                               // want: Pod.DNS.Only [kube-argument]
		ns.Deployment(pod(kube.Pod{DNS: kube.DNS{Servers: []string{"dns.example.com"}}}))                     // want: Pod.DNS.Servers[0] [pod-dns]
		ns.Deployment(pod(kube.Pod{KeepApart: "a b", KeepWith: ns}))                                          // want: Pod.KeepApart [pod-affinity]; Pod.KeepWith [kube-handle]
		ns.Deployment(pod(kube.Pod{Nodes: []kube.NodeRule{{Key: "a", In: []string{"b"}, Absent: true}, {}}})) // want: Pod.Nodes[0] [kube-argument]; Pod.Nodes[1].Key [node-affinity]

		ns.SharedClaim("a", "1Gi", kube.ManyNodes, kube.OnePod)                                       // want: options [kube-argument]
		ns.SharedClaim("b", "1Gi", kube.Class("Fast_"))                                               // want: Class [storage-class-name]
		ns.Secret("basic", map[string]string{"a": "b"}).Type("kubernetes.io/tls")                     // want: Type [secret-type]; Type [secret-type]
		stack.Namespace("a", kube.AsIs).Quota(kube.Resources{CPU: "many"})                            // want: requests.CPU [resource-quota]
		stack.Namespace("b", kube.AsIs).DefaultResources(kube.Resources{}, kube.Resources{})          // want: requests [kube-argument]
		stack.PriorityClass("high", 2_000_000_000)                                                    // want: value [priority-class]
		stack.Labels(kube.Labels{"team": "a b"})                                                      // want: Labels["team"] [kube-argument]
		ns.Deployment(run(C{})).Autoscale(kube.Scale{Max: 2, Metrics: []kube.Metric{{Name: "rps"}}})  // want: Scale.Metrics[0].Average [autoscaler-metric]
		ns.Deployment(run(C{})).Autoscale(kube.Scale{Max: 2, Down: kube.Pace{Window: 2 * time.Hour}}) // want: Scale.Down.Window [autoscaler-behavior]

		late := ns.Deployment(run(C{}))
		late.Selector()
		late.Select(kube.Labels{"app": "late"}) // want: Select [kube-argument]
		other := stack.Namespace("other", kube.AsIs)
		other.Metadata("early")
		other.Labels(kube.Labels{"tier": "front"}) // want: Labels["tier"] [kube-argument]
	})
}

func TestMistakesInTraffic(t *testing.T) {
	assertProblems(t, func(app cdktf.App) {
		stack, ns := shopIn(app)
		web := ns.Deployment("web", server())
		port, gateway := web.Expose(80, "http"), ns.ExistingGateway("public")
		external := ns.ExternalService("mail", "smtp.example.com", 587)

		web.Service("odd", "Public").Expose(80, "http")                        // want: Service [enum]
		web.Service("bare", kube.NodePort)                                     // want: Service [service-ports]
		web.Service("plain", kube.ClusterIP).Expose(80, "http").OnNodes(30080) // want: OnNodes [service-type]
		ns.ExternalService("url", "https://example.com", 443)                  // want: host [service-type]
		external.Expose(80, "http")                                            // want: Expose [kube-handle]
		external.AllowFrom(web)                                                // want: AllowFrom [kube-handle]
		ns.HTTPRoute("a", kube.Gateway{}, kube.Routes{"/": port})              // want: gateway [kube-handle]
		ns.HTTPRoute("b", gateway, nil)                                        // want: Routes [kube-argument]
		ns.HTTPRoute("c", gateway, kube.Routes{"Shop_/": port, "a.io/": {}})   // want: Routes["Shop_/"] [kube-argument]; Routes["a.io/"] [kube-handle]
		ns.Pods(nil).AllowFrom(80, web)                                        // want: Pods [kube-argument]
		web.AllowTo(0, ns.Pods(kube.Labels{"app": "db"}))                      // want: AllowTo [network-policy-port]

		closed := stack.Namespace("closed", kube.Restricted)
		closed.Isolate()
		api := closed.Deployment("api", server()).Expose(80, "http")
		closed.Ingress("api", kube.Routes{"/": api})                                                // want: Routes["/"] [kube-traffic]
		closed.Job("seed", kube.Container{Image: "app:1", Env: kube.Env{"API": api.Host()}})        // want: Container.Env["API"] [kube-traffic]
		ns.Job("outside", kube.Container{Image: "app:1", Args: []string{"--api=" + api.Address()}}) // want: Container.Args [kube-traffic]
	})
}

func TestAnEditThatPanics(t *testing.T) {
	assertProblems(t, func(app cdktf.App) {
		_, ns := shopIn(app)
		ns.Deployment("web", server()).Edit(func(c *deploymentv1.DeploymentV1Config) { c.Timeouts.Create = new("1m") }) // want: Edit [kube-argument]
	})
}
