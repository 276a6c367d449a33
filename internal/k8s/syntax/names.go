// Package syntax knows how Kubernetes writes names, addresses and quantities.
//
// Kubernetes' own packages for these bring in protobuf, CBOR, a logger and cgo, which were a quarter
// of every program's first build. The tests hold this package to their verdicts.
package syntax

import "strings"

// A charset is a set of ASCII characters.
type charset [256]bool

func chars(members string) *charset {
	var set charset
	for _, c := range []byte(members) {
		set[c] = true
	}
	return &set
}

const (
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits    = "0123456789"

	maxLabelLength  = 63
	maxDomainLength = 253
)

var (
	dnsChars        = chars(lowerCase + digits + "-")
	underscoreChars = chars(lowerCase + digits + "-_")
	headerChars     = chars(lowerCase + upperCase + digits + "-")
	keyChars        = chars(lowerCase + upperCase + digits + "-_.")
	pathChars       = chars(lowerCase + upperCase + digits + "-_./~%!$&'()*+,;=:")
)

// spell reports whether a text is made of the set's characters, and is not empty.
func (s *charset) spell(text string) bool {
	for _, c := range []byte(text) {
		if !s[c] {
			return false
		}
	}
	return text != ""
}

// spellWord also wants a letter or a digit at each end.
func (s *charset) spellWord(text string) bool {
	return s.spell(text) && len(strings.Trim(text, "-_.")) == len(text)
}

func allParts(domain string, holds func(part string) bool) bool {
	for part := range strings.SplitSeq(domain, ".") {
		if !holds(part) {
			return false
		}
	}
	return len(domain) <= maxDomainLength
}

// IsDNSLabel is for names such as a namespace's.
func IsDNSLabel(text string) bool { return len(text) <= maxLabelLength && dnsChars.spellWord(text) }

// IsServiceName is IsDNSLabel for a name that starts with a letter.
func IsServiceName(text string) bool { return IsDNSLabel(text) && text[0] >= 'a' }

// IsDNSName is for most objects' names. Its parts may be longer than a label.
func IsDNSName(text string) bool { return allParts(text, dnsChars.spellWord) }

// IsWildcardName is for a host such as "*.example.com".
func IsWildcardName(text string) bool {
	domain, isWildcard := strings.CutPrefix(text, "*.")
	return isWildcard && len(text) <= maxDomainLength && IsDNSName(domain)
}

// IsSearchDomain is IsDNSName with underscores, as in "_sip._tcp.example.com".
func IsSearchDomain(text string) bool {
	return allParts(text, func(part string) bool { return underscoreChars.spellWord(strings.TrimPrefix(part, "_")) })
}

// IsFullDomainName wants two labels or more, and allows a last dot.
func IsFullDomainName(text string) bool {
	text = strings.TrimSuffix(text, ".")
	return strings.Contains(text, ".") && allParts(text, IsDNSLabel)
}

// IsDomainAndPath is for names such as "example.com/controller".
func IsDomainAndPath(text string) bool {
	domain, path, _ := strings.Cut(text, "/")
	return IsDNSName(domain) && pathChars.spell(path)
}

// IsQualifiedName is for the keys of labels and annotations.
func IsQualifiedName(text string) bool {
	if domain, name, hasDomain := strings.Cut(text, "/"); hasDomain {
		return IsDNSName(domain) && name != "" && IsLabelValue(name)
	}
	return text != "" && IsLabelValue(text)
}

// IsLabelValue is true of the empty text too.
func IsLabelValue(text string) bool {
	return text == "" || len(text) <= maxLabelLength && keyChars.spellWord(text)
}

// IsDataKey is for the keys of ConfigMaps and Secrets, which become file names.
func IsDataKey(text string) bool {
	return len(text) <= maxDomainLength && keyChars.spell(text) && text != "." && !strings.HasPrefix(text, "..")
}

// IsPathSegment is for the loosest names, such as a Role's.
func IsPathSegment(text string) bool {
	return text != "." && text != ".." && !strings.ContainsAny(text, "/%")
}

// IsPortName is for a container's port.
func IsPortName(text string) bool {
	return len(text) <= 15 && dnsChars.spellWord(text) && strings.ContainsAny(text, lowerCase) && !strings.Contains(text, "--")
}

// IsHeaderName is for a header of an HTTP probe.
func IsHeaderName(text string) bool { return headerChars.spell(text) }

// IsEnvName is for an environment variable.
func IsEnvName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '=' })
}
