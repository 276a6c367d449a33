package manifest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/manifest"
)

func loadDocuments(t *testing.T, documents ...string) *manifest.Set {
	t.Helper()
	return mustLoad(t, manifest.Options{}, manifest.Reader("app.yaml", strings.NewReader(strings.Join(documents, "\n---\n"))))
}

func hook(events string, weight int) string {
	return fmt.Sprintf(`helm.sh/hook: %q, helm.sh/hook-weight: "%d"`, events, weight)
}

func configMap(name, annotations string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, annotations: {%s}}}", name, annotations)
}

// job returns a Job that reads a ConfigMap.
func job(name, annotations, reads string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s, annotations: {%s}}, spec: {template: {spec: {restartPolicy: Never,
		containers: [{name: c, image: i, envFrom: [{configMapRef: {name: %s}}]}]}}}}`, name, annotations, reads)
}

// dependencies returns each object's name, followed by those that it depends on.
func dependencies(set *manifest.Set) (lines []string) {
	for _, o := range set.Objects {
		line := o.Name + ":"
		for _, dependency := range o.DependsOn {
			line += " " + dependency.Name
		}
		lines = append(lines, line)
	}
	return lines
}

func TestHooksThatNoApplyRunsAreLeftOut(t *testing.T) {
	for events, kept := range map[string]bool{
		"test": false, "test-success": false, "pre-delete": false, "Post-Delete, pre-rollback": false, "post-rollback": false,
		"pre-install": true, "pre-delete,post-upgrade": true, "crd-install": true,
	} {
		set := loadDocuments(t, configMap("it", hook(events, 0)))
		require.Len(t, set.Notices, 1, events)
		assert.Equal(t, kept, len(set.Objects) == 1, events)
		assert.Equal(t, kept, !strings.HasPrefix(set.Notices[0].Message, "left out"), events)
	}

	set := loadDocuments(t, configMap("it", ""), configMap("it", hook("pre-delete", 0)), `{apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {helm.sh/hook: test}}, spek: {}}`)
	assert.Equal(t, []string{"it:"}, dependencies(set), "neither the name nor the faults of such a hook matter")
}

func TestHooksRunOneAtATime(t *testing.T) {
	set := loadDocuments(t,
		job("report", hook("post-install,pre-upgrade", 0), "settings"),
		configMap("settings", ""),
		configMap("plain", ""),
		job("a-migrate", hook("pre-install", 10), "database"),
		configMap("database", ""),
		job("c-check", hook("pre-install", -1), "absent"),
		configMap("b-script", hook("pre-install,post-install", -1)),
	)
	assert.Equal(t, []string{
		"b-script:", "c-check: b-script", "database: c-check", "a-migrate: database c-check",
		"plain: database a-migrate", "settings: database a-migrate", "report: plain settings",
	}, dependencies(set))
	assert.Contains(t, noticesAbout(set, "Job default/a-migrate"), "created before the other objects")
	assert.Contains(t, noticesAbout(set, "Job default/a-migrate"), "the apply does not wait")
	assert.Contains(t, noticesAbout(set, "Job default/report"), "created after the other objects")
}

func TestDeletingAHookKeepsTheOrderOfTheOthers(t *testing.T) {
	set := loadDocuments(t, configMap("first", hook("pre-install", 1)), configMap("second", hook("pre-install", 2)), configMap("plain", ""))
	set.Objects = slices.Delete(set.Objects, 1, 2)
	app, stack := newStack(t)
	set.AddTo(stack)
	plain := synthesized(t, app)["kubernetes_config_map_v1"]["configmap_default_plain"]
	assert.Equal(t, []any{"kubernetes_config_map_v1.configmap_default_first"}, plain["depends_on"])
}

func TestAPipedHookKeepsItsAddressAndArguments(t *testing.T) {
	for _, options := range []manifest.Options{{}, {Wait: true}} {
		set, err := loadText(options, job("migrate", hook("pre-install", 0), "settings"))
		require.NoError(t, err)
		plain, err := loadText(options, strings.ReplaceAll(job("migrate", hook("pre-install", 0), "settings"), "helm.sh", "example.com"))
		require.NoError(t, err)
		assert.Equal(t, plain.Objects[0].ID, set.Objects[0].ID)
		assert.Equal(t, plain.Objects[0].Config.ToHcl(), strings.ReplaceAll(set.Objects[0].Config.ToHcl(), "helm.sh", "example.com"))
		assert.Equal(t, options.Wait, strings.Contains(set.Notices[0].Message, "the apply waits"))
	}
}

func TestRandomHooksMakeNoCycle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	annotations := func() string {
		return hook([]string{"", "", "pre-install", "post-install"}[random.IntN(4)], random.IntN(3))
	}
	for range 200 {
		var documents []string
		for i := range 4 {
			documents = append(documents, configMap(fmt.Sprint("map", i), annotations()), job(fmt.Sprint("job", i), annotations(), fmt.Sprint("map", random.IntN(6))))
		}
		set := loadDocuments(t, documents...)
		for i, o := range set.Objects {
			for _, dependency := range o.DependsOn {
				require.Less(t, slices.Index(set.Objects, dependency), i, documents)
			}
		}
	}
}

func TestPrintNotices(t *testing.T) {
	documents := []string{configMap("kept", "helm.sh/resource-policy: keep"), configMap("clean-up", hook("pre-delete", 0))}
	for i := range 11 {
		documents = append(documents, configMap(fmt.Sprint("t", i), hook("test", 0)))
	}
	var printed strings.Builder
	loadDocuments(t, documents...).PrintNotices(&printed)
	lines := strings.Split(printed.String(), "\n")
	require.Len(t, lines, 4)
	assert.Equal(t, "notice: app.yaml:3 (document 2): ConfigMap clean-up: left out, since it is a Helm pre-delete hook, which no install or upgrade runs", lines[0])
	assert.Regexp(t, `^notice: .* ConfigMap t0: left out.* \(11 times: also ConfigMap t1, .*, ConfigMap t8 and 2 more\)$`, lines[1])
	assert.Regexp(t, `^important notice: .* ConfigMap default/kept: Terraform cannot leave it behind for helm.sh/resource-policy: keep`, lines[2])
}
