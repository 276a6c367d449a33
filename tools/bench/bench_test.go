package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestParseRows(t *testing.T) {
	rows, err := parseRows("build,1,1")
	require.NoError(t, err)
	assert.Equal(t, []row{oneRow, buildRow}, rows)

	_, err = parseRows("1,50")
	assert.EqualError(t, err, `there is no row "50": choose from empty,1,100,1000,10000,linked,aspect,overrides,build,shop,plain`)
}

func TestReportJudgesMedians(t *testing.T) {
	measured := results{}
	add := func(work row, who side, mebibytes int64, milliseconds ...int) {
		for _, wall := range milliseconds {
			measured.add(work, who, sample{time.Duration(wall) * time.Millisecond, mebibytes * mebibyte})
		}
	}
	add(emptyRow, ours, 70, 1000)
	add(oneRow, ours, 80, 9000, 1050, 900)
	add(oneRow, peer, 120, 1010)
	add(thousandRow, ours, 210, 3000, 5000)
	add(thousandRow, peer, 300, 11000)
	add(tenThousandRow, ours, 900, 50000)
	measured.add(plainRow, ours, sample{wall: 50 * time.Microsecond})

	var report strings.Builder
	require.NoError(t, writeReport(&report, measured))
	words := strings.Join(strings.Fields(report.String()), " ")
	for _, want := range []string{
		"Synth 1,000 2 4.000 s 210 MiB 11.000 s 300 MiB 2.75",
		"Validate and ToTerraform 1 50.0 µs - - - -",
		"an empty app's 1.050 at most 1.1: met -",
		"Synth 100: the peer's time / ours - at least 1.7: not measured",
		"2.750 at least 3.5: MISSED at least 5: MISSED",
		"0.700 at most 0.4: MISSED",
		"12.500 at most 12: MISSED",
		"200.000 at least 100: met",
	} {
		assert.Contains(t, words, want)
	}
}

func TestThePeerGetsOnlyItsImports(t *testing.T) {
	source := `import (c "` + ourModule + `/cronjobv1"; "` + ourModule + `/kubernetes/provider"; "os") // ` + ourModule + "/tf"
	const packages = peerModule + "/generated/hashicorp/kubernetes"
	assert.Equal(t, `import (c "`+packages+`/cronjobv1"; "`+packages+`/provider"; "os") // `+ourModule+"/tf", string(withPeerImports([]byte(source))))
}

func TestCheckOutputWantsAllTheWorkAndTheSameWork(t *testing.T) {
	w := &workspace{dir: t.TempDir()}
	output := func(who side, cronJobs string) {
		testbed.WriteFile(t, filepath.Join(w.outdir(oneRow, who), "stacks", "s", "cdk.tf.json"),
			`{"terraform": "`+string(who)+`", "resource": {"kubernetes_cron_job_v1": {`+cronJobs+`}}}`)
	}
	output(peer, `"job": {"a": 1, "b": 2}`)

	output(ours, `"job": {"b": 2, "a": 1}`)
	assert.NoError(t, checkOutput(w, oneRow))
	output(ours, `"job": {"a": 1}`)
	assert.ErrorContains(t, checkOutput(w, oneRow), "the resources differ")
	output(ours, "")
	assert.EqualError(t, checkOutput(w, oneRow), "the output has 0 CronJobs")
}
