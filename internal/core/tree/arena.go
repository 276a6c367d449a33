package tree

import "sync"

// arena is the memory of a tree's nodes. Most trees are read once, and allocating each anew
// would take more time than all the rules.
type arena struct {
	nodes []Node
	links []*Node
}

var arenas = sync.Pool{New: func() any { return &arena{} }}

// take returns pointers to count zero nodes.
func (a *arena) take(count int) []*Node {
	if len(a.nodes)+count > cap(a.nodes) {
		size := max(2*cap(a.nodes), count, 16)
		a.nodes, a.links = make([]Node, 0, size), make([]*Node, size)
		for i := range size {
			a.links[i] = &a.nodes[:size][i]
		}
	}
	start, end := len(a.nodes), len(a.nodes)+count
	a.nodes = a.nodes[:end]
	return a.links[start:end:end]
}

// Release lets a later tree reuse the memory of the one that n is the root of. None of its nodes
// may be read afterwards. A tree that is not released is collected as usual.
func (n *Node) Release() {
	if a := n.arena; a != nil {
		clear(a.nodes)
		a.nodes = a.nodes[:0]
		*n = Node{}
		arenas.Put(a)
	}
}
