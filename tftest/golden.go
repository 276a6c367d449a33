package tftest

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

// updateVariable is not a flag, which would clash with a test's own -update
// and fail `go test ./...` in the packages that do not import tftest.
const updateVariable = "TFTEST_UPDATE"

// MatchesGolden asserts that [Stack.JSON] equals a file, whatever line endings the file has.
// With TFTEST_UPDATE=1 in the environment, it writes the file instead.
func (s *Stack) MatchesGolden(t testing.TB, file string) bool {
	t.Helper()
	got := s.JSON()
	if update, _ := strconv.ParseBool(os.Getenv(updateVariable)); update {
		err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(got), 0o644))
		return err == nil || fail(t, "cannot update the golden file: %v", err)
	}

	const maxFileMiB = 256
	text, err := files.Read(file, maxFileMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return fail(t, "the golden file %s does not exist. Run the test with %s=1 to write it", file, updateVariable)
	}
	if err != nil {
		return fail(t, "cannot read the golden file: %v", err)
	}
	want := strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n"))
	got = strings.TrimSpace(got)
	return want == got || fail(t, "the stack differs from %s%sIf that is intended, run the test with %s=1", file, s.goldenDiff(want, got), updateVariable)
}

// goldenDiff compares the documents as data, since only then can it tell which lines are secret.
func (s *Stack) goldenDiff(wantText, gotText string) string {
	var want, got any
	if json.Unmarshal([]byte(wantText), &want) != nil {
		return ", which is not valid JSON.\n"
	}
	_ = json.Unmarshal([]byte(gotText), &got) // It was JSON to begin with.
	want, got = s.hide(valuePath{}, want, got), s.hide(valuePath{}, got, want)
	diff := lineDiff(render(want, "  "), render(markChanged(want, got), "  "))
	if diff == "" {
		return " only in its layout.\n"
	}
	return " (- golden, + got):\n" + diff
}
