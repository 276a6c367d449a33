package rules

import (
	"math"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/kube/facts"
	"github.com/kubesynth/kubesynth/internal/schema"
)

var generalRules = []Rule{
	refuse("enum", "A field with a closed set of values holds one of them.", enumPlaces()...),
	refuse("whole-number", "A number has no fraction.", on(everyKind, byProvider(wholeNumbers))),
}

func enumPlaces() []place {
	places := make([]place, len(facts.Enums))
	for i, enum := range facts.Enums {
		run := choice(enum.Fields, enum.Values...)
		if enum.AllowsEmpty {
			run = when(isSet(enum.Fields), run)
		}
		places[i] = on(enum.Kinds, run)
	}
	return places
}

func wholeNumbers(block *node, r reporter) {
	for _, value := range block.Items() {
		switch typ := value.Field().Type; {
		case typ.Kind == schema.Number:
			wholeNumber(value, r)
		case typ.Kind == schema.List && typ.Elem.Kind == schema.Number:
			for _, item := range value.Items() {
				wholeNumber(item, r)
			}
		}
	}
}

func wholeNumber(value *node, r reporter) {
	if number, known := value.Number(); known && number != math.Trunc(number) {
		r.report(value, "is not a whole number", "Round it.")
	}
}

// listsByKind names fields that hold lists of blocks, by the kind of block that has the fields.
type listsByKind map[string]string

func (lists listsByKind) has(owner, list *node) bool {
	return slices.Contains(strings.Fields(lists[kindOf(owner)]), list.Field().Name)
}

// places checks each of the lists as a whole.
func (lists listsByKind) places(checks ...checker) []place {
	var places []place
	for kind, fields := range lists {
		places = append(places, on(kind, whole(fields, checks...)))
	}
	return places
}

var (
	// firstOnly are lists in Terraform and single objects in Kubernetes. The provider sends the first block.
	firstOnly = listsByKind{
		"podspec.Probe":                                         "tcp_socket grpc",
		"podspec.Lifecycle":                                     "post_start pre_stop",
		"podspec.LifecycleHandler":                              "tcp_socket",
		"podspec.PodAffinityTerm":                               "label_selector namespace_selector",
		"podspec.TopologySpreadConstraint":                      "label_selector",
		"volume.Volume":                                         "projected",
		"stateful_set.spec":                                     "update_strategy persistent_volume_claim_retention_policy",
		"stateful_set.spec.update_strategy":                     "rolling_update",
		"horizontal_pod_autoscaler.spec.behavior":               "scale_up scale_down",
		"horizontal_pod_autoscaler.spec.metric.external.metric": "selector",
		"horizontal_pod_autoscaler.spec.metric.object.metric":   "selector",
		"horizontal_pod_autoscaler.spec.metric.pods.metric":     "selector",
		"ingress_class.spec":                                    "parameters",
		"persistent_volume":                                     "spec",
	}
	// lostAfterBlank are the lists that the provider drops whole when their first block is blank.
	lostAfterBlank = listsByKind{
		"meta.LabelSelector":  "match_expressions",
		"podspec.PodSpec":     "readiness_gate",
		"podspec.PodAffinity": "required_during_scheduling_ignored_during_execution",
		"volume.Projected":    "sources",
		"ingress.spec":        "rule",
	}
	// skipsBlank are the lists from which the provider leaves out blank blocks.
	skipsBlank = listsByKind{
		"podspec.Container": "env",
		"volume.Projection": "config_map secret",
	}
)

// unjudged reports whether the API server never validates a value: it is in a data source, in
// a metric's selector, or in a block that the provider drops.
func unjudged(n *node) bool {
	if strings.HasPrefix(kindOf(n.Root()), "data.") {
		return true
	}
	for owner := n.Owner(); owner != nil; n, owner = owner, owner.Owner() {
		if kindOf(n) == "meta.LabelSelector" && kindOf(n.Root()) == "horizontal_pod_autoscaler" {
			return true
		}
		for _, list := range owner.Items() {
			index := slices.Index(list.Items(), n)
			if index > 0 && firstOnly.has(owner, list) ||
				index >= 0 && (lostAfterBlank.has(owner, list) && blank(first(list)) || skipsBlank.has(owner, list) && blank(n)) {
				return true
			}
		}
	}
	return false
}
