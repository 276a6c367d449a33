package deploy

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/graph"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

type body = map[string]any

// A configuration is a stack as it was synthesized.
type configuration struct {
	text   []byte
	blocks body
}

func readConfiguration(entry *stacks.Entry) (c *configuration, err error) {
	if filepath.Ext(entry.File) == ".tf" {
		return nil, fmt.Errorf("the stack %s is synthesized as HCL, and only JSON can be deployed; leave out --skip-synth", entry.ID)
	}
	c = &configuration{}
	if c.text, err = files.Read(entry.File, project.MaxConfigMiB); err == nil {
		err = project.DecodeJSON(entry.File, c.text, &c.blocks)
	}
	if err == nil && c.blocks == nil {
		err = fmt.Errorf("%s holds no configuration", entry.File)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; synthesize again", err)
	}
	return c, nil
}

// hasEphemeralVariables reports whether a saved plan lacks the values of some.
func (c *configuration) hasEphemeralVariables() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(object(c.blocks["variable"]))), func(declared any) bool { return object(declared)["ephemeral"] == true })
}

// isSmall is false where a module, the cluster's schemas for manifests or another provider's may take hundreds of megabytes.
func (c *configuration) isSmall() bool {
	const mostBytes = 256 << 10
	providers := object(c.blocks["provider"])
	return len(c.text) < mostBytes && len(providers) == 1 && providers["kubernetes"] != nil &&
		c.blocks["module"] == nil && synthesized.Dig(c.blocks, "resource", fields.ManifestType) == nil
}

// edits say how a deploy's plan differs from one of the stack as it is.
type edits struct {
	// keepWaits leaves all waiting to the provider.
	keepWaits, destroy bool
	// imports has an id by address. replace and lifted have addresses: of what runs again, and of what holds no data after all.
	imports         map[string]string
	replace, lifted []string
}

// A standIn is the configuration that a deploy plans.
type standIn struct {
	text []byte
	// takenOver has each resource that the provider no longer waits for, and gates counts those that something comes after.
	takenOver map[string]bool
	gates     int
}

// gatesVariable has no default, so that nobody applies a stand-in by mistake.
const gatesVariable = "kubesynth_gates"

func (c *configuration) rewrite(e edits) *standIn {
	blocks, _ := decodeExactly(c.text) // It has been read before.
	delete(blocks, "//")
	put(blocks, body{"type": "string", "description": "Only kubesynth deploy sets this. One that was killed has left this file: synthesize again."}, "variable", gatesVariable)

	s := &standIn{takenOver: map[string]bool{}}
	if e.destroy {
		guard.LiftAll(blocks)
	} else if runsElsewhere := synthesized.Dig(blocks, "terraform", "cloud") != nil; !e.keepWaits && !runsElsewhere {
		s.takeOverWaits(blocks, c.text)
	}
	for _, address := range e.lifted {
		guard.Lift(blocks, address)
	}
	for _, address := range slices.Sorted(maps.Keys(e.imports)) {
		blocks["import"] = append(synthesized.List(blocks["import"]), body{"to": address, "id": tokens.Literal(e.imports[address])})
	}
	s.text, _ = json.MarshalIndent(blocks, "", " ") // An error is told by the line that it quotes.
	return s
}

// takeOverWaits turns the provider's waits off, which fill Terraform's slots and cannot be interrupted.
// What came after such a wait now comes after a gate: a data source that Terraform reads from the deploy.
func (s *standIn) takeOverWaits(blocks body, text []byte) {
	all := byAddress(blocks)
	followers := followersIn(all)
	for address, block := range all {
		// These cannot wait for a gate, or need what only the provider's wait puts into the state.
		needsProvider := slices.ContainsFunc(followers[address], func(follower string) bool {
			return strings.HasPrefix(follower, "module.") || strings.HasPrefix(follower, "provider.")
		}) || object(block)["provisioner"] != nil || strings.Contains(address, "volume_claim") && bytes.Contains(text, []byte(address+".spec[0].volume_name"))
		if needsProvider || !turnOffWait(address, object(block)) {
			continue
		}
		if s.takenOver[address] = true; followers[address] == nil {
			continue
		}
		s.gates++
		name := fmt.Sprintf("%s%.6x", gateName, sha256.Sum256([]byte(address)))
		// With the time in it, it is read during the apply, also if the workload does not change.
		url := "${var." + gatesVariable + "}/" + address + "?at=${timestamp()}"
		put(blocks, body{"backend": "http", "config": body{"address": url}, "depends_on": []any{address}}, "data", gateType, name)
		for _, follower := range followers[address] {
			later := object(all[follower])
			later["depends_on"] = append(synthesized.List(later["depends_on"]), "data."+gateType+"."+name)
		}
	}
}

const gateType, gateName = "terraform_remote_state", "kubesynth_gate_"

func isGate(address string) bool { return strings.HasPrefix(address, "data."+gateType+"."+gateName) }

// turnOffWait reports whether a resource waited for something that a deploy can watch.
func turnOffWait(address string, block body) bool {
	resourceType, _, _ := strings.Cut(address, ".")
	if resourceType == fields.ManifestType {
		waits, _ := json.Marshal(synthesized.List(block["wait"]))
		kind := model.Kind{Group: fields.Group(fmt.Sprint(synthesized.Dig(block, "manifest", "apiVersion"))), Name: fmt.Sprint(synthesized.Dig(block, "manifest", "kind"))}
		if !slices.Contains(manifestWaits[kind], string(waits)) {
			return false
		}
		delete(block, "wait")
		return true
	}
	resource := fields.ResourceOf(resourceType)
	for _, name := range fields.Waits {
		if resource != nil && resource.Root().Field(name) != nil && (block[name] == true || block[name] == nil) {
			block[name] = false
			return true
		}
	}
	return false
}

var manifestWaits = map[model.Kind][]string{
	model.Deployment: {`[{"rollout":true}]`}, model.StatefulSet: {`[{"rollout":true}]`}, model.DaemonSet: {`[{"rollout":true}]`},
	model.Job: {`[{"condition":[{"status":"True","type":"Complete"}]}]`, `[{"condition":{"status":"True","type":"Complete"}}]`},
}

// byAddress returns the blocks that may refer to a resource, and the locals. Outputs are read only once the deploy has ended.
func byAddress(blocks body) body {
	all := body{}
	for keyword, prefix := range map[string]string{"resource": "", "data": "data.", "ephemeral": "ephemeral."} {
		for blockType, byName := range object(blocks[keyword]) {
			for name, block := range object(byName) {
				if object(block) != nil {
					all[prefix+blockType+"."+name] = block
				}
			}
		}
	}
	for keyword, prefix := range map[string]string{"locals": "local.", "module": "module.", "provider": "provider."} {
		for name, block := range object(blocks[keyword]) {
			all[prefix+name] = block
		}
	}
	return all
}

// followersIn returns, by address, the blocks that name it themselves or through locals. Guards are left out, to be in force even if a rollout fails.
func followersIn(all body) map[string][]string {
	references, followers := &order.Graph{Block: func(address string) any { return all[address] }}, map[string][]string{}
	isLocal := func(address string) bool { return strings.HasPrefix(address, "local.") }
	for _, address := range slices.Sorted(maps.Keys(all)) {
		if isLocal(address) || strings.Contains(address, ".kubesynth_") {
			continue
		}
		for earlier := range graph.Reachable(references.MentionedBy(address), func(step string) []string {
			if !isLocal(step) {
				return nil
			}
			return references.MentionedBy(step)
		}) {
			if earlier != address {
				followers[earlier] = append(followers[earlier], address)
			}
		}
	}
	return followers
}

// decodeExactly rounds no number, for JSON that goes back to Terraform.
func decodeExactly(text []byte) (decoded body, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&decoded)
	return decoded, err
}

// object returns nil for any other value.
func object(value any) body {
	entries, _ := value.(body)
	return entries
}

// put sets a value under some keys.
func put(blocks body, value any, keys ...string) {
	for _, key := range keys[:len(keys)-1] {
		if object(blocks[key]) == nil {
			blocks[key] = body{}
		}
		blocks = object(blocks[key])
	}
	blocks[keys[len(keys)-1]] = value
}
