package testbed

import (
	"os"
	"os/exec"
	"path/filepath"
)

// UserModulePath is the module path of every [UserModule].
const UserModulePath = "example.com/app"

// UserModule is a Go module in a temporary folder that depends on this checkout, as a user's would on a release.
type UserModule struct {
	Dir string
	t   T
}

// NewUserModule returns a module with no packages. It has this module's requirements, so building it downloads nothing.
func NewUserModule(t T) *UserModule {
	t.Helper()
	skipIfShort(t, "the Go compiler")
	m := &UserModule{Dir: t.TempDir(), t: t}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(Root(t, name))
		check(t, err)
		m.Write(name, string(text))
	}
	const self = "github.com/kubesynth/kubesynth"
	m.Go("mod", "edit", "-module="+UserModulePath, "-require="+self+"@v0.0.0", "-replace="+self+"="+Root(t), "-tool="+self+"/cmd/kubesynth")
	return m
}

// Write writes a file, named relative to the module.
func (m *UserModule) Write(name, content string) {
	m.t.Helper()
	WriteFile(m.t, filepath.Join(m.Dir, name), content)
}

// Command prepares the go command to run in the module, with [Env].
func (m *UserModule) Command(args ...string) *exec.Cmd {
	m.t.Helper()
	return command("go", m.Dir, append(Env(m.t), "GOPROXY=off", "GOWORK=off"), args)
}

// Go runs a go command that must succeed, and returns its standard output.
func (m *UserModule) Go(args ...string) string {
	m.t.Helper()
	return Run(m.t, m.Command(args...))
}
