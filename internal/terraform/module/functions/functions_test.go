package functions

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// calls has every function on one line or more, with the edges where two implementations would part.
var calls = strings.Split(strings.ReplaceAll(strings.TrimSpace(`
abs(-1.5); ceil(1.2); floor(-1.2); log(8, 2); pow(2, 10); signum(-3); max(1, "7"); min(3, 2); parseint("ff", 16); parseint("x", 10)
alltrue([]); alltrue([true, "true"]); alltrue([true, null]); alltrue(toset([false])); alltrue(null); alltrue([1])
anytrue([]); anytrue([null, true]); anytrue([false, null])
base64encode("é"); base64decode("w6k="); base64decode("/w=="); base64decode("a")
can(1 + "a"); try({}.a, 2); chomp("a\n"); indent(2, "a\nb"); title("a b"); upper("é"); lower("É"); strrev("ab"); substr("hello", -3, 2)
cidrhost("10.1.2.3/16", 258); cidrhost("10.0.0.0/24", -1); cidrhost("10.0.0.0/24", -256); cidrhost("10.0.0.0/24", -257); cidrhost("10.0.0.0/24", 256)
cidrhost("10.0.0.1/32", 0); cidrhost("10.0.0.1/32", 1); cidrhost("10.0.0.0", 0); cidrhost("10.0.0.0/33", 0); cidrhost("10.0.0.256/8", 0); cidrhost("", 0)
cidrhost("fd00::/64", 5); cidrhost("::/0", 0); cidrhost("0.0.0.0/0", 0); cidrhost("10.0.0.0/8", 1.5); cidrhost(null, 0); cidrhost("fe80::%eth0/64", 1)
cidrnetmask("172.16.0.0/12"); cidrnetmask("fd00::/8"); cidrsubnet("10.0.0.0/16", 8, 2); cidrsubnet("10.0.0.0/16", 0, 0); cidrsubnet("10.0.0.0/16", 2, 4)
cidrsubnet("10.0.0.0/30", 3, 0); cidrsubnet("fd00::/56", 16, 162)
coalesce("", null, "a"); coalesce(1, "a"); coalesce(null, null); coalesce(null, {a = 1}); coalesce(false, true); coalesce([], "a"); coalesce()
coalescelist([], [1]); compact(["a", "", null]); concat([1], ["a"]); chunklist([1, 2, 3], 2); distinct([1, 1]); element([1, 2], 3); flatten([[1], [[2]]])
contains(["a"], "a"); contains([1], "1"); csvdecode("a\n1"); jsondecode("{"); jsondecode("[1]"); jsonencode({a = "<"})
startswith("ab", "a"); endswith("ab", "a"); strcontains("abc", "b"); startswith(tostring(null), "a"); startswith(12, 1)
format("%03d", 7); formatlist("%s!", ["a"]); formatdate("YYYY", "2020-01-02T03:04:05Z"); timeadd("2020-01-02T03:04:05Z", "1h"); timeadd("x", "1h")
index(["a", "b"], "b"); index(["a"], "b"); index(toset(["a"]), "a"); index([], 1); index([1], "1"); join("-", ["a", 1]); split(",", ""); keys({b = 1, a = 2}); values({b = 1, a = 2})
length("é👍🏽"); length({a = 1}); length(toset([1, 1])); length([]); length(1); length(null); length(tolist(null))
lookup({a = 1}, "a"); lookup({a = 1}, "b"); lookup({a = 1}, "b", null); lookup({a = null}, "a", 2); lookup(tomap({a = "x"}), "b", 2); lookup(null, "a", 1); lookup([1], "0", 1); lookup({}, "a", [])
merge({a = 1}, null, {a = 2}); one([]); one([1]); one(toset([1, 2])); one({a = 1}); range(1, 7, 3); reverse([1, 2]); slice([1, 2], 1, 3); sort(["b", "a"])
regex("^a(.)", "ab"); regex("^a", "b"); regexall("\\d", "a1b2"); replace("a.b", ".", "-"); replace("a1", "/(\\d)/", "<$1>"); replace("a/b", "/", "-"); replace("a", "/(/", "")
setintersection([1, 2], [2]); setproduct([1], ["a"]); setsubtract([1, 2], [2]); setunion([1], [2]); sum([1, "2.5"]); sum([]); sum([null]); sum(toset([1, 2])); sum(["a"])
tobool("yes"); tobool("true"); tonumber("1e3"); tostring(1); tolist([1, "a"]); tomap({a = 1}); toset([2, 1]); zipmap(["a"], [1])
trim("!a!", "!"); trimprefix("ab", "a"); trimsuffix("ab", "b"); trimspace(" a ")`), "\n", "; "), "; ")

func evaluate(t *testing.T, source string) cty.Value {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	require.Empty(t, diags, source)
	value, diags := expr.Value(&hcl.EvalContext{Functions: functions, Variables: map[string]cty.Value{"unknown": cty.DynamicVal}})
	require.Empty(t, diags, source)
	return value
}

func TestFunctionsAgreeWithTerraform(t *testing.T) {
	for name := range functions {
		assert.Contains(t, " "+strings.Join(calls, " "), " "+name+"(", "no call tests this function")
	}
	outcomes := make([]string, len(calls))
	for i, call := range calls {
		outcomes[i] = fmt.Sprintf(`try(jsonencode(%s), "fails")`, call)
	}
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Write("main.tf", "output \"all\" {\n  value = [\n"+strings.Join(outcomes, ",\n")+"\n]\n}\n")
	workspace.Apply()
	var want []string
	require.NoError(t, json.Unmarshal([]byte(workspace.Run("output", "-json", "all")), &want))

	for i, outcome := range outcomes {
		assert.Equal(t, cty.StringVal(want[i]), evaluate(t, outcome), calls[i])
	}
}

func TestUnsureResultsAreUnknown(t *testing.T) {
	for _, call := range []string{
		`can(cidrhost("010.0.0.0/8", 0))`, `can(cidrhost("::ffff:10.0.0.0/104", 0))`, `can(cidrsubnet("fd00::/8", 40, 0))`,
		`contains(["a"], null)`, `alltrue([true, unknown])`, `anytrue([false, unknown])`, `index([unknown, 1], 1)`, `sum([1, unknown])`,
		`length(toset(["a", tostring(unknown)]))`, `coalesce(unknown, 1)`, `lookup({a = unknown}, "a", 1)`,
	} {
		assert.False(t, evaluate(t, call).IsKnown(), call)
	}
}
