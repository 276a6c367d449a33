// Demo deploys examples/cronjob to a control plane on loopback, shows the objects, and cleans up.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func main() {
	// Ctrl-C also reaches the running tool, whose failure then leads to the clean-up.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	d := &demo{}
	defer d.cleanUp()

	step("Starting etcd, kube-apiserver and kube-controller-manager on 127.0.0.1")
	cluster := testbed.StartCluster(d)

	step("Building examples/cronjob")
	project := testbed.NewProject(d, "cdktf", testbed.Root(d, "examples", "cronjob"), cluster)

	step("cdktf deploy")
	printProgress(project.Deploy())

	for _, kinds := range []string{"cronjobs,serviceaccounts,configmaps", "namespaces,clusterroles,clusterrolebindings"} {
		args := []string{"get", kinds, "--namespace=backup", "--selector=app.kubernetes.io/name=nightly-backup"}
		step("kubectl " + strings.Join(args, " "))
		fmt.Print(cluster.Kubectl(d, args...))
	}

	step("cdktf destroy")
	printProgress(project.Destroy())

	step("Stopping the control plane")
}

func step(title string) { fmt.Printf("\n==> %s\n", title) }

var progressLine = regexp.MustCompile(`kubernetes_.* complete after .*|(Apply|Destroy) complete! .*`)

// printProgress leaves out the CLI's cursor movements, and Terraform's plan of hundreds of lines.
func printProgress(output string) {
	fmt.Println(strings.Join(progressLine.FindAllString(output, -1), "\n"))
}

// demo plays the part of a test for the test bed.
type demo struct{ cleanups []func() }

func (d *demo) Helper()          {}
func (d *demo) Cleanup(f func()) { d.cleanups = append(d.cleanups, f) }

func (d *demo) TempDir() string {
	dir, err := os.MkdirTemp("", "kubesynth-demo-")
	if err != nil {
		d.Fatalf("%v", err)
	}
	d.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func (d *demo) Skipf(format string, args ...any) { d.Fatalf(format, args...) }

func (d *demo) Fatalf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
	d.cleanUp()
	os.Exit(1)
}

func (d *demo) cleanUp() {
	for _, cleanup := range slices.Backward(d.cleanups) {
		cleanup()
	}
}
