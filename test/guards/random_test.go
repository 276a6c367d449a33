package guards

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/persistentvolumeclaimv1"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the random edits")
	edits = flag.Int("edits", 12, "how many random edits to apply")
)

// estate is a program that holds data, through package kube and through generated resources.
type estate struct {
	namespace    string
	image, label int
	// shared has the size of each shared claim, and databases that of each template of each StatefulSet.
	shared    map[string]int
	databases map[string]map[string]int
	// plain has the generated claims by their construct ids, which are their addresses.
	plain map[string]plainClaim
	names int
}

type plainClaim struct {
	name, movedFrom string
	size            int
	counted         bool
}

func (e *estate) clone() *estate {
	copied := *e
	copied.shared, copied.plain, copied.databases = maps.Clone(e.shared), maps.Clone(e.plain), map[string]map[string]int{}
	for name, templates := range e.databases {
		copied.databases[name] = maps.Clone(templates)
	}
	for id, claim := range copied.plain {
		claim.movedFrom = ""
		copied.plain[id] = claim
	}
	return &copied
}

func (e *estate) newName() string {
	e.names++
	return fmt.Sprint("n", e.names)
}

func gibibytes(size int) string { return fmt.Sprint(size, "Gi") }

func (e *estate) declare(stack cdktf.TerraformStack) {
	cluster := kube.In(constructs.NewConstruct(stack, new("app")), nil)
	cluster.SkipWaits()
	ns := cluster.Namespace(e.namespace, kube.Restricted)
	ns.Label("edit", fmt.Sprint(e.label))
	image := fmt.Sprint("app:", e.image)
	ns.Deployment("web", kube.Container{Image: image})
	for name, size := range e.shared {
		ns.SharedClaim(name, gibibytes(size)).Label("edit", fmt.Sprint(e.label))
	}
	for name, templates := range e.databases {
		mounts := kube.Mounts{}
		for template, size := range templates {
			mounts["/"+template] = kube.Claim(template, gibibytes(size))
		}
		ns.StatefulSet(name, kube.Container{Image: image, Mounts: mounts})
	}
	for id, claim := range e.plain {
		config := claimConfig(ns.Resource().Metadata().Name(), &claim.name, gibibytes(claim.size))
		if claim.counted {
			config.Count = 1
		}
		if resource := persistentvolumeclaimv1.NewPersistentVolumeClaimV1(stack, &id, config); claim.movedFrom != "" {
			resource.MoveFromId(new("kubernetes_persistent_volume_claim_v1." + claim.movedFrom))
		}
	}
}

type edit struct {
	name  string
	apply func(e *estate, pick picker)
}

type picker struct{ *rand.Rand }

func keyOf[Value any](pick picker, entries map[string]Value) string {
	keys := slices.Sorted(maps.Keys(entries))
	return keys[pick.IntN(len(keys))]
}

func rename[Value any](entries map[string]Value, from, to string) {
	entries[to] = entries[from]
	delete(entries, from)
}

func editPlain(change func(e *estate, id string, claim *plainClaim) (newID string)) func(*estate, picker) {
	return func(e *estate, pick picker) {
		id := keyOf(pick, e.plain)
		claim := e.plain[id]
		delete(e.plain, id)
		if id = change(e, id, &claim); id != "" {
			e.plain[id] = claim
		}
	}
}

var harmless = []edit{
	{"a new image", func(e *estate, _ picker) { e.image++ }},
	{"a new label", func(e *estate, _ picker) { e.label++ }},
	{"a new shared claim", func(e *estate, _ picker) { e.shared[e.newName()] = 2 }},
	{"a new database", func(e *estate, _ picker) { e.databases[e.newName()] = map[string]int{"data": 2} }},
	{"a new template", func(e *estate, pick picker) { e.databases[keyOf(pick, e.databases)][e.newName()] = 2 }},
	{"a new generated claim", func(e *estate, _ picker) { e.plain[e.newName()] = plainClaim{name: e.newName(), size: 2} }},
	{"a move", editPlain(func(e *estate, id string, claim *plainClaim) string {
		if claim.movedFrom == "" {
			claim.movedFrom, id = id, e.newName()
		}
		return id
	})},
	{"count comes or goes", editPlain(func(_ *estate, id string, claim *plainClaim) string {
		claim.counted = claim.counted != (claim.movedFrom == "") // Terraform implies no move beside a written one.
		return id
	})},
}

var harmful = []edit{
	{"a renamed namespace", func(e *estate, _ picker) { e.namespace += "-new" }},
	{"a removed shared claim", func(e *estate, pick picker) { delete(e.shared, keyOf(pick, e.shared)) }},
	{"a renamed shared claim", func(e *estate, pick picker) { rename(e.shared, keyOf(pick, e.shared), e.newName()) }},
	{"a smaller shared claim", func(e *estate, pick picker) { e.shared[keyOf(pick, e.shared)]-- }},
	{"a removed database", func(e *estate, pick picker) { delete(e.databases, keyOf(pick, e.databases)) }},
	{"a renamed database", func(e *estate, pick picker) { rename(e.databases, keyOf(pick, e.databases), e.newName()) }},
	{"a removed template", func(e *estate, pick picker) { delete(e.databases[keyOf(pick, e.databases)], "data") }},
	{"a renamed template", func(e *estate, pick picker) { rename(e.databases[keyOf(pick, e.databases)], "data", e.newName()) }},
	{"a larger template", func(e *estate, pick picker) { e.databases[keyOf(pick, e.databases)]["data"]++ }},
	{"a removed generated claim", editPlain(func(*estate, string, *plainClaim) string { return "" })},
	{"a renamed construct", editPlain(func(e *estate, _ string, _ *plainClaim) string { return e.newName() })},
	{"a renamed generated claim", editPlain(func(e *estate, id string, claim *plainClaim) string {
		claim.name = e.newName()
		return id
	})},
	{"a move that shrinks", editPlain(func(e *estate, id string, claim *plainClaim) string {
		claim.movedFrom, claim.size = id, claim.size-1
		return e.newName()
	})},
}

// Half the edits have a harmful part, beside a harmless one that must not hide it.
func randomEditsLoseNothing(d *deployment, namespace string) {
	testbed.Long(d.t)
	pick := picker{rand.New(rand.NewPCG(*seed, 0))}
	deployed := &estate{
		namespace: namespace, shared: map[string]int{"files": 2, "cache": 2},
		databases: map[string]map[string]int{"db": {"data": 2}, "queue": {"data": 2, "log": 2}},
		plain:     map[string]plainClaim{"first": {name: "first", size: 2}, "second": {name: "second", size: 2, counted: true}},
	}
	d.deploy(inPlainStack(deployed.declare))
	for range *edits {
		edited := deployed.clone()
		isHarmful, beside := pick.IntN(2) == 0, harmless[pick.IntN(len(harmless))]
		if isHarmful {
			harm := harmful[pick.IntN(len(harmful))]
			d.t.Logf("seed %d: %s, and %s", *seed, harm.name, beside.name)
			harm.apply(edited, pick)
			beside.apply(edited, pick)
			d.refuses(inPlainStack(edited.declare), "prevent_destroy")
			continue
		}
		d.t.Logf("seed %d: %s", *seed, beside.name)
		beside.apply(edited, pick)
		d.keepsAll(inPlainStack(edited.declare))
		deployed = edited
	}
	d.write(inPlainStack(deployed.declare))
	assert.Contains(d.t, d.Run("plan"), "No changes")
}
