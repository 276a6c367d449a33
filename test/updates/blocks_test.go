package updates

import "slices"

// A blockRef is one block in a config.
type blockRef struct {
	block object
	// put returns the config with another block here.
	put func(object) object
	// insert returns configs in which the nearest list has a new item before the one that holds
	// this blockRef. It is a copy, but for its name and for having another block here. Outside lists it is nil.
	insert func(object) []object
}

func wholeOf(config object) blockRef {
	return blockRef{block: config, put: func(config object) object { return config }}
}

// set returns the config in which a field of the block has a value, or for nil has none.
func (s blockRef) set(f *field, value any) object { return s.put(with(s.block, f.name, value)) }

// inside returns the blockRefs of a field's blocks.
func (s blockRef) inside(f *field) (blockRefs []blockRef) {
	for index, block := range items(s.block[f.name]) {
		list, _ := s.block[f.name].([]any)
		holding := func(block object) object {
			if list == nil {
				return with(s.block, f.name, block)
			}
			return with(s.block, f.name, slices.Replace(slices.Clone(list), index, index+1, any(block)))
		}
		inner := blockRef{block: block, put: func(block object) object { return s.put(holding(block)) }}
		if f.several() {
			inner.insert = func(block object) (configs []object) {
				for _, sibling := range siblings(block) {
					configs = append(configs, s.set(f, slices.Insert(slices.Clone(list), index, any(sibling))))
				}
				return configs
			}
		} else if s.insert != nil {
			inner.insert = func(block object) []object { return s.insert(holding(block)) }
		}
		blockRefs = append(blockRefs, inner)
	}
	return blockRefs
}

// shape is the same for blocks that are of one type and set the same fields.
func (s blockRef) shape() string { return asJSON(sorted(s.block)) + asJSON(s.block["type"]) }

// holding returns the same blockRef with another block in it.
func (s blockRef) holding(block object) blockRef {
	s.block = block
	return s
}

// value returns what a field of blocks is set to when it has just one.
func (f *field) value(block any) any {
	if f.repeated {
		return []any{block}
	}
	return block
}

// blocksOf returns where the seeds have a block, and then where an example of it could go.
func (s *sweep) blocksOf(f *field) []blockRef {
	if known, found := s.blockRefs[f]; found {
		return known
	}
	var blockRefs []blockRef
	if f.parent == nil {
		for _, seed := range s.seeds[f.name] {
			blockRefs = append(blockRefs, wholeOf(unattended(f, seed)))
		}
	} else {
		for _, parent := range s.blocksWith(f) {
			blockRefs = append(blockRefs, parent.inside(f)...)
		}
	}
	s.blockRefs[f] = blockRefs
	return blockRefs
}

// blocksWith returns the blockRefs of a field's parent in which the field is set: by a seed, or else to an example.
func (s *sweep) blocksWith(f *field) (blockRefs []blockRef) {
	var hosts []blockRef
	for _, parent := range s.blocksOf(f.parent) {
		if parent.block[f.name] != nil {
			blockRefs = append(blockRefs, parent)
		}
		hosts = append(hosts, parent)
	}
	shapes := map[string]bool{}
	hosts = slices.DeleteFunc(hosts, func(host blockRef) bool {
		repeated := shapes[host.shape()]
		shapes[host.shape()] = true
		return repeated
	})
	const mostHosts = 4
	for _, host := range hosts[:min(len(hosts), mostHosts)] {
		for _, example := range s.examples.of(f) {
			blockRefs = append(blockRefs, host.holding(with(host.block, f.name, f.value(example))))
			if f.children != nil {
				// Of some blocks, such as a volume's sources, a parent may have only one.
				blockRefs = append(blockRefs, host.holding(with(essentials(f.parent, host.block), f.name, f.value(example))))
			}
		}
	}
	return blockRefs
}

// essentials returns a block without the blocks that are optional in it.
func essentials(f *field, block object) object {
	for _, child := range f.children {
		if child.children != nil && !child.required && child.name != "container" {
			block = with(block, child.name, nil)
		}
	}
	return block
}
