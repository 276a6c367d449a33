// Package render writes a stack as the Kubernetes YAML that the provider will send.
package render

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
)

// Run writes the objects of a source to stdout, and to stderr what the YAML cannot show.
// It masks secrets unless the source reveals them.
func Run(source stacks.Source, stdout, stderr io.Writer) error {
	app, err := stacks.Load(source)
	if err != nil {
		return err
	}
	declared, patches := model.Merge(sent.DeclareAll(app.Resources))
	objects := inApplyOrder(subset(declared, hasKind))

	var text bytes.Buffer
	var unknown, masked []*model.Declaration
	for _, d := range objects {
		document := &document{reveal: source.Reveal}
		if err := document.write(&text, d); err != nil {
			return fmt.Errorf("%s: %w", diag.Printable(d.Address), err)
		}
		if document.hasUnknown {
			unknown = append(unknown, d)
		}
		if document.hasMasked {
			masked = append(masked, d)
		}
	}
	if _, err := stdout.Write(text.Bytes()); err != nil {
		return err
	}

	forPlan := "; pass --plan FILE for what a plan knows"
	if source.Plan != "" {
		forPlan = "; even the plan lacks them"
	}
	notice := func(about []string, message string) {
		if len(about) > 0 {
			_, _ = fmt.Fprintf(stderr, "notice: %s: %s\n", some(about), message)
		}
	}
	notice(addresses(unknown), `values that only Terraform knows are marked "`+unknownMark+`)", so a server refuses the object`+forPlan)
	notice(addresses(subset(declared, func(d *model.Declaration) bool { return !hasKind(d) })), "left out, since apiVersion and kind are unknown"+forPlan)
	notice(addresses(subset(objects, func(d *model.Declaration) bool { return d.Repeated })), "shown once, whatever count or for_each says"+forPlan)
	notice(app.Modules, "the objects of modules are left out"+forPlan)
	notice(addresses(patches), "left out, since it changes an object that is not certainly one of these")
	notice(addresses(subset(objects, hasGeneratedName)), `the server chooses the name, so use "kubectl create" in place of "kubectl apply"`)
	notice(addresses(masked), "secret values are masked, so a server refuses the object; pass --show-secrets to see them")
	if len(objects) > 0 && objects[0].Cluster != objects[len(objects)-1].Cluster {
		_, _ = fmt.Fprintln(stderr, "notice: the objects are for several providers, which may be several clusters; each object's comment names its own")
	}
	if len(objects) == 0 {
		_, _ = fmt.Fprintln(stderr, "notice: there is no Kubernetes object to show")
	}
	return nil
}

func subset(all []*model.Declaration, keep func(*model.Declaration) bool) []*model.Declaration {
	return slices.DeleteFunc(slices.Clone(all), func(d *model.Declaration) bool { return !keep(d) })
}

func hasKind(d *model.Declaration) bool {
	return model.NewObject(d).Kind.Name != "" && !d.Body.Lookup("apiVersion").IsAbsent()
}

func hasGeneratedName(d *model.Declaration) bool {
	return d.Body.Get("metadata", "name").IsAbsent() && !d.Body.Get("metadata", "generateName").IsAbsent()
}

func addresses(declarations []*model.Declaration) (all []string) {
	for _, d := range declarations {
		all = append(all, d.Address)
	}
	return all
}

// some names the first few.
func some(names []string) string {
	const most = 3
	listed := diag.Printable(strings.Join(names[:min(len(names), most)], ", "))
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", listed, len(names)-most)
	}
	return listed
}
