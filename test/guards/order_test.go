package guards

import (
	"fmt"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/manifest"
)

// applyOn deploys a program to a node. It gives up long before the provider would.
func (d *deployment) applyOn(node *testbed.Node, declare program) {
	d.t.Helper()
	d.write(declare)
	cmd := node.Enter(testbed.Command(d.t, d.Dir, "timeout", "--signal=KILL", "90", string(d.engine), "apply", "-auto-approve", "-no-color"))
	testbed.Run(d.t, cmd)
}

const volumeYAML = `{apiVersion: v1, kind: PersistentVolume, metadata: {name: %[1]s}, spec: {capacity: {storage: 1Gi},
  accessModes: [ReadWriteOnce], hostPath: {path: /run/%[1]s, type: DirectoryOrCreate}, claimRef: {namespace: %[1]s, name: files}}}`

const (
	webYAML = `
{apiVersion: v1, kind: Namespace, metadata: {name: loaded}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},
  spec: {terminationGracePeriodSeconds: 1, containers: [{name: web, image: "` + testbed.UserImage + `"}], volumes: [%s]}}}}
---
%s`
	mountYAML = `{name: files, persistentVolumeClaim: {claimName: files}}`
	claimYAML = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: files}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
)

// A claim is deleted only once no pod mounts it, which takes a real node to see.
func TestAMountedClaimCanBeRemoved(t *testing.T) {
	t.Parallel()
	node := testbed.StartNode(t)
	run := func(namespace string, programs ...program) {
		t.Run(namespace, func(t *testing.T) {
			t.Parallel()
			d := &deployment{Workspace: testbed.NewWorkspace(t, testbed.Terraform), t: t, engine: testbed.Terraform}
			d.Write("volume.yaml", fmt.Sprintf(volumeYAML, namespace))
			node.Kubectl(t, "create", "--filename="+d.Dir+"/volume.yaml")
			claims := func() string {
				return node.Kubectl(t, "get", "pvc", "--namespace="+namespace, "--output=jsonpath={..status.phase}")
			}
			d.applyOn(node, programs[0])
			require.Equal(t, "Bound", claims())
			for _, next := range programs[1:] {
				d.applyOn(node, next)
			}
			assert.Empty(t, claims())
		})
	}
	allow := func(stack cdktf.TerraformStack, namespace string) {
		kube.AllowDataLoss(stack, shop{namespace: namespace, shared: "files"}.sharedAddress())
	}

	shared := func(declared, mounted bool) program {
		return func(app cdktf.App) {
			stack := kube.NewStack(app, "main")
			ns, web := stack.Namespace("shared", kube.Restricted), kube.Container{Image: testbed.UserImage}
			if !declared {
				allow(stack, "shared")
			} else if claim := ns.SharedClaim("files", "1Gi"); mounted {
				web.Mounts = kube.Mounts{"/files": claim}
			}
			ns.Deployment("web", kube.Pod{Containers: []kube.Container{web}, GracePeriod: time.Second})
		}
	}
	// The Deployment refers to the claim, so Terraform would delete the claim first. The mount must go a deploy earlier.
	run("shared", shared(true, true), shared(true, false), shared(false, false))

	loaded := func(mount, claim string) program {
		set := load(t, fmt.Sprintf(webYAML, mount, claim), manifest.Options{Namespace: "loaded", Wait: true})
		return inPlainStack(func(stack cdktf.TerraformStack) {
			if set.AddTo(stack); claim == "" {
				allow(stack, "loaded")
			}
		})
	}
	run("loaded", loaded(mountYAML, claimYAML), loaded("", ""))
}
