package element

import (
	"regexp"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

var snakeCase = regexp.MustCompile(`^[a-z0-9]+(_[a-z0-9]+)*$`)

// protectKeys hides maps in tokens where cdktf would turn their keys to snake case, as it does
// throughout a provider block: AWS_PROFILE in an environment would become aws_profile.
func protectKeys(data any) any {
	switch data := data.(type) {
	case map[string]any:
		for key := range data {
			if !snakeCase.MatchString(key) {
				return *cdktf.Token_AsString(data, nil)
			}
		}
		for key, member := range data {
			data[key] = protectKeys(member)
		}
	case []any:
		for i, element := range data {
			data[i] = protectKeys(element)
		}
	}
	return data
}
