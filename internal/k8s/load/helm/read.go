package helm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/load/standin"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// useRelease ends the message about what only Helm itself gets right.
const useRelease = "let Helm install the chart, with manifest.NewRelease"

// An Input is a chart whose objects Terraform is to own.
type Input struct {
	Render
	release  *object.Release
	standIns *standin.Set
	// keys are those of the values that are references.
	keys []string
}

// NewInput gives each reference among the values a stand-in.
func NewInput(r Render, release *object.Release, given map[string]any, standIns *standin.Set) (*Input, error) {
	plain, references, err := Separate(given)
	in := &Input{Render: r, release: release, standIns: standIns}
	in.Values = in.Values.With(plain)
	for _, reference := range references {
		value, err := reference.withStandIns(standIns)
		if err != nil {
			return nil, err
		}
		in.Values, in.keys = in.Values.With(reference.Nested(value)), append(in.keys, reference.Path.Last())
	}
	return in, err
}

// Definitions returns the chart's objects, if some of them may define a kind.
func (in *Input) Definitions() (objects []*object.Object) {
	if in.templates.mayDefine {
		first, _, _ := in.offline(asGiven) // Read says what is wrong.
		objects, _ = in.objectsIn(first)
	}
	return objects
}

// AsksAPIs reports whether the chart's objects may depend on the kinds that a cluster has.
func (in *Input) AsksAPIs() bool { return in.templates.have(asksAPIs) }

// Read returns the objects, and the faults and notices about them. An error means that there is nothing to read.
func (in *Input) Read() (objects []*object.Object, findings []diag.Finding, err error) {
	first, said, err := in.offline(asGiven)
	if err != nil {
		return nil, nil, err
	}
	began := time.Now()
	objects, faults := in.objectsIn(first)
	if faults = append(faults, refuseHooks(objects)...); faults != nil {
		return objects, faults, nil
	}
	unstable, err := in.unstable(first, began)
	if err != nil {
		return nil, nil, err
	}
	for _, o := range objects {
		o.Unstable = unstable[documentOf(o)]
	}
	if faults = in.refuseHistory(first, objects, unstable); faults == nil && !in.standIns.Empty() {
		faults, err = in.refuseComputing(first, objects, unstable)
	}
	for _, o := range objects {
		if o.Unstable == nil && o.Kind() == model.Secret && in.templates.reach(o.Position.File, looksUp) {
			said = append(said, o.Finding(diag.Notice, "", "its template may look in the cluster, where it finds nothing from here; if it should, "+useRelease))
		} else if o.Unstable == nil && looksUp.MatchString(in.templates.actions[o.Position.File]) {
			said = append(said, o.Finding(diag.Warning, "", "its template looks in the cluster, where it finds nothing from here; if it should, "+useRelease))
		}
	}
	return objects, append(faults, said...), err
}

// objectsIn takes, as Helm does, only the first of the definitions that several charts have in their folder.
func (in *Input) objectsIn(rendered output) (objects []*object.Object, faults []diag.Finding) {
	defined := map[model.Key]bool{}
	for _, t := range rendered {
		read, found := object.ReadRelease(in.release, t.name, strings.NewReader(t.text))
		for _, o := range read {
			if !defined[o.Key()] || !isDefinitionsFolder(t.name) {
				objects = append(objects, o)
			}
			defined[o.Key()] = isDefinitionsFolder(t.name)
		}
		lines := strings.Split(t.text, "\n")
		for _, fault := range found {
			line := lines[min(cmp.Or(fault.Position.Line, 1), len(lines))-1]
			if standIn := in.standIns.In(line); standIn != nil {
				fault.Remedy = standIn.Source + " is a reference, so give one of that type, such as a variable's NumberValue, or a plain value"
			} else if fault.Path == "apiVersion" && in.templates.reach(t.name, asksAPIs) {
				fault.Remedy = "the chart has asked whether the cluster serves that version, and without a cluster Helm says yes; " + useRelease
			}
			faults = append(faults, fault)
		}
	}
	return objects, faults
}

// refuseHistory returns a fault for each object that Helm would render otherwise for an upgrade.
func (in *Input) refuseHistory(first output, objects []*object.Object, unstable differences) (faults []diag.Finding) {
	const message = "the chart renders it otherwise for an upgrade, which Terraform cannot tell from an install; " + useRelease
	for _, o := range objects {
		if !o.Hook().LeftOut() && !createdOnce(o) && in.templates.reach(o.Position.File, asksRevision) {
			faults = append(faults, o.Finding(diag.Error, "", "its template reads .Release.Revision, which is always 1 here; "+useRelease))
		}
	}
	if faults != nil || !in.templates.have(asksUpgrade) {
		return faults
	}
	upgrade, _, err := in.offline(asGiven, "--is-upgrade")
	if err != nil && len(unstable) > 0 { // It asks for the password that it has made up, and that is reported.
		return nil
	} else if err != nil {
		return []diag.Finding{{Position: diag.Position{File: in.Ref}, Message: fmt.Sprintf("the chart takes these values only for an install; %s. For an upgrade, %v", useRelease, err)}}
	}
	return differencesOf(first.documents(asGiven), upgrade.documents(asGiven)).without(unstable).refuse(objects, message)
}

// refuseComputing returns a fault for each field that depends on a reference without just holding it.
func (in *Input) refuseComputing(first output, objects []*object.Object, unstable differences) ([]diag.Finding, error) {
	message := "the template computes it from a reference (" + in.standIns.Sources() + "), whose value Helm does not have, as b64enc, trunc, sha256sum or a condition does; " +
		"give a plain value, set the field on the loaded config, or " + useRelease
	try := func(rewrite func(string) string) ([]diag.Finding, error) {
		probed, _, err := in.offline(rewrite)
		if err != nil {
			return nil, err
		}
		return differencesOf(first.documents(rewrite), probed.documents(asGiven)).without(unstable).refuse(objects, message), nil
	}
	faults, err := try(in.standIns.WithProbes)
	if err != nil {
		return nil, errors.Join(errors.New("the chart does not take every value that its references may have; give plain values, or "+useRelease), err)
	}
	if faults != nil {
		return faults, nil
	}
	for _, standIn := range unused(first, in.standIns) {
		faults = append(faults, diag.Finding{Position: diag.Position{File: in.Ref}, Message: standIn.Source +
			" is a reference that reaches no object as it is: the chart ignores it, tests it or computes from it; check its name, give a plain value, or " + useRelease})
	}
	for _, literal := range slices.DeleteFunc(in.templates.comparedWith(in.keys), changesType) {
		rewrite := func(text string) string { return in.standIns.With(literal, text) }
		if faults == nil && slices.ContainsFunc(in.Values.Documents, func(text string) bool { return rewrite(text) != text }) {
			faults, _ = try(rewrite) // A chart that fails at one value says so to whoever gives it that.
		}
	}
	return faults, nil
}

// changesType reports whether YAML would spell a word otherwise once it has read it without quotes.
func changesType(word string) bool {
	return slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "null"}, strings.ToLower(word)) ||
		word[0] < 'A' && strings.Trim(word, "0123456789") != "" || strings.HasSuffix(word, ":") || word == "True" || word == "False"
}
