// Package address reads the source addresses of Terraform modules.
package address

import (
	"path"
	"regexp"
	"strings"
)

var (
	registrySource = regexp.MustCompile(`^(?:([\w.-]+\.[\w-]+(?::\d+)?)/)?[\w-]+/([\w-]+)/[a-z0-9]+(//[^@?]*)?$`)
	// A user name alone is no secret over SSH, but over HTTP it is often a token.
	credentials = regexp.MustCompile(`https?://[^/@]+@|://[^/@:]*:[^/@]*@|[?&](sshkey|aws_access_key_secret|aws_access_token)=`)
	extension   = regexp.MustCompile(`\.(git|hg|zip|tgz|txz|tbz2|tar(\.\w+)?)$`)
)

// IsLocal reports whether Terraform takes source for a folder relative to the caller.
func IsLocal(source string) bool {
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// HasCredentials reports whether source carries a password, token or key.
func HasCredentials(source string) bool {
	return credentials.MatchString(source)
}

// SplitVersion splits a registry source that is written SOURCE@VERSION. In other sources an @ is part of the address.
func SplitVersion(text string) (source, version string) {
	if source, version, ok := strings.Cut(text, "@"); ok && registryParts(source) != nil {
		return source, version
	}
	return text, ""
}

func registryParts(source string) []string {
	parts := registrySource.FindStringSubmatch(source)
	if parts == nil || parts[1] == "github.com" || parts[1] == "bitbucket.org" {
		return nil
	}
	return parts
}

// Unpinned returns source without its query, which holds the revision.
func Unpinned(source string) string {
	unpinned, _, _ := strings.Cut(source, "?")
	return unpinned
}

// NameOf returns the word in source that names the module: its folder, repository or registry name.
func NameOf(source string) string {
	if parts := registryParts(source); parts != nil && parts[3] == "" {
		return parts[2]
	}
	name := path.Base(Unpinned(source))
	return extension.ReplaceAllString(name[strings.LastIndex(name, ":")+1:], "")
}
