package kube_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing/fstest"
	"time"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
)

// dice make each choice of a random program from its seed and the choice's name. A later version of the program makes some anew.
type dice struct {
	name    string
	version int
}

func (d dice) at(name any) dice { return dice{fmt.Sprint(d.name, "/", name), d.version} }

// forever makes choices that no version changes.
func (d dice) forever() dice { return dice{d.name, 0} }

func (d dice) roll(name string, sides int) int {
	hash := func(purpose string, version int) int {
		sum := sha256.Sum256(fmt.Append(nil, d.name, "/", name, purpose, version))
		return int(binary.BigEndian.Uint32(sum[:]) >> 1)
	}
	version := d.version
	for version > 0 && hash("changes", version)%5 >= 2 {
		version--
	}
	return hash("value", version) % sides
}

func (d dice) flip(name string) bool { return d.roll(name, 2) == 0 }

func oneOf[T any](d dice, name string, choices ...T) T { return choices[d.roll(name, len(choices))] }

func someOf[T any](d dice, name string, choices ...T) (chosen []T) {
	for i, choice := range choices {
		if d.flip(fmt.Sprint(name, i)) {
			chosen = append(chosen, choice)
		}
	}
	return chosen
}

func someEntries[T any](d dice, name string, choices map[string]T) map[string]T {
	chosen := map[string]T{}
	for key, choice := range choices {
		if d.flip(name + key) {
			chosen[key] = choice
		}
	}
	return chosen
}

// randomProgram is an app in one namespace.
type randomProgram struct {
	cluster         *kube.Cluster
	ns              kube.Namespace
	settings, files kube.ConfigMap
	login, sealed   kube.Secret
	shared          kube.SharedClaim
	role            kube.ClusterRole
	priority        kube.PriorityClass
	workloads       []kube.Workload
	routes          kube.Routes
	// calls may come in any order.
	calls []func()
}

func (p *randomProgram) maybe(d dice, name string, call func()) {
	if d.flip(name) {
		p.calls = append(p.calls, call)
	}
}

// declareRandom declares the program that the dice give. Its order decides only that of the Go code.
func declareRandom(cluster *kube.Cluster, namespace string, d dice, order *rand.Rand) {
	ns := cluster.Namespace(namespace, kube.Restricted)
	p := &randomProgram{cluster: cluster, ns: ns, routes: kube.Routes{}}
	data := func(name string) map[string]string {
		entries := someEntries(d, name, map[string]string{"empty": "", "script": "echo ${HOME} %{x} $$\r", "a.b": "é"})
		entries["KEY"] = oneOf(d, name, "one", "two")
		return entries
	}
	inAnyOrder(order,
		func() { p.settings = ns.ConfigMap("settings", data("settings")) },
		func() { p.login = ns.Secret("login", data("login")) },
		func() { p.sealed = ns.WriteOnlySecret("sealed", d.roll("sealed", 2), data("sealed")) },
		func() {
			p.shared = ns.SharedClaim("shared", "1Gi", someOf(d.forever(), "claim", kube.ManyNodes, kube.Class("nfs"))...)
		},
		func() { p.priority = cluster.PriorityClass(namespace, 1000) },
		func() {
			p.files = ns.ConfigMapFromFS("default-token-files", fstest.MapFS{"app.conf": {Data: oneOf(d, "file", []byte("text\n"), []byte{0xff, 0})}})
		},
		func() {
			p.role = cluster.ClusterRole(namespace, append(someOf(d, "rules",
				kube.Rule{NonResourceURLs: []string{"/metrics"}, Verbs: []string{kube.Get}},
				kube.Rule{APIGroups: []string{"apps"}, Resources: []string{"deployments"}, ResourceNames: []string{"a"}, Verbs: []string{kube.Patch}},
			), kube.Rule{Resources: []string{"pods"}, Verbs: []string{kube.List}})...)
		})

	kinds := []string{"deployment", "statefulset", "daemonset", "job", "cronjob"}
	p.workloads = make([]kube.Workload, len(kinds))
	var declarations []func()
	for i, kind := range kinds {
		declarations = append(declarations, func() { p.workloads[i] = p.workload(d.at(kind), kind) })
	}
	inAnyOrder(order, declarations...)
	for i, w := range p.workloads {
		p.connect(d.at(kinds[i]), w)
	}
	p.maybe(d, "isolate", func() { ns.Isolate() })
	p.maybe(d, "label", func() { ns.Label("team", oneOf(d, "team", "a", "b")) })
	p.maybe(d, "labels", func() { ns.Labels(someEntries(d, "which labels", kube.Labels{"owner": "ops", "tier": "any"})) })
	p.maybe(d, "external", func() {
		ns.ExternalService("mail", oneOf(d, "mail", "a.example.com", "b.example.com"), oneOf(d, "smtp", 25, 587))
	})
	p.maybe(d, "type", func() {
		ns.Secret("typed", map[string]string{"username": "a"}).Type(oneOf(d.forever(), "which type", "", "kubernetes.io/basic-auth"))
	})
	if d.flip("defaults") {
		p.calls = append(p.calls, func() {
			ns.DefaultResources(kube.Resources{CPU: "10m", Memory: oneOf(d, "default memory", "", "32Mi")}, kube.Resources{Memory: oneOf(d, "default limit", "", "2Gi")})
		})
		p.maybe(d, "quota", func() { ns.Quota(kube.Resources{CPU: oneOf(d, "quota cpu", "100", "200")}) })
	}
	if len(p.routes) > 0 {
		p.maybe(d, "route", func() {
			ns.HTTPRoute("main", ns.ExistingGateway("public").Listener(oneOf(d, "listener", "", "https")), p.routes).Label("route", "main")
		})
		ingress := ns.Ingress("main", p.routes)
		p.maybe(d, "class", func() { ingress.Class(oneOf(d, "which class", "nginx", "traefik")) })
		p.maybe(d, "tls", func() { ingress.TLS(ns.ExistingSecret("wildcard")) })
		p.maybe(d, "more tls", func() { ingress.TLS(ns.ExistingSecret("other"), "b.example.com") })
	}
	inAnyOrder(order, p.calls...)
}

func inAnyOrder(order *rand.Rand, calls ...func()) {
	for _, i := range order.Perm(len(calls)) {
		calls[i]()
	}
}

func (p *randomProgram) workload(d dice, kind string) kube.Workload {
	name, pod := kind+oneOf(d.forever(), "name", "", "-1"), p.pod(d, kind)
	label := func(add func(key, value string)) {
		p.maybe(d, "label", func() { add("tier", oneOf(d, "tier", "front", "back")) })
	}
	switch kind {
	case "deployment":
		w := p.ns.Deployment(name, pod)
		label(w.Label)
		p.maybe(d, "budget", func() { w.LimitDisruption(1 + d.roll("unavailable", 2)) })
		p.maybe(d, "autoscale", func() {
			paces := []kube.Pace{{}, {Window: time.Minute}, {Pods: 1, Period: 30 * time.Second}, {Pods: 2, Percent: 50}}
			w.Autoscale(kube.Scale{
				Max: 3 + d.roll("max", 2), CPUPercent: oneOf(d, "cpu", 0, 70), MemoryPercent: oneOf(d, "memory", 0, 90), Up: oneOf(d, "up", paces...), Down: oneOf(d, "down", paces...),
				Metrics: someOf(d, "metrics", kube.Metric{Name: "rps", Average: "100"}, kube.Metric{Name: "queue", Average: "500m", External: true, Labels: someEntries(d, "series", kube.Labels{"queue": "mail"})}),
			})
		})
		p.maybe(d, "rollout", func() {
			w.Rollout(oneOf(d, "how", kube.Rollout{Surge: "1", Unavailable: "0"}, kube.Rollout{Recreate: true}, kube.Rollout{MinReady: 5 * time.Second, Deadline: time.Minute}))
		})
		p.maybe(d.forever(), "select", func() { w.Select(kube.Labels{"app": "old"}) })
		p.maybe(d, "edit", func() {
			w.Edit(func(config *deploymentv1.DeploymentV1Config) {
				config.Spec.Strategy = &deploymentv1.DeploymentV1SpecStrategy{Type: new("Recreate")}
				config.Spec.Template.Spec.SchedulerName = new("other")
				config.Spec.Template.Spec.Container[0].ImagePullPolicy = new("Never")
			})
		})
		return w.Workload
	case "statefulset":
		w := p.ns.StatefulSet(name, pod)
		label(w.Label)
		w.Replicas(d.roll("replicas", 3))
		rollout := kube.Rollout{Parallel: d.forever().flip("parallel"), Partition: d.roll("partition", 2)}
		rollout.OnDelete = rollout.Partition == 0 && d.flip("on delete")
		if pod.Containers[0].Mounts["/data"] != nil {
			rollout.MinReady = oneOf(d, "ready for", 0, 5*time.Second)
		}
		w.Rollout(rollout)
		return w.Workload
	case "daemonset":
		w := p.ns.DaemonSet(name, pod)
		label(w.Label)
		p.maybe(d, "annotate", func() { w.Annotate("example.com/owner", "${me}") })
		p.maybe(d, "rollout", func() {
			w.Rollout(oneOf(d, "how", kube.Rollout{Surge: "10%"}, kube.Rollout{OnDelete: true}, kube.Rollout{Unavailable: "2", MinReady: time.Second}))
		})
		return w.Workload
	case "job":
		w := p.ns.Job(name, pod)
		p.maybe(d, "attempts", func() { w.Attempts(attempts(d)) })
		label(w.Label)
		return w.Workload
	default:
		w := p.ns.CronJob(name, oneOf(d, "schedule", "0 3 1 1 *", "@yearly"), pod)
		label(w.Label)
		p.maybe(d, "attempts", func() { w.Attempts(attempts(d)) })
		p.maybe(d, "when", func() {
			w.Schedule(kube.Schedule{
				TimeZone: oneOf(d, "zone", "", "Europe/Paris"), Overlap: oneOf(d, "overlap", "", kube.Forbid, kube.Replace), Suspend: d.flip("suspend"),
				StartWithin: oneOf(d, "within", 0, time.Minute), KeepSucceeded: oneOf(d, "succeeded", 0, kube.None, 5), KeepFailed: oneOf(d, "failed", 0, kube.None, 5),
			})
		})
		return w.Workload
	}
}

func attempts(d dice) kube.Attempts {
	return kube.Attempts{
		Retries: oneOf(d, "retries", 0, kube.None, 2), Deadline: oneOf(d, "deadline", 0, time.Hour), Lifetime: oneOf(d, "lifetime", 0, time.Hour),
		Parallelism: oneOf(d, "parallelism", 0, 2), Completions: oneOf(d, "completions", 0, 3),
	}
}

func (p *randomProgram) pod(d dice, kind string) kube.Pod {
	scratch := kube.Scratch()
	containers := func(role string, names ...string) (list []kube.Container) {
		for _, name := range someOf(d, role, names...) {
			list = append(list, p.container(d.at(name), name, scratch))
		}
		return list
	}
	main := p.container(d.at("main"), "", scratch)
	main.Ports = kube.Ports{"http": oneOf(d, "http", 8080, 8081), "admin": 9090}
	main.UDPPorts = someEntries(d, "udp", kube.Ports{"stats": 8125})
	slow := kube.TCP("admin")
	slow.Delay, slow.Period, slow.Timeout, slow.Failures = 5*time.Second, time.Minute, 2*time.Second, 9
	probes := []kube.Probe{{}, kube.HTTPGet("http", "/healthz"), kube.GRPC("admin"), kube.HTTPGet("http", "/").HTTPS().Header("Cookie", "a=b"), kube.Exec("true"), slow}
	main.Ready, main.Live, main.Startup = oneOf(d, "ready", probes...), oneOf(d, "live", probes...), oneOf(d, "startup", probes...)
	hooks := []kube.Probe{{}, kube.Exec("sleep", "5"), kube.HTTPGet("admin", "/drain")}
	main.PostStart, main.PreStop = oneOf(d, "start hook", hooks...), oneOf(d, "stop hook", hooks...)
	for _, name := range someOf(d.forever(), "claims", "cache", "data") {
		if kind == "statefulset" {
			main.Mounts["/"+name] = kube.Claim(name, "1024Mi", someOf(d.forever(), name, kube.OnePod, kube.Class("fast"))...)
		}
	}
	return kube.Pod{
		Containers:  append([]kube.Container{main}, containers("containers", "second")...),
		Sidecars:    containers("sidecars", "proxy", "logs"),
		Init:        containers("init", "migrate"),
		NodeLabels:  someEntries(d, "nodes", map[string]string{"kubernetes.io/os": "linux", "pool": "big"}),
		Tolerations: someOf(d, "tolerations", kube.Toleration{Key: "pool", Value: "big", Effect: "NoSchedule"}, kube.Toleration{Key: "spot"}, kube.Toleration{}),
		Spread:      someOf(d, "spread", kube.Zones, kube.Hosts),
		MustSpread:  someOf(d, "must spread", "rack"),
		KeepApart:   oneOf(d, "apart", "", kube.Hosts),
		KeepWith:    oneOf[kube.Peer](d, "with", nil, p.ns.Pods(kube.Labels{"app": "cache"})),
		Nodes:       someOf(d, "rules", kube.NodeRule{Key: "arch", In: []string{"a", "b"}}, kube.NodeRule{Key: "spot", Absent: true}, kube.NodeRule{Key: "gpu"}),
		Priority:    oneOf(d, "priority", kube.PriorityClass{}, p.priority),
		DNS:         oneOf(d, "dns", kube.DNS{}, kube.DNS{OfNode: true}, kube.DNS{Options: map[string]string{"ndots": "2", "rotate": ""}}, kube.DNS{Only: true, Servers: []string{"192.0.2.1"}, Searches: []string{"a.io"}}),
		PullSecrets: someOf(d, "pull", p.ns.ExistingSecret("registry"), p.ns.ExistingSecret("mirror")),
		Annotations: someEntries(d, "annotations", map[string]string{"prometheus.io/scrape": "true"}),
		GracePeriod: oneOf(d, "grace", 0, time.Minute),

		APIToken: d.flip("token"), ServiceLinks: d.flip("links"), IgnoreDataChanges: d.roll("ignore", 4) == 0,
	}
}

func (p *randomProgram) container(d dice, name string, scratch kube.Volume) kube.Container {
	return kube.Container{
		Name:       name,
		Image:      oneOf(d, "image", "example.com/app:1", "example.com:5000/app", "app:latest"),
		Command:    someOf(d, "command", "sh", "-c"),
		Args:       someOf(d, "args", "echo ${HOME}", "--verbose"),
		WorkingDir: oneOf(d, "folder", "", "/srv"),
		Pull:       oneOf(d, "pull", "", kube.Always, kube.Never),
		Devices:    someEntries(d, "devices", map[string]int{"example.com/gpu": 1}),
		User:       oneOf(d, "user", 0, 1000),
		Group:      oneOf(d, "group", 0, 2000),
		Env:        someEntries(d, "env", kube.Env{"A": "$(Z)", "EMPTY": "", "Z": "100%{"}),
		EnvKeys: someEntries(d, "keys", kube.EnvKeys{
			"LEVEL": p.settings.Key("KEY"), "PASSWORD": p.login.Key("KEY"), "SEALED": p.sealed.Key("KEY"),
			"MAYBE": p.settings.Key("absent").Optional(), "POD": kube.Field("metadata.name"), "MEMORY": kube.Field("limits.memory"),
		}),
		EnvFrom: someOf[kube.Data](d, "from", oneOf(d, "optional", p.settings, p.settings.Optional()), p.login),
		Mounts: someEntries(d, "mounts", kube.Mounts{
			"/etc/files": p.files, "/etc/login": oneOf(d, "mode", p.login, p.login.Mode(0o440), p.login.Optional()), "/etc/app.conf": p.files.Key("app.conf"), "/shared": p.shared,
			"/tmp": kube.Scratch(someOf(d, "scratch", kube.InMemory, kube.Size("1Gi"))...), "/work": scratch, "/var/run/cloud": kube.Token("cloud.example.com"),
		}),
		Requests: kube.Resources{CPU: oneOf(d, "cpu", "", "0.5", "100m"), Memory: oneOf(d, "memory", "", "64Mi")},
		Limits:   kube.Resources{Memory: oneOf(d, "limit", "", "1024Mi"), EphemeralStorage: oneOf(d, "disk", "", "", "1G")},
		Allow:    kube.Allow{Writes: d.flip("writes"), Capabilities: someOf(d, "capabilities", "NET_BIND_SERVICE")},
	}
}

func (p *randomProgram) connect(d dice, w kube.Workload) {
	// Each workload has only some of these, which keeps the program small.
	switch d.roll("concern", 3) {
	case 0:
		p.maybe(d, "admin", func() { w.Expose(oneOf(d, "admin port", 70, 90), "admin") })
		service := w.Expose(80, "http")
		p.routes[oneOf(d, "host", "", "a.example.com", "b.example.com")+"/"+service.Name()] = oneOf(d, "match", service, service.Exact())
		p.calls = append(p.calls, func() { service.AllowFrom(p.cluster.ExistingNamespace("access", kube.AsIs)) })
		p.maybe(d, "node port", func() { w.Service(service.Name(), oneOf(d, "type", kube.NodePort, kube.LoadBalancer)) })
		p.maybe(d, "second", func() {
			w.Service(service.Name()+"-admin", oneOf(d, "its type", kube.ClusterIP, kube.NodePort)).Expose(443, "admin").Labels()
		})
	case 1:
		p.maybe(d, "settings", func() { w.Grant(p.settings, append(someOf(d, "verbs", kube.Watch, kube.Update), kube.Get)...) })
		p.maybe(d, "jobs", func() { w.Grant(p.ns.All(oneOf(d, "resource", "jobs.batch", "pods/log")), kube.Get) })
		p.maybe(d, "nodes", func() { w.Grant(p.cluster.All("nodes"), kube.List) })
		p.maybe(d, "bind", func() { w.Bind(p.role, p.ns) })
	default:
		peers := []kube.Peer{p.workloads[0], p.workloads[4], p.ns, kube.CIDR("10.0.0.0/8")}
		p.maybe(d, "http peers", func() { w.AllowFrom("http", someOf(d, "peers", peers...)...) })
		p.maybe(d, "admin peers", func() { w.AllowFrom("admin", p.workloads[3]) })
		p.maybe(d, "outside", func() { w.AllowTo(443, kube.CIDR("0.0.0.0/0")) })
		p.maybe(d, "operator", func() { w.AllowTo(5432, p.ns.Pods(kube.Labels{"app": "db"})) })
	}
}
