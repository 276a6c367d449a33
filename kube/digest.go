package kube

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
)

// reading is one key of a ConfigMap or a Secret, or with no key all of it.
type reading struct {
	source *object
	key    string
}

// readings are what a pod reads, by a text that does not depend on the order of the program.
type readings map[string]reading

var plainKey = regexp.MustCompile(`^[\w.-]+$`)

func (r readings) add(source *object, key string) {
	if !plainKey.MatchString(key) {
		key = ""
	}
	if !source.exists {
		r[*fromCdktf(source.resource.FriendlyUniqueId)+" "+key] = reading{source, key}
	}
}

// digest returns a template for the hash of the data. Terraform computes it, so it also
// follows variables, edits and overrides.
func (r readings) digest() *string {
	var parts []string
	for _, id := range sortedKeys(r) {
		parts = append(parts, r[id].expressions()...)
	}
	return new("${sha256(jsonencode([" + strings.Join(parts, ", ") + "]))}")
}

func (r reading) expressions() (parts []string) {
	attribute := func(name string) string {
		return *fromCdktf(func() *string { return r.source.resource.(cdktf.TerraformResource).GetStringAttribute(&name) })
	}
	if secret, ok := r.source.base.(*secretv1.SecretV1Config); ok {
		if secret.DataWo != nil {
			return []string{attribute("data_wo_revision")}
		}
		// The uid is random, and known only to those who may read the Secret. It keeps a reader of the pod from trying out passwords.
		parts = append(parts, attribute("metadata[0].uid"))
	}
	// The provider has an unset map now as null and now as empty, which merge makes the same.
	data := "merge(" + attribute("data") + ", " + attribute("binary_data") + ")"
	if r.key != "" {
		data = "lookup(" + data + ", " + strconv.Quote(r.key) + `, "")`
	}
	return append(parts, data)
}
