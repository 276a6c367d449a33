// Package deps holds the module's requirements until their users exist.
package deps

import (
	_ "github.com/agext/levenshtein"
	_ "github.com/google/go-cmp/cmp"
	_ "github.com/hashicorp/hcl/v2/ext/typeexpr"
	_ "github.com/hashicorp/hcl/v2/hclwrite"
	_ "github.com/hashicorp/terraform-cdk-go/cdktf"
	_ "github.com/hashicorp/terraform-exec/tfexec"
	_ "github.com/hashicorp/terraform-json"
	_ "github.com/robfig/cron/v3"
	_ "github.com/spf13/cobra"
	_ "github.com/stretchr/testify/require"
	_ "github.com/zclconf/go-cty/cty/function/stdlib"
	_ "golang.org/x/mod/modfile"
	_ "golang.org/x/term"
	_ "golang.org/x/tools/go/packages"
	_ "k8s.io/api/apps/v1"
	_ "k8s.io/apimachinery/pkg/util/validation"
	_ "pgregory.net/rapid"
	_ "sigs.k8s.io/yaml"
)
