package tree_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

type letter struct{}

func (letter) Presets() map[string]string { return map[string]string{"form": "letter", "to": "all"} }

type mailConfig struct {
	_        letter     `tf:"document,keyed,inline,result=sent"`
	To       *string    `tf:"to,inline"`
	Page     *page      `tf:"page,inline"`
	Urgently *bool      `tf:"urgent,inline"`
	Urgent   *bool      `tf:"urgent"`
	Unused   *[]*string `tf:"unused"`
}

type page struct {
	_      struct{}       `tf:",keyed"`
	Number *int           `tf:"number"`
	Odd    *string        `tf:"" key:"a,${b}"`
	More   map[string]any `tf:",rest"`
}

func mail() *mailConfig {
	return &mailConfig{Urgent: new(true), Urgently: new(false), Page: &page{Number: new(3), Odd: new("x"), More: map[string]any{"z": 1}}}
}

func TestAKeyedStructIsAMapWithGoPaths(t *testing.T) {
	root := tree.Build(mail())
	assert.Equal(t, map[string]any{"urgent": true, "document": map[string]any{
		"form": "letter", "to": "all", "urgent": false, "page": map[string]any{"number": 3.0, "a,$${b}": "x", "z": 1.0},
	}}, root.Body(tree.Encoding{}))

	document := root.Get("document")
	require.True(t, document.IsMap())
	page := document.Lookup("page")
	for path, n := range map[string]*tree.Node{
		"To": document.Lookup("to"), "Page.Number": page.Lookup("number"), "Page.Odd": page.Lookup("a,${b}"), `Page.More["z"]`: page.Lookup("z"),
	} {
		assert.Equal(t, path, n.Path().InGo())
		followed, err := root.Follow(path)
		require.NoError(t, err)
		assert.Same(t, n, followed, path)
	}
	assert.Equal(t, `Page.More["y"]`, page.Descend("y").Path().InGo())
	assert.Equal(t, `Page.More["y"][0]`, document.Descend("page", "y", 0).Path().InGo())
}

func TestAKeyedStructSurvivesCloneAndDecode(t *testing.T) {
	original := mail()
	copied := tree.Clone(reflect.ValueOf(original)).Interface().(*mailConfig)
	*original.Page.Number, original.Page.More["z"] = 4, 2
	assert.Equal(t, tree.Build(mail()).Body(tree.Encoding{}), tree.Build(copied).Body(tree.Encoding{}))

	var decoded mailConfig
	require.NoError(t, tree.Decode(map[string]any{"document": map[string]any{"form": "letter", "page": map[string]any{"number": 3, "z": "y"}}}, &decoded))
	assert.Equal(t, mailConfig{Page: &page{Number: new(3), More: map[string]any{"z": "y"}}}, decoded)
	assert.Error(t, tree.Decode(map[string]any{"document": map[string]any{"page": map[string]any{"number": 1.5}}}, &decoded))
}

func TestWhatAKeyedStructCannotHoldIsAFault(t *testing.T) {
	expression := func(goType reflect.Type) any { return placeholder.New(goType, "${var.x}").Interface() }
	for path, content := range map[string]*page{
		`Page.More["number"]`: {More: map[string]any{"number": 1}},
		"Page.More":           {More: expression(reflect.TypeFor[map[string]any]()).(map[string]any)},
		"Page.Number":         {Number: new(*expression(reflect.TypeFor[*int]()).(*int))},
	} {
		var faults []string
		for n := range tree.Build(&mailConfig{Page: content}).Faults {
			faults = append(faults, n.Path().InGo())
		}
		assert.Equal(t, []string{path}, faults)
	}
}

func TestAnIntegerStaysExact(t *testing.T) {
	assert.Equal(t, map[string]any{"number": "${9007199254740993}"}, tree.Build(&page{Number: new(1<<53 + 1)}).Body(tree.Encoding{}))
}
