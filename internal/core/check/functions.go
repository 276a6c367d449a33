package check

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Functions are those of Terraform 1.15 and of OpenTofu 1.11.
var Functions = strings.Fields(`
	abs abspath alltrue anytrue base64decode base64encode base64gunzip base64gzip base64sha256 base64sha512 basename bcrypt
	can ceil chomp chunklist cidrcontains cidrhost cidrnetmask cidrsubnet cidrsubnets coalesce coalescelist compact concat
	contains convert csvdecode dirname distinct element endswith ephemeralasnull file filebase64 filebase64sha256
	filebase64sha512 fileexists filemd5 fileset filesha1 filesha256 filesha512 flatten floor format formatdate formatlist
	indent index issensitive join jsondecode jsonencode keys length log lookup lower matchkeys max md5 merge min nonsensitive
	one parseint pathexpand plantimestamp pow range regex regexall replace reverse rsadecrypt sensitive setintersection
	setproduct setsubtract setunion sha1 sha256 sha512 signum slice sort split startswith strcontains strrev substr sum
	templatefile templatestring textdecodebase64 textencodebase64 timeadd timecmp timestamp title tobool tolist tomap
	tonumber toset tostring transpose trim trimprefix trimspace trimsuffix try upper urldecode urlencode uuid uuidv5 values
	yamldecode yamlencode zipmap`)

// withoutTypes takes out the second argument of each convert, which is a type such as list(string).
func withoutTypes(template hclsyntax.Expression) {
	eachCall(template, func(call *hclsyntax.FunctionCallExpr) {
		if strings.TrimPrefix(call.Name, "core::") == "convert" && len(call.Args) == 2 {
			call.Args = call.Args[:1]
		}
	})
}

// unknownFunction returns the first function in a template that does not exist, or "". A provider's may.
func unknownFunction(template hclsyntax.Expression) (name string) {
	eachCall(template, func(call *hclsyntax.FunctionCallExpr) {
		if name == "" && !strings.HasPrefix(call.Name, "provider::") && !slices.Contains(Functions, strings.TrimPrefix(call.Name, "core::")) {
			name = call.Name
		}
	})
	return name
}

func eachCall(template hclsyntax.Expression, visit func(*hclsyntax.FunctionCallExpr)) {
	_ = hclsyntax.VisitAll(template, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			visit(call)
		}
		return nil
	})
}
