package sent

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// inSetOrder returns the distinct elements of a set as the provider lists them: by the decimal
// text of their checksums. A set with anything unknown in it stays as it was written.
func inSetOrder(items []*tree.Node, set *fields.Field) []*tree.Node {
	if len(items) < 2 || slices.ContainsFunc(items, (*tree.Node).HoldsUnknown) {
		return items
	}
	bySum := make(map[string]*tree.Node, len(items))
	for _, item := range slices.Backward(items) {
		bySum[strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(summed(item, set)))), 10)] = item
	}
	ordered := make([]*tree.Node, 0, len(bySum))
	for _, sum := range slices.Sorted(maps.Keys(bySum)) {
		ordered = append(ordered, bySum[sum])
	}
	return ordered
}

// summed returns the text of which the provider takes an element's checksum.
func summed(item *tree.Node, set *fields.Field) string {
	if set.Child == nil {
		text := fmt.Sprint(converted(item, schema.String))
		if set.SummedAsBlock {
			text += ";"
		}
		return text
	}
	var text strings.Builder
	for _, argument := range set.Child.Config.Fields {
		field, value := set.Child.Field(argument.Name), item.Get(argument.Name)
		text.WriteString(argument.Name + ":")
		if field.Child == nil {
			fmt.Fprint(&text, asKind(attribute(value, field), schema.String), ";")
			continue
		}
		text.WriteString("{")
		for _, inner := range inSetOrder(value.Items(), field) {
			text.WriteString("<" + summed(inner, field) + ">;")
		}
		text.WriteString("};")
	}
	return text.String()
}
