package check_test

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/check"
)

// BenchmarkPlan checks copies of a real plan's four objects, two of which have findings. The time
// and the bytes for one object must not grow with their number.
func BenchmarkPlan(b *testing.B) {
	lines := strings.Split(realPlan, "\n")
	name := regexp.MustCompile(`("address":"\w+\.\w+|"metadata":\[\{[^\]]*?"name":"\w+)`)
	copies := func(lines []string, count int) string {
		all := make([]string, count)
		for i := range all {
			all[i] = name.ReplaceAllString(strings.Join(lines, ""), fmt.Sprintf("${1}-%d", i))
		}
		return strings.Join(all, ",")
	}
	for _, objects := range []int{500, 5000} {
		b.Run(fmt.Sprint(objects), func(b *testing.B) {
			plan := lines[0] + copies(lines[1:5], objects/4) + lines[5] + copies(lines[6:9], objects/4) + lines[9]
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, check.Run(b.Context(), fromText(plan), io.Discard, io.Discard))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*objects), "µs/object")
		})
	}
}
