package updates

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// knownKey returns an object's key, if there is an object and all of its key is known.
func knownKey(o *model.Object) (key model.Key, known bool) {
	if o == nil {
		return key, false
	}
	return o.Key, o.Known()
}

// KeepsName reports whether Before and After certainly have one name.
func (c *Change) KeepsName() bool {
	before, _ := knownKey(c.Before)
	after, known := knownKey(c.After)
	return known && before == after
}

// Handovers maps each change that has an object after the apply to the one that destroys or forgets
// the same object under another address.
func (p *Plan) Handovers() map[*Change]*Change {
	leaving := map[model.Key][]*Change{}
	for _, c := range p.Changes {
		if id, known := knownKey(c.Before); known && (c.Destroys() || c.Action == Forget) && !c.IsPatch() && !c.KeepsName() {
			leaving[id] = append(leaving[id], c)
		}
	}
	handovers := map[*Change]*Change{}
	for _, c := range p.Changes {
		id, known := knownKey(c.After)
		if !known || c.IsPatch() {
			continue
		}
		for i, old := range leaving[id] {
			if (old.Address != c.Address || old.Action == Forget || old.Deposed) && p.inOneCluster(old, c) {
				handovers[c] = old
				leaving[id] = slices.Delete(leaving[id], i, i+1)
				break
			}
		}
	}
	return handovers
}

// inOneCluster reports whether a resource that gives up an object and one that has its namesake may mean the same one.
func (p *Plan) inOneCluster(old, now *Change) bool {
	arrives := now.Imported || now.Creates() && !now.KeepsName()
	switch {
	case old.UID != "" && now.UID != "" && now.KeepsName():
		return old.UID == now.UID
	case old.Provider != "":
		return old.Provider == now.Provider
	default:
		return arrives || len(p.Providers) <= 1
	}
}

// byDeploy starts the remedy for what only a plain apply gets wrong.
const byDeploy = "kubesynth deploy does this right. For any other apply, "

// AddressChanged is the name of the rule on an object that one resource gives up and another has.
const AddressChanged = "address-changed"

var addressChanged = newRule(AddressChanged, diag.Error,
	"No object is destroyed under one Terraform address while another creates, imports or keeps it.",
	func(r *run, c *Change) {
		switch old := r.handovers[c]; {
		case old == nil || old.Action == Forget || old.Deposed && c.Creates():
		case !c.Creates():
			r.report(fmt.Sprintf("%s is also at %s, which the plan destroys, so the apply deletes it", c.After.String(), old.Address),
				byDeploy+"have Terraform forget the old address. "+lines(forgetting(old)))
		case old.Action == Replace || c.Action == Replace:
			r.report(r.createdTwice(old, c), byDeploy+"give each of the list's objects an address of its own, as for_each over the names does, "+
				"and move it there from where it is now. "+lines(moving(old.Address, "NEW_ADDRESS")))
		case old.Resource == c.Resource:
			r.report(r.createdTwice(old, c), byDeploy+"move it. "+lines(moving(old.Address, c.Address)))
		default:
			r.report(r.createdTwice(old, c), byDeploy+"import it and forget the old address, since Terraform cannot move an object between types. "+
				lines(importing(c), forgetting(old)))
		}
	})

func (r *run) createdTwice(old, c *Change) string {
	message := fmt.Sprintf("%s is destroyed as %s and created as %s. The two race, so the apply loses the object or fails", c.After.String(), old.Address, c.Address)
	if old.Provider == "" && len(r.Providers) > 1 {
		message += ", unless they are in two clusters, which the plan does not say"
	}
	return message
}

// AlreadyExists is the name of the rule on what is created in vain.
const AlreadyExists = "already-exists"

var alreadyExists = newRule(AlreadyExists, diag.Error,
	"No object is created while it still exists, as under `create_before_destroy` or after a `removed` block with no `import`.",
	func(r *run, c *Change) {
		if !c.Creates() || c.Resource.Effect == fields.Adopts {
			return
		}
		if old := r.handovers[c]; old != nil && old.Action == Forget {
			r.report(fmt.Sprintf("%s stays in the cluster when %s is forgotten, so creating it fails", c.After.String(), old.Address),
				byDeploy+"import it. "+lines(importing(c)))
		} else if old != nil && old.Deposed {
			r.report(fmt.Sprintf("%s is left from a replacement of %s that did not finish, and is deleted only after the new one is created, which fails", c.After.String(), old.Address),
				"Apply once without this edit, so that the old one goes. Then make the edit again.")
		} else if c.CreatesFirst && c.KeepsName() && c.After.Kind.Name != "CertificateSigningRequest" {
			r.report(fmt.Sprintf("%s is replaced%s, and the new one is created while the old one has its name, which fails", c.After.String(), cause(c)),
				"Give the new one another name, or turn off create_before_destroy here and in what depends on it.")
		}
	})

// Taken returns the finding about a change that creates an object which the cluster already has.
func Taken(c *Change, remedy string) diag.Finding {
	finding := alreadyExists.Finding(c.After.String()+" is in the cluster, but not in this stack's state, so creating it fails", remedy)
	finding.Subject = c.Address
	return finding
}

// A fix is one step, in both languages.
type fix struct{ inGo, inTerraform string }

func lines(fixes ...fix) string {
	inGo, inTerraform := "In Go:", "Or in Terraform:"
	for _, f := range fixes {
		inGo += "\n  " + f.inGo
		inTerraform += "\n  " + strings.ReplaceAll(f.inTerraform, "\n", "\n  ")
	}
	return inGo + "\n" + inTerraform
}

// isConstruct reports whether an address can be that of a Go construct as a whole.
func isConstruct(address string) bool {
	return !strings.HasPrefix(address, "module.") && !strings.HasSuffix(address, "]")
}

func moving(from, to string) fix {
	block := fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}", from, to)
	if isConstruct(to) {
		return fix{fmt.Sprintf("resource.MoveFromId(jsii.String(%q))", from), block}
	}
	return fix{fmt.Sprintf(`stack.AddOverride(jsii.String("moved"), []map[string]any{{"from": %q, "to": %q}})`, from, to), block}
}

func importing(c *Change) fix {
	id := tokens.Literal(c.ImportID())
	block := fmt.Sprintf("import {\n  to = %s\n  id = %q\n}", c.Address, id)
	if isConstruct(c.Address) {
		return fix{fmt.Sprintf("resource.ImportFrom(jsii.String(%q), nil)", id), block}
	}
	return fix{fmt.Sprintf(`stack.AddOverride(jsii.String("import"), []map[string]any{{"to": %q, "id": %q}})`, c.Address, id), block}
}

func forgetting(c *Change) fix {
	if c.Provider != "" { // A removed block cannot name a resource that is still declared.
		command := shell.Join("terraform", "state", "rm", c.Address)
		return fix{"// First run: " + command, "# First run: " + command}
	}
	from := WithoutKeys(c.Address)
	return fix{
		fmt.Sprintf(`stack.AddOverride(jsii.String("removed"), []map[string]any{{"from": %q, "lifecycle": map[string]any{"destroy": false}}})`, from),
		fmt.Sprintf("removed {\n  from = %s\n  lifecycle { destroy = false }\n}", from),
	}
}

// ImportID returns the id under which the resource would adopt After, as a message may have it.
func (c *Change) ImportID() string {
	namespace, name := string(c.After.Namespace), string(c.After.Name)
	if c.After.Get("metadata.namespace").IsSensitive() {
		namespace = "NAMESPACE"
	}
	if c.After.Get("metadata.name").IsSensitive() {
		name = "NAME"
	}
	if !c.IsManifest() {
		return strings.TrimPrefix(namespace+"/"+name, "/")
	}
	if namespace != "" {
		namespace = ",namespace=" + namespace
	}
	return fmt.Sprintf("apiVersion=%s,kind=%s%s,name=%s", c.After.Get("apiVersion").Text(), c.After.Kind.Name, namespace, name)
}

var instanceKey = regexp.MustCompile(`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`)

// WithoutKeys returns the address of the block that declares an instance.
func WithoutKeys(address string) string { return instanceKey.ReplaceAllString(address, "") }
