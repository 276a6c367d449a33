package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// A judge weighs a server's answers. The server sees each object alone, in the cluster as it is now,
// and so may refuse what the rest of the plan makes right.
type judge struct {
	mask      *strings.Replacer
	handovers map[*updates.Change]*updates.Change
	created   map[model.Identity]bool
	// altered has each kind, by namespace and without a name, of which the plan changes or deletes an object.
	// freed has the namespaces, without a kind, in which it deletes anything.
	altered, freed map[model.Key]bool
	// redefined has the kinds whose CRD the plan creates or changes.
	redefined map[model.Kind]bool
}

func newJudge(planned *plan.Plan) *judge {
	j := &judge{
		mask: planned.Mask(), handovers: planned.Handovers(), created: map[model.Identity]bool{}, altered: map[model.Key]bool{}, freed: map[model.Key]bool{},
		redefined: map[model.Kind]bool{},
	}
	for _, c := range planned.Changes {
		o := c.Object()
		if c.Action == updates.Create && j.handovers[c] == nil && !c.IsPatch() {
			j.created[o.Identity()] = true
		}
		if c.Destroys() {
			j.freed[model.Key{Namespace: c.Before.Namespace}] = true
		}
		switch {
		case c.Action == updates.Keep || c.Action == updates.Forget:
		case o.Kind == model.Definition:
			j.redefined[model.Kind{Group: o.Get("spec.group").Text(), Name: o.Get("spec.names.kind").Text()}] = true
		case o.Kind == model.Namespace && c.Action != updates.Create:
			j.altered[model.Key{Kind: o.Kind, Namespace: o.Name}] = true
		case c.Action != updates.Create || o.Kind == model.LimitRange:
			j.altered[model.Key{Kind: o.Kind, Namespace: o.Namespace}] = true
		}
	}
	return j
}

var missing = regexp.MustCompile(`not found|was found`)

// weigh returns an error only if the server gave no answer.
func (j *judge) weigh(t *trial, warnings []string, refusal error) error {
	add := func(severity diag.Severity, rule, message, remedy string) {
		// What follows the first line is a dump of the object.
		message, _, _ = strings.Cut(j.mask.Replace(message), "\n")
		t.findings = append(t.findings, diag.Finding{Severity: severity, Rule: rule, Subject: t.Address, Message: message, Remedy: remedy})
	}
	for _, warning := range warnings {
		add(diag.Warning, updates.ServerWarning.Name, "The API server warns: "+warning, "")
	}
	if refusal == nil {
		return nil
	}
	if !cluster.IsAnswer(refusal) {
		return refusal
	}
	said := refusal.Error()
	// The server looks for a namesake last, and the old object also holds its addresses and ports.
	takesOver := t.Action == updates.Replace && t.Before.Name == t.After.Name || j.handovers[t.Change] != nil
	switch refuses := "The API server refuses a dry run: " + said; {
	case takesOver && (apierrors.IsAlreadyExists(refusal) || strings.Contains(said, "already allocated")):
	case missing.MatchString(said) && j.namesNewObject(t.Change, said):
		t.skipped = "it needs an object that the plan creates"
	case apierrors.IsAlreadyExists(refusal):
		add(diag.Error, updates.ServerRefused.Name, refuses, fmt.Sprintf("Import it with the id %q, or give it another name.", t.ImportID()))
	case j.mayMend(t.After, said) != "":
		add(diag.Warning, updates.ServerRefused.Name, refuses, "The same plan "+j.mayMend(t.After, said)+", which may mend that if it comes first.")
	default:
		add(diag.Error, updates.ServerRefused.Name, refuses, "")
	}
	return nil
}

func (j *judge) namesNewObject(c *updates.Change, said string) bool {
	return slices.ContainsFunc(c.After.Links, func(link *model.Link) bool {
		o := link.Target
		return o != nil && j.created[model.Identity{Cluster: c.Object().Cluster, Key: o.Key}] && strings.Contains(said, string(o.Name))
	})
}

// mayMend says what else the plan does that bears on a refusal, or "".
func (j *judge) mayMend(o *model.Object, said string) string {
	alters := func(kind model.Kind, namespace model.Name) bool {
		return j.altered[model.Key{Kind: kind, Namespace: namespace}]
	}
	altersAdmission := func(kinds ...string) bool {
		return alters(model.Namespace, o.Namespace) || slices.ContainsFunc(kinds, func(name string) bool {
			return alters(model.Kind{Group: "admissionregistration.k8s.io", Name: name}, "")
		})
	}
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(said, word) })
	}
	switch {
	case says("exceeded quota", "failed quota") && (alters(model.Quota, o.Namespace) || alters(model.LimitRange, o.Namespace)):
		return "changes a quota or a LimitRange"
	case says("exceeded quota") && j.freed[model.Key{Namespace: o.Namespace}], says("already allocated") && len(j.freed) > 0:
		return "deletes objects"
	case says("usage per", "ratio per") && alters(model.LimitRange, o.Namespace):
		return "changes a LimitRange"
	case says("violates PodSecurity") && alters(model.Namespace, o.Namespace):
		return "changes the namespace"
	case says("ValidatingAdmissionPolicy") && altersAdmission("ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"),
		says("webhook") && altersAdmission("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"):
		return "changes what admits it"
	case says("support resize") && alters(model.StorageClass, ""):
		return "changes a StorageClass"
	case j.redefined[o.Kind]:
		return "changes its CustomResourceDefinition"
	}
	return ""
}

// Refusal returns what to report if the server has refused a dry run of a change. That is nothing if the rest of the plan makes it right.
func Refusal(planned *plan.Plan, c *updates.Change, refusal error) []diag.Finding {
	t := &trial{Change: c}
	_ = newJudge(planned).weigh(t, nil, refusal) // It is an answer.
	return t.findings
}
