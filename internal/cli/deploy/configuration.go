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
	"sync"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/base/graph"
	"github.com/kubesynth/kubesynth/internal/cli/releases"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/guard/lastapply"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

type body = map[string]any

// A configuration is a stack as it was synthesized.
type configuration struct {
	text   []byte
	blocks body

	mutex      sync.Mutex
	references *order.Graph
	// added has, by block, what the deploy has it come after.
	added map[string][]string
}

func readConfiguration(entry *stacks.Entry) (c *configuration, err error) {
	if filepath.Ext(entry.File) == ".tf" {
		return nil, fmt.Errorf("the stack %s is synthesized as HCL, and only JSON can be deployed; leave out --skip-synth", entry.ID)
	}
	c = &configuration{added: map[string][]string{}}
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

// hasLocalState reports whether the state is a file.
func (c *configuration) hasLocalState() bool {
	return synthesized.Dig(c.blocks, "terraform", "backend", "local") != nil
}

// edits say how a deploy's plan differs from one of the stack as it is.
type edits struct {
	// keepWaits leaves all waiting and all writing to the provider.
	keepWaits, destroy bool
	// withoutBackend is for a draft of a state that is no file.
	withoutBackend bool
	// replace says, by address, why something is made anew. It may say nothing.
	replace map[string]string
	// lifted has the addresses of what holds no data after all.
	lifted []string
	// held has the resources that are as they should be, whatever the provider thinks.
	held map[string]hold
	// only has the releases to which the plan is limited, since they define kinds of the rest. imports has those that exist already.
	only    []string
	imports []*releases.Release
	// helmAliases are those of the providers whose last release has left the program.
	helmAliases []string
}

// A hold keeps the provider from a resource. It takes a manifest's changes from the cluster as well as from the configuration,
// so there it has the fields to leave alone.
type hold struct {
	ignored  any
	computed []string
}

func newEdits() edits { return edits{replace: map[string]string{}, held: map[string]hold{}} }

// A standIn is the configuration that a deploy plans.
type standIn struct {
	text []byte
	// takenOver has each resource that the provider no longer waits for, and gates counts those that something comes after.
	takenOver map[string]bool
	gates     int
	// writes is set if it leaves to the deploy an update that the provider would make a replacement.
	writes bool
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
	addReleaseBlocks(blocks, e)
	for _, address := range e.lifted {
		guard.Lift(blocks, address)
	}
	for resourceType, byName := range object(blocks["resource"]) {
		for name, block := range object(byName) {
			if fields.ResourceOf(resourceType) != nil && object(block) != nil && !e.keepWaits {
				s.takeOverWrites(object(block), name, e.held[resourceType+"."+name])
			}
		}
	}
	for _, setting := range []string{"backend", "cloud", "encryption"} {
		if e.withoutBackend {
			delete(object(blocks["terraform"]), setting)
		}
	}
	s.text, _ = json.MarshalIndent(blocks, "", " ") // An error is told by the line that it quotes.
	return s
}

// takeOverWrites takes out of a resource what only makes up for the provider's updates, and puts in its hold.
func (s *standIn) takeOverWrites(block body, id string, h hold) {
	lifecycle := object(synthesized.FirstBlock(block["lifecycle"]))
	without := func(argument string, goes func(string) bool) {
		if entries, isList := lifecycle[argument].([]any); isList {
			lifecycle[argument] = slices.DeleteFunc(slices.Clone(entries), func(entry any) bool { return goes(fmt.Sprint(entry)) })
			s.writes = s.writes || len(lifecycle[argument].([]any)) < len(entries)
		}
	}
	without("replace_triggered_by", func(trigger string) bool { return lastapply.IsWorkaround(trigger, id) })
	without("ignore_changes", func(path string) bool {
		return path == "manifest.apiVersion" || path == "computed_fields" && h.computed != nil
	})
	if h.computed != nil {
		block["computed_fields"] = h.computed
	}
	if h.ignored != nil && lifecycle == nil {
		block["lifecycle"] = body{"ignore_changes": h.ignored}
	} else if h.ignored != nil {
		lifecycle["ignore_changes"] = h.ignored
	}
}

// upstreamOf returns all that a resource comes after, as [blockOf] names it.
func (c *configuration) upstreamOf(address string) map[string]bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.references == nil {
		all := byAddress(c.blocks)
		c.references = &order.Graph{Block: func(address string) any { return all[address] }}
	}
	earlier := func(block string) []string { return slices.Concat(c.references.MentionedBy(block), c.added[block]) }
	upstream := graph.Reachable(earlier(blockOf(address)), earlier)
	delete(upstream, blockOf(address))
	return upstream
}

// follow has the deploy's writes to one resource wait for another, and reports whether nothing leads back.
func (c *configuration) follow(address, earlier string) bool {
	if blockOf(address) == blockOf(earlier) || c.upstreamOf(earlier)[blockOf(address)] {
		return false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.added[blockOf(address)] = append(c.added[blockOf(address)], blockOf(earlier))
	return true
}

// blockOf returns the address of the root module's block that declares an instance: a resource, or a module.
func blockOf(address string) string {
	names := strings.SplitN(updates.WithoutKeys(address), ".", 3)
	return strings.Join(names[:min(len(names), 2)], ".")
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
