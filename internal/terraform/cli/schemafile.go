package cli

import (
	"encoding/json"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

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
