package guards

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

// A program declares the stack "main", and perhaps others.
type program func(app cdktf.App)

// A deployment is the state of one stack "main", to which programs are applied in turn.
type deployment struct {
	*testbed.Workspace
	t       *testing.T
	engine  testbed.Engine
	cluster *testbed.Cluster
	// namespaces are those that its programs use.
	namespaces       []string
	asHCL, hasCharts bool
	// variable is set to "main" for each synth, unless it is empty.
	variable    string
	initialized bool
}

func newDeployment(t *testing.T, engine testbed.Engine, cluster *testbed.Cluster, namespaces ...string) *deployment {
	d := &deployment{Workspace: testbed.NewWorkspace(t, engine), t: t, engine: engine, cluster: cluster, namespaces: namespaces}
	d.Connect(cluster)
	return d
}

// environment is held while a synth reads this process's variables.
var environment sync.Mutex

func (d *deployment) write(declare program) {
	d.t.Helper()
	environment.Lock()
	defer environment.Unlock()
	if d.variable != "" {
		require.NoError(d.t, os.Setenv(d.variable, "main")) // t.Setenv rules out parallel tests.
		defer os.Unsetenv(d.variable)
	}
	outdir, file := d.t.TempDir(), "cdk.tf.json"
	if d.asHCL {
		file = "cdk.tf"
	}
	require.NoError(d.t, tf.Run(&cdktf.AppConfig{Outdir: &outdir, HclOutput: &d.asHCL}, func(app cdktf.App) {
		declare(app)
		cdktf.NewLocalBackend(app.Node().FindChild(new("main")).(cdktf.TerraformStack), &cdktf.LocalBackendConfig{Path: new(filepath.Join(d.Dir, "terraform.tfstate"))})
	}))
	text, err := os.ReadFile(filepath.Join(outdir, "stacks", "main", file))
	require.NoError(d.t, err)
	d.Write(file, string(text))
	if assets := filepath.Join(outdir, "stacks", "main", "assets"); d.hasCharts {
		require.NoError(d.t, os.RemoveAll(filepath.Join(d.Dir, "assets")))
		require.NoError(d.t, os.CopyFS(filepath.Join(d.Dir, "assets"), os.DirFS(assets)))
	}
	if !d.initialized {
		d.Init()
		d.initialized = true
	}
}

// with runs a step whose synths have one of the guards' variables.
func (d *deployment) with(variable string, step func()) {
	d.variable = variable
	step()
	d.variable = ""
}

func (d *deployment) deploy(declare program) {
	d.t.Helper()
	d.write(declare)
	d.Apply()
}

// keepsAll deploys a program, which must leave each object that holds data with its uid.
func (d *deployment) keepsAll(declare program) {
	d.t.Helper()
	before := d.uids(dataKinds)
	d.deploy(declare)
	assert.Subset(d.t, d.uids(dataKinds), before)
}

func (d *deployment) isSettled() {
	d.t.Helper()
	assert.Empty(d.t, testbed.Changes(d.Plan()))
}

// refuses applies a program, which must fail with all of some texts and change nothing.
func (d *deployment) refuses(declare program, texts ...string) {
	d.t.Helper()
	d.write(declare)
	d.fails("apply", texts...)
}

func (d *deployment) fails(verb string, texts ...string) {
	d.t.Helper()
	const all = dataKinds + ",statefulsets,deployments,configmaps,secrets"
	before := d.uids(all)
	out, err := d.Try(verb, "-auto-approve")
	require.Error(d.t, err, out)
	said := strings.Join(strings.Fields(err.Error()), " ")
	for _, text := range texts {
		assert.Contains(d.t, said, text)
	}
	assert.NotRegexp(d.t, `: (Creating|Modifying|Destroying)\.\.\.`, said)
	assert.Subset(d.t, d.uids(all), before)
}

const dataKinds = "namespaces,persistentvolumeclaims,persistentvolumes,customresourcedefinitions"

// uids lists the objects that are not being deleted, if their name or namespace has one of the deployment's namespaces in it.
func (d *deployment) uids(kinds string) (objects []string) {
	d.t.Helper()
	const format = `{range .items[*]}{.kind} {.metadata.namespace}/{.metadata.name} {.metadata.uid} {.metadata.deletionTimestamp}{"\n"}{end}`
	for line := range strings.Lines(d.cluster.Kubectl(d.t, "get", kinds, "--all-namespaces", "--output=jsonpath="+format)) {
		for _, namespace := range d.namespaces {
			if words := strings.Fields(line); len(words) == 3 && strings.Contains(words[1], namespace) {
				objects = append(objects, strings.Join(words, " "))
			}
		}
	}
	return objects
}

// has reports whether an object such as "PersistentVolumeClaim shop/data" exists, and is not being deleted.
func (d *deployment) has(object string) bool {
	d.t.Helper()
	return strings.Contains("\n"+strings.Join(d.uids(dataKinds), "\n"), "\n"+object+" ")
}

func inKubeStack(declare func(*kube.Stack)) program {
	return func(app cdktf.App) {
		stack := kube.NewStack(app, "main")
		stack.SkipWaits()
		declare(stack)
	}
}

func inPlainStack(declare func(cdktf.TerraformStack)) program {
	return func(app cdktf.App) {
		stack := cdktf.NewTerraformStack(app, new("main"))
		provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
		declare(stack)
	}
}

func load(t *testing.T, yaml string, options manifest.Options) *manifest.Set {
	t.Helper()
	set, err := manifest.Load(options, manifest.Reader("objects.yaml", strings.NewReader(yaml)))
	require.NoError(t, err)
	return set
}

// The cases share two servers, each with namespaces of its own.
func TestOnRealServers(t *testing.T) {
	t.Parallel()
	cluster, other := testbed.StartCluster(t), testbed.StartCluster(t)
	run := func(engine testbed.Engine, name string, test func(*deployment, string)) {
		t.Run(string(engine)+"/"+name, func(t *testing.T) {
			if engine == testbed.OpenTofu && name != "plain" {
				testbed.Long(t)
			}
			t.Parallel()
			namespace := name + "-" + string(engine)
			test(newDeployment(t, engine, cluster, namespace), namespace)
		})
	}
	for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
		run(engine, "claims", claimsAreGuarded)
		run(engine, "plain", aPlainStackIsGuarded)
		run(engine, "custom", customResourcesAreGuarded)
		run(engine, "chart", aChartsDataIsGuarded)
		run(engine, "elsewhere", func(d *deployment, namespace string) { anotherClusterIsRefused(d, namespace, other) })
	}
	run(testbed.Terraform, "repeated", instancesAreGuarded)
	run(testbed.Terraform, "stateless", anAppWithNoDataIsFree)
	run(testbed.Terraform, "syntax", guardsHoldInHCL)
	run(testbed.Terraform, "marked", markedResourcesAreGuarded)
	run(testbed.Terraform, "templates", computedTemplatesAreGuarded)
	run(testbed.Terraform, "aliased", func(d *deployment, namespace string) { eachProviderKnowsItsCluster(d, namespace, other) })
	run(testbed.Terraform, "tenant", func(d *deployment, namespace string) { aTenantIsGuarded(d, namespace, other) })
	run(testbed.Terraform, "untyped", func(d *deployment, namespace string) { manifestsKnowTheirCluster(d, namespace, other) })
	run(testbed.Terraform, "random", randomEditsLoseNothing)
}
