package object

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Key tells an object from every other in a cluster.
type Key struct {
	schema.GroupKind
	Namespace, Name string
}

// Key returns the object's key, with its generateName when it has no name.
func (o *Object) Key() Key {
	return Key{o.Type.GroupKind(), o.Meta.Namespace, cmp.Or(o.Meta.Name, o.Meta.GenerateName)}
}

// Digest returns a short hash of the key.
func (k Key) Digest() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", k.Group, k.Kind, k.Namespace, k.Name))
	return fmt.Sprintf("%x", sum[:4])
}

// maxIDLength keeps an id well under the length at which cdktf shortens it.
const maxIDLength = 120

var (
	notInID    = regexp.MustCompile(`[^a-z0-9-]+`)
	plainNames = regexp.MustCompile(`^[a-z0-9-]*/[a-z0-9-]+(\.[a-z0-9-]+)*$`)
)

// ID returns a name that serves as a construct id and as a Terraform resource name, such as
// deployment_shop_web. It depends on this object alone. Where the readable part loses something
// that tells two objects apart, a digest follows it.
func (o *Object) ID() string {
	key := o.Key()
	id := notInID.ReplaceAllString(strings.ToLower(key.Kind+" "+key.Namespace+" "+key.Name), "_")
	_, defines := o.Defines()
	builtIn := o.Rest == nil || defines
	if builtIn && len(id) <= maxIDLength && plainNames.MatchString(key.Namespace+"/"+key.Name) {
		return id
	}
	return id[:min(len(id), maxIDLength)] + "__" + key.Digest()
}
