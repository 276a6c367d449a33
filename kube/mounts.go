package kube

import (
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/kubernetes/persistentvolumeclaimv1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/volume"
)

// Mounts say what a container finds at each absolute path. The pod's volumes follow from them.
type Mounts map[string]Volume

// Volume is what can be mounted: a [ConfigMap] or a [Secret] as a folder, a [Key] of one as a file,
// a [SharedClaim], or the result of [Claim], [Scratch], [Token] or [HostPath].
type Volume interface {
	// mount declares the volume in the pod, and returns how to mount it, or nil after a problem.
	mount(b *podBuilder, t cursor, at string) *podspec.VolumeMount
}

func (b *podBuilder) mounts(t cursor, mounts Mounts) (built []*podspec.VolumeMount) {
	for _, at := range sortedKeys(mounts) {
		step := t.to("VolumeMount"+entry(len(built)), "Mounts"+entry(at))
		if !isAbsolute(at) {
			step.refuse(plugin.KubeArgument, "", "is not at an absolute path", `Start the path with "/".`)
		} else if isNil(mounts[at]) {
			step.refuse(plugin.KubeHandle, "", isZero, zeroRemedy)
		} else if folder := dataAround(mounts, at); folder != "" {
			step.refuse(plugin.KubeArgument, "", "is a key inside the folder "+strconv.Quote(folder)+", which is read-only, so the container would not start",
				"Mount it elsewhere, or mount each key of that folder by itself.")
		} else if mount := mounts[at].mount(b, step, at); mount != nil {
			mount.MountPath = text(at)
			built = append(built, mount)
		}
	}
	return built
}

// dataAround returns where a ConfigMap or a Secret is mounted whole, if a path inside that is to have a single key.
func dataAround(mounts Mounts, at string) (folder string) {
	if _, isKey := mounts[at].(Key); !isKey {
		return ""
	}
	for _, other := range sortedKeys(mounts) { // The nearest comes last.
		if _, isData := mounts[other].(Data); strings.HasPrefix(path.Clean(at), path.Clean(other)+"/") {
			if folder = ""; isData {
				folder = other
			}
		}
	}
	return folder
}

// isAbsolute is also true of a path whose start only Terraform knows.
func isAbsolute(file string) bool {
	return path.IsAbs(file) || tokens.InString(file) && tokens.Prefix(tokens.Literal(file)) == ""
}

// volume adds a volume to the pod, unless it has the one with that identity, and returns its name.
func (b *podBuilder) volume(t cursor, identity any, kind, hint string, source *volume.Volume) *string {
	if b.volumeNames[identity] == "" {
		// The provider hides volumes named like an account's token, and would plan to add them for ever.
		first := strings.ReplaceAll(strings.TrimSuffix(kind+"-"+slug(hint), "-"), "-token", "token")
		name := first
		for n := 2; b.takenNames[name]; n++ {
			name = fmt.Sprintf("%s-%d", first, n)
		}
		b.volumeNames[identity], b.takenNames[name], source.Name = name, true, &name
		t.path = b.specPath
		t.to("Volume"+entry(len(b.volumes)), "")
		b.volumes = append(b.volumes, source)
	}
	return new(b.volumeNames[identity])
}

func (c ConfigMap) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	return b.mountData(t, c.object, "", c.use)
}

func (s Secret) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	return b.mountData(t, s.object, "", s.use)
}

func (k Key) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	if t = k.askedAt(t); k.isField || k.source != nil && k.name == "" {
		t.refuse(plugin.KubeArgument, k.name, "is not a key of a ConfigMap or a Secret", "Mount such a key. A Field suits only EnvKeys.")
		return nil
	}
	t.to("SubPath", "")
	return b.mountData(t, k.source, k.name, k.use)
}

func (b *podBuilder) mountData(t cursor, data *object, key string, how use) *podspec.VolumeMount {
	if !b.read(t, data, key) {
		return nil
	}
	var items []*volume.KeyToPath
	if key != "" {
		items = []*volume.KeyToPath{{Key: text(key), Path: text(key)}}
	}
	var mode *string
	if how.mode&^fs.ModePerm != 0 {
		t.refuse(plugin.KubeArgument, fmt.Sprintf("%#o", uint32(how.mode)), "is a Mode beyond 0o777", "Write it in octal, as in 0o440.")
	} else if how.mode != 0 {
		mode = new(fmt.Sprintf("%04o", uint32(how.mode)))
	}
	source := &volume.Volume{ConfigMap: &volume.ConfigMap{Name: data.nameReference(), Items: items, DefaultMode: mode, Optional: flag(how.isOptional)}}
	if data.kind == "Secret" {
		source = &volume.Volume{Secret: &volume.Secret{SecretName: data.nameReference(), Items: items, DefaultMode: mode, Optional: flag(how.isOptional)}}
	}
	name := b.volume(t, [4]any{data.kind, data.name, key, how}, strings.ToLower(data.kind), data.name, source)
	return &podspec.VolumeMount{Name: name, SubPath: text(key), ReadOnly: new(true)}
}

func (c SharedClaim) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	if !t.reaches(c.object) {
		return nil
	}
	if declared, _ := c.object.base.(*persistentvolumeclaimv1.PersistentVolumeClaimV1Config); declared != nil && *(*declared.Spec.AccessModes)[0] != manyNodes {
		b.holdsDisk = true
	}
	source := &volume.Volume{PersistentVolumeClaim: &volume.PersistentVolumeClaim{ClaimName: c.object.nameReference()}}
	return &podspec.VolumeMount{Name: b.volume(t, [3]string{c.object.kind, c.object.name}, "claim", c.object.name, source)}
}

type scratch struct{ options []VolumeOption }

func (s *scratch) mount(b *podBuilder, t cursor, at string) *podspec.VolumeMount {
	values := optionsOf(t, s.options, "Scratch", "Size", "InMemory")
	source := &volume.EmptyDir{SizeLimit: values["Size"]}
	if values["InMemory"] != nil {
		source.Medium = new("Memory")
	}
	return &podspec.VolumeMount{Name: b.volume(t, s, "scratch", at, &volume.Volume{EmptyDir: source})}
}

type token string

func (audience token) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	if audience == "" {
		t.refuse(plugin.KubeArgument, "", "is a Token with no audience", "Name one. For the Kubernetes API, use Grant or Pod.APIToken.")
		return nil
	}
	projection := &volume.ServiceAccountTokenProjection{Audience: text(string(audience)), Path: new("token"), ExpirationSeconds: new(3600.0)}
	source := &volume.Volume{Projected: []*volume.Projected{{Sources: []*volume.Projection{{ServiceAccountToken: projection}}}}}
	b.needsAccount = true // Otherwise all pods of the namespace would have the same identity.
	return &podspec.VolumeMount{Name: b.volume(t, audience, "identity", string(audience), source), ReadOnly: new(true)}
}

type hostPath struct {
	path    string
	options []VolumeOption
}

func (p hostPath) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	if !isAbsolute(p.path) {
		t.refuse(plugin.KubeArgument, p.path, "is not an absolute path of the node", `Start it with "/".`)
		return nil
	}
	source := &volume.Volume{HostPath: &volume.HostPath{Path: text(p.path)}}
	return &podspec.VolumeMount{Name: b.volume(t, p.path, "host", p.path, source), ReadOnly: flag(optionsOf(t, p.options, "HostPath", "Writable")["Writable"] == nil)}
}

type claimTemplate struct {
	name, size string
	options    []VolumeOption
}

func (c claimTemplate) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	first, repeated := b.claims[c.name]
	spec := claimSpec(t, c.size, c.options)
	switch {
	case t.object.kind != "StatefulSet":
		t.refuse(plugin.KubeArgument, c.name, "is a Claim, which only a StatefulSet can have", "Mount the result of Namespace.SharedClaim.")
	case c.name == "" || repeated && !reflect.DeepEqual(first.spec, spec) || !repeated && b.takenNames[c.name]:
		t.refuse(plugin.KubeArgument, c.name, "is a Claim without a name of its own", "Give it a name that no other volume of the pod has.")
	default:
		b.claims[c.name], b.takenNames[c.name] = mountedClaim{spec, t.argument}, true
		return &podspec.VolumeMount{Name: text(c.name)}
	}
	return nil
}

type mountedClaim struct {
	spec *volume.ClaimSpec
	from argument
}
