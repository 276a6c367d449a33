// Package profile is the form in which the generator takes what is known about one provider
// beyond its schema. It lets the generator know nothing about any provider.
package profile

// Profile says which blocks are one shared type, what their fields allow, and which rules check them.
//
// It finds a block by its subject. That of a config is its Terraform type, after "data." or
// "ephemeral." where that applies, or else "provider".
type Profile struct {
	// Subject returns the subject of the block at a place, which is its parent's subject, a dot and
	// its name. Returning "family.Name" makes the block the shared type Name in the package family.
	Subject func(place string, fields []string) string
	// Families holds each family's doc comment, which continues "Package family".
	Families map[string]string
	// Describe replaces the description of a shared type's field, or with "" of the type. It returns "" to keep it.
	Describe func(subject, field string) string
	// Facts returns what is known about a field.
	Facts func(subject, field string) Facts
	// Misleading lists sentences to take out of the descriptions of fields.
	Misleading []string
	// RuleSet is the import path, a dot and the name of the type that gives the runtime each subject's rules.
	RuleSet string
	// TakesAnyObject is the type of the resource whose config can be given rules of its own.
	TakesAnyObject string
	// Folder returns a package's folder. Unset, that is the package's name.
	Folder func(packageName string) string
}

// Facts are what a schema does not say about a field.
type Facts struct {
	// Enum is the closed set of values, or nil. Each gets a constant.
	Enum []string
	// Default is the provider's default, as it is written in HCL.
	Default string
	// Updates says, in sentences, what editing the field does to a deployed resource.
	Updates string
}
