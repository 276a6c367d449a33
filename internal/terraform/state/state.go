// Package state reads and edits the JSON that "terraform state pull" prints and "terraform state push" takes.
package state

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Slot is the place of one instance of a resource.
type Slot struct {
	// Module is an instance's address, or empty for the root.
	Module, Type, Name string
	// Key is a float64 for count, a string for for_each, and otherwise nil.
	Key any
}

// Block returns the address without the key.
func (s Slot) Block() string { return strings.TrimPrefix(s.Module+"."+s.Type+"."+s.Name, ".") }

// Record is what a state has of one instance.
type Record struct {
	Slot
	// Provider is the configuration's address, as in `provider["registry.terraform.io/hashicorp/kubernetes"].prod`.
	Provider string
	// Instance has "attributes", and whatever else Terraform keeps.
	Instance map[string]any
}

// Alias returns that of the record's provider, or "".
func (r *Record) Alias() string {
	return strings.TrimPrefix(r.Provider[strings.LastIndexByte(r.Provider, ']')+1:], ".")
}

// State is a whole one.
type State struct {
	// Records are those of managed resources. Deposed objects are left as they are.
	Records []*Record

	rest   map[string]json.RawMessage
	serial int64
	others []resource
}

type resource struct {
	Module    string           `json:"module,omitempty"`
	Mode      string           `json:"mode"`
	Type      string           `json:"type"`
	Name      string           `json:"name"`
	Provider  string           `json:"provider"`
	Instances []map[string]any `json:"instances"`
}

const version, managed = 4, "managed"

// Parse takes no text for a state that is yet to be made.
func Parse(text []byte) (*State, error) {
	if len(text) == 0 {
		text = fmt.Appendf(nil, `{"version": %d, "lineage": %q}`, version, strings.ToLower(rand.Text()))
	}
	var file struct {
		Version, Serial int64
		Resources       []resource
	}
	s, decoder := &State{}, json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&file) != nil || json.Unmarshal(text, &s.rest) != nil || file.Version != version {
		return nil, errors.New("the state that Terraform prints is not JSON of version 4")
	}
	if s.serial = file.Serial; string(s.rest["lineage"]) == `""` { // An empty file gives that.
		return Parse(nil)
	}
	for _, r := range file.Resources {
		r.Instances = slices.DeleteFunc(r.Instances, func(instance map[string]any) bool {
			if r.Mode != managed || instance["deposed"] != nil {
				return false
			}
			key := instance["index_key"]
			if number, isNumber := key.(json.Number); isNumber {
				key, _ = number.Float64()
			}
			s.Records = append(s.Records, &Record{Slot{r.Module, r.Type, r.Name, key}, r.Provider, instance})
			return true
		})
		if len(r.Instances) > 0 {
			s.others = append(s.others, r)
		}
	}
	return s, nil
}

// Take removes the record in a slot and returns it, or nil.
func (s *State) Take(slot Slot) (taken *Record) {
	s.Records = slices.DeleteFunc(s.Records, func(r *Record) bool {
		if r.Slot == slot {
			taken = r
		}
		return r.Slot == slot
	})
	return taken
}

// Next returns the text of the state that follows the one which was read.
func (s *State) Next() []byte {
	resources, at := []resource{}, map[Slot]int{}
	for _, r := range s.others {
		if r.Mode == managed {
			at[Slot{r.Module, r.Type, r.Name, nil}] = len(resources)
		}
		resources = append(resources, r)
	}
	for _, r := range s.Records {
		block := Slot{r.Module, r.Type, r.Name, nil}
		if _, isListed := at[block]; !isListed {
			at[block], resources = len(resources), append(resources, resource{Module: r.Module, Mode: managed, Type: r.Type, Name: r.Name, Provider: r.Provider})
		}
		if r.Instance["index_key"] = r.Key; r.Key == nil {
			delete(r.Instance, "index_key")
		}
		resources[at[block]].Instances = append(slices.Clip(resources[at[block]].Instances), r.Instance)
	}
	s.rest["serial"], _ = json.Marshal(s.serial + 1)
	s.rest["resources"], _ = json.Marshal(resources) // It was read from JSON.
	text, _ := json.Marshal(s.rest)
	return text
}

// Dynamic returns JSON data as a state holds it in an attribute of dynamic type.
func Dynamic(value any) map[string]any { return map[string]any{"value": value, "type": typeOf(value)} }

// typeOf returns the type that Terraform gives to a literal.
func typeOf(value any) any {
	switch value := value.(type) {
	case nil:
		return "dynamic"
	case string:
		return "string"
	case bool:
		return "bool"
	case []any:
		types := make([]any, len(value))
		for i, element := range value {
			types[i] = typeOf(element)
		}
		return []any{"tuple", types}
	case map[string]any:
		types := map[string]any{}
		for key, entry := range value {
			types[key] = typeOf(entry)
		}
		return []any{"object", types}
	}
	return "number"
}
