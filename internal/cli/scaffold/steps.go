package scaffold

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/base/shell"
)

const module = "github.com/kubesynth/kubesynth"

// NextSteps tells the user how to get the project in dir running. Its indented lines are shell
// commands. The version is the one that the go command downloaded this program at, or empty if
// the program was built in a checkout.
func NextSteps(dir, version string) string {
	var commands []string
	if dir = filepath.Clean(dir); dir != "." {
		commands = append(commands, "cd "+shellPath(dir))
	}
	if _, inModule := files.Find(dir, "go.mod"); !inModule {
		commands = append(commands, "go mod init example.com/infra")
	}
	source := "Keep the settings with which you installed it (GOPRIVATE or GOPROXY)"
	if version == "" {
		source = "Put the path of your checkout in place of /path/to/kubesynth"
		commands = append(commands, fmt.Sprintf("go mod edit -require=%s@v0.0.0 -replace=%[1]s=/path/to/kubesynth", module))
	} else {
		commands = append(commands, "go get "+module+"@"+version)
	}
	commands = append(commands, "go get -t .", "go test", "go run .")

	return fmt.Sprintf(`kubesynth is not published, so go cannot find it by itself.
%s, and run:

  %s

The last command synthesizes into cdktf.out. To deploy, set KUBE_CONFIG_PATH to your
kubeconfig file and run "kubesynth deploy".
`, source, strings.Join(commands, "\n  "))
}

// shellPath writes a path as one word that no command takes for a flag.
func shellPath(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return shell.Join(path)
}
