package syntax

import "regexp"

// imageName matches the references that the server can parse, and captures the tag and the digest.
var imageName = regexp.MustCompile(`^(?:(?:[a-zA-Z0-9.-]+|\[[a-fA-F0-9:]+\])(?::[0-9]+)?/)?` +
	`[a-z0-9]+(?:(?:[._/]|__|-+)[a-z0-9]+)*(?::(\w[\w.-]{0,127}))?(@sha(?:256|384|512):[a-f0-9]{64,128})?$`)

// imageID matches what the server refuses as a name.
var imageID = regexp.MustCompile(`^[a-f0-9]{64}$`)

// DefaultPullPolicy is Always for the tag "latest", which a name without a tag or a digest implies. A name
// that the server cannot parse, such as a stand-in for a later step, has no tag.
func DefaultPullPolicy(image string) string {
	if parts := imageName.FindStringSubmatch(image); parts != nil && !imageID.MatchString(image) && (parts[1] == "latest" || parts[1]+parts[2] == "") {
		return "Always"
	}
	return "IfNotPresent"
}
