package kube

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
)

// ConfigMap is a handle to a ConfigMap. A change of its data rolls the pods that read what changed.
type ConfigMap struct {
	Object[*configmapv1.ConfigMapV1Config, *configmapv1.ConfigMapV1]
	use
}

// Secret is a handle to a Secret. A change of its data rolls the pods that read what changed.
type Secret struct {
	Object[*secretv1.SecretV1Config, *secretv1.SecretV1]
	use
}

// use says how a pod reads some data.
type use struct {
	isOptional bool
	mode       fs.FileMode
}

// Optional returns a handle with which a pod starts even if the ConfigMap, or a key of it, is missing.
func (c ConfigMap) Optional() ConfigMap { return ConfigMap{c.Object, use{true, c.mode}} }

// Optional returns a handle with which a pod starts even if the Secret, or a key of it, is missing.
func (s Secret) Optional() Secret { return Secret{s.Object, use{true, s.mode}} }

// Optional returns a key with which a pod starts even if that is missing.
func (k Key) Optional() Key {
	k.isOptional = true
	return k
}

// Mode returns a handle whose mounted files have some permissions, such as 0o755, in place of 0o644.
func (c ConfigMap) Mode(mode fs.FileMode) ConfigMap {
	return ConfigMap{c.Object, use{c.isOptional, mode}}
}

// Mode returns a handle whose mounted files have some permissions, such as 0o440, in place of 0o644.
func (s Secret) Mode(mode fs.FileMode) Secret { return Secret{s.Object, use{s.isOptional, mode}} }

// Type sets the Secret's type, such as "kubernetes.io/basic-auth". Another type replaces the Secret.
func (s Secret) Type(name string) {
	defer lock()()
	if t := s.object.call("Type"); t.changes() && name != "" && t.to("Type", "").once("type", name) {
		s.object.base.(*secretv1.SecretV1Config).Type = text(name)
		s.object.rebuild()
	}
}

// Data is a [ConfigMap] or a [Secret].
type Data interface {
	Volume
	// Key returns one of its entries.
	Key(name string) Key
}

// Key is a value that Kubernetes looks up for a container: an entry of a [ConfigMap] or a [Secret],
// or a [Field] of the pod. It goes into [EnvKeys], or into [Mounts] as a single file.
type Key struct {
	// source is nil for a field, and for the key of a zero handle.
	source  *object
	name    string
	isField bool
	at      diag.Position
	use
}

// Key returns one of the ConfigMap's entries. A declared ConfigMap must have it.
func (c ConfigMap) Key(name string) Key {
	return Key{source: c.object, name: name, at: caller.Position(), use: c.use}
}

// Key returns one of the Secret's entries. A declared Secret must have it.
func (s Secret) Key(name string) Key {
	return Key{source: s.object, name: name, at: caller.Position(), use: s.use}
}

// Field returns a field of the pod, such as "metadata.name" or "status.podIP", or one of the
// container's resources, such as "limits.memory". It suits only [EnvKeys].
func Field(path string) Key { return Key{name: path, isField: true, at: caller.Position()} }

// ConfigMap declares a ConfigMap.
func (ns Namespace) ConfigMap(name string, data map[string]string) ConfigMap {
	defer lock()()
	t := ns.declare("ConfigMap", "ConfigMap", name)
	t.to("Data", "data")
	t.object.mentions = mentionsAmong(data)
	return ConfigMap{Object: create(t.object, configmapv1.NewConfigMapV1, &configmapv1.ConfigMapV1Config{Metadata: t.object.metadata(), Data: textMap(data)})}
}

// ExistingConfigMap returns a handle to a ConfigMap that something else creates. Its keys are not checked, and its changes roll nothing.
func (ns Namespace) ExistingConfigMap(name string) (handle ConfigMap) {
	defer lock()()
	handle.object = ns.external("ExistingConfigMap", "ConfigMap", name)
	return handle
}

// Secret declares a Secret. Take its values from [Cluster.SensitiveVariable] or other resources, so
// that the synthesized files do not hold them. Terraform's state does. A value may be any bytes.
//
// With the keys "tls.crt" and "tls.key", or with ".dockerconfigjson", it gets the type that goes with them.
func (ns Namespace) Secret(name string, data map[string]string) Secret {
	defer lock()()
	t := ns.declare("Secret", "Secret", name)
	t.to("Data", "data")
	t.to("BinaryData", "data")
	config := secretConfig(t.object, data)
	config.Data, config.BinaryData = secretValues(data)
	return Secret{Object: create(t.object, secretv1.NewSecretV1, config)}
}

// WriteOnlySecret declares a Secret whose values stay out of Terraform's state, which needs Terraform 1.11.
// Terraform then cannot see them change: it sends them, and rolls all the Secret's readers, only when
// the revision or the set of keys changes. A change from [Namespace.Secret] to this, or back, replaces the Secret.
func (ns Namespace) WriteOnlySecret(name string, revision int, data map[string]string) Secret {
	defer lock()()
	t := ns.declare("WriteOnlySecret", "Secret", name)
	t.to("DataWo", "data")
	t.to("BinaryDataWo", "data")
	config := secretConfig(t.object, data)
	if len(data) == 0 {
		t.in("data").refuse(plugin.KubeArgument, "", "is empty", "Add a key, or use Secret.")
		return Secret{Object: create(t.object, secretv1.NewSecretV1, config)}
	}
	config.DataWo, config.BinaryDataWo = secretValues(data)
	version := fmt.Appendf(nil, "%d %q", revision, sortedKeys(data))
	if config.BinaryDataWo != nil {
		version = fmt.Appendf(version, " %q", sortedKeys(*config.BinaryDataWo))
	}
	config.DataWoRevision = new(float64(crc32.ChecksumIEEE(version)%math.MaxInt32 + 1))
	if config.BinaryDataWo != nil {
		config.BinaryDataWoRevision = config.DataWoRevision // If only one changed, the provider would drop the other's keys.
	}
	return Secret{Object: create(t.object, secretv1.NewSecretV1, config)}
}

// ExistingSecret returns a handle to a Secret that something else creates. Its keys are not checked, and its changes roll nothing.
func (ns Namespace) ExistingSecret(name string) (handle Secret) {
	defer lock()()
	handle.object = ns.external("ExistingSecret", "Secret", name)
	return handle
}

// secretValues encodes the values that Terraform cannot carry as text. A Secret holds both kinds alike.
// The first map is never nil, since an unset one would keep the last keys.
func secretValues(data map[string]string) (asText, asBase64 *map[string]*string) {
	plain, encoded := map[string]string{}, map[string]string{}
	for key, value := range data {
		if isComposedText(value) || tokens.InString(value) {
			plain[key] = value
		} else {
			encoded[key] = base64.StdEncoding.EncodeToString([]byte(value))
		}
	}
	return cmp.Or(textMap(plain), &map[string]*string{}), textMap(encoded)
}

func secretConfig(o *object, data map[string]string) *secretv1.SecretV1Config {
	has := func(key string) bool { _, ok := data[key]; return ok }
	config := &secretv1.SecretV1Config{Metadata: o.metadata()}
	o.mentions = mentionsAmong(data)
	switch {
	case has("tls.crt") && has("tls.key"):
		config.Type = new("kubernetes.io/tls")
	case has(".dockerconfigjson"):
		config.Type = new("kubernetes.io/dockerconfigjson")
	}
	return config
}
