package impl

import "github.com/hashicorp/terraform-cdk-go/cdktf"

// importConfig implements cdktf.IImportableConfig, which is an interface and has no struct.
type importConfig struct {
	typeName, id *string
	provider     cdktf.TerraformProvider
}

func (c *importConfig) ImportId() *string                            { return c.id }
func (c *importConfig) SetImportId(id *string)                       { c.id = id }
func (c *importConfig) TerraformResourceType() *string               { return c.typeName }
func (c *importConfig) SetTerraformResourceType(typeName *string)    { c.typeName = typeName }
func (c *importConfig) Provider() cdktf.TerraformProvider            { return c.provider }
func (c *importConfig) SetProvider(provider cdktf.TerraformProvider) { c.provider = provider }
