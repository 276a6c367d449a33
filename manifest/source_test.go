package manifest_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/manifest"
)

func configMapFile(name string) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": %q}}`, name)}
}

func TestFolders(t *testing.T) {
	files := fstest.MapFS{
		"k8s/a.yaml":       configMapFile("a"),
		"k8s/b.JSON":       configMapFile("b"),
		"k8s/deep/c.yml":   configMapFile("c"),
		"k8s/empty.yaml":   {},
		"k8s/README.md":    {Data: []byte("Not a manifest.")},
		"k8s/.hidden.yaml": configMapFile("hidden"),
		"k8s/.git/d.yaml":  configMapFile("hidden"),
		"other/manifest":   configMapFile("named"),
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))
	t.Chdir(dir)
	for _, source := range []manifest.Source{manifest.FS(files, "k8s", "other/manifest"), manifest.Files("./k8s/", "other/manifest")} {
		var got []string
		for _, o := range mustLoad(t, manifest.Options{}, source).Objects {
			got = append(got, o.Place.File)
		}
		assert.Equal(t, []string{"k8s/a.yaml", "k8s/b.JSON", "k8s/deep/c.yml", "other/manifest"}, got)
	}
	assert.Len(t, mustLoad(t, manifest.Options{}, manifest.FS(files)).Objects, 3)

	_, err := manifest.Load(manifest.Options{}, manifest.Files("absent.yaml", "other"), manifest.FS(files, "gone"))
	assert.EqualError(t, err, "absent.yaml: no such file or directory\nother: the folder has no .yaml, .yml or .json files\ngone: file does not exist")
}

func TestLists(t *testing.T) {
	set := mustLoad(t, manifest.Options{}, manifest.Reader("", strings.NewReader(`
apiVersion: v1
kind: List
metadata: {resourceVersion: ""}
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
- {apiVersion: v1, kind: SecretList, items: [{metadata: {name: b}}]}
- {apiVersion: v1, kind: List, items: null}
- {apiVersion: example.com/v1, kind: AllowList, metadata: {name: c, namespace: x}, spec: {}}
`)))
	assert.Equal(t, "[ConfigMap default/a Secret default/b AllowList x/c]", fmt.Sprint(set.Objects))
	assert.Equal(t, 7, set.Objects[1].Place.Line)
}

func TestAPIObjects(t *testing.T) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Data: map[string][]byte{"key": []byte("${x}")}}
	before := secret.DeepCopy()
	set := mustLoad(t, manifest.Options{}, manifest.Objects(
		secret,
		&corev1.ServiceList{Items: []corev1.Service{{ObjectMeta: metav1.ObjectMeta{Name: "b"}, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}}}},
		&unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Order", "metadata": map[string]any{"name": "c"}, "count": 1}},
	))
	assert.Equal(t, before, secret)
	assert.Equal(t, "$${x}", at(set.Objects[0], "data.key"))
	assert.Equal(t, map[string]any{"port": 80.0}, at(set.Objects[1], "spec.port.0"))
	assert.Equal(t, 1.0, at(set.Objects[2], "manifest.count"))

	_, err := manifest.Load(manifest.Options{}, manifest.Objects(nil, (*corev1.Pod)(nil), &metav1.PartialObjectMetadata{}))
	assert.EqualError(t, err, "object 1: is nil\nobject 2: is nil\nobject 3: the kind of a *v1.PartialObjectMetadata is not known; set its APIVersion and Kind")
}

func TestAFolderForAnotherProgramGetsItsAdviceAlone(t *testing.T) {
	patch := &fstest.MapFile{Data: []byte("- {op: remove, path: /spec}")}
	files := fstest.MapFS{
		"overlay/kustomization.yaml": {Data: []byte("resources: [../base]")},
		"overlay/a-patch.yaml":       patch,
		"chart/Chart.yaml":           {Data: []byte("{apiVersion: v2, name: shop}")},
		"chart/values.yaml":          patch,
		"flux/kustomization.yaml":    {Data: []byte("{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}}")},
	}
	for path, want := range map[string]string{"overlay": "manifest.Kustomize", "overlay/kustomization.yaml": "manifest.Kustomize", "chart": "manifest.Helm"} {
		_, err := manifest.Load(manifest.Options{}, manifest.FS(files, path))
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "\n")
	}
	assert.Len(t, mustLoad(t, manifest.Options{}, manifest.FS(files, "flux")).Objects, 1)
}

func TestALinkToAFolderGetsANotice(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", fstest.MapFS{"k8s/a.yaml": configMapFile("a"), "common/b.yaml": configMapFile("b")}))
	require.NoError(t, os.Symlink("../common", "k8s/common"))
	set := mustLoad(t, manifest.Options{}, manifest.Files("k8s"))
	assert.Len(t, set.Objects, 1)
	assert.Equal(t, "[k8s/common: skipped, since it is a symbolic link to a folder; to load that folder, name it too]", fmt.Sprint(set.Notices))
	assert.Len(t, mustLoad(t, manifest.Options{}, manifest.Files("k8s", "k8s/common")).Objects, 2)
}

func TestWhatIsWithinTheLimitOfNestingSynthesizes(t *testing.T) {
	nested := func(depth int) string {
		return "{apiVersion: a.io/v1, kind: X, metadata: {name: x}, spec: " + strings.Repeat("{a: ", depth-1) + "1" + strings.Repeat("}", depth)
	}
	_, err := loadText(manifest.Options{}, nested(document.MaxDepth+1))
	require.ErrorContains(t, err, "nested deeper than the limit of 149 levels")
	set, err := loadText(manifest.Options{}, nested(document.MaxDepth))
	require.NoError(t, err)
	app, stack := newStack(t)
	set.AddTo(stack)
	assert.Len(t, synthesized(t, app)["kubernetes_manifest"], 1)
}
