package updates

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// loneFlags make a control plane judge an object by itself alone, and run only the controllers that the provider waits for.
func loneFlags(moreControllers string) testbed.Flags {
	return testbed.Flags{
		APIServer: []string{
			"--disable-admission-plugins=NamespaceLifecycle,PodSecurity,Priority,RuntimeClass,LimitRanger,ResourceQuota",
			"--service-cluster-ip-range=10.0.0.0/20,fd00::/112",
		},
		ControllerManager: []string{"--controllers=persistentvolume-binder-controller,resourcequota-controller,replicationcontroller-controller" + moreControllers, "--kube-api-qps=200"},
	}
}

// address returns the API path of an object.
func address(resourceType string, metadata object) string {
	resource := fields.ResourceOf(resourceType)
	at := path.Join("/apis", resource.APIVersion)
	if resource.APIVersion == "v1" {
		at = "/api/v1"
	}
	if resource.Namespaced() {
		at = path.Join(at, "namespaces", metadata["namespace"].(string))
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: resource.Kind})
	return path.Join(at, plural.Resource, metadata["name"].(string))
}

// allocated matches the addresses and ports that the server hands out. It takes the lowest last, so configs may ask for those.
var allocated = regexp.MustCompile(`"10\.0\.[1-9]\d*\.\d+"|"fd00::[0-9a-f]{3,4}"|odePort":(3008[6-9]|3009\d|30[1-9]\d\d|3[12]\d\d\d)`)

// observe returns an object's uid, and the rest of it without what differs between two creates from one config.
func observe(t *testing.T, cluster *testbed.Cluster, at, name string) (uid string, live object) {
	cluster.Get(t, at, &live)
	metadata := live["metadata"].(object)
	uid = metadata["uid"].(string)
	for _, varying := range []string{"creationTimestamp", "generation", "managedFields", "resourceVersion"} {
		delete(metadata, varying)
	}
	if annotations, has := metadata["annotations"].(object); has {
		if delete(annotations, "deprecated.daemonset.template.generation"); len(annotations) == 0 {
			delete(metadata, "annotations")
		}
	}
	if metadata["generateName"] != nil {
		name = metadata["name"].(string)
	}
	delete(live, "status")
	text := allocated.ReplaceAllStringFunc(strings.NewReplacer(uid, "uid", name, unique).Replace(asJSON(live)), func(found string) string {
		if strings.HasPrefix(found, `"`) {
			return `"allocated"`
		}
		return `odePort":"allocated"`
	})
	live = nil
	require.NoError(t, json.Unmarshal([]byte(text), &live))
	return uid, live
}

// differences lists the paths at which two live objects differ.
func differences(at string, got, want any) (paths []string) {
	gotFields, gotObject := got.(object)
	wantFields, wantObject := want.(object)
	gotList, _ := got.([]any)
	wantList, _ := want.([]any)
	switch {
	case gotObject && wantObject:
		for _, name := range distinct(append(sorted(gotFields), sorted(wantFields)...)) {
			paths = append(paths, differences(at+"."+name, gotFields[name], wantFields[name])...)
		}
	case len(gotList) > 0 && len(gotList) == len(wantList):
		for index := range gotList {
			paths = append(paths, differences(at, gotList[index], wantList[index])...)
		}
	case asJSON(got) != asJSON(want):
		return []string{at[1:] + " is " + asJSON(got) + ", not " + asJSON(want)}
	}
	return paths
}
