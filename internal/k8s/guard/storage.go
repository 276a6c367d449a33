package guard

import (
	"regexp"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

// Operators have no common field for storage, but they do share a few ways to name it.
var (
	// claimField holds a claim's spec, or a part of one.
	claimField = regexp.MustCompile(`(?i)(volumeClaim(Template|Spec)s?|^pvc(Template|Spec)|storageClass(Name)?)$`)
	// sizeField holds an amount of storage.
	sizeField = regexp.MustCompile(`(?i)^(allocated)?storage$|(storage|disk|volume|pvc)(Size|Capacity)?(GB|MB)$|(storage|disk|volume|pvc)(Size|Capacity)$`)
	// storageField may hold a size, or be turned on.
	storageField = regexp.MustCompile(`(?i)(storage|persistence|volumes?|disk|pvc|persistentVolumeClaim)$`)
	// passingField holds storage that ends with its pod.
	passingField = regexp.MustCompile(`(?i)^(ephemeral|emptyDir)`)
)

// AsksForStorage reports whether an object is a custom resource for which an operator probably keeps data.
func AsksForStorage(o *model.Object) bool {
	return o.Kind.IsCustom() && asks("", o.Get("spec"))
}

func asks(field string, value model.Value) bool {
	keys, _ := value.Keys()
	_, isAmount := syntax.ParseQuantity(value.Text())
	switch {
	case value.IsAbsent(), passingField.MatchString(field), value.Key("enabled").Text() == "false", value.Key("type").Text() == "ephemeral":
		return false
	case claimField.MatchString(field), sizeField.MatchString(field) && (isAmount || value.IsUnknown()):
		return true
	case value.IsUnknown():
		return field == "persistence"
	case storageField.MatchString(field) && !value.Key("size").IsAbsent(), field == "persistence" && !value.Key("enabled").IsAbsent():
		return true
	}
	for _, key := range keys {
		if asks(key, value.Key(key)) {
			return true
		}
	}
	for item := range value.Items() {
		if asks(field, item) {
			return true
		}
	}
	return false
}
