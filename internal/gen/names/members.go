package names

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/gen/model"
)

// Members that the runtime or cdktf declares. jsii takes a method named like a member of the
// cdktf class, or Set and such a name, for an override.
var (
	everyStruct = strings.Fields(`ToTerraform ToHcl Validate Fqn ToString InterpolationForAttribute
		GetAnyMapAttribute GetBooleanAttribute GetBooleanMapAttribute GetListAttribute GetNumberAttribute
		GetNumberListAttribute GetNumberMapAttribute GetStringAttribute GetStringMapAttribute`)

	// go vet holds a method of one of these names to the standard library's signature.
	standardMethods = strings.Fields(`GobDecode GobEncode MarshalJSON MarshalXML ReadByte ReadRune UnmarshalJSON
		UnmarshalXML UnreadByte UnreadRune WriteByte`)

	referenceMembers = strings.Fields(`BlockReference ComputeFqn CreationStack Resolve InternalValue SetInternalValue`)

	// ConstructMembers are the members of cdktf's resources, data sources, providers and modules.
	ConstructMembers = slices.Concat(everyStruct, strings.Fields(`AddMoveTarget AddOverride CdktfStack Connection
		ConstructNodeMetadata Count DependsOn ForEach FriendlyUniqueId HasResourceMove ImportFrom Lifecycle
		MetaAttributes MoveFromId MoveTo MoveToId Node OverrideLogicalId Provider Provisioners RawOverrides
		ResetOverrideLogicalId SynthesizeAttributes SynthesizeHclAttributes TerraformDataSource
		TerraformGeneratorMetadata TerraformMetaArguments TerraformProvider TerraformProviderSource
		TerraformResource TerraformResourceType ToHclTerraform ToMetadata With`))
)

func reservedIn(s *model.Struct) namespace {
	construct := s.Package.Construct
	if construct == nil || construct.Config != s {
		return newNamespace(slices.Concat(everyStruct, standardMethods, referenceMembers)...)
	}
	reserved := ConstructMembers
	if construct.Role == model.Module {
		reserved = slices.Concat(reserved, moduleMembers)
	}
	taken := newNamespace(slices.Concat(reserved, standardMethods)...)
	for _, member := range reserved {
		taken["Set"+member] = true
	}
	if construct.Role == model.Provider {
		taken["VersionConstraint"] = true
	}
	return taken
}

// members names the fields, which share their names with the getters, and then the other
// accessors. A field that collides gets "Attribute" at its end, and an accessor "Tf" next to its verb.
func members(s *model.Struct) {
	taken := reservedIn(s)
	for _, renamed := range []bool{false, true} {
		for _, field := range s.Fields {
			if name := fieldName(s, field); field.GoName == "" && (renamed || !taken[name]) {
				field.GoName = taken.claim(name, "Attribute")
			}
		}
	}
	accessors(s, taken)
}

func accessors(s *model.Struct, taken namespace) {
	inputOnly := s.Package.Construct.IsInputOnly()
	for _, field := range s.Fields {
		if !field.Settable {
			continue
		}
		verb := "Set"
		if field.Type.Innermost() != nil && !inputOnly {
			verb = "Put"
		}
		field.Setter = taken.accessor(verb, field.GoName, "")
		field.Input = taken.accessor("", field.GoName, "Input")
		if !field.Required {
			field.Resetter = taken.accessor("Reset", field.GoName, "")
		}
	}
}

func (taken namespace) accessor(verb, name, suffix string) string {
	for taken[verb+name+suffix] {
		if verb != "" {
			verb += "Tf"
		} else {
			suffix = "Tf" + suffix
		}
	}
	return taken.claim(verb+name+suffix, "")
}

// fieldName follows the official bindings, which avoid names that other jsii languages reserve.
func fieldName(s *model.Struct, field *model.Field) string {
	if s.Tuple {
		return "Element" + field.Name
	}
	switch name := gonames.Exported(field.Name); {
	case slices.Contains([]string{"Self", "Build", "Node", "System", "Software", "TfResourceType", "ImportFrom", "MoveTo"}, name):
		return name + "Attribute"
	case name == "Equals":
		return "EqualTo"
	case strings.HasPrefix(name, "Get") && name != "Get":
		return "Fetch" + name[len("Get"):]
	default:
		return name
	}
}
