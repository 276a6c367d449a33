package guard

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/graph"
	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// A move is one of the stack's own moved blocks.
type move struct{ From, To string }

// A removal is one of the stack's own removed blocks.
type removal struct {
	From      string
	Lifecycle any
}

func (r removal) keepsObject() bool {
	return synthesized.Dig(synthesized.FirstBlock(r.Lifecycle), "destroy") == false
}

// released is never declared. Terraform destroys a key that moves there, since prevent_destroy no longer covers it.
const released = prefix + "released"

// keyMoves has the address to which each guard, or key of one, moves. An empty one releases it.
type keyMoves map[string]string

func instanceOf(guard, key string) string { return guard + "[" + hcl.Inline(tokens.Literal(key)) + "]" }

// followMoves makes the guards' keys follow the stack's moved blocks, and releases those that may go.
// It returns the holders that a move leaves without the memory of their watches.
func (s *stack) followMoves(allowed []address) (unfollowed map[string]bool) {
	moves, unfollowed := keyMoves{}, map[string]bool{}
	free := s.freed(allowed)
	for resource := range free {
		moves[instanceOf(register, resource+leaves)] = ""
	}
	for _, instance := range allowed {
		s.releaseInstance(moves, instance)
	}
	next := map[string][]string{}
	for _, m := range s.Moved {
		from, _ := parseAddress(m.From)
		to, _ := parseAddress(m.To)
		next[from.resource] = append(next[from.resource], to.resource)
	}
	for _, m := range s.Moved {
		from, isOurs := parseAddress(m.From)
		if !isOurs {
			continue
		}
		s.releaseInstance(moves, from)
		to, staysInRoot := parseAddress(m.To)
		// An address that is no longer declared moves on, and "" stands for one in a module.
		ends := graph.Reachable([]string{to.resource}, func(resource string) []string { return next[resource] })
		for _, end := range slices.Sorted(maps.Keys(ends)) {
			o, isGuarded := s.holders[end]
			switch {
			case isGuarded && staysInRoot && from.key == "" && to.key == "" && len(ends) == s.wholeMovesFrom(to.resource)+1 && s.isSingle(end, o):
				moves.follow(from.resource, to.resource, watchesOf(o))
			case isGuarded || free[end] || end == "":
				unfollowed[end] = true
				if from.key == "" || from.key == "0" && s.body(from.resource) == nil {
					moves[instanceOf(register, from.resource+leaves)] = ""
				}
			}
		}
	}
	for _, from := range slices.Sorted(maps.Keys(moves)) {
		to := moves[from]
		if to == "" {
			to = instanceOf(released, digest(from))
		}
		s.addBlock("moved", block{"from": from, "to": to})
	}
	return unfollowed
}

// wholeMovesFrom counts the moves of whole resources that lead on from an address.
func (s *stack) wholeMovesFrom(resource string) (count int) {
	for ; count <= len(s.Moved); count++ {
		at := slices.IndexFunc(s.Moved, func(m move) bool { return m.From == resource && !strings.Contains(m.To, "[") })
		if at < 0 {
			break
		}
		resource = s.Moved[at].To
	}
	return count
}

// isSingle reports whether a holder's watches have no keys but those for its plain address. Objects cannot share a name.
func (s *stack) isSingle(resource string, o *model.Object) bool {
	body := s.body(resource)
	return !synthesized.IsRepeated(body) || body["count"] != nil && o != nil && o.Name != "" && o.Name.Known()
}

// follow moves a whole watch before its keys, so that one which the holder no longer has is still missed.
func (moves keyMoves) follow(from, to string, watches []watch) {
	moves[instanceOf(register, from+leaves)] = instanceOf(register, to+leaves)
	for _, w := range watches {
		guard := addressFor(w.purpose, to)
		moves[addressFor(w.purpose, from)] = guard
		for text := range w.values {
			moves[instanceOf(guard, from+text)] = instanceOf(guard, to+text)
		}
	}
}

// releaseInstance releases the keys of one instance of a holder that stays.
func (s *stack) releaseInstance(moves keyMoves, instance address) {
	if instance.key == "" || !synthesized.IsRepeated(s.body(instance.resource)) {
		return
	}
	for _, w := range watchesOf(s.holders[instance.resource]) {
		for text := range w.values {
			moves[instanceOf(addressFor(w.purpose, instance.resource), instance.String()+text)] = ""
		}
	}
}

// freed returns the resources that may have been guarded, and whose key may now leave the register.
func (s *stack) freed(allowed []address) map[string]bool {
	free := map[string]bool{}
	for _, given := range slices.Concat(allowed, s.addresses(Forget)) {
		if given.String() == given.resource {
			free[given.resource] = true
		}
	}
	unguardedIDs := map[string]bool{}
	for _, o := range s.objects {
		if _, isGuarded := s.holders[o.Address]; !isGuarded {
			if o.Kind == model.Namespace {
				free[o.Address] = true
			} else {
				unguardedIDs[idOf(o.Address)] = true
			}
		}
	}
	for _, removed := range s.Removed {
		// Loaded YAML forgets each object under its other types, and most of those never had a key.
		if removed.keepsObject() && !strings.HasPrefix(removed.From, "module.") && !unguardedIDs[idOf(removed.From)] {
			free[removed.From] = true
		}
	}
	maps.DeleteFunc(free, func(resource string, _ bool) bool {
		_, isGuarded := s.holders[resource]
		return isGuarded
	})
	return free
}
