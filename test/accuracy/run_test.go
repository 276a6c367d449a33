package accuracy

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

var (
	// circumstance matches errors that come from the cluster's state, setup or health, not from the config.
	circumstance = regexp.MustCompile(`" already exists|already allocated|failed to allocate IP|not configured on this cluster|` +
		`range is full|deadline exceeded|timeout while waiting|timed out|Timeout: |rate limiter|too many requests|` +
		`dial tcp|connection re|handshake timeout|etcdserver|` +
		`when serviceAccountName is not set`) // the ServiceAccount plugin, which the test bed turns off, would set it
	// lostProvider matches what Terraform says of every resource once the provider has died.
	lostProvider = regexp.MustCompile(`^(Plugin did not respond|Plugin error|Request cancelled)|rpc error: code = (Unavailable|Canceled)`)
	// unsigned matches the end of the provider's wait for a signing request that the server has taken.
	unsigned  = regexp.MustCompile(`^Waiting for certificate to be issued$`)
	panicLine = regexp.MustCompile(`(?m)^panic: .*`)
	trialFile = regexp.MustCompile(`^trial(\d+)\.tf\.json$`)
)

// A run is what one `terraform apply` reported, by the index of each trial.
type run struct {
	started   map[int]bool
	completed map[int]bool
	errors    map[int][]string
	failure   error
}

func apply(t *testing.T, workspace *testbed.Workspace, trials []*trial) run {
	stale, err := filepath.Glob(filepath.Join(workspace.Dir, "t*.tf*")) // the last run's trials and state
	require.NoError(t, err)
	for _, file := range stale {
		require.NoError(t, os.Remove(file))
	}
	// Each has its own file, because not every diagnostic has an address.
	for index, trial := range trials {
		name := fmt.Sprint("trial", index)
		workspace.Write(name+".tf.json", asJSON(object{"resource": object{trial.resourceType: object{name: trial.config}}}))
	}
	// With one resource in flight at a time, a crash has one suspect.
	output, failure := workspace.Try("apply", "-auto-approve", "-json", "-parallelism=1", "-backup=-")
	return readRun(t, output, failure)
}

func readRun(t *testing.T, output string, failure error) run {
	result := run{started: map[int]bool{}, completed: map[int]bool{}, errors: map[int][]string{}, failure: failure}
	for line := range strings.Lines(output) {
		var event struct {
			Type       string
			Diagnostic tfjson.Diagnostic
			Hook       struct {
				Resource struct {
					Name string `json:"resource_name"`
				}
			}
		}
		require.NoError(t, json.Unmarshal([]byte(line), &event), line)
		file := event.Hook.Resource.Name + ".tf.json"
		if event.Diagnostic.Range != nil {
			file = event.Diagnostic.Range.Filename
		}
		match := trialFile.FindStringSubmatch(file)
		if match == nil {
			continue
		}
		index, _ := strconv.Atoi(match[1])
		switch {
		case event.Type == "apply_start":
			result.started[index] = true
		case event.Type == "apply_complete":
			result.completed[index] = true
		case event.Diagnostic.Severity == tfjson.DiagnosticSeverityError:
			result.errors[index] = append(result.errors[index], strings.TrimSpace(event.Diagnostic.Summary+" "+event.Diagnostic.Detail))
		}
	}
	return result
}

// crash returns the provider's panic, if it had one.
func (r run) crash() string {
	if r.failure == nil {
		return ""
	}
	return panicLine.FindString(r.failure.Error())
}

// judge gives a verdict to the trials about which the run is clear.
func (r run) judge(trials []*trial) {
	var inFlight []*trial
	for index, trial := range trials {
		message := strings.Join(slices.DeleteFunc(r.errors[index], lostProvider.MatchString), "; ")
		switch {
		case r.completed[index] && message == "", unsigned.MatchString(message):
			trial.verdict = verdict{Outcome: accepted}
		case message == "":
			if r.started[index] || len(trials) == 1 && r.crash() != "" {
				inFlight = append(inFlight, trial)
			}
		case circumstance.MatchString(message):
			trial.verdict = verdict{inconclusive, message}
		case len(r.started) == 0:
			trial.verdict = verdict{refusedEarly, message}
		case r.started[index]:
			trial.verdict = verdict{refusedAtApply, message}
		}
	}
	for _, trial := range inFlight {
		switch {
		case len(inFlight) > 1 || r.crash() == "":
			trial.verdict = verdict{inconclusive, "the provider was lost"}
		case len(r.started) == 0:
			trial.verdict = verdict{refusedEarly, r.crash()}
		default:
			trial.verdict = verdict{refusedAtApply, r.crash()}
		}
	}
}
