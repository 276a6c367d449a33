package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

const mostInAComment = 65_536

func inMarkdown(t *testing.T, options check.Options) string {
	options.Markdown = true
	return run(t, options).stdout
}

func editOfRole(key, name, old, now string) string {
	const side = `{"metadata": [{"name": %q, "annotations": {"note": %q}}]}`
	return change(fmt.Sprintf("kubernetes_cluster_role_v1.it[%q]", key), `"update"`, fmt.Sprintf(`"before": `+side+`, "after": `+side, name, old, name, now))
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	got := inMarkdown(t, fromText(planOf(
		editOfRole("a|b`", "<img src=x>|@team``", "one\n```\n", "one\n```\n# two\n"),
		change(`kubernetes_namespace.it["`+"````"+`"]`, `"delete"`, `"before": `+shop),
	)))
	pinned(t, "markdown.golden", got)
}

func TestMarkdownFitsAComment(t *testing.T) {
	var changes []string
	for i := range 1500 {
		changes = append(changes, editOfRole(fmt.Sprint(i), fmt.Sprint("role", i), "a", strings.Repeat("b", 200)),
			change(fmt.Sprintf("kubernetes_namespace.it[%d]", i), `"delete"`, fmt.Sprintf(`"before": {"metadata": [{"name": "n%d"}]}`, i)))
	}
	got := inMarkdown(t, fromText(planOf(changes...)))
	assert.Less(t, len(got), mostInAComment)
	assert.Regexp(t, "(?s)1500 errors.*prints the rest\n```\n.*\\| and \\d+ more .*prints the rest\n```\n$", got)

	backticks := strings.Repeat("`", 25_000)
	got = inMarkdown(t, fromText(planOf(editOfRole(backticks, backticks, "a", "b"), change(`kubernetes_namespace.it["`+backticks+`"]`, `"delete"`, `"before": `+shop))))
	assert.Less(t, len(got), mostInAComment)
}

func TestMarkdownForSeveralStacks(t *testing.T) {
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	options := asStack(t, workspace, "")
	workspace.Write("manifest.json", `{"stacks": {"a": {"workingDirectory": "a"}, "b`+"`"+`": {"workingDirectory": "b"}}}`)
	workspace.Write("a/main.tf", `variable "tag" {}`)
	workspace.Write("b/main.tf", `output "url" { value = "a|b" }`)
	options.Stacks = []string{"*"}
	pinned(t, "stacks.md.golden", inMarkdown(t, options))

	got := run(t, options)
	assert.EqualError(t, got.err, "a: it has no plan, for the reason above")
	assert.Regexp(t, "(?s)^Stack a\n\nerror: stack \\[plan-failed]\n  no value is given for the variable tag.*\nStack b`\n\nOBJECT", got.stdout)
	options.Stacks = []string{"a*"}
	assert.Equal(t, "a", findings(t, options)["stack"][0].Stack)
}
