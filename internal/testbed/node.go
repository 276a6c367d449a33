package testbed

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// The images that a [Node] has: busybox, with sh, httpd, wget and nc.
const (
	UserImage = "local.test/busybox:user"
	RootImage = "local.test/busybox:root"
)

// Node is a cluster of one node, on which pods really run. It has a network of its own with no route out,
// so only a command that [Node.Enter] has changed can reach it. It enforces no NetworkPolicy and no
// resource limit, and has no registry, no load balancer and no storage provisioner.
type Node struct {
	// Kubeconfig is the path of an administrator's kubeconfig.
	Kubeconfig string

	nsenter []string

	mutex  sync.Mutex
	orders io.Writer
	said   *bufio.Reader
}

// StartNode starts an empty one, which takes root and some seconds, and stops it when the test ends.
func StartNode(t T) *Node {
	t.Helper()
	skipIfShort(t, "a node")
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		Skip(t, "a node needs root on Linux")
	}
	for _, tool := range []string{"kubelet", "containerd", "crun", "coredns", "busybox", "nft", "ip"} {
		Tool(t, tool)
	}
	dir := t.TempDir()
	log, err := os.Create(filepath.Join(dir, "node.log"))
	check(t, err)
	defer log.Close()
	cmd := command(Root(t, "scripts", "node"), dir, append(Env(t), "GOGC=400"), []string{dir})
	cmd.Stderr = log
	lifeline, err := cmd.StdinPipe()
	check(t, err)
	said, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = lifeline.Close()
		_ = cmd.Wait() // One that has not started has failed the test already.
	})
	lines := bufio.NewReader(said)
	if line, _ := lines.ReadString('\n'); line != "ready\n" {
		text, _ := os.ReadFile(log.Name())
		t.Fatalf("the node did not start:\n%s%s", line, text)
	}
	return &Node{
		Kubeconfig: filepath.Join(dir, "kubeconfig"), nsenter: []string{Tool(t, "nsenter"), fmt.Sprintf("--net=/proc/%d/ns/net", cmd.Process.Pid)},
		orders: lifeline, said: lines,
	}
}

// AddImage gives the node another name for [UserImage], which runs a shell script.
func (n *Node) AddImage(t T, name, script string) {
	t.Helper()
	n.mutex.Lock()
	defer n.mutex.Unlock()
	command, err := json.Marshal([]string{"sh", "-c", script})
	check(t, err)
	_, err = fmt.Fprintf(n.orders, "%s %s\n", name, command)
	check(t, err)
	_, err = n.said.ReadString('\n')
	check(t, err)
}

// Enter has a command run in the node's network, with kubectl and the provider pointed at it. The command keeps its process id.
func (n *Node) Enter(cmd *exec.Cmd) *exec.Cmd {
	cmd.Path, cmd.Args = n.nsenter[0], slices.Concat(n.nsenter, []string{cmd.Path}, cmd.Args[1:])
	cmd.Env = append(cmd.Env, "KUBECONFIG="+n.Kubeconfig, "KUBE_CONFIG_PATH="+n.Kubeconfig, "KUBE_CONFIG_PATHS="+n.Kubeconfig)
	return cmd
}

// Kubectl runs kubectl, which must succeed, and returns its standard output.
func (n *Node) Kubectl(t T, args ...string) string {
	t.Helper()
	return Run(t, n.Enter(Command(t, "", "kubectl", args...)))
}
