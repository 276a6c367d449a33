package corrections

import (
	"encoding/base64"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// dropEmpty removes fields that are set to nothing. Spaces separate their names.
func dropEmpty(names string) correction {
	each := strings.Fields(names)
	return func(block *node, e *editor) {
		for _, name := range each {
			if value := block.Get(name); value.IsKnown() && isEmpty(value) {
				e.Remove(value)
			}
		}
	}
}

func httpPath(request *node, e *editor) {
	if path := request.At("path"); path != request && isEmpty(path) {
		e.Set(path, fillOf(request, "path"))
	}
}

// volumeSource writes the emptyDir that the server gives a volume with only a name.
func volumeSource(volume *node, e *editor) {
	for _, value := range volume.Items() {
		if !value.IsAbsent() && value.Field().Name != "name" {
			return
		}
	}
	if source := volume.At("empty_dir"); source != volume && !isEmpty(volume.Get("name")) {
		e.Set(source, map[string]any{})
	}
}

// completeRequests writes the request that the server adds to a Pod for each limit.
func completeRequests(pod *node, e *editor) {
	containers, _ := containersOf(pod.Get("spec").Content())
	for _, container := range containers {
		resources := container.Get("resources").Content()
		requests := resources.Get("requests")
		if !requests.IsMap() || isEmpty(requests) {
			continue
		}
		for _, limit := range resources.Get("limits").Items() {
			name, known := limit.Key()
			if amount, _ := limit.JSON(tree.Encoding{Templates: true}).(string); known && amount != "" && requests.Lookup(name).IsAbsent() {
				e.Set(requests.Descend(name), amount)
			}
		}
	}
}

// templateLabels writes the labels that the server gives a ReplicationController which has none.
func templateLabels(controller *node, e *editor) {
	metadata := controller.Get("metadata")
	template, own := controller.Get("spec", "template"), metadata.At("labels")
	if own == metadata || !isEmpty(own) || !template.IsKnown() {
		return
	}
	if labels := template.Get("metadata").Attribute("labels"); labels != nil {
		e.Set(own, labels)
	}
}

// canonicalBase64 spells bytes as the provider reads them back: on one line, and with no stray bits at the end.
func canonicalBase64(config *node, e *editor) {
	for _, entry := range config.Get("binary_data").Items() {
		text, known := entry.Text()
		data, err := base64.StdEncoding.DecodeString(text)
		if canonical := base64.StdEncoding.EncodeToString(data); known && err == nil && canonical != text {
			e.Set(entry, canonical)
		}
	}
}
