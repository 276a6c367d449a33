package fields

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/gen/gonames"
)

// An entry of the generated table is one block. Its id is the subject, a slash and the API type, with
// "#2" and so on for further shapes of the same pair. Each row is a field, and has "-" for what it lacks:
//
//	name type flags apiName shape childID
//
// A shape may follow "*" for Pointer, "[]" for List or "{}" for Map, and may end in "!" for KeepsZero.
type entry struct{ id, rows string }

// A site is an entry, and the key in defaultsAt that applies to it, if any.
type site struct{ id, place string }

var (
	loading sync.Mutex
	loaded  = map[site]*Block{}
	// bySubject spares the callers of BlockOf the lock.
	bySubject sync.Map
)

// BlockOf returns the block of a subject in a resource, or nil. A shared type can stand for several API
// structs, and its defaults can depend on its place; to tell those apart, start from [Resource.Root].
func BlockOf(subject string) *Block {
	if known, ok := bySubject.Load(subject); ok {
		return known.(*Block)
	}
	block := first(subject + "/")
	bySubject.Store(subject, block)
	return block
}

// first returns the first block whose id has a prefix, or nil. It prefers one that the API has.
func first(prefix string) *Block {
	at := search(prefix)
	for next := at + 1; next < len(table) && strings.HasPrefix(table[next].id, prefix) && !hasAPIType(table[at].id); next++ {
		at = next
	}
	if at == len(table) || !strings.HasPrefix(table[at].id, prefix) {
		return nil
	}
	loading.Lock()
	defer loading.Unlock()
	return load(site{id: table[at].id})
}

func hasAPIType(id string) bool {
	pair, _, _ := strings.Cut(id, "#")
	return !strings.HasSuffix(pair, "/")
}

func search(id string) int {
	at, _ := slices.BinarySearchFunc(table, id, func(e entry, id string) int { return strings.Compare(e.id, id) })
	return at
}

func load(at site) *Block {
	if known := loaded[at]; known != nil {
		return known
	}
	pair, _, _ := strings.Cut(at.id, "#")
	subject, apiType, _ := strings.Cut(pair, "/")
	block := &Block{APIType: apiType, byName: map[string]*Field{}, byAPI: map[string]*Field{}}
	var arguments []*schema.Field
	for row := range strings.Lines(strings.TrimSpace(table[search(at.id)].rows)) {
		field := parseField(strings.Fields(row), subject, at.place)
		block.Fields = append(block.Fields, field)
		block.NeverBlank = block.NeverBlank || field.Computed || field.Default != nil
		if field.Terraform != nil {
			block.byName[field.Terraform.Name], arguments = field, append(arguments, field.Terraform)
		}
		if field.API.Name != "" {
			block.byAPI[field.API.Name], field.Exception = field, ExceptionOf(apiType, field.API.Name)
		}
		if field.Inline {
			for name := range field.Child.byAPI {
				block.byAPI[name] = field
			}
		}
	}
	if subject != "" {
		block.Config = schema.Declare(subject, arguments)
	}
	block.declareBody()
	loaded[at] = block
	return block
}

func parseField(columns []string, subject, place string) *Field {
	name, typ, flags, apiName, shape, childID := columns[0], columns[1], strings.Split(columns[2], ","), columns[3], columns[4], columns[5]
	kind := Kind(subject)
	field := &Field{Inline: slices.Contains(flags, "inline")}
	field.Computed = slices.Contains(flags, "computed") || has(computedBlocks[kind], name) || has(computedBlocks[place], name)
	if apiName != "-" {
		field.API = parseAPIField(apiName, shape)
	}
	if childID != "-" {
		child := site{id: childID}
		if defaultsAt[kind+"."+name] != nil {
			child.place = kind + "." + name
		}
		field.Child = load(child)
	}
	if name == "-" {
		return field
	}
	field.Terraform = schema.DeclareField(name, gonames.Exported(name), parseType(typ, field.Child), flags)
	field.Facts, field.Sending = Facts(subject, name), sending[kind][name]
	if written, overridden := defaultsAt[place][name]; overridden {
		field.Facts.Default = written
	}
	if field.Facts.Default != "" {
		_ = json.Unmarshal([]byte(field.Facts.Default), &field.Default) // A test reads every default.
	}
	return field
}

func parseAPIField(name, shape string) APIField {
	field := APIField{Name: name}
	shape, field.Pointer = strings.CutPrefix(shape, "*")
	shape, field.List = strings.CutPrefix(shape, "[]")
	shape, field.Map = strings.CutPrefix(shape, "{}")
	shape, field.KeepsZero = strings.CutSuffix(shape, "!")
	field.Shape = Shape(slices.Index(shapeNames[:], shape))
	return field
}

var leafTypes = map[string]*schema.Type{"string": {Kind: schema.String}, "number": {Kind: schema.Number}, "bool": {Kind: schema.Bool}, "any": schema.Any}

func parseType(text string, child *Block) *schema.Type {
	if element, isList := strings.CutPrefix(text, "[]"); isList {
		return &schema.Type{Kind: schema.List, Elem: parseType(element, child)}
	}
	if element, isMap := strings.CutPrefix(text, "{}"); isMap {
		return &schema.Type{Kind: schema.Map, Elem: parseType(element, child)}
	}
	if text == "object" {
		return &schema.Type{Kind: schema.Object, Struct: child.Config}
	}
	return leafTypes[text]
}
