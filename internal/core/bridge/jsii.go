// Package bridge joins generated structs to cdktf. With its subpackage, it is all that calls jsii.
//
// Every call is a round trip to Node.js, so the folder "module" holds a jsii module of our own,
// whose classes keep each construct's attributes. A construct costs the one call that creates it,
// and all else crosses in batches.
package bridge

import (
	"archive/tar"
	"bytes"
	"embed"
	"fmt"
	"sync"

	"github.com/aws/jsii-runtime-go/runtime"
	cdktfmodule "github.com/hashicorp/terraform-cdk-go/cdktf/jsii"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
)

//go:embed all:module
var module embed.FS

var tarball = sync.OnceValue(func() []byte {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	_ = writer.AddFS(module) // From memory to memory.
	_ = writer.Close()
	return archive.Bytes()
})

// load costs nothing after its first call, until the program closes jsii.
func load() {
	cdktfmodule.Initialize()
	runtime.Load("kubesynth", "1.0.0", tarball())
}

// call runs a static method of the module's class Calls, and returns its text, if it has any.
func call(method string, arguments ...any) (result string) {
	return serially(func() string { return callUnlocked(method, arguments...) })
}

func callUnlocked(method string, arguments ...any) (result string) {
	load()
	runtime.StaticInvoke("kubesynth.Calls", method, arguments, &result)
	return result
}

// serially lets goroutines create, read and change our constructs at the same time.
func serially[T any](exchange func() T) (result T) {
	resolvable.Serially(func() { result = exchange() })
	return result
}

// attempt turns the panic by which jsii reports a JavaScript exception into an error.
func attempt(run func()) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			var isError bool
			if err, isError = failure.(error); !isError {
				err = fmt.Errorf("%v", failure)
			}
		}
	}()
	run()
	return nil
}
