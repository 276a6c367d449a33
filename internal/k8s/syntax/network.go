package syntax

import (
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

var leadingZeros = regexp.MustCompile(`(^|[.:])0+([0-9a-fA-F])`)

// Loosely returns an address or a range without leading zeros. The API server allows them, and the provider does not.
func Loosely(text string) string { return leadingZeros.ReplaceAllString(text, "$1$2") }

// ParseIP reads an address. An IPv4 address within an IPv6 one counts as the former.
func ParseIP(text string) (_ netip.Addr, ok bool) {
	ip, err := netip.ParseAddr(text)
	return ip.Unmap(), err == nil && ip.Zone() == ""
}

// ParseCIDR reads a range, and clears the bits beyond its prefix.
func ParseCIDR(text string) (_ netip.Prefix, ok bool) {
	address, length, _ := strings.Cut(text, "/")
	ip, _ := netip.ParseAddr(address)
	bits, err := strconv.ParseUint(length, 10, 8)
	prefix := netip.PrefixFrom(ip, int(bits)).Masked()
	return prefix, err == nil && ip.Zone() == "" && prefix.IsValid()
}
