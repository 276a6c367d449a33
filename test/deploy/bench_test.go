package deploy

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

const twelveServices = `package main

import (
	"fmt"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/tf"
)

var versions = map[int]string{0: "VERSION"}

func main() {
	tf.Main(func(app cdktf.App) {
		ns := kube.NewStack(app, "main").Namespace("NAMESPACE", kube.Restricted)
		for i := range 12 {
			name := fmt.Sprint("service-", i)
			settings := ns.ConfigMap(name, map[string]string{"LOG_LEVEL": "info"})
			container := kube.Container{
				Image: "IMAGE", Command: []string{"httpd", "-f", "-p", "8080"}, Ports: kube.Ports{"http": 8080}, Ready: kube.TCP("http"),
				Env: kube.Env{"RELEASE": "v" + versions[i]}, EnvFrom: []kube.Data{settings},
			}
			container.Ready.Period = time.Second
			ns.Deployment(name, kube.Pod{Containers: []kube.Container{container}, GracePeriod: time.Second}).Expose(80, "http")
		}
	})
}
`

// BenchmarkOneLineEdit times the deploy of a new version of one service in twelve. The commands take turns, each in a project of its own.
func BenchmarkOneLineEdit(b *testing.B) {
	node := newBed(b)
	commands := [][]string{
		{node.kubesynth, "deploy", "--auto-approve"},
		{"cdktf", "deploy", "--auto-approve", "--skip-provider-lock"},
		{"sh", "-c", "go run . && terraform -chdir=cdktf.out/stacks/main apply -auto-approve"},
	}
	modules, times := make([]*testbed.UserModule, len(commands)), make([][]float64, len(commands))
	deploy := func(project int, command []string) float64 {
		modules[project].Write("main.go", strings.NewReplacer(
			"VERSION", fmt.Sprint(time.Now().UnixNano()), "NAMESPACE", fmt.Sprint("bench-", project), "IMAGE", testbed.UserImage).Replace(twelveServices))
		cmd := node.Enter(testbed.Command(b, modules[project].Dir, command[0], command[1:]...))
		cmd.Env = slices.DeleteFunc(cmd.Env, regexp.MustCompile(`^TF_(LOG|DISABLE_PLUGIN_TLS)`).MatchString) // As a user has it.
		time.Sleep(3 * time.Second)                                                                          // The last one's old pod is still going.
		began := time.Now()
		testbed.Run(b, cmd)
		return time.Since(began).Seconds()
	}
	for i, command := range commands {
		modules[i] = testbed.NewUserModule(b)
		modules[i].Write("cdktf.json", `{"language": "go", "app": "go run .", "projectId": "bench", "sendCrashReports": "false"}`)
		deploy(i, commands[0])
		deploy(i, command)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for b.Loop() {
		for _, i := range random.Perm(len(commands)) {
			times[i] = append(times[i], deploy(i, commands[i]))
		}
	}
	medians := make([]float64, len(commands))
	for i, name := range []string{"kubesynth", "cdktf", "bare"} {
		slices.Sort(times[i])
		medians[i] = times[i][len(times[i])/2]
		b.Logf("%s: %.1f", name, times[i])
		b.ReportMetric(medians[i], name+"-s")
	}
	b.ReportMetric(medians[1]/medians[0], "cdktf/kubesynth")
	b.ReportMetric(medians[0]/medians[2], "kubesynth/bare")
	b.ReportMetric(0, "ns/op")
}
