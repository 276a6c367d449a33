package check

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kubesynth/kubesynth/internal/base/graph"
)

// DependencyCycle is checked on the finished stack, and so holds for every construct.
var DependencyCycle = &Rule{Name: "dependency-cycle", Summary: "No resource, local or provider depends on itself, by references or by `DependsOn`, directly or not."}

// Dependency is a value in a block that has Terraform wait for the next block of a cycle.
type Dependency struct {
	Block *Block
	// Path is empty where the next block is this one's provider.
	Path []string
}

// Cycles returns the cycles among some blocks, each of which is in at most one of them.
func Cycles(blocks []*Block) (cycles [][]Dependency) {
	byAddress, paths := map[string]*Block{}, map[[2]*Block][]string{}
	for _, b := range blocks {
		byAddress[b.Address] = b
	}
	next := map[*Block][]*Block{}
	for _, b := range blocks {
		b.eachDependency(func(address string, path []string) {
			edge := [2]*Block{b, byAddress[address]}
			if _, known := paths[edge]; edge[1] != nil && !known {
				paths[edge], next[b] = path, append(next[b], edge[1])
			}
		})
	}
	for _, start := range blocks {
		var cycle []Dependency
		members := graph.ShortestCycle(start, func(b *Block) []*Block { return next[b] })
		for i, b := range members {
			cycle = append(cycle, Dependency{b, paths[[2]*Block{b, members[(i+1)%len(members)]}]})
			delete(next, b)
		}
		if cycle != nil {
			cycles = append(cycles, cycle)
		}
	}
	return cycles
}

// eachDependency visits what Terraform certainly evaluates before the block.
func (b *Block) eachDependency(visit func(address string, path []string)) {
	if b.Provider != "" {
		visit(b.Provider, nil)
	}
	for _, value := range b.Values {
		top := value.argument()
		// An output of a module waits only for the inputs that it uses. A variable may name itself to validate its value.
		if strings.HasPrefix(b.Address, "module.") && !slices.Contains([]string{"count", "for_each", "depends_on"}, top) || strings.HasPrefix(b.Address, "var.") {
			continue
		}
		parsed, diagnostics := hclsyntax.ParseTemplate([]byte(value.Text), "", hcl.InitialPos)
		if diagnostics.HasErrors() {
			continue
		}
		mayNameItself := !strings.HasPrefix(b.Address, "local.") && slices.Contains([]string{"depends_on", "lifecycle", "provisioner", "connection"}, top)
		for _, reference := range parsed.Variables() {
			names := leadingNames(reference)
			if address := addressIn(names); !slices.Contains(b.Iterators, names[0]) && (address != b.Address || !mayNameItself) {
				visit(address, value.Path)
			}
		}
	}
}
