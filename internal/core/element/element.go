// Package element joins generated structs to cdktf through jsii: it holds each construct's
// config, answers cdktf's callbacks, makes references, and validates each stack.
//
// Every jsii call is a round trip to Node.js, so answers are cached. A callback must not panic,
// since Node.js would wait for it for ever.
package element

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Element is the Go side of one resource, data source, ephemeral resource, provider or module.
type Element struct {
	// self is the generated struct, and base the cdktf class that it embeds.
	self, base cdktf.TerraformElement
	// keyword starts the element's block: "resource", "data", "ephemeral", "provider" or "module".
	keyword string
	// typeName follows the keyword. A module has none.
	typeName string
	// interpolate makes the reference to an attribute path.
	interpolate func(path *string) cdktf.IResolvable

	stack   *stack
	path    string
	callers [8]uintptr

	config    reflect.Value
	nilConfig bool
	overrides []string
	// misuses are the setter calls that had nothing to change.
	misuses []diag.Finding
	// keptEmpty tells whether a block outlasts its last field: one that was given empty does, and
	// one that a setter created does not. Any other does if it is required.
	keptEmpty map[any]bool

	root         *Place
	stringTokens map[string]string
	// synthesized is set by cdktf's first call for the attributes, and preparing before the call that only looks for tokens.
	synthesized, preparing bool
}

// create copies the config and calls construct, which must run one of cdktf's Override constructors on self.
func create(keyword string, self cdktf.TerraformElement, scope constructs.Construct, id *string, config any, construct func(*Element)) *Element {
	e := &Element{self: self, keyword: keyword, config: reflect.ValueOf(config)}
	runtime.Callers(4, e.callers[:])
	defer func() {
		if failure := recover(); failure != nil {
			panic(fmt.Errorf("%s: cannot create a %T: %w", e.source(), self, asError(failure)))
		}
	}()
	if scope == nil || id == nil {
		panic(errors.New("its scope or id is nil; pass a stack and a name"))
	}
	if e.nilConfig = e.config.IsNil(); e.nilConfig {
		e.config = placeholder.Allocate(e.config.Type().Elem())
	}
	e.config = tree.Clone(e.config)
	e.root = &Place{element: e, typ: schema.TypeOf(e.config.Type())}

	parent := scopeOf(scope)
	e.stack, e.path = parent.stack, parent.path+"/"+strings.ReplaceAll(*id, "/", "--")
	construct(e)
	e.base = reflect.ValueOf(self).Elem().Field(0).Interface().(cdktf.TerraformElement)
	e.stack.elements = append(e.stack.elements, e)
	return e
}

// Root returns the place of the whole config.
func (e *Element) Root() *Place { return e.root }

// source returns the file and line that called the constructor, looking past kubesynth's own loaders.
func (e *Element) source() string {
	const module = "github.com/kubesynth/kubesynth/"
	frames := runtime.CallersFrames(e.callers[:])
	frame, more := frames.Next()
	for more && !strings.HasSuffix(frame.File, "_test.go") &&
		(strings.HasSuffix(frame.File, ".gen.go") || strings.HasPrefix(frame.Function, module+"internal/") || strings.HasPrefix(frame.Function, module+"manifest.")) {
		frame, more = frames.Next()
	}
	return fmt.Sprintf("%s:%d", frame.File, frame.Line)
}

// AddOverride passes an override on to cdktf, and notes its path, which checks must then treat as unknown.
func (e *Element) AddOverride(path *string, value any) {
	if needsEncoding(reflect.ValueOf(value)) {
		value = tree.BuildDynamic(value).JSON(e.stack.encoding())
	}
	e.base.AddOverride(path, value)
	e.overrides = append(e.overrides, *path)
}

// needsEncoding reports whether jsii would misread a value or could not hand it back: nil, or a
// value that is or holds a placeholder, a generated struct or a resolvable.
func needsEncoding(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Interface:
		return !value.IsNil() && needsEncoding(value.Elem())
	case reflect.Pointer:
		_, generated := value.Interface().(interface{ ToTerraform() map[string]any })
		return generated || tokens.IsObject(value.Interface()) || placeholder.Lookup(value) != nil || !value.IsNil() && needsEncoding(value.Elem())
	case reflect.Slice, reflect.Map:
		for _, member := range value.Seq2() {
			if needsEncoding(member) {
				return true
			}
		}
		return placeholder.Lookup(value) != nil
	default:
		return false
	}
}

func asError(failure any) error {
	if err, ok := failure.(error); ok {
		return err
	}
	return fmt.Errorf("%v", failure)
}

// attempt turns the panic by which jsii reports a JavaScript exception into an error.
func attempt(call func()) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = asError(failure)
		}
	}()
	call()
	return nil
}
