package helm

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"sync"

	"sigs.k8s.io/yaml"
)

// The provider installs with its own Helm, 3.18. That keeps a chart's default of null, unless the user's values have null there too.
// Below a chart that lists dependencies it drops them all. Later versions each do otherwise, which shows wherever a template prints a whole map.

// AsTheProvider returns a render in which the helm on PATH gives the templates the nulls that the provider would.
// Its archive is for renders alone. What cannot be read is left for Helm to report.
func (r Render) AsTheProvider() Render {
	s := settler{files: map[string][]byte{}, nulls: map[string]any{}, helmDrops: sync.OnceValue(dropsNullDefaults)}
	if unpack(bytes.NewReader(r.Archive), "", s.files, new(int64(maxChartBytes))) != nil {
		return r
	}
	given := make([]any, len(r.Values.Documents))
	for i, document := range r.Values.Documents {
		_ = yaml.Unmarshal([]byte(document), &given[i]) // encode has written it.
	}
	for _, root := range chartsIn(s.files, "") {
		s.settleChart(root, []place{{given: given}}, false)
	}
	chart, values := *r.Chart, *r.Values
	if len(s.nulls) > 0 {
		values.Documents = slices.Concat([]string{encode(s.nulls)}, values.Documents)
	}
	chart.Archive, _ = pack(s.files)
	r.Chart, r.Values = &chart, &values
	return r
}

func dropsNullDefaults() bool {
	printed, _ := run(func(string) ([]string, error) { return []string{"version", "--short"}, nil }, nil) // The render reports a failure.
	var major, minor int
	_, _ = fmt.Sscanf(printed.Out, "v%d.%d", &major, &minor)
	return slices.Compare([]int{major, minor}, []int{4, 2}) >= 0
}

// A place is where a default lands in the release's values. A subchart's has one for each alias.
type place struct {
	keys []string
	// given is what overrides it there. The last one counts.
	given []any
}

func (p place) isDeleted() bool { return len(p.given) > 0 && p.given[len(p.given)-1] == nil }

func under(key string, places []place) (inner []place) {
	for _, p := range places {
		next := place{keys: append(slices.Clip(p.keys), key)}
		for _, each := range p.given {
			entries, _ := each.(map[string]any)
			if value, has := entries[key]; has {
				next.given = append(next.given, value)
			}
		}
		inner = append(inner, next)
	}
	return inner
}

// A settler rewrites the defaults among a chart's files.
type settler struct {
	files map[string][]byte
	// nulls are to be given as values. In any Helm such a one deletes a default, and stays if there is none.
	nulls     map[string]any
	helmDrops func() bool
}

func (s settler) settleChart(folder string, places []place, providerDrops bool) {
	var defaults map[string]any
	if yaml.Unmarshal(s.files[folder+"/values.yaml"], &defaults) != nil {
		return
	}
	chart, withDefaults := metadataOf(s.files, folder), slices.Clone(places)
	for i, p := range places {
		withDefaults[i].given = slices.Concat([]any{defaults}, p.given)
	}
	for _, subchart := range chartsIn(s.files, folder+"/charts/") {
		var inner []place
		for _, key := range chart.keysOf(metadataOf(s.files, subchart).Name) {
			inner = append(inner, under(key, withDefaults)...)
		}
		s.settleChart(subchart, inner, providerDrops || len(chart.Dependencies) > 0)
	}
	if holdsNull(defaults) {
		s.settleNulls(defaults, places, providerDrops)
		s.files[folder+"/values.yaml"] = []byte(encode(defaults))
	}
}

func holdsNull(value any) bool {
	entries, _ := value.(map[string]any)
	return value == nil || slices.ContainsFunc(slices.Collect(maps.Values(entries)), holdsNull)
}

func (s settler) settleNulls(defaults map[string]any, outer []place, providerDrops bool) {
	for key, value := range defaults {
		places := under(key, outer)
		switch entries, isMap := value.(map[string]any); {
		case isMap:
			s.settleNulls(entries, places, providerDrops)
		case value != nil:
		case slices.ContainsFunc(places, place.isDeleted):
			defaults[key] = false // Any Helm lets a null delete this.
			s.giveNull(places)
		case providerDrops:
			delete(defaults, key)
		case s.helmDrops():
			delete(defaults, key)
			s.giveNull(places)
		}
	}
}

// giveNull does so at each place that has no value yet.
func (s settler) giveNull(places []place) {
	for _, p := range places {
		if len(p.given) > 0 {
			continue
		}
		holder, last := s.nulls, len(p.keys)-1
		for _, key := range p.keys[:last] {
			if holder[key] == nil {
				holder[key] = map[string]any{}
			}
			holder, _ = holder[key].(map[string]any)
		}
		holder[p.keys[last]] = nil
	}
}
