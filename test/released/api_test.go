package released

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

const (
	module  = "github.com/kubesynth/kubesynth"
	release = "3dc1fdb"
)

// changedType matches apidiff's line for a name or a member whose type is another one.
var changedType = regexp.MustCompile(`^- \./([\w/]+)\.(\S+): changed from `)

func TestTheAPIIsCompatible(t *testing.T) {
	t.Parallel()
	apidiff := strings.TrimSpace(run(t, testbed.Root(t), "go", "tool", "-modfile=scripts/tools.mod", "-n", "apidiff"))
	before, today := releasedAPI(t, apidiff), filepath.Join(t.TempDir(), "api.zip")
	run(t, testbed.Root(t), apidiff, "-m", "-w", today, module)

	for line := range strings.Lines(run(t, "", apidiff, "-m", "-incompatible", before, today)) {
		match := changedType.FindStringSubmatch(line)
		if !assert.NotNil(t, match, "apidiff: %s", line) {
			continue
		}
		path, name := module+"/"+match[1], match[2]
		old, now := lookUp(readPackage(t, before, path), name), lookUp(readPackage(t, today, path), name)
		require.True(t, old != nil && now != nil, "apidiff: %s", line)
		assert.NoError(t, onlyMoved(old, now), "apidiff: %s", line)
	}
}

// releasedAPI returns a file with the release's export data. Making it compiles the release, so it is cached.
func releasedAPI(t *testing.T, apidiff string) string {
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	writer := sha256.Sum256([]byte(runtime.Version() + readFile(t, testbed.Root(t, "scripts", "tools.mod"))))
	file := filepath.Join(cache, "kubesynth", fmt.Sprintf("api-%s-%x.zip", release, writer[:4]))
	if _, err := os.Stat(file); err == nil {
		return file
	}

	archive, err := testbed.Try(testbed.Command(t, testbed.Root(t), "git", "archive", "--format=zip", release))
	if err != nil {
		testbed.Skip(t, "this clone lacks commit "+release+": run `git fetch --unshallow`")
	}
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	source := t.TempDir()
	require.NoError(t, os.CopyFS(source, files))

	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o750))
	partial := fmt.Sprint(file, ".", os.Getpid())
	defer os.Remove(partial)
	run(t, source, apidiff, "-m", "-w", partial, module)
	require.NoError(t, os.Rename(partial, file))
	return file
}

// readPackage reads one package from a file that `apidiff -m -w` wrote.
func readPackage(t *testing.T, file, path string) *types.Package {
	archive, err := zip.OpenReader(file)
	require.NoError(t, err)
	defer archive.Close()
	data, err := archive.Open(path + ".x")
	require.NoError(t, err)
	defer data.Close()
	pkg, err := gcexportdata.Read(data, token.NewFileSet(), map[string]*types.Package{}, path)
	require.NoError(t, err)
	return pkg
}

var decoration = regexp.MustCompile(`[(*)]|\[.*\]`)

// lookUp finds a name as apidiff prints it, such as Run, (*Value).Get or Rules[D].RulesFor.
func lookUp(pkg *types.Package, name string) types.Object {
	name, member, isMember := strings.Cut(decoration.ReplaceAllString(name, ""), ".")
	object := pkg.Scope().Lookup(name)
	if isMember && object != nil {
		object, _, _ = types.LookupFieldOrMethod(object.Type(), true, pkg, member)
	}
	return object
}

func run(t *testing.T, dir, tool string, args ...string) string {
	t.Helper()
	return testbed.Run(t, testbed.Command(t, dir, tool, args...))
}
