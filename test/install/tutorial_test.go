package install

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// A block of the tutorial, with the file that the line before it names.
var tutorialBlock = regexp.MustCompile("(?s)(?:Replace `([\\w.]+)`:\n\n)?```(\\w+)\n(.*?)```")

// TestTheTutorial takes each block of the page in turn: it runs commands, writes files, edits main.go and compares output.
func TestTheTutorial(t *testing.T) {
	testbed.Tool(t, string(testbed.Terraform))
	testbed.Mirror(t, testbed.Kubernetes)
	cluster := testbed.StartCluster(t)
	actAsKubelet(t, cluster, "hello")
	m := newMachine(t)
	m.env = append(m.env, cluster.Env()...)
	project := filepath.Join(m.home, "infra")

	// Nobody is there to approve.
	const prelude = "kubesynth() { case $1 in deploy | destroy) set -- \"$@\" --auto-approve ;; esac; command kubesynth \"$@\"; }\nexec 2>&1\n"
	const failure = "The commands failed."
	var printed string
	for _, block := range tutorialBlock.FindAllStringSubmatch(readFile(t, testbed.Root(t, "docs", "tutorial.md")), -1) {
		file, language, text := block[1], block[2], block[3]
		if language == "text" || language == "mermaid" {
			assert.Regexp(t, testbed.OutputPattern(text), printed)
			if strings.Contains(text, "exit status 1") || strings.Contains(text, "error: ") {
				require.Contains(t, printed, failure)
				printed = ""
			}
		}
		require.NotContains(t, printed, failure, printed)
		switch language {
		case "sh":
			script := prelude + "if [ -d infra ]; then cd infra; fi\nset +e\n(\nset -e\n" + text + ")\n[ $? = 0 ] || echo " + failure
			printed = strings.ReplaceAll(m.shell(t, script), project, "/src/infra")
		case "go":
			testbed.WriteFile(t, filepath.Join(project, file), text)
		case "diff":
			removed, added, _ := strings.Cut(strings.TrimPrefix(text, "-"), "\n+")
			source := readFile(t, project, "main.go")
			require.Contains(t, source, removed)
			require.NoError(t, os.WriteFile(filepath.Join(project, "main.go"), []byte(strings.Replace(source, removed+"\n", added, 1)), 0o600))
		}
	}
	status, _ := cluster.Do(t, http.MethodGet, "/api/v1/namespaces/hello", nil)
	assert.Equal(t, http.StatusNotFound, status)
}

// actAsKubelet reports each pod of a namespace as ready, until the test ends.
func actAsKubelet(t *testing.T, cluster *testbed.Cluster, namespace string) {
	pods := "/api/v1/namespaces/" + namespace + "/pods"
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(300 * time.Millisecond) {
			var list struct{ Items []map[string]any }
			_, body, _ := cluster.TryDo(http.MethodGet, pods, nil)
			_ = json.Unmarshal(body, &list) // Whatever fails is tried again.
			for _, pod := range list.Items {
				if status := pod["status"].(map[string]any); status["phase"] == "Pending" {
					status["phase"], status["conditions"] = "Running", []any{map[string]any{"type": "Ready", "status": "True"}}
					body, _ = json.Marshal(pod)
					_, _, _ = cluster.TryDo(http.MethodPut, fmt.Sprintf("%s/%s/status", pods, pod["metadata"].(map[string]any)["name"]), body)
				}
			}
		}
	})
}
