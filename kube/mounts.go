package kube

import (
	"fmt"
	"path"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/kubernetes/persistentvolumeclaimv1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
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

// Scratch returns an empty, writable folder that lasts as long as its pod. To share one between
// containers, mount the same value in each.
func Scratch() Volume { return &scratch{} }

// Claim returns storage of which each pod of a [StatefulSet] gets its own, and which outlasts the
// StatefulSet. Kubernetes does not let its size change. For other workloads, see [Namespace.SharedClaim].
func Claim(name, size string) Volume { return claimTemplate{name, size} }

// Token returns a folder with the file "token": a token of the pod's service account for an
// audience, such as a cloud's identity service. It is renewed every hour.
func Token(audience string) Volume { return token(audience) }

// HostPath returns a read-only path of the node. Only a [Privileged] namespace admits it.
func HostPath(path string) Volume { return hostPath(path) }

// SharedClaim is a handle to a PersistentVolumeClaim, which all pods that mount it share.
type SharedClaim struct {
	Object[*persistentvolumeclaimv1.PersistentVolumeClaimV1Config, *persistentvolumeclaimv1.PersistentVolumeClaimV1]
}

// SharedClaim declares a claim of the default storage class, which the pods of one node can mount at a time.
// It is guarded: see [AllowDataLoss] and [Forget].
func (ns Namespace) SharedClaim(name, size string) SharedClaim {
	defer lock()()
	t := ns.declare("SharedClaim", "PersistentVolumeClaim", name)
	t.to("Spec.Resources.Requests"+entry("storage"), "size")
	return SharedClaim{create(t.object, persistentvolumeclaimv1.NewPersistentVolumeClaimV1, &persistentvolumeclaimv1.PersistentVolumeClaimV1Config{
		Metadata:       t.object.metadata(),
		Spec:           claimSpec(size),
		WaitUntilBound: new(false), // Most classes bind a claim only for a pod, which Terraform would create after the wait.
	})}
}

// ExistingClaim returns a handle to a claim that something else creates.
func (ns Namespace) ExistingClaim(name string) (handle SharedClaim) {
	defer lock()()
	handle.object = ns.external("ExistingClaim", "PersistentVolumeClaim", name)
	return handle
}

func claimSpec(size string) *volume.ClaimSpec {
	return &volume.ClaimSpec{AccessModes: tf.List("ReadWriteOnce"), Resources: &volume.ClaimResources{Requests: textMap(map[string]string{"storage": size})}}
}

func (b *podBuilder) mounts(t cursor, mounts Mounts) (built []*podspec.VolumeMount) {
	for _, at := range sortedKeys(mounts) {
		step := t.to("VolumeMount"+entry(len(built)), "Mounts"+entry(at))
		if !isAbsolute(at) {
			step.refuse(plugin.KubeArgument, "", "is not at an absolute path", `Start the path with "/".`)
		} else if isNil(mounts[at]) {
			step.refuse(plugin.KubeHandle, "", isZero, zeroRemedy)
		} else if mount := mounts[at].mount(b, step, at); mount != nil {
			mount.MountPath = text(at)
			built = append(built, mount)
		}
	}
	return built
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
	return b.mountData(t, c.object, "")
}

func (s Secret) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	return b.mountData(t, s.object, "")
}

func (k Key) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	if t = k.askedAt(t); k.isField || k.source != nil && k.name == "" {
		t.refuse(plugin.KubeArgument, k.name, "is not a key of a ConfigMap or a Secret", "Mount such a key. A Field suits only EnvKeys.")
		return nil
	}
	t.to("SubPath", "")
	return b.mountData(t, k.source, k.name)
}

func (b *podBuilder) mountData(t cursor, data *object, key string) *podspec.VolumeMount {
	if !b.read(t, data, key) {
		return nil
	}
	var items []*volume.KeyToPath
	if key != "" {
		items = []*volume.KeyToPath{{Key: text(key), Path: text(key)}}
	}
	source := &volume.Volume{ConfigMap: &volume.ConfigMap{Name: data.nameReference(), Items: items}}
	if data.kind == "Secret" {
		source = &volume.Volume{Secret: &volume.Secret{SecretName: data.nameReference(), Items: items}}
	}
	name := b.volume(t, [3]string{data.kind, data.name, key}, strings.ToLower(data.kind), data.name, source)
	return &podspec.VolumeMount{Name: name, SubPath: text(key), ReadOnly: new(true)}
}

func (c SharedClaim) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	if !t.reaches(c.object) {
		return nil
	}
	source := &volume.Volume{PersistentVolumeClaim: &volume.PersistentVolumeClaim{ClaimName: c.object.nameReference()}}
	return &podspec.VolumeMount{Name: b.volume(t, [3]string{c.object.kind, c.object.name}, "claim", c.object.name, source)}
}

// scratch has a size, so that each has an address of its own.
type scratch struct{ _ byte }

func (s *scratch) mount(b *podBuilder, t cursor, at string) *podspec.VolumeMount {
	return &podspec.VolumeMount{Name: b.volume(t, s, "scratch", at, &volume.Volume{EmptyDir: &volume.EmptyDir{}})}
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

type hostPath string

func (p hostPath) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	if !isAbsolute(string(p)) {
		t.refuse(plugin.KubeArgument, string(p), "is not an absolute path of the node", `Start it with "/".`)
		return nil
	}
	source := &volume.Volume{HostPath: &volume.HostPath{Path: text(string(p))}}
	return &podspec.VolumeMount{Name: b.volume(t, p, "host", string(p), source), ReadOnly: new(true)}
}

type claimTemplate struct{ name, size string }

func (c claimTemplate) mount(b *podBuilder, t cursor, _ string) *podspec.VolumeMount {
	first, repeated := b.claims[c.name]
	switch {
	case t.object.kind != "StatefulSet":
		t.refuse(plugin.KubeArgument, c.name, "is a Claim, which only a StatefulSet can have", "Mount the result of Namespace.SharedClaim.")
	case c.name == "" || repeated && first.size != c.size || !repeated && b.takenNames[c.name]:
		t.refuse(plugin.KubeArgument, c.name, "is a Claim without a name of its own", "Give it a name that no other volume of the pod has.")
	default:
		b.claims[c.name], b.takenNames[c.name] = mountedClaim{c.size, t.argument}, true
		return &podspec.VolumeMount{Name: text(c.name)}
	}
	return nil
}

type mountedClaim struct {
	size string
	from argument
}
