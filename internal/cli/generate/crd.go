package generate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/k8s/custom"
	"github.com/kubesynth/kubesynth/internal/k8s/load/customtypes"
)

// CRDs asks for the packages of some CustomResourceDefinitions.
type CRDs struct {
	// Paths are files and folders, and "-" for Stdin.
	Paths []string
	Stdin io.Reader
	// Only holds kinds, groups or names of definitions. Empty, it selects all.
	Only []string
	Out  string
}

func (c CRDs) generate(_ context.Context, progress func(string)) (*output, error) {
	to, err := locate(c.Out)
	if err != nil {
		return nil, err
	}
	written, err := readDefinitions(c.Paths, c.Stdin)
	if err != nil {
		return nil, err
	}
	if written, err = selectDefinitions(written, c.Only); err != nil {
		return nil, err
	}
	definitions, err := checkDefinitions(written)
	if err != nil {
		return nil, err
	}
	origin := fmt.Sprintf("%d %s", len(definitions), customtypes.Owner)
	progress("Generating " + origin)
	files, notes, err := customtypes.Generate(definitions)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no definition has a version that is served, so there is nothing to generate", written[0].position(nil).File)
	}
	return &output{Folder: outdir.Folder{Dir: c.Out, Owner: customtypes.Owner, Files: files}, origin: origin, notes: notes, notice: to.notice}, nil
}

func selectDefinitions(all []*writtenDefinition, only []string) ([]*writtenDefinition, error) {
	if len(only) == 0 {
		return all, nil
	}
	var known []string
	for _, w := range all {
		known = append(known, w.selectors()...)
	}
	for _, name := range only {
		if slices.Contains(known, name) {
			continue
		}
		remedy := "give a kind, a group, KIND.GROUP or a definition's name"
		if near := diag.Nearest(name, known); near != "" {
			remedy = fmt.Sprintf("did you mean %q?", near)
		}
		return nil, fmt.Errorf("the input has no definition for %q; %s", name, remedy)
	}
	return slices.DeleteFunc(all, func(w *writtenDefinition) bool {
		return !slices.ContainsFunc(w.selectors(), func(name string) bool { return slices.Contains(only, name) })
	}), nil
}

// checkDefinitions returns each definition once, or all that the API server would refuse in them.
func checkDefinitions(written []*writtenDefinition) (definitions []*custom.Definition, _ error) {
	read, faults := make([]*custom.Definition, len(written)), make([][]custom.Finding, len(written))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, w := range written {
		group.Go(func() error {
			read[i], faults[i] = custom.ReadDefinition(w.manifest)
			return nil
		})
	}
	_ = group.Wait()

	var errs []error
	first := map[string]int{}
	for i, w := range written {
		for _, fault := range faults[i] {
			fault.Subject, fault.Position = strings.TrimSpace(definitionKind+" "+w.name()), w.position(fault.At)
			errs = append(errs, errors.New(fault.String()))
		}
		if read[i] == nil {
			continue
		}
		earlier, repeated := first[w.name()]
		if !repeated {
			earlier, repeated = first[w.groupKind()]
		}
		if !repeated {
			first[w.name()], first[w.groupKind()], definitions = i, i, append(definitions, read[i])
		} else if !reflect.DeepEqual(read[earlier].Spec, read[i].Spec) {
			errs = append(errs, fmt.Errorf("%v: %s is defined otherwise at %v; remove one of them", w.position(nil), w.groupKind(), written[earlier].position(nil)))
		}
	}
	return definitions, errors.Join(errs...)
}
