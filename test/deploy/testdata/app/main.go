// This program declares the case that $CASE names, as it is at the step $STEP, in the namespace $NS.
// Tests find a line by the comment at its end.
package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/daemonsetv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/persistentvolumeclaimv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

const (
	image = "local.test/busybox:user"
	serve = "exec httpd -f -p 8080 -h /bin"
	crash = "echo no such table; exit 3"
)

var name, step = os.Getenv("NS"), os.Getenv("STEP")

func main() {
	tf.Main(func(app cdktf.App) {
		if program := programs[os.Getenv("CASE")]; program != nil {
			program(app)
			return
		}
		stack := kube.NewStack(app, "main")
		if os.Getenv("EXISTING") != "" {
			cases[os.Getenv("CASE")](stack, stack.ExistingNamespace(name, kube.AsIs))
		} else {
			cases[os.Getenv("CASE")](stack, stack.Namespace(name, kube.Restricted))
		}
	})
}

// running returns a pod that runs a script, and is ready while it serves.
func running(script string, edits ...func(*kube.Container)) kube.Pod {
	container := kube.Container{Image: image, Command: []string{"sh", "-c", script}, Ports: kube.Ports{"http": 8080}, Ready: kube.TCP("http")}
	container.Ready.Period = 2 * time.Second
	for _, edit := range edits {
		edit(&container)
	}
	return kube.Pod{Containers: []kube.Container{container}, GracePeriod: time.Second}
}

func unprobed(c *kube.Container) { c.Ready = kube.Probe{} }

// graceful returns a server that goes on until traffic has moved away from it.
func graceful(port string) kube.Pod {
	pod := running("exec httpd -f -p 8080 -h /", func(c *kube.Container) {
		c.Ports, c.Ready, c.PreStop = kube.Ports{port: 8080}, kube.TCP(port), kube.Exec("sleep", "5")
		c.Ready.Period = 2 * time.Second
	})
	pod.GracePeriod = 6 * time.Second
	return pod
}

// script is a server of some version, or a crash.
func script() string {
	if step == "crash" {
		return crash
	}
	return "echo " + step + "; " + serve
}

func load(scope *kube.Stack, file string) {
	set, err := manifest.Load(manifest.Options{Namespace: name, Wait: true}, manifest.Files(file))
	if err != nil {
		panic(err)
	}
	set.AddTo(scope)
}

var cases = map[string]func(*kube.Stack, kube.Namespace){
	"root": func(_ *kube.Stack, ns kube.Namespace) {
		ns.Deployment("web", running(serve, func(c *kube.Container) { c.Image = "local.test/busybox:root" })) // root
	},

	"faults": func(stack *kube.Stack, ns kube.Namespace) {
		login, other := ns.Secret("login", map[string]string{"password": stack.SensitiveVariable("password")}), ns.ExistingSecret("other")
		ns.Deployment("image", running(serve, func(c *kube.Container) { c.Image = "local.test/missing:1" })) // image
		ns.Deployment("crash", running("echo $A and $B; "+crash, func(c *kube.Container) {                   // crash
			c.EnvKeys = kube.EnvKeys{"A": login.Key("password"), "B": other.Key("token")}
		}))
		ns.Deployment("writes", running("mkdir /cache && "+serve))                                                                        // writes
		ns.Deployment("secret", running(serve, func(c *kube.Container) { c.Mounts = kube.Mounts{"/tls": ns.ExistingSecret("absent")} }))  // secret
		ns.Deployment("key", running(serve, func(c *kube.Container) { c.EnvKeys = kube.EnvKeys{"A": other.Key("absent")} }))              // key
		ns.Deployment("probe", running(serve, func(c *kube.Container) { c.Ready = kube.HTTPGet("http", "/healthz") }))                    // probe
		ns.Deployment("room", running(serve, func(c *kube.Container) { c.Requests.CPU = "1000" }))                                        // room
		ns.StatefulSet("claim", running(serve, func(c *kube.Container) { c.Mounts = kube.Mounts{"/data": kube.Claim("data", "900Gi")} })) // claim
		ns.Deployment("command", running(serve, func(c *kube.Container) { c.Command = []string{"/bin/absent"} }))                         // command
		stack.ExistingNamespace(name+"-quota", kube.AsIs).Deployment("quota", running(serve))                                             // quota
		load(stack, "privileged.yaml")
	},

	"kinds": func(_ *kube.Stack, ns kube.Namespace) {
		if step == "none" {
			ns.ConfigMap("settings", map[string]string{"a": "b"})
			return
		}
		web, db, agent := ns.Deployment("web", running(script())), ns.StatefulSet("db", running(script())), ns.DaemonSet("agent", running(script()))
		if wait := os.Getenv("PROVIDER_WAIT"); wait != "" {
			web.Edit(func(c *deploymentv1.DeploymentV1Config) {
				c.Timeouts = &deploymentv1.DeploymentV1Timeouts{Create: &wait}
			})
			db.Edit(func(c *statefulsetv1.StatefulSetV1Config) {
				c.Timeouts = &statefulsetv1.StatefulSetV1Timeouts{Create: &wait}
			})
			agent.Edit(func(c *daemonsetv1.DaemonSetV1Config) { c.Timeouts = &daemonsetv1.DaemonSetV1Timeouts{Create: &wait} })
		}
	},

	"late crash": func(_ *kube.Stack, ns kube.Namespace) {
		ns.Deployment("web", running("sleep 3; "+crash, unprobed))
	},

	"late start": func(_ *kube.Stack, ns kube.Namespace) {
		ns.Deployment("db", running("sleep 66; "+serve)).Expose(80, "http")
		ns.Deployment("web", running("nc -w 1 db 80 </dev/null && "+serve)) // A handle's name would have it wait.
	},

	"migration": func(_ *kube.Stack, ns kube.Namespace) {
		run := "echo migrated"
		if step == "crash" {
			run = crash
		}
		migrate := ns.Job("migrate", running(run, unprobed)) // migrate
		if os.Getenv("ONE_TRY") != "" {
			migrate.Resource().AddOverride(new("spec.backoff_limit"), 0)
		}
		ns.Deployment("web", running(serve)).After(migrate.Resource())
	},

	"slow": func(_ *kube.Stack, ns kube.Namespace) {
		db := ns.Deployment("db", running("sleep "+step+"; "+serve))
		ns.Deployment("web", running(serve)).After(db.Resource())
	},

	"twelve": func(_ *kube.Stack, ns kube.Namespace) {
		db := ns.StatefulSet("db", running(serve))
		for i := range 12 {
			ns.Deployment(fmt.Sprint("web-", i), running("until nc -w 1 $HOST 8080 </dev/null; do sleep 2; done; "+serve, func(c *kube.Container) { c.Env = kube.Env{"HOST": db.Host()} }))
		}
	},

	// The step is the claim's class and size, or "none".
	"claim": func(stack *kube.Stack, ns kube.Namespace) {
		if os.Getenv("MAY_GO") != "" {
			kube.AllowDataLoss(stack, "kubernetes_persistent_volume_claim_v1.persistentvolumeclaim_"+name+"_files")
		}
		script := serve
		if file := os.Getenv("AWAITS"); file != "" {
			script = "until [ -e " + file + " ]; do sleep 0.2; done; " + serve
		}
		ns.Deployment("web", running(script, func(c *kube.Container) {
			if class, size, has := strings.Cut(step, " "); has {
				files := ns.SharedClaim("files", size)
				files.Edit(func(c *persistentvolumeclaimv1.PersistentVolumeClaimV1Config) { c.Spec.StorageClassName = &class })
				c.Mounts = kube.Mounts{"/files": files}
			}
		}))
	},

	// Each step changes what is there, and has objects that no other has.
	"release": func(_ *kube.Stack, ns kube.Namespace) {
		files := ns.SharedClaim("files", "1Gi")
		files.Edit(func(c *persistentvolumeclaimv1.PersistentVolumeClaimV1Config) { c.Spec.StorageClassName = &name })
		settings := ns.ConfigMap("settings", map[string]string{"VERSION": step})
		db := ns.StatefulSet("db", running(serve, func(c *kube.Container) { c.Mounts = kube.Mounts{"/files": files} }))
		migrate := ns.Job("migrate", running("true", unprobed, func(c *kube.Container) { c.EnvFrom = []kube.Data{settings} }))
		migrate.After(db.Resource())
		web := ns.Deployment("web", running(serve, func(c *kube.Container) { c.EnvFrom = []kube.Data{settings} }))
		web.After(migrate.Resource())
		web.Expose(80, "http")
		for i := range 25 {
			ns.ConfigMap(fmt.Sprint("only-", step, "-", i), map[string]string{"a": "b"})
		}
	},

	// The step is the size of a database's claim, or "none" for a program without its namespace.
	"database": func(stack *kube.Stack, ns kube.Namespace) {
		if ns.ConfigMap("settings", map[string]string{"a": "b"}); step == "none" {
			return
		}
		db := stack.Namespace(name+"-db", kube.Restricted).StatefulSet("db", running(serve, func(c *kube.Container) { c.Mounts = kube.Mounts{"/data": kube.Claim("data", step)} }))
		db.Edit(func(c *statefulsetv1.StatefulSetV1Config) {
			c.Spec.VolumeClaimTemplate[0].Spec.StorageClassName = &name
		})
	},

	// The step is the Service's type. The node has no load balancer, so the provider waits for one in vain.
	"balancer": func(_ *kube.Stack, ns kube.Namespace) {
		ns.Deployment("web", running(serve)).Expose(80, "http").Edit(func(c *servicev1.ServiceV1Config) { c.Spec.Type = &step })
	},

	// Only the apply tells which kubeconfig the provider reads.
	"new cluster": func(stack *kube.Stack, ns kube.Namespace) {
		made := cdktf.NewDataResource(stack, new("cluster"), &cdktf.DataConfig{Input: &map[string]any{"kubeconfig": os.Getenv("KUBECONFIG")}})
		stack.EditProvider(func(c *provider.KubernetesProviderConfig) {
			c.ConfigPath = made.GetStringAttribute(new("output.kubeconfig"))
		})
		ns.DaemonSet("agent", running(script()))
	},

	// The step is the name of a workload, and that of its port.
	"served": func(_ *kube.Stack, ns kube.Namespace) {
		workload, port, _ := strings.Cut(step, " ")
		ns.Deployment(workload, graceful(port)).Service("front", kube.ClusterIP).Expose(80, port)
	},

	// The step has the hosts.
	"routed": func(_ *kube.Stack, ns kube.Namespace) {
		routes, service := kube.Routes{}, ns.ExternalService("web", "web.example.com", 80)
		for host := range strings.FieldsSeq(step) {
			routes[host] = service
		}
		ns.HTTPRoute("web", ns.ExistingGateway("public"), routes)
	},

	// The step is the callee's name.
	"called": func(_ *kube.Stack, ns kube.Namespace) {
		address := ns.Deployment(step, graceful("http")).Expose(80, "http").Address()
		caller := running("while sleep 0.1; do timeout 5 wget -qO/dev/null http://"+address+"/ready && echo answered || echo lost; done", unprobed)
		caller.GracePeriod = 5 * time.Second
		ns.Deployment("caller", caller)
	},

	// The step has the names of pull secrets.
	"pulls": func(_ *kube.Stack, ns kube.Namespace) {
		pod := running(serve)
		for secret := range strings.FieldsSeq(step) {
			pod.PullSecrets = append(pod.PullSecrets, ns.ExistingSecret(secret))
		}
		ns.Deployment("web", pod).Account()
	},

	"module": func(stack *kube.Stack, ns kube.Namespace) {
		cdktf.NewTerraformHclModule(stack, new("web"), &cdktf.TerraformHclModuleConfig{
			Source: new("./web"), Variables: &map[string]any{"namespace": ns.Resource().Metadata().Name(), "script": script()},
		})
	},

	"manifest": func(stack *kube.Stack, _ kube.Namespace) {
		labels := map[string]any{"app": "web"}
		container := map[string]any{"name": "web", "image": image, "command": []string{"sh", "-c", script()}}
		untyped.NewManifest(stack, new("web"), &untyped.ManifestConfig{ // manifest
			Wait: &untyped.ManifestWait{Rollout: new(true)},
			Manifest: &map[string]any{
				"apiVersion": "apps/v1", "kind": "Deployment", "metadata": map[string]any{"name": "web", "namespace": name},
				"spec": map[string]any{"selector": map[string]any{"matchLabels": labels}, "template": map[string]any{
					"metadata": map[string]any{"labels": labels}, "spec": map[string]any{"terminationGracePeriodSeconds": 1, "containers": []any{container}},
				}},
			},
		})
	},
}

// stacks declares a definition, an app with an object of that kind, and a stack that has nothing to do with them.
func stacks(app cdktf.App) {
	definitions, shop, other := kube.NewStack(app, "definitions"), kube.NewStack(app, "app-shop"), kube.NewStack(app, "app-other")
	definitions.Namespace(name, kube.Restricted)
	set, err := manifest.Load(manifest.Options{Namespace: name}, manifest.Files("widget.yaml"))
	if err != nil {
		panic(err)
	}
	set.AddDefinitionsTo(definitions, shop)
	set.AddTo(shop)
	password := shop.SensitiveVariable("password")
	ns := shop.ExistingNamespace(name, kube.AsIs)
	ns.Secret("login", map[string]string{"password": password})
	address := ns.Deployment("web", running(serve)).Expose(80, "http").Address()
	cdktf.NewTerraformOutput(shop, new("address"), &cdktf.TerraformOutputConfig{Value: address})
	cdktf.NewTerraformOutput(shop, new("login"), &cdktf.TerraformOutputConfig{Value: password, Sensitive: new(true)})
	other.Namespace(name+"-other", kube.Restricted).Deployment("web", running(serve))
	cdktf.NewDataResource(other, new("note"), &cdktf.DataConfig{Input: &map[string]any{"step": step}})
}
