package stacks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// follows reports whether Terraform may create another object before the resource at an address.
func (s *stack) follows(address string, other *model.Declaration) bool {
	if other.Stack != s.id {
		return reaches(s.id, other.Stack, func(id string) []string { return s.folder.entries[id].Dependencies })
	}
	return reaches(address, other.Address, s.mentionedBy)
}

// reaches searches breadth first, since most answers are one step away.
func reaches(from, to string, next func(string) []string) bool {
	seen := map[string]bool{}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, step := range next(queue[0]) {
			if step == to {
				return true
			}
			if !seen[step] {
				seen[step], queue = true, append(queue, step)
			}
		}
	}
	return false
}

var addressLike = regexp.MustCompile(`(?:data\.)?[A-Za-z_][\w-]*\.[\pL_][\pL\pN_-]*`)

// mentionedBy returns what may be an address in a block's expressions, or in its depends_on.
func (s *stack) mentionedBy(address string) []string {
	mentions, known := s.mentions[address]
	if known {
		return mentions
	}
	collect := func(text string) { mentions = append(mentions, addressLike.FindAllString(text, -1)...) }
	block := s.block(address)
	eachString(dig(block, "depends_on"), collect)
	eachString(block, func(text string) {
		if isTemplate(text) {
			collect(text)
		}
	})
	slices.Sort(mentions)
	s.mentions[address] = slices.Compact(mentions)
	return s.mentions[address]
}

func (s *stack) block(address string) any {
	first, rest, _ := strings.Cut(address, ".")
	switch first {
	case "local":
		return s.Locals[rest]
	case "module":
		return s.Module[rest]
	case "data":
		dataType, name, _ := strings.Cut(rest, ".")
		return s.Data[dataType][name]
	default:
		return s.Resource[first][rest]
	}
}

func isTemplate(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "%{")
}
