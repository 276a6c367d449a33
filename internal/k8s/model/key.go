package model

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// A Key tells an object from every other in a cluster. What it gives is in users' Terraform state, and must never change.
type Key struct {
	// Kind is zero if it is unknown.
	Kind Kind
	// Name is empty for an object with a generated name, and Namespace for a cluster-wide one.
	Namespace, Name Name
}

// Identity is a key in one cluster.
type Identity struct {
	Cluster string
	Key
}

// Known reports whether the key certainly picks one object.
func (k Key) Known() bool {
	return k.Kind.Name != "" && k.Name != "" && k.Name.Known() && k.Namespace.Known()
}

// MayBe reports whether two keys may turn out to be equal.
func (k Key) MayBe(other Key) bool {
	mayEqual := func(a, b Name) bool { return a == b || a == "" || b == "" || !a.Known() || !b.Known() }
	return mayEqual(Name(k.Kind.Name), Name(other.Kind.Name)) && mayEqual(k.Namespace, other.Namespace) && mayEqual(k.Name, other.Name)
}

// String names the object for people, as in "Deployment shop/web".
func (k Key) String() string {
	return strings.TrimSpace(diag.Printable(k.Kind.Name) + " " + diag.Printable(k.Qualified()))
}

// Qualified returns the name after its namespace, as in "shop/web".
func (k Key) Qualified() string {
	if k.Namespace == "" || k.Name == "" {
		return k.Name.String()
	}
	return k.Namespace.String() + "/" + k.Name.String()
}

// Digest returns a short hash of the key.
func (k Key) Digest() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", k.Kind.Group, k.Kind.Name, string(k.Namespace), string(k.Name)))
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
	if id := k.readable(); len(id) <= maxIDLength && plainGroups.MatchString(k.Kind.Group) && plainNames.MatchString(string(k.Namespace+"/"+k.Name)) {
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
	return notInID.ReplaceAllString(strings.ToLower(k.Kind.Name+" "+string(k.Namespace+" "+k.Name)), "_")
}

// Name is a name, a namespace or a label's value. An unknown one keeps the template that it was
// written as, so that two uses of one variable are still equal.
type Name string

const (
	unknownMark = "\x00"
	// Any stands for every stack or namespace in a [Scope].
	Any = "\x01"
)

func nameOf(n *tree.Node) Name {
	if n.IsUnknown() {
		return Name(unknownMark + Value{Node: n}.Template())
	}
	text, _ := n.AsText()
	return Name(text)
}

// Known reports whether the name is known before Terraform runs.
func (n Name) Known() bool { return !strings.HasPrefix(string(n), unknownMark) }

// String returns a known name, or else its template.
func (n Name) String() string {
	if n == unknownMark {
		return "(unknown)"
	}
	return tokens.Elide(strings.TrimPrefix(string(n), unknownMark))
}
