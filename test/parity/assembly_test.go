package parity

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

const officialAssembly = "@cdktf/provider-kubernetes"

// These types are the parts of jsii's assembly format that describe an API.

type jsiiType struct {
	Assembly, Namespace, Name string
	Kind                      string
	Datatype                  bool
	Base                      string
	Interfaces                []string
	Initializer               *jsiiMember
	Methods, Properties       []jsiiMember
}

type jsiiMember struct {
	Name              string
	Static, Immutable bool
	Type              *jsiiReference
	Parameters        []struct{ Type *jsiiReference }
	Returns           *struct{ Type *jsiiReference }
}

type jsiiReference struct {
	Primitive, Fqn string
	Collection     *struct {
		Kind        string
		Elementtype *jsiiReference
	}
	Union *struct{ Types []*jsiiReference }
}

// assemblies holds types by their fully qualified names.
type assemblies map[string]*jsiiType

func readAssemblies(t *testing.T) assemblies {
	t.Helper()
	all := assemblies{}
	for _, name := range []string{officialAssembly, "cdktf", "constructs"} {
		var assembly struct{ Types assemblies }
		require.NoError(t, json.Unmarshal([]byte(readFile(t, filepath.Join(testbed.NPM(t), "node_modules", name), ".jsii")), &assembly))
		maps.Copy(all, assembly.Types)
	}
	return all
}

// lineage returns a type, and all that it inherits members from.
func (a assemblies) lineage(typ *jsiiType) []*jsiiType {
	parents := typ.Interfaces
	if typ.Kind == "class" {
		parents = []string{typ.Base}
	}
	all := []*jsiiType{typ}
	for _, parent := range parents {
		if parent != "" {
			all = append(all, a.lineage(a[parent])...)
		}
	}
	return all
}
