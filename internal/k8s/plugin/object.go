package plugin

import (
	"fmt"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
)

// object implements inspect.Object.
type object struct {
	*model.Declaration
	// app is the one that the rules between objects last saw it in.
	app *model.App
}

func (o *object) Kind() string {
	kind, _ := o.Body.Lookup("kind").Text()
	return kind
}

func (o *object) Address() string {
	if o.Effect == fields.Patches || o.Effect == fields.Requests || o.Kind() == "" {
		return ""
	}
	return fmt.Sprintf("%s[%q]", o.Kind(), model.NewObject(o.Declaration).Shown().Qualified())
}

func (o *object) Sent() *tree.Node { return o.Body }

func (o *object) Typed() *tree.Node {
	if o.Body.From().Parent() == nil { // It is derived from a whole typed config.
		return nil
	}
	return sent.AsTyped(o.Body)
}
