package deploy

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// marker is part of every secret in these tests.
const marker = "planted-marker"

var engine = flag.String("engine", string(testbed.Terraform), "terraform or tofu")

// A bed is a node, with the command and the program of testdata/app.
type bed struct {
	*testbed.Node
	kubesynth, app string
}

func newBed(t testbed.T) *bed {
	t.Helper()
	testbed.Tool(t, *engine)
	testbed.Mirror(t, testbed.Kubernetes)
	dir := t.TempDir()
	b := &bed{Node: testbed.StartNode(t), kubesynth: filepath.Join(dir, "kubesynth"), app: filepath.Join(dir, "app")}
	testbed.Run(t, testbed.Command(t, testbed.Root(t), "go", "build", "-o", dir, "./cmd/kubesynth", "./test/deploy/testdata/app"))
	return b
}

// sideBySide runs cases at once. They mostly wait, so go test's own limit would only make them slow.
func (b *bed) sideBySide(t *testing.T, cases map[string]func(*user)) {
	var group sync.WaitGroup
	for name, run := range cases {
		group.Go(func() { t.Run(name, func(t *testing.T) { run(b.newUser(t, name)) }) })
	}
	group.Wait()
}

// A user has a project, and a namespace to deploy it to.
type user struct {
	*testing.T
	*bed
	dir, namespace string
	env            []string
}

func (b *bed) newUser(t *testing.T, namespace string) *user {
	u := &user{T: t, bed: b, dir: t.TempDir(), namespace: namespace, env: []string{"NS=" + namespace}}
	if *engine != string(testbed.Terraform) { // Otherwise the command chooses, as it does for users.
		u.set("TERRAFORM_BINARY_NAME=" + *engine)
	}
	require.NoError(t, os.CopyFS(u.dir, os.DirFS("testdata/app")))
	u.write("cdktf.json", fmt.Sprintf(`{"language": "go", "app": %q, "terraformModules": ["./web"], "projectId": "deploy-test", "sendCrashReports": "false"}`, b.app))
	return u
}

func (u *user) write(name, text string) { testbed.WriteFile(u, filepath.Join(u.dir, name), text) }

// set adds variables for the program, as in "STEP=crash".
func (u *user) set(variables ...string) *user {
	u.env = append(u.env, variables...)
	return u
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := u.Enter(testbed.Command(u, u.dir, program, args...))
	cmd.Env = append(cmd.Env, u.env...)
	return cmd
}

// A run is a command under way.
type run struct {
	*user
	cmd     *exec.Cmd
	lines   *bufio.Reader
	printed string
}

func (u *user) start(cmd *exec.Cmd) *run {
	reader, err := cmd.StdoutPipe()
	require.NoError(u, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(u, cmd.Start())
	return &run{user: u, cmd: cmd, lines: bufio.NewReader(reader)}
}

// until reads up to the first line that has a text.
func (r *run) until(text string) {
	r.Helper()
	for !strings.Contains(r.printed, text) {
		line, err := r.lines.ReadString('\n')
		r.printed += line
		require.NoError(r, err, "no %q in:\n%s", text, r.printed)
	}
}

// end returns the exit code, and sees to it that no secret was printed.
func (r *run) end() int {
	rest, _ := io.ReadAll(r.lines)
	r.printed += string(rest)
	_ = r.cmd.Wait() // The code tells.
	r.Logf("%s\n%s", strings.Join(r.cmd.Args[3:], " "), r.printed)
	assert.NotContains(r, r.printed, marker)
	return r.cmd.ProcessState.ExitCode()
}

// exits runs kubesynth, and returns what it printed.
func (u *user) exits(code int, args ...string) string {
	u.Helper()
	r := u.start(u.command(u.kubesynth, args...))
	require.Equal(u, code, r.end())
	return r.printed
}

func (u *user) deploys(args ...string) string {
	u.Helper()
	return u.exits(0, append([]string{"deploy", "--auto-approve"}, args...)...)
}

func (u *user) fails(args ...string) string {
	u.Helper()
	return u.exits(1, append([]string{"deploy", "--auto-approve"}, args...)...)
}

func (u *user) kubectl(args ...string) string {
	u.Helper()
	return u.Kubectl(u, append([]string{"--namespace=" + u.namespace}, args...)...)
}

func (u *user) apply(yaml string) {
	u.Helper()
	u.write("by-hand.yaml", yaml)
	u.kubectl("apply", "-f", filepath.Join(u.dir, "by-hand.yaml"))
}

// addVolume makes one for a claim of a class, since the node has no provisioner. Any pod may read its folder.
func (u *user) addVolume(name, class string) (dir string) {
	dir = u.TempDir()
	require.NoError(u, os.Chmod(dir, 0o755)) //nolint:gosec // The pods do not run as the test's user.
	u.apply(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s},
  spec: {storageClassName: %s, capacity: {storage: 2Gi}, accessModes: [ReadWriteOnce], hostPath: {path: %q}}}`, name, class, dir))
	return dir
}

// uids returns those of the objects of some kinds that are not being deleted, by kind and name.
func (u *user) uids(kinds string) map[string]string {
	var list struct {
		Items []struct {
			Kind     string
			Metadata struct{ Name, UID, DeletionTimestamp string }
		}
	}
	require.NoError(u, json.Unmarshal([]byte(u.kubectl("get", kinds, "-o", "json")), &list))
	uids := map[string]string{}
	for _, o := range list.Items {
		if o.Metadata.DeletionTimestamp == "" {
			uids[o.Kind+" "+o.Metadata.Name] = o.Metadata.UID
		}
	}
	return uids
}

// line returns the position of the line in the program's file that ends in a comment.
func (u *user) line(file, comment string) string {
	text, err := os.ReadFile(filepath.Join("testdata/app", file))
	require.NoError(u, err)
	index := slices.IndexFunc(strings.Split(string(text), "\n"), func(line string) bool {
		return strings.HasSuffix(line, "// "+comment) || strings.HasSuffix(line, "# "+comment)
	})
	require.GreaterOrEqual(u, index, 0, comment)
	return fmt.Sprintf("%s:%d", file, index+1)
}

// explanation returns the last paragraph that explains a workload.
func (u *user) explanation(printed, workload string) string {
	u.Helper()
	start := strings.LastIndex(printed, "/"+workload+" is stuck: ")
	require.GreaterOrEqual(u, start, 0, "%s is not explained", workload)
	paragraph, _, _ := strings.Cut(printed[start:], "\n\n")
	return paragraph
}

func (u *user) contains(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		assert.Contains(u, text, strings.ReplaceAll(part, "NS", u.namespace))
	}
}
