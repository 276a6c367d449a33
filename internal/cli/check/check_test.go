package check_test

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/cli/check"
	plans "github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// realPlan has a line for each of four changes, and for each of the three resources that remain.
//
//go:embed testdata/plan.json
var realPlan string

func fromText(plan string) check.Options {
	return check.Options{Source: stacks.Source{Plan: "-", Stdin: strings.NewReader(plan)}}
}

func planOf(changes ...string) string {
	return `{"format_version": "1.2", "resource_changes": [` + strings.Join(changes, ",") + `]}`
}

// change takes the other members of "change" as JSON.
func change(address, actions, members string) string {
	resourceType := regexp.MustCompile(`kubernetes_\w+`).FindString(address)
	return fmt.Sprintf(`{"address": %q, "mode": "managed", "type": %q, "change": {"actions": [%s], %s}}`, address, resourceType, actions, members)
}

const shop = `{"metadata": [{"name": "shop"}]}`

func TestReport(t *testing.T) {
	got := run(t, fromText(planOf(
		change("kubernetes_namespace_v1.old", `"delete"`, `"before": `+shop),
		change("kubernetes_namespace_v1.new", `"create"`, `"after": `+shop),
		change("kubernetes_config_map.hidden", `"create"`, `"after": {"metadata": [{"name": "planted-marker"}]}, "after_sensitive": {"metadata": [{"name": true}]}`),
	)))
	assert.EqualError(t, got.err, "the plan has 2 errors; mend each, or accept it with --allow RULE:ADDRESS")
	assert.Equal(t, `OBJECT                 CHANGE                ADDRESS
ConfigMap (sensitive)  created               kubernetes_config_map.hidden
Namespace shop         replaced, loses data  kubernetes_namespace_v1.old -> kubernetes_namespace_v1.new

error: kubernetes_namespace_v1.new [address-changed]
  Namespace shop is destroyed as kubernetes_namespace_v1.old and created as kubernetes_namespace_v1.new. The two race, so the apply loses the object or fails.
  kubesynth deploy does this right. For any other apply, move it. In Go:
    resource.MoveFromId(jsii.String("kubernetes_namespace_v1.old"))
  Or in Terraform:
    moved {
      from = kubernetes_namespace_v1.old
      to   = kubernetes_namespace_v1.new
    }

error: kubernetes_namespace_v1.old [data-loss]
  Namespace shop is deleted, and with it every object and claim in it.
  To keep it, declare it again, or have a removed block with destroy = false forget it. Pass --allow data-loss:kubernetes_namespace_v1.old if the data may go.

2 errors, 0 warnings.
`, got.stdout)

	empty := fromText(`{"format_version": "1.2", "planned_values": {}}`)
	empty.JSON = true
	assert.Equal(t, outcome{stdout: "[]\n"}, run(t, empty))
}

// The Deployment has lost its resources and pull secrets, and has a dynamic block, which a plan does not show.
func TestDynamicBlocks(t *testing.T) {
	t.Chdir(t.TempDir())
	want := map[string]string{"kubernetes_secret_v1.x": "replacement", "kubernetes_service_v1.s": "value-inherited value-inherited"}
	assert.Equal(t, want, rulesIn(findings(t, fromText(realPlan))), "any block may be dynamic")

	testbed.WriteFile(t, "cdk.tf.json", `{"resource": {"kubernetes_deployment_v1": {"d": {"spec": {"dynamic": {"resources": {"for_each": "${var.a}"}}}}}}}`)
	found := findings(t, fromText(realPlan))["kubernetes_deployment_v1.d"]
	require.Len(t, found, 1)
	assert.Equal(t, "spec.template.spec.image_pull_secrets", found[0].Field)
}

func TestTheRulesOfSynthPrintNoSecret(t *testing.T) {
	const data = `{"a/b": "planted-marker"}`
	found := findings(t, fromText(planOf(
		change("kubernetes_secret.a", `"create"`, `"after": {"metadata": [{"name": "a"}], "data": `+data+`}`),
		change("kubernetes_secret_v1_data.b", `"create"`, `"after": {"metadata": [{"name": "b"}], "data": `+data+`}`),
		change("kubernetes_manifest.c", `"create"`,
			`"after": {"manifest": {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "c", "namespace": "a"}, "data": `+data+`}}`),
		change("kubernetes_config_map.d", `"create"`, `"after": {"metadata": [{"name": "d"}], "data": `+data+`}, "after_sensitive": {"data": true}`),
	)))
	for _, address := range []string{"kubernetes_secret.a", "kubernetes_manifest.c", "kubernetes_config_map.d"} {
		assert.Contains(t, rulesIn(found)[address], "data-key", address)
	}
}

func TestTainted(t *testing.T) {
	tainted := strings.Replace(change("kubernetes_namespace.a", `"delete", "create"`, `"before": `+shop+`, "after": `+shop),
		"{", `{"action_reason": "replace_because_tainted", `, 1)
	found := findings(t, fromText(planOf(tainted)))["kubernetes_namespace.a"]
	require.Len(t, found, 1)
	assert.Equal(t, "data-loss", found[0].Rule)
	assert.Contains(t, found[0].Message, "terraform untaint kubernetes_namespace.a\n")
}

func TestTwoClustersHaveTwoObjects(t *testing.T) {
	const settings = `{"metadata": [{"name": "settings"}]}`
	plan := strings.TrimSuffix(planOf(
		change("kubernetes_config_map.east[0]", `"delete"`, `"before": `+settings),
		change("kubernetes_config_map.west[0]", `"create"`, `"after": `+settings),
	), "}") + `, "configuration": {"root_module": {"resources": [
		{"address": "kubernetes_config_map.east", "provider_config_key": "kubernetes.east"},
		{"address": "kubernetes_config_map.west", "provider_config_key": "kubernetes.west"}]}}}`
	assert.Empty(t, findings(t, fromText(plan)))
	assert.Len(t, findings(t, fromText(strings.Replace(plan, "kubernetes.west", "kubernetes.east", 1))), 1)
}

func TestAllow(t *testing.T) {
	plan := planOf(change(`module.a["x:y"].kubernetes_namespace.web[0]`, `"delete"`, `"before": `+shop))
	for text, accepts := range map[string]bool{
		`data-loss`: true, `data-loss:module.a`: true, `data-loss:module.a["x:y"].kubernetes_namespace.web`: true,
		`data-loss:module.a["x:y"].kubernetes_namespace.web[0]`: true,
		`data-loss:module.a["x:y"].kubernetes_namespace.we`:     false, `data-loss:module.b`: false, `replacement`: false,
	} {
		options := fromText(plan)
		options.Allow = allowing(t, text)
		got := run(t, options)
		assert.Equal(t, accepts, got.err == nil, text)
		assert.Equal(t, !accepts, got.stderr == "notice: --allow "+shell.Join(text)+" matches no finding\n", text)
	}
	options := fromText(plan)
	options.Allow = allowing(t, "data-los")
	assert.ErrorContains(t, run(t, options).err, `did you mean "data-loss"?`)
}

func TestAPrintedAllowanceCanBePasted(t *testing.T) {
	for _, key := range []string{`0`, `"key"`, `"it's $a *"`} {
		plan := planOf(change("kubernetes_namespace.web["+key+"]", `"delete"`, `"before": `+shop))
		printed := regexp.MustCompile(`--allow (.*) if `).FindStringSubmatch(run(t, fromText(plan)).stdout)
		require.NotNil(t, printed)
		options := fromText(plan)
		options.Allow = allowing(t, testbed.Run(t, testbed.Command(t, ".", "sh", "-c", "printf %s "+printed[1])))
		got := run(t, options)
		assert.NoError(t, got.err, key)
		assert.Empty(t, got.stderr)
	}
}

func TestNamesStayReadable(t *testing.T) {
	const secret = `{"metadata": [{"name": "orders-login", "namespace": "orders"}], "data": {"username": "orders", "password": "orders-planted-marker"}}`
	planned, err := plans.Load(plans.File{Name: "-", Stdin: strings.NewReader(planOf(
		change("kubernetes_secret.orders_login", `"create"`, `"after": `+secret),
		change("kubernetes_service.web", `"create"`, `"after": {"metadata": [{"name": "orders", "namespace": "shop"}]}`),
	))}, source.Open(t.TempDir()))
	require.NoError(t, err)
	const names = `kubernetes_secret.orders_login: Secret orders/orders-login, services "orders" at shop/orders, pod orders-5d9f`
	assert.Equal(t, names+" says (sensitive):(sensitive)", planned.Mask().Replace(names+" says orders:orders-planted-marker"))
}

// TestAnyValueAtAnyPlace damages a real plan, which must then be judged or refused.
func TestAnyValueAtAnyPlace(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(draw *rapid.T) {
		var plan any
		require.NoError(t, json.Unmarshal([]byte(realPlan), &plan))
		var places []func(any)
		var collect func(any)
		collect = func(value any) {
			switch value := value.(type) {
			case map[string]any:
				for _, key := range slices.Sorted(maps.Keys(value)) {
					if !strings.HasSuffix(key, "_sensitive") {
						places = append(places, func(other any) { value[key] = other })
						collect(value[key])
					}
				}
			case []any:
				for i := range value {
					places = append(places, func(other any) { value[i] = other })
					collect(value[i])
				}
			}
		}
		collect(plan)
		for range 5 {
			places[rapid.IntRange(0, len(places)-1).Draw(draw, "place")](rapid.SampledFrom([]any{nil, true, 1, "", []any{nil}, []any{[]any{}}, map[string]any{"a": 1}}).Draw(draw, "value"))
		}
		damaged, err := json.Marshal(plan)
		require.NoError(t, err)
		if got := run(t, fromText(string(damaged))); got.stdout == "" {
			assert.ErrorAs(t, got.err, new(check.InputError))
		}
	})
}
