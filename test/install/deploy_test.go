package install

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/scaffold"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// Unlike a testbed.Project, this leaves it to cdktf.json to run the program.
func TestTheNewProjectDeploysAndAllCLIsShareIt(t *testing.T) {
	testbed.Tool(t, string(testbed.Terraform))
	testbed.Mirror(t, testbed.Kubernetes)
	cluster := testbed.StartCluster(t)
	user := testbed.NewUserModule(t)
	_, err := scaffold.Write(user.Dir)
	require.NoError(t, err)
	run := func(cli, verb string) {
		cmd := testbed.Command(t, user.Dir, cli, verb, "--auto-approve", "--skip-provider-lock")
		cmd.Env = append(cmd.Env, cluster.Env()...)
		testbed.Run(t, cmd)
	}
	const cronJob = "/apis/batch/v1/namespaces/hello/cronjobs/greeting"

	run("cdktf", "deploy")
	status, body := cluster.Do(t, http.MethodGet, cronJob, nil)
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, string(body), `"echo ${GREETING} from ${HOSTNAME}"`)
	assert.FileExists(t, filepath.Join(user.Dir, "terraform.main.tfstate"))

	ours := user.Command("tool", "kubesynth", "deploy", "--auto-approve")
	ours.Env = append(ours.Env, cluster.Env()...)
	assert.Contains(t, testbed.Run(t, ours), "No changes.")

	run("cdktn", "destroy")
	status, _ = cluster.Do(t, http.MethodGet, cronJob, nil)
	assert.Equal(t, http.StatusNotFound, status)
}
