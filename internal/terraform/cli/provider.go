package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

// ProviderSchema installs a provider in a temporary folder, and returns its
// schema and the version that was chosen. The source is written as in
// required_providers. The version is a constraint, or empty for the newest.
func ProviderSchema(ctx context.Context, source, version string) (schema *tfjson.ProviderSchema, resolvedVersion string, err error) {
	requirement := map[string]string{"source": source}
	if version != "" {
		requirement["version"] = version
	}
	config := map[string]any{"terraform": map[string]any{"required_providers": map[string]any{"wanted": requirement}}}

	err = inWorkspace(config, func(terraform *tfexec.Terraform) error {
		if err := terraform.Init(ctx, tfexec.Backend(false)); err != nil {
			return failure(terraform, strings.TrimSpace("install provider "+source+" "+version), err)
		}
		schemas, err := terraform.ProvidersSchema(ctx)
		if err != nil {
			return failure(terraform, "read the schema of "+source, err)
		}
		address, err := findProvider(schemas, source)
		if err != nil {
			return err
		}
		_, selected, err := terraform.Version(ctx, true)
		if err != nil {
			return failure(terraform, "report the version of "+source, err)
		}
		schema = schemas.Schemas[address]
		if chosen := selected[address]; chosen != nil {
			resolvedVersion = chosen.String()
		}
		return nil
	})
	return schema, resolvedVersion, err
}

// findProvider returns the full address that source stands for. A source
// without a host matches any, since Terraform and OpenTofu default to different ones.
func findProvider(schemas *tfjson.ProviderSchemas, source string) (string, error) {
	suffix := "/" + strings.ToLower(source)
	if !strings.Contains(source, "/") {
		suffix = "/hashicorp" + suffix
	}
	addresses := slices.Sorted(maps.Keys(schemas.Schemas))
	var matches []string
	for _, address := range addresses {
		if strings.HasSuffix("/"+strings.ToLower(address), suffix) && schemas.Schemas[address] != nil {
			matches = append(matches, address)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return "", fmt.Errorf("%s could be %s: give the source with its host", source, strings.Join(matches, " or "))
	case len(addresses) == 0:
		return "", fmt.Errorf("no schema for %s, nor for any other provider", source)
	}
	return "", fmt.Errorf("no schema for %s, only for %s", source, strings.Join(addresses, ", "))
}

// maxSchemaMiB is far above the largest public providers: hashicorp/google takes 9 MiB.
const maxSchemaMiB = 256

// ReadSchemaFile returns source's schema from a file that holds the output of
// "terraform providers schema -json".
func ReadSchemaFile(path, source string) (*tfjson.ProviderSchema, error) {
	text, err := files.Read(path, maxSchemaMiB)
	if err != nil {
		return nil, err
	}
	schemas, err := decodeSchemas(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not a whole provider schema: %w. Write it with 'terraform providers schema -json'", path, err)
	}
	address, err := findProvider(schemas, source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return schemas.Schemas[address], nil
}

func decodeSchemas(text []byte) (schemas *tfjson.ProviderSchemas, err error) {
	// cty panics on some malformed types.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("invalid type: %v", cause)
		}
	}()
	schemas = new(tfjson.ProviderSchemas)
	return schemas, json.Unmarshal(text, schemas)
}
