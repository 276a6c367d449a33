package updates

import "slices"

// A spot is one block in a config.
type spot struct {
	block object
	// put returns the config with another block here.
	put func(object) object
	// insert returns configs in which the nearest list has a new item before the one that holds
	// this spot. It is a copy, but for its name and for having another block here. Outside lists it is nil.
	insert func(object) []object
}

func wholeOf(config object) spot {
	return spot{block: config, put: func(config object) object { return config }}
}

// set returns the config in which a field of the block has a value, or for nil has none.
func (s spot) set(f *field, value any) object { return s.put(with(s.block, f.name, value)) }

// inside returns the spots of a field's blocks.
func (s spot) inside(f *field) (spots []spot) {
	for index, block := range items(s.block[f.name]) {
		list, _ := s.block[f.name].([]any)
		holding := func(block object) object {
			if list == nil {
				return with(s.block, f.name, block)
			}
			return with(s.block, f.name, slices.Replace(slices.Clone(list), index, index+1, any(block)))
		}
		inner := spot{block: block, put: func(block object) object { return s.put(holding(block)) }}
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
		spots = append(spots, inner)
	}
	return spots
}

// shape is the same for blocks that are of one type and set the same fields.
func (s spot) shape() string { return asJSON(sorted(s.block)) + asJSON(s.block["type"]) }

// holding returns the same spot with another block in it.
func (s spot) holding(block object) spot {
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

// spotsOf returns where the seeds have a block, and then where an example of it could go.
func (s *sweep) spotsOf(f *field) []spot {
	if known, found := s.spots[f]; found {
		return known
	}
	var spots []spot
	if f.parent == nil {
		for _, seed := range s.seeds[f.name] {
			spots = append(spots, wholeOf(unattended(f, seed)))
		}
	} else {
		for _, parent := range s.spotsWith(f) {
			spots = append(spots, parent.inside(f)...)
		}
	}
	s.spots[f] = spots
	return spots
}

// spotsWith returns the spots of a field's parent in which the field is set: by a seed, or else to an example.
func (s *sweep) spotsWith(f *field) (spots []spot) {
	var hosts []spot
	for _, parent := range s.spotsOf(f.parent) {
		if parent.block[f.name] != nil {
			spots = append(spots, parent)
		}
		hosts = append(hosts, parent)
	}
	shapes := map[string]bool{}
	hosts = slices.DeleteFunc(hosts, func(host spot) bool {
		repeated := shapes[host.shape()]
		shapes[host.shape()] = true
		return repeated
	})
	const mostHosts = 4
	for _, host := range hosts[:min(len(hosts), mostHosts)] {
		for _, example := range s.examples.of(f) {
			spots = append(spots, host.holding(with(host.block, f.name, f.value(example))))
			if f.children != nil {
				// Of some blocks, such as a volume's sources, a parent may have only one.
				spots = append(spots, host.holding(with(essentials(f.parent, host.block), f.name, f.value(example))))
			}
		}
	}
	return spots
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
