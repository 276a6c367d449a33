package main

import (
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
)

// catalog returns the tables of package catalog.
func catalog(schema *tfjson.ProviderSchema) ([]byte, error) {
	var imports, tables strings.Builder
	table := func(name, doc, class, prefix string, schemas map[string]*tfjson.Schema) {
		fmt.Fprintf(&tables, "\n// %s holds every %s by its Terraform type.\nvar %[1]s = map[string]Entry[cdktf.%[3]s]{\n", name, doc, class)
		for _, typeName := range slices.Sorted(maps.Keys(schemas)) {
			goName := gonames.Exported(strings.TrimPrefix(prefix+typeName, "kubernetes_"))
			pkg := strings.ToLower(goName)
			fmt.Fprintf(&imports, "%q\n", module+"/"+folderOf(pkg))
			fmt.Fprintf(&tables, "%q: entry[cdktf.%s](%s.New%s),\n", typeName, class, pkg, goName)
		}
		tables.WriteString("}\n")
	}
	table("Resources", "resource", "TerraformResource", "", schema.ResourceSchemas)
	table("DataSources", "data source", "TerraformDataSource", "data_", schema.DataSourceSchemas)
	return format.Source(fmt.Appendf(nil, "%s\n\npackage catalog\n\nimport (\n%q\n%s)\n%s",
		strings.TrimSpace(outdir.Header(owner)), "github.com/hashicorp/terraform-cdk-go/cdktf", &imports, &tables))
}
