// Regenerate rebuilds the committed Kubernetes packages from the real provider. It runs from the module's root.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/kube"
	"github.com/kubesynth/kubesynth/internal/outdir"
	"github.com/kubesynth/kubesynth/internal/terraformcli"
)

const module = "github.com/kubesynth/kubesynth"

var owner = outdir.ProviderOwner(kube.Source)

func main() {
	log.SetFlags(0)
	schema, _, err := terraformcli.ProviderSchema(context.Background(), kube.Source, kube.Version)
	if err != nil {
		log.Fatal(err)
	}
	files, err := generate(schema)
	if err == nil {
		err = outdir.Write(".", files, owner)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Generated %d files from %s %s.\n", len(files), kube.Source, kube.Version)
}

func generate(schema *tfjson.ProviderSchema) (generator.Files, error) {
	profile := kube.Profile(kube.Source)
	profile.Folder = folderOf
	files, err := generator.Provider(schema, generator.ProviderOptions{Source: kube.Source, Version: kube.Version, ImportPath: module, Profile: profile})
	if err != nil {
		return nil, err
	}
	files["internal/catalog/catalog.gen.go"], err = catalog(schema)
	return files, err
}

func folderOf(packageName string) string {
	if slices.Contains([]string{"cronjobv1", "clusterrole", "podspec", "volume"}, packageName) {
		return packageName
	}
	return "kubernetes/" + packageName
}
