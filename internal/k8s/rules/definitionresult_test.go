package rules_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

func TestADefinitionHasNoValueThatTheProviderCannotSend(t *testing.T) {
	for schema, want := range map[string]string{`{maximum: 1.0e+19}`: "64 bits", `{enum: [a, null]}`: "no null", `{default: {a: null}}`: "no null"} {
		config := manifestOf(t, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {versions: [{schema: {openAPIV3Schema: `+schema+`}}]}}`)
		assert.ErrorContains(t, config.Validate(), want)
	}
}

// Each field of the API's types is set to zero, and must get an error just if those types drop it.
func TestADefinitionIsRefusedForExactlyTheZerosThatDoNotComeBack(t *testing.T) {
	const version, schema = `{"versions": [%s]}`, `{"versions": [{"schema": {"openAPIV3Schema": {"properties": {"default": {"items": %s}}}}}]}`
	for apiType, frame := range map[reflect.Type]string{
		reflect.TypeFor[apiextensionsv1.CustomResourceDefinitionSpec]():    `%s`,
		reflect.TypeFor[apiextensionsv1.CustomResourceDefinitionNames]():   `{"names": %s}`,
		reflect.TypeFor[apiextensionsv1.CustomResourceDefinitionVersion](): version,
		reflect.TypeFor[apiextensionsv1.CustomResourceColumnDefinition]():  fmt.Sprintf(version, `{"additionalPrinterColumns": [%s]}`),
		reflect.TypeFor[apiextensionsv1.CustomResourceSubresourceScale]():  fmt.Sprintf(version, `{"subresources": {"scale": %s}}`),
		reflect.TypeFor[apiextensionsv1.WebhookClientConfig]():             `{"conversion": {"webhook": {"clientConfig": %s}}}`,
		reflect.TypeFor[apiextensionsv1.ServiceReference]():                `{"conversion": {"webhook": {"clientConfig": {"service": %s}}}}`,
		reflect.TypeFor[apiextensionsv1.JSONSchemaProps]():                 schema,
		reflect.TypeFor[apiextensionsv1.ValidationRule]():                  fmt.Sprintf(schema, `{"x-kubernetes-validations": [%s]}`),
	} {
		for field := range apiType.Fields() {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			required, neverEmpty := options != "omitempty", name == "url" // The server refuses their zero.
			if required && field.Type.Kind() != reflect.Bool || neverEmpty {
				continue
			}
			for _, zero := range []string{`false`, `0`, `""`, `[]`, `{}`} {
				written, decoded := fmt.Sprintf(`{%q: %s}`, name, zero), reflect.New(apiType).Interface()
				if json.Unmarshal([]byte(written), decoded) != nil || name == "items" && zero != `{}` || strings.HasPrefix(name, "additional") && zero == `[]` && field.Type.Kind() == reflect.Pointer {
					continue
				}
				returned, err := json.Marshal(decoded)
				require.NoError(t, err)
				config := manifestOf(t, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: `+fmt.Sprintf(frame, written)+`}`)
				refused := strings.Contains(fmt.Sprint(config.Validate()), "[manifest-result]")
				assert.Equal(t, !strings.Contains(string(returned), `"`+name+`"`), refused, "%s %s", apiType.Name(), written)
			}
		}
	}
}
