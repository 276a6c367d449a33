package load

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// prebuilt matches the root of the prebuilt module. Its first versions were under hashicorp.
var prebuilt = regexp.MustCompile(`^github\.com/(?:cdktf|hashicorp)/cdktf-provider-kubernetes-go/kubernetes(?:/v\d+)?(?:/|$)`)

// bindings knows where a module takes the official Kubernetes bindings from.
type bindings struct {
	module *module
	// roots are the import paths of locally generated bindings, which need not be on disk.
	roots []string
	// folders hold bindings inside the module.
	folders []string
	// projects are the cdktf.json files that list the provider.
	projects []string
	// modules are replaced modules that hold these bindings and no other provider's.
	modules []string
}

func newBindings(m *module) *bindings {
	b := &bindings{module: m}
	for _, replaced := range m.original.Replace {
		if folder := replaced.New.Path; modfile.IsDirectoryPath(folder) {
			if !filepath.IsAbs(folder) {
				folder = filepath.Join(m.root, folder)
			}
			b.addReplacement(replaced.Old.Path, folder)
		}
	}
	return b
}

// addReplacement looks for bindings as deep in a module as cdktf get puts them.
func (b *bindings) addReplacement(modulePath, folder string) {
	ours, others := 0, 0
	for depth := range 5 {
		archives, _ := filepath.Glob(filepath.Join(folder, strings.Repeat("*/", depth), "jsii", "*.tgz"))
		for _, archive := range archives {
			if root := filepath.Dir(filepath.Dir(archive)); holdsBindings(root) {
				relative, _ := filepath.Rel(folder, root)
				b.roots = append(b.roots, path.Join(modulePath, filepath.ToSlash(relative)))
				ours++
			} else {
				others++
			}
		}
	}
	if ours > 0 && others == 0 {
		b.modules = append(b.modules, modulePath)
	}
}

func holdsBindings(folder string) bool {
	archives, _ := filepath.Glob(filepath.Join(folder, "jsii", "*kubernetes-*.tgz"))
	return len(archives) > 0 && filepath.Base(folder) == "kubernetes"
}

func (b *bindings) addFolder(folder string) {
	b.folders = append(b.folders, folder)
	b.roots = append(b.roots, b.module.importPath(folder))
}

// addProject notes where cdktf get would put the bindings, since that folder is seldom committed.
func (b *bindings) addProject(file string) error {
	settings, err := project.Read(file)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(settings.Providers, func(p project.Dependency) bool { return isKubernetesSource(p.Source) }) {
		return nil
	}
	b.projects = append(b.projects, file)
	for _, below := range []string{"hashicorp/kubernetes", "kubernetes"} {
		b.roots = append(b.roots, b.module.importPath(filepath.Join(filepath.Dir(file), settings.Output, below)))
	}
	return nil
}

// OfficialPackage returns an official import's package. It is "" for early versions, which had only one.
func (b *bindings) OfficialPackage(importPath string) (name string, official bool) {
	if root := prebuilt.FindString(importPath); root != "" {
		return importPath[len(root):], true
	}
	for _, root := range b.roots {
		if rest, ok := strings.CutPrefix(importPath+"/", root+"/"); ok {
			return strings.TrimSuffix(rest, "/"), true
		}
	}
	return "", false
}

func (b *bindings) isOfficial(importPath string) bool {
	_, official := b.OfficialPackage(importPath)
	return official
}

func (b *bindings) isModule(modulePath string) bool {
	return prebuilt.MatchString(modulePath) || slices.Contains(b.modules, modulePath)
}
