package rules

import (
	"math"
	"strings"
)

// These kinds have no typed resource, and so no shape in the table of fields. Their rules read the manifest itself.
var untypedKindRules = []*rule{
	refuse("resource-definition", "A CustomResourceDefinition is named `PLURAL.GROUP`, has a scope, and has versions with schemas, of which one is stored.",
		quirk("manifest", checkField("manifest", resourceDefinition))),
	refuse("policy-binding", "A ValidatingAdmissionPolicyBinding names a policy and its actions, which are not both `Deny` and `Warn`.",
		quirk("manifest", checkField("manifest", policyBinding))),
	refuse("lease", "A Lease has a DNS subdomain name and a positive duration.",
		quirk("manifest", checkField("manifest", lease))),
}

func isKind(body *node, apiVersion, kind string) bool {
	version, _ := body.Lookup("apiVersion").Text()
	name, _ := body.Lookup("kind").Text()
	return version == apiVersion && name == kind
}

// needed returns a map's entry, and reports if it has none.
func needed(entries *node, key string, r reporter) *node {
	entry := entries.Lookup(key)
	if entries.IsMap() && lacks(entry) {
		r.report(entries, `has no "`+key+`"`, "Add it.")
		return nil
	}
	return entry
}

var (
	definedGroup = format{func(name string) bool { return dnsName.accepts(name) && strings.Contains(name, ".") },
		"is not a domain with a dot", `Use a domain of your own, such as "example.com".`}
	definedName = format{serviceName.accepts, "is not a lowercase name", serviceName.remedy}
)

func resourceDefinition(body *node, r reporter) {
	if !isKind(body, definitionVersion, definitionKind) {
		return
	}
	spec := needed(body, "spec", r)
	group, names := needed(spec, "group", r), needed(spec, "names", r)
	plural := needed(names, "plural", r)
	r.valid(group, definedGroup)
	r.valid(plural, definedName)
	r.valid(needed(names, "kind", r), anyCase(definedName))
	r.optional(names.Lookup("singular"), definedName)
	r.valid(names.Lookup("shortNames"), definedName)
	r.oneOf(needed(spec, "scope", r), "Namespaced", "Cluster")
	groupText, groupKnown := group.Text()
	if pluralText, known := plural.Text(); known && groupKnown {
		r.oneOf(body.Lookup("metadata").Lookup("name"), pluralText+"."+groupText)
	}
	definedVersions(needed(spec, "versions", r), r)
}

func definedVersions(versions *node, r reporter) {
	stored, certain := 0, versions.IsList()
	for i, version := range versions.Items() {
		name := needed(version, "name", r)
		r.valid(name, definedName)
		for _, earlier := range versions.Items()[:i] {
			if has(name) && same(name, earlier.Lookup("name"), "") {
				r.report(name, "is already used by "+earlier.Where(), "Give each its own, or remove one.")
			}
		}
		if schema := version.Lookup("schema"); version.IsMap() && schema.Lookup("openAPIV3Schema").IsAbsent() {
			r.report(version, "has no schema", `Add "schema" with an "openAPIV3Schema".`)
		}
		storage := version.Lookup("storage")
		truth, known := storage.Bool()
		if certain = certain && (known || storage.IsAbsent()); truth {
			stored++
		}
	}
	if certain && stored != 1 {
		r.report(versions, "must have exactly one version that is stored", `Set "storage" to true in one.`)
	}
}

func policyBinding(body *node, r reporter) {
	if !isKind(body, "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding") {
		return
	}
	spec := needed(body, "spec", r)
	r.valid(body.Lookup("metadata").Lookup("name"), dnsName)
	r.valid(needed(spec, "policyName", r), dnsName)
	actions := needed(spec, "validationActions", r)
	noRepeats(actions, r)
	for _, action := range actions.Items() {
		r.oneOf(action, "Deny", "Warn", "Audit")
	}
	if contains(actions, "Deny") && contains(actions, "Warn") {
		r.report(actions, `has both "Deny" and "Warn"`, "Keep one of them.")
	}
}

func lease(body *node, r reporter) {
	if isKind(body, "coordination.k8s.io/v1", "Lease") {
		r.valid(body.Lookup("metadata").Lookup("name"), dnsName)
		r.inRange(body.Lookup("spec").Lookup("leaseDurationSeconds"), numbers(1, math.MaxInt32))
	}
}
