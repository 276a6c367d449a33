package helm

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// The provider installs with its own Helm, 3.18. That keeps a chart's default of null, unless the user's values have null there too,
// and drops a subchart's. Later versions each do otherwise, which shows wherever a template prints a whole map.

// AsTheProvider returns a render in which the helm on PATH gives the templates the nulls that the provider would.
// Its archive is for renders alone. What cannot be read is left for Helm to report.
func (r Render) AsTheProvider() Render {
	files := map[string][]byte{}
	if unpack(bytes.NewReader(r.Archive), "", files, new(int64(maxChartBytes))) != nil {
		return r
	}
	given := make([]any, len(r.Values.Documents))
	for i, document := range r.Values.Documents {
		_ = yaml.Unmarshal([]byte(document), &given[i]) // encode has written it.
	}
	chart, values := *r.Chart, *r.Values
	for _, root := range chartsIn(files, "") {
		if moved := settleChart(files, root, given, dropsNullDefaults); len(moved) > 0 {
			values.Documents = slices.Concat([]string{encode(moved)}, values.Documents)
		}
	}
	chart.Archive, _ = pack(files)
	r.Chart, r.Values = &chart, &values
	return r
}

// chartsIn returns the folders of the charts that are right inside one.
func chartsIn(files map[string][]byte, folder string) (charts []string) {
	for name := range files {
		rest, isInside := strings.CutPrefix(name, folder)
		if isChart, _ := path.Match("*/Chart.yaml", rest); isInside && isChart {
			charts = append(charts, path.Dir(name))
		}
	}
	return charts
}

func dropsNullDefaults() bool {
	printed, _ := run(func(string) ([]string, error) { return []string{"version", "--short"}, nil }, nil) // The render reports a failure.
	var major, minor int
	_, _ = fmt.Sscanf(printed.Out, "v%d.%d", &major, &minor)
	return slices.Compare([]int{major, minor}, []int{4, 2}) >= 0
}

// settleChart rewrites the defaults of a chart and its subcharts. It returns the chart's own nulls that it has taken out.
func settleChart(files map[string][]byte, folder string, given []any, takesOut func() bool) (taken map[string]any) {
	var defaults map[string]any
	if yaml.Unmarshal(files[folder+"/values.yaml"], &defaults) != nil {
		return nil
	}
	for _, subchart := range chartsIn(files, folder+"/charts/") {
		settleChart(files, subchart, under(path.Base(subchart), slices.Concat([]any{defaults}, given)), func() bool { return true })
	}
	if holdsNull(defaults) {
		taken = settleNulls(defaults, given, takesOut())
		files[folder+"/values.yaml"] = []byte(encode(defaults))
	}
	return taken
}

func holdsNull(value any) bool {
	entries, _ := value.(map[string]any)
	return value == nil || slices.ContainsFunc(slices.Collect(maps.Values(entries)), holdsNull)
}

// under returns what each of some maps has for a key.
func under(key string, all []any) (values []any) {
	for _, each := range all {
		entries, _ := each.(map[string]any)
		if value, has := entries[key]; has {
			values = append(values, value)
		}
	}
	return values
}

// settleNulls returns the nulls that it takes out of the defaults. Given as values, they stay, since they then have no default to delete.
func settleNulls(defaults map[string]any, given []any, takesOut bool) map[string]any {
	taken := map[string]any{}
	for key, value := range defaults {
		overrides := under(key, given)
		switch entries, isMap := value.(map[string]any); {
		case isMap:
			if inner := settleNulls(entries, overrides, takesOut); len(inner) > 0 {
				taken[key] = inner
			}
		case value != nil:
		case len(overrides) > 0 && overrides[len(overrides)-1] == nil:
			defaults[key] = false // Any Helm lets a null delete this.
		case takesOut:
			taken[key] = nil
			delete(defaults, key)
		}
	}
	return taken
}
