// Package graph walks what may hold cycles: imports, module calls, types and the flow of values.
package graph

import (
	"maps"
	"slices"
)

// Reachable returns the nodes in queue and all that next leads to from there, directly or not.
func Reachable[T comparable](queue []T, next func(T) []T) map[T]bool {
	reached := map[T]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, next(queue[0])...)
		}
	}
	return reached
}

// Reaches reports whether any node that is [Reachable] matches.
func Reaches[T comparable](queue []T, next func(T) []T, matches func(T) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(Reachable(queue, next))), matches)
}

// ShortestCycle returns the nodes of a shortest way from start back to it, with start first, or nil if there is none.
func ShortestCycle[T comparable](start T, next func(T) []T) []T {
	cameFrom := map[T]T{}
	for queue := []T{start}; len(queue) > 0; queue = queue[1:] {
		for _, node := range next(queue[0]) {
			if node == start {
				cycle := []T{queue[0]}
				for cycle[len(cycle)-1] != start {
					cycle = append(cycle, cameFrom[cycle[len(cycle)-1]])
				}
				slices.Reverse(cycle)
				return cycle
			}
			if _, seen := cameFrom[node]; !seen {
				cameFrom[node], queue = queue[0], append(queue, node)
			}
		}
	}
	return nil
}

// Components numbers all that is reachable from some nodes. Two have the same number exactly if each leads to the other.
func Components[T comparable](nodes []T, next func(T) []T) map[T]int {
	component, lowest := map[T]int{}, map[T]int{}
	var open []T
	var visit func(T)
	visit = func(node T) {
		own, depth := len(lowest)+1, len(open)
		lowest[node], open = own, append(open, node)
		for _, other := range next(node) {
			if lowest[other] == 0 {
				visit(other)
			}
			if component[other] == 0 {
				lowest[node] = min(lowest[node], lowest[other])
			}
		}
		if lowest[node] == own {
			for _, member := range open[depth:] {
				component[member] = own
			}
			open = open[:depth]
		}
	}
	for _, node := range nodes {
		if lowest[node] == 0 {
			visit(node)
		}
	}
	return component
}
