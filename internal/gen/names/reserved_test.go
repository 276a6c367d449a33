package names

import (
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/gen/model"
	"github.com/kubesynth/kubesynth/tf/impl"
)

// An accessor with the name of an embedded member would hide it, and jsii would take it for an override.
func TestEveryEmbeddedMemberIsReserved(t *testing.T) {
	config := func(role model.Role) *model.Struct {
		s := &model.Struct{}
		s.Package = &model.Package{Construct: &model.Construct{Role: role, Config: s}}
		return s
	}
	for s, embedded := range map[*model.Struct]reflect.Type{
		config(model.Resource):      reflect.TypeFor[cdktf.TerraformResource](),
		config(model.DataSource):    reflect.TypeFor[cdktf.TerraformDataSource](),
		config(model.Module):        reflect.TypeFor[cdktf.TerraformModule](),
		config(model.Provider):      reflect.TypeFor[cdktf.TerraformProvider](),
		{Package: &model.Package{}}: reflect.TypeFor[*impl.BlockReference](),
	} {
		reserved := reservedIn(s)
		for method := range embedded.Methods() {
			// A provider's alias is meant to override cdktf's.
			if method.Name != "Alias" && method.Name != "SetAlias" {
				assert.True(t, reserved[method.Name], "%v.%s", embedded, method.Name)
			}
		}
	}
}
