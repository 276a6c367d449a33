// Package graph walks what may hold cycles: imports, types and the flow of values.
package graph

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
