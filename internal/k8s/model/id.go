package model

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// A Key tells an object from every other in a cluster. What it gives is in users' Terraform state, and must never change.
type Key struct {
	Kind            Kind
	Namespace, Name string
}

// Key returns the object's key, if all of it is known.
func (o *Object) Key() (key Key, known bool) {
	return Key{o.Kind, string(o.Namespace), string(o.Name)}, o.Kind.Name != "" && o.Name != "" && o.Name.Known() && o.Namespace.Known()
}

// Digest returns a short hash of the key.
func (k Key) Digest() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", k.Kind.Group, k.Kind.Name, k.Namespace, k.Name))
	return fmt.Sprintf("%x", sum[:4])
}

// maxIDLength keeps an id well under the length at which cdktf shortens it.
const maxIDLength = 120

var (
	notInID    = regexp.MustCompile(`[^a-z0-9-]+`)
	plainNames = regexp.MustCompile(`^[a-z0-9-]*/[a-z0-9-]+(\.[a-z0-9-]+)*$`)
	// plainGroups are those whose kinds no other group's are taken for.
	plainGroups = regexp.MustCompile(`^(|apps|autoscaling|batch|policy|(admissionregistration|apiextensions|apiregistration|authentication|` +
		`certificates|coordination|discovery|networking|node|rbac\.authorization|scheduling|storage)\.k8s\.io)$`)
)

// ID returns a name that serves as a construct id and as a Terraform resource name, such as
// deployment_shop_web. Where that loses something that tells two objects apart, it is [Key.LongID].
func (k Key) ID() string {
	if id := k.readable(); len(id) <= maxIDLength && plainGroups.MatchString(k.Kind.Group) && plainNames.MatchString(k.Namespace+"/"+k.Name) {
		return id
	}
	return k.LongID()
}

// LongID returns an id that ends in the key's digest.
func (k Key) LongID() string {
	id := k.readable()
	return id[:min(len(id), maxIDLength)] + "__" + k.Digest()
}

func (k Key) readable() string {
	return notInID.ReplaceAllString(strings.ToLower(k.Kind.Name+" "+k.Namespace+" "+k.Name), "_")
}
