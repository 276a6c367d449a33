package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/tools/benchmark/parse"
)

// measurePlainGo runs BenchmarkValidateAndToTerraform where Node.js cannot start.
func measurePlainGo(w *workspace, runs int) {
	cmd := w.command("go", "test", "-run=^$", "-bench=^BenchmarkValidateAndToTerraform$", "-count="+strconv.Itoa(runs), ourModule+"/tools/bench")
	cmd.Env = append(cmd.Env, "JSII_RUNTIME=", "JSII_NODE="+os.DevNull)
	out := w.run(cmd)
	for line := range strings.Lines(out) {
		if result, err := parse.ParseLine(line); err == nil {
			w.record(plainRow, ours, sample{wall: time.Duration(result.NsPerOp)})
		}
	}
	if got := len(w.measured[cell{plainRow, ours}]); got != runs {
		w.check(fmt.Errorf("go test printed %d results for %d runs:\n%s", got, runs, out))
	}
}
