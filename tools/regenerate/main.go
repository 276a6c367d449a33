// Regenerate rebuilds the committed Kubernetes and Helm packages from the real providers. It runs from the module's root.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/k8s"
	"github.com/kubesynth/kubesynth/internal/k8s/model/release"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
)

const module = "github.com/kubesynth/kubesynth"

var owner = outdir.ProviderOwner(k8s.Source)

func main() {
	log.SetFlags(0)
	schema, _, err := cli.ProviderSchema(context.Background(), k8s.Source, k8s.Version)
	if err != nil {
		log.Fatal(err)
	}
	files, err := generate(schema)
	if err == nil {
		err = outdir.Write(outdir.Folder{Dir: ".", Owner: owner, Files: files})
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Generated %d files from %s %s.\n", len(files), k8s.Source, k8s.Version)

	if schema, _, err = cli.ProviderSchema(context.Background(), release.Source, release.Version); err == nil {
		files, err = generateHelm(schema)
	}
	if err == nil {
		err = outdir.Write(outdir.Folder{Dir: "helm", Owner: outdir.ProviderOwner(release.Source), Files: files})
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Generated %d files from %s %s.\n", len(files), release.Source, release.Version)
}

func generateHelm(schema *tfjson.ProviderSchema) (generator.Files, error) {
	return generator.Provider(schema, generator.ProviderOptions{Source: release.Source, Version: release.Version, ImportPath: module + "/helm", Only: []string{release.Type}})
}

func generate(schema *tfjson.ProviderSchema) (generator.Files, error) {
	profile := k8s.Profile(k8s.Source)
	profile.Folder = folderOf
	files, err := generator.Provider(schema, generator.ProviderOptions{Source: k8s.Source, Version: k8s.Version, ImportPath: module, Profile: profile})
	if err != nil {
		return nil, err
	}
	if files["internal/k8s/fields/table.gen.go"], err = fieldTable(schema); err != nil {
		return nil, err
	}
	files["internal/k8s/catalog/catalog.gen.go"], err = catalog(schema)
	return files, err
}

func folderOf(packageName string) string {
	if slices.Contains([]string{"cronjobv1", "clusterrole", "podspec", "volume"}, packageName) {
		return packageName
	}
	return "kubernetes/" + packageName
}
