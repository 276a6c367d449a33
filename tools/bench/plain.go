package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/tools/benchmark/parse"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// measurePlainGo runs BenchmarkValidateAndToTerraform where Node.js cannot start.
func measurePlainGo(w *workspace, runs int, measured results) error {
	cmd := w.command("go", "test", "-run=^$", "-bench=^BenchmarkValidateAndToTerraform$", "-count="+strconv.Itoa(runs), ourModule+"/tools/bench")
	cmd.Env = append(cmd.Env, "JSII_RUNTIME=", "JSII_NODE="+os.DevNull)
	out, err := testbed.Try(cmd)
	if err != nil {
		return err
	}
	for line := range strings.Lines(out) {
		if result, err := parse.ParseLine(line); err == nil {
			record(measured, plainRow, ours, sample{wall: time.Duration(result.NsPerOp)})
		}
	}
	if got := len(measured[cell{plainRow, ours}]); got != runs {
		return fmt.Errorf("go test printed %d results for %d runs:\n%s", got, runs, out)
	}
	return nil
}
