// Package model describes what to generate, apart from where it was read and how it is printed.
package model

import "github.com/kubesynth/kubesynth/internal/gen/profile"

// Kind is the sort of value that a Type holds.
type Kind uint8

// The kinds.
const (
	Dynamic Kind = iota
	String
	Number
	Bool
	List
	Set
	Map
	Object
)

// Type is a Terraform type.
type Type struct {
	Kind   Kind
	Elem   *Type   // of a List, a Set or a Map
	Struct *Struct // of an Object
	// Go replaces the Go type of a String or a Number: "*int", or an import path, a dot and a name.
	Go string
}

// Innermost returns the struct inside any collections, or nil.
func (t *Type) Innermost() *Struct {
	for t.Elem != nil {
		t = t.Elem
	}
	return t.Struct
}

// Field is an attribute, a nested block, a module's variable or a function's parameter.
type Field struct {
	Name        string
	Description string
	Type        *Type
	// Wrapper is List or Set for a block of which there is at most one. Its Type is then the block's.
	Wrapper Kind

	Settable   bool
	Required   bool
	Nullable   bool // an explicit null satisfies Required
	Block      bool
	Sensitive  bool
	WriteOnly  bool
	Deprecated bool
	Advice     string // what a module says of a deprecated variable or output
	MinItems   int
	MaxItems   int

	profile.Facts

	// Inline marks a field of a config that belongs to its construct's [Inline].
	Inline bool
	// Such a field, and one of a keyed struct, has any text as its Name. It has the paragraphs of Doc
	// in place of a description and facts, and a constant for each of Values, a string or an int64.
	Doc    []string
	Values []any

	// Package names fills in the rest.
	GoName                  string
	Setter, Resetter, Input string
}

// Struct is a config, a block or an object.
type Struct struct {
	// Path holds the Terraform names that lead here from the config.
	Path        []string
	Description string
	Fields      []*Field
	// Settable is false of an object that only the provider computes.
	Settable bool
	// Complete is true of an object type, whose unset members Terraform wants as null.
	Complete bool
	// Tuple is true when the fields are the positions of a tuple.
	Tuple bool
	// Keyed is true of a part of an [Inline], and Open if that, or the Inline itself, takes any further entry.
	Keyed, Open bool
	// Subject tells the rules what this is. It is empty where there are none.
	Subject string
	// Shared is the type of which this one is only an alias, or nil.
	Shared *Struct
	// Aliases are the keyed structs that have this one as Shared.
	Aliases []*Struct
	// Collections are the types of the lists and maps that hold this struct, at any depth.
	Collections []*Type

	Package *Package
	GoName  string
}

// Declared returns the struct that has the fields: the shared one, or s itself.
func (s *Struct) Declared() *Struct {
	if s.Shared != nil {
		return s.Shared
	}
	return s
}

// Walk visits the struct and those below it, parents first.
func (s *Struct) Walk(visit func(*Struct)) {
	visit(s)
	for _, field := range s.Fields {
		if inner := field.Type.Innermost(); inner != nil {
			inner.Walk(visit)
		}
	}
}

// Role is what a construct is to Terraform.
type Role uint8

// The roles.
const (
	Resource Role = iota
	DataSource
	Ephemeral
	Provider
	Module
)

// Prefix returns what stands before a type's name in a Terraform address.
func (r Role) Prefix() string {
	return map[Role]string{DataSource: "data.", Ephemeral: "ephemeral."}[r]
}

// Construct is the main type of a package.
type Construct struct {
	Role Role
	// TypeName is the Terraform type, or a provider's name.
	TypeName    string
	Description string
	// Deprecation is what to say of a deprecated construct, or "".
	Deprecation string
	Config      *Struct
	Call        *Call   // of a Module
	Inline      *Inline // or nil
	GoName      string
	Constructor string
}

// IsInputOnly reports whether nothing can refer to the config, as of a provider block or a module call. It accepts nil.
func (c *Construct) IsInputOnly() bool { return c != nil && (c.Role == Provider || c.Role == Module) }

// Function is a provider function.
type Function struct {
	Name        string
	Description string
	Deprecation string
	// Parameters holds them as fields, in order. The last repeats if Variadic is set.
	Parameters *Struct
	Variadic   bool
	Result     *Type
	GoName     string
}

// Constant is one allowed value of a field.
type Constant struct {
	GoName, Field string
	Value         any
}

// Package is one Go package: a construct's, a family of shared types, or the provider's functions.
type Package struct {
	Name   string
	Folder string
	// FilePrefix starts the names of its files, where several with an [Inline] make one Go package.
	FilePrefix string
	// ImportPath is set only on one that is not generated, and whose structs only have their GoName.
	ImportPath string
	// Doc continues "Package name" where there is no construct.
	Doc       string
	Construct *Construct
	Functions []*Function
	// Structs are those that the package declares or aliases, the config included.
	Structs   []*Struct
	Constants []Constant
}

// Origin is the provider that a set of packages was made from.
type Origin struct {
	// Name is the provider's local name, such as "kubernetes".
	Name                        string
	Source, Version, Constraint string
}
