package lastapply

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// PullsThrough is a setting: the addresses of a workload, and of the account whose pull secrets its pods are to follow.
type PullsThrough struct{ Workload, Account string }

// firstPullSecrets has the ones that each workload had at its first apply. The pods' digest says only whether they
// differ from those, so a stack that gains this restarts nothing.
const firstPullSecrets = synthesized.GuardPrefix + "first_pull_secrets"

func addPullSecrets(stack *synthesized.Stack, settings inspect.Settings, guards *inspect.Guards) {
	first := body{}
	blockAt := func(address string) block {
		its, _ := stack.Block(address).(body)
		return block{body: its, address: address}
	}
	pulls := map[string]string{}
	for _, setting := range settings {
		if p, ok := setting.Value.(PullsThrough); ok {
			pulls[p.Workload] = p.Account
		}
	}
	for _, workload := range slices.Sorted(maps.Keys(pulls)) {
		var names []string
		for _, secret := range blockAt(pulls[workload]).blocksIn("image_pull_secret") {
			names = append(names, fmt.Sprint(stack.Resolve(secret.body["name"])))
		}
		for _, metadata := range blockAt(workload).blocksIn("spec", "template", "metadata") {
			annotations, isMap := metadata.body["annotations"].(body)
			if !isMap && metadata.body["annotations"] != nil {
				continue
			}
			now := fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, names)))
			differs := fmt.Sprintf("%s[%q].input != %q", firstPullSecrets, workload, now)
			digest := fmt.Sprintf("${%s ? %q : null}", differs, now)
			if own, isText := annotations[fields.DataDigest].(string); isText {
				digest = fmt.Sprintf(`%s${%s ? %q : ""}`, own, differs, now)
			}
			first[workload] = now
			metadata.inner(annotations, "annotations").set(guards, fields.DataDigest, digest)
		}
	}
	if len(first) > 0 {
		guards.Resources[firstPullSecrets] = body{"for_each": first, "input": "${each.value}", "lifecycle": body{"ignore_changes": []string{"input"}}}
	}
}
