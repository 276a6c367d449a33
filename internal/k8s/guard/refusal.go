package guard

import (
	"regexp"
	"strings"
)

var (
	// Terraform and OpenTofu word their refusals differently, but both name the instance before the setting.
	refusedKey    = regexp.MustCompile(regexp.QuoteMeta(prefix) + `\w+\["(.*) ((?:holds|keeps) data.*)"\] has (?:lifecycle\.)?prevent_destroy`)
	refusedHolder = regexp.MustCompile(`^Resource (?:instance )?(.*) has (?:lifecycle\.)?prevent_destroy`)
)

// Refusal reads the detail of an error. If that is prevent_destroy's, it returns the address of what was protected, and the rest of a sentence about it.
func Refusal(detail string) (holder, advice string, found bool) {
	if match := refusedKey.FindStringSubmatch(detail); match != nil {
		return strings.ReplaceAll(match[1], `\"`, `"`), match[2], true
	}
	if match := refusedHolder.FindStringSubmatch(detail); match != nil {
		return match[1], "has prevent_destroy. If its data may go, take that out of the program, or if a guard has set it, pass this address to kube.AllowDataLoss.", true
	}
	return "", "", false
}
