package atsynth

import (
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/snapshot"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// object implements snapshot.Object.
type object struct {
	model.Declaration
	resource *snapshot.Resource
	// isPatch marks a change to an object that something else creates.
	isPatch bool
}

func (o *object) Kind() string {
	kind, _ := o.Declaration.Body["kind"].(string)
	return kind
}

func (o *object) Address() string {
	if o.isPatch || o.Kind() == "" {
		return ""
	}
	_, name, _ := strings.Cut(model.New([]*model.Declaration{&o.Declaration}, nil).Objects[0].String(), " ")
	return fmt.Sprintf("%s[%q]", o.Kind(), name)
}

func (o *object) Body() map[string]any { return plain(o.Declaration.Body).(map[string]any) }

func plain(value any) any {
	switch value := value.(type) {
	case model.Unknown:
		if value.Template == "" {
			return model.UnknownKey
		}
		return tokens.Elide(value.Template)
	case []any:
		list := make([]any, len(value))
		for i, element := range value {
			list[i] = plain(element)
		}
		return list
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			entries[key] = plain(entry)
		}
		return entries
	default:
		return value
	}
}
