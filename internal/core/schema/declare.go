package schema

// Declare returns the plan of a block that has no Go type. It sorts the fields.
func Declare(subject string, fields []*Field) *Struct {
	plan := &Struct{Subject: subject, Fields: fields}
	plan.index()
	return plan
}

// DeclareField returns a field of such a block. The flags are those of a tag.
func DeclareField(name, goName string, typ *Type, flags []string) *Field {
	field := &Field{Name: name, GoName: goName, Type: typ}
	for _, flag := range flags {
		field.apply(flag)
	}
	return field
}
