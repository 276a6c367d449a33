package updates

import (
	"fmt"
	"math/rand/v2"
)

// definitions has a kind with each sort of field that the server merges in its own way, and one that declares no fields.
const definitions = `
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pumps.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {kind: Pump, plural: pumps}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {
    type: object, properties: {spec: {type: object, properties: {
      size: {type: integer}, mode: {type: string, default: auto}, port: {x-kubernetes-int-or-string: true}, ratio: {type: number}, paused: {type: boolean},
      tags: {type: array, items: {type: string}}, zones: {type: array, items: {type: string}, x-kubernetes-list-type: set},
      settings: {type: object, additionalProperties: {type: string}}, selector: {type: object, additionalProperties: {type: string}, x-kubernetes-map-type: atomic},
      backup: {type: object, properties: {schedule: {type: string}, keep: {type: integer, default: 7}}},
      values: {type: object, x-kubernetes-preserve-unknown-fields: true},
      stages: {type: array, items: &item {type: object, required: [name], properties: {name: {type: string}, weight: {type: integer, default: 1}, note: {type: string}}}},
      pools: {type: array, items: *item, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]}}}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: blobs.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {kind: Blob, plural: blobs},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
`

// customEdit returns two versions of a custom resource, which differ in one to three fields.
func customEdit(random *rand.Rand) (before, after object) {
	some := func(entries object) object {
		for _, key := range sorted(entries) {
			if len(entries) > 1 && random.IntN(2) == 0 {
				delete(entries, key)
			}
		}
		return entries
	}
	list := func(item func(name string) any) (items []any) {
		for _, i := range random.Perm(4)[:1+random.IntN(3)] {
			items = append(items, item(fmt.Sprint("n", i)))
		}
		return items
	}
	word := func() any { return pick(random, []string{"a", "b", "c"}) }
	spec := func() object {
		plain := func(name string) any { return name }
		item := func(name string) any {
			return with(some(object{"weight": random.IntN(3), "note": word(), "name": name}), "name", name)
		}
		return some(object{
			"size": random.IntN(3), "mode": word(), "port": pick(random, []any{80, "http"}), "ratio": pick(random, []any{0.5, 2}), "paused": random.IntN(2) == 0,
			"tags": list(plain), "zones": list(plain), "settings": some(object{"a": word(), "b": word()}), "selector": some(object{"a": word(), "b": word()}),
			"backup": some(object{"schedule": word(), "keep": random.IntN(3)}), "stages": list(item), "pools": list(item),
			"values": some(object{"a": pick(random, []any{1, "one", list(plain)}), "b": some(object{"c": word(), "d": true})}),
		})
	}
	metadata := func() object {
		return with(with(some(object{"labels": some(object{"a": word(), "b": word()}), "annotations": object{"a": word()}, "name": ""}), "name", unique), "namespace", "default")
	}
	before = object{"apiVersion": "example.com/v1", "kind": pick(random, []string{"Pump", "Pump", "Pump", "Blob"}), "metadata": metadata(), "spec": spec()}
	for after = before; asJSON(after) == asJSON(before); {
		for range 1 + random.IntN(3) {
			own, other := after["spec"].(object), spec()
			if key := pick(random, append(sorted(own), sorted(other)...)); len(own) > 1 || other[key] != nil {
				after = with(after, "spec", with(own, key, other[key]))
			}
		}
		if random.IntN(4) == 0 {
			after = with(after, "metadata", metadata())
		}
	}
	return before, after
}
