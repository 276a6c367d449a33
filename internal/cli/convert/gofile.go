package convert

import (
	"fmt"
	"go/format"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kubesynth/kubesynth/internal/k8s/load/defaults"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/manifest"
)

const (
	module         = "github.com/kubesynth/kubesynth"
	tfPath         = module + "/tf"
	providerPath   = module + "/kubernetes/provider"
	jsiiPath       = "github.com/aws/jsii-runtime-go"
	constructsPath = "github.com/aws/constructs-go/constructs/v10"
	cdktfPath      = "github.com/hashicorp/terraform-cdk-go/cdktf"
)

// program has the shape of the one that kubesynth init writes, so that its docs and tests fit both.
const program = `
func main() {
	tf.Main(declare)
}

func declare(app cdktf.App) {
	stack := cdktf.NewTerraformStack(app, jsii.String("main"))
	// With no settings, the provider reads the file that KUBE_CONFIG_PATH names.
	provider.NewKubernetesProvider(stack, jsii.String("kubernetes"), &provider.KubernetesProviderConfig{})
	addResources(stack)
}
`

// A goFile gathers the imports of the code that it writes.
type goFile struct {
	imports   map[string]bool
	variables map[*manifest.Object]string
}

// Go returns a formatted Go file. In package main it is a program that synthesizes one stack; in
// any other it holds only the function AddResources.
func Go(set *manifest.Set, packageName string) ([]byte, error) {
	file := &goFile{imports: map[string]bool{constructsPath: true}, variables: variables(set)}
	if len(set.Objects) > 0 || packageName == "main" {
		file.imports[jsiiPath] = true
	}
	statements := make([]string, len(set.Objects))
	for i, o := range set.Objects {
		statements[i] = file.resource(o)
	}

	functions := "\n// AddResources adds the Kubernetes objects to a stack that has a Kubernetes provider.\nfunc AddResources"
	if packageName == "main" {
		functions = program + "\nfunc addResources"
		for _, needed := range []string{cdktfPath, providerPath, tfPath} {
			file.imports[needed] = true
		}
	}
	return format.Source(fmt.Appendf(nil, "package %s\n\nimport (\n%s)\n%s(scope constructs.Construct) {\n%s}\n",
		packageName, file.importGroups(), functions, strings.Join(statements, "\n")))
}

// importGroups puts the standard library first and kubesynth last.
func (f *goFile) importGroups() string {
	var groups [3]string
	for _, imported := range slices.Sorted(maps.Keys(f.imports)) {
		group := 1
		if !strings.Contains(imported, ".") {
			group = 0
		} else if strings.HasPrefix(imported, module) {
			group = 2
		}
		groups[group] += strconv.Quote(imported) + "\n"
	}
	return strings.Join(groups[:], "\n")
}

// qualified imports a package and returns how to write one of its names.
func (f *goFile) qualified(importPath, name string) string {
	f.imports[importPath] = true
	return path.Base(importPath) + "." + name
}

func (f *goFile) resource(o *manifest.Object) string {
	config := reflect.ValueOf(defaults.Written(o.Config)).Elem()
	members := append(f.members(config), f.lifecycle(o)...)
	if len(o.DependsOn) > 0 {
		names := make([]string, len(o.DependsOn))
		for i, dependency := range o.DependsOn {
			names[i] = f.variables[dependency]
		}
		members = append(members, "DependsOn: &[]"+f.qualified(cdktfPath, "ITerraformDependable")+enclose("{", names, "}"))
	}

	constructor := f.qualified(config.Type().PkgPath(), "New"+strings.TrimSuffix(config.Type().Name(), "Config"))
	statement := fmt.Sprintf("%s(scope, jsii.String(%q), &%s%s)\n", constructor, o.ID, f.typeName(config.Type()), stacked("{", members, "}"))
	variable, named := f.variables[o]
	if named {
		statement = variable + " := " + statement
	}
	if types := o.FormerTypes; len(types) > 0 {
		statement += fmt.Sprintf("%s(%s, \"%s\")\n", f.qualified(tfPath, "FormerTypes"), variable, strings.Join(types, `", "`))
	}
	if o.ImportID != "" {
		statement += fmt.Sprintf("%s.ImportFrom(%s, nil)\n", variable, f.text(tokens.Literal(o.ImportID)))
	}
	return statement
}

// variables names each resource that the code refers to again, as in webServiceAccount. The
// capital letter of the kind keeps these apart from keywords, packages, main and declare.
func variables(set *manifest.Set) map[*manifest.Object]string {
	names := map[*manifest.Object]string{}
	taken := map[string]int{"addResources": 1}
	name := func(o *manifest.Object) {
		if names[o] != "" {
			return
		}
		base := camelCase(o.Name + " " + o.Kind)
		if !unicode.IsLetter(rune(base[0])) || base == strings.ToLower(base) {
			base = camelCase(strings.ToLower(o.Kind) + " Named " + o.Name)
		}
		candidate := base
		for taken[candidate] > 0 {
			taken[base]++
			candidate = base + strconv.Itoa(taken[base])
		}
		names[o], taken[candidate] = candidate, 1
	}
	for _, o := range set.Objects {
		for _, dependency := range o.DependsOn {
			name(dependency)
		}
		if o.ImportID != "" || len(o.FormerTypes) > 0 {
			name(o)
		}
	}
	return names
}

func camelCase(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	words[0] = strings.ToLower(words[0])
	return strings.Join(words, "")
}
