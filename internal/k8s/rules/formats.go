package rules

import (
	"encoding/base64"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

// format is a form of string, and what to say about a string that lacks it.
type format struct {
	accepts         func(text string) bool
	problem, remedy string
}

func matches(pattern string) func(string) bool { return regexp.MustCompile(pattern).MatchString }

func parses[T any](parse func(string) (T, bool)) func(string) bool {
	return func(text string) bool {
		_, ok := parse(text)
		return ok
	}
}

// Names.
var (
	dnsLabel = format{syntax.IsDNSLabel, "is not a DNS label",
		`Use at most 63 lowercase letters, digits and "-", with a letter or digit at each end.`}
	serviceName = format{syntax.IsServiceName, "is not a valid Service name",
		`Use at most 63 lowercase letters, digits and "-", starting with a letter and ending with a letter or digit. ` +
			"Kubernetes " + fields.KubernetesVersion + " refuses a digit at the start; if your cluster takes one, turn this rule off."}
	dnsName = format{syntax.IsDNSName, "is not a DNS subdomain name",
		`Use at most 253 lowercase letters, digits, "-" and ".", with a letter or digit at each end of each part.`}
	qualifiedName = format{syntax.IsQualifiedName, "is not a qualified name",
		`Use at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end, after an optional prefix such as "example.com/".`}
	labelValue = format{syntax.IsLabelValue, "is not a valid label value",
		`Use at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.`}
	dataKey = format{syntax.IsDataKey, "is not a valid ConfigMap or Secret key",
		`Use at most 253 letters, digits, "-", "_" and ".", and do not start with "..".`}
	pathSegment = format{syntax.IsPathSegment, "cannot be part of an API path",
		`Use a name without "/" or "%", other than "." and "..".`}
	driverName = format{func(name string) bool { return len(name) <= 63 && dnsName.accepts(strings.ToLower(name)) },
		"is not a CSI driver's name", `Use a domain name of at most 63 characters, such as "ebs.csi.aws.com".`}
	notBlank = format{func(text string) bool { return strings.TrimSpace(text) != "" }, "is blank", "Give it a value, or leave it unset."}
)

// anyCase is a format that Kubernetes checks after it lowers the case.
func anyCase(f format) format {
	return format{func(text string) bool { return f.accepts(strings.ToLower(text)) }, f.problem, f.remedy}
}

// prefixOf is the format of the start of a name, which may end in "-".
func prefixOf(f format) format {
	return format{func(text string) bool {
		if len(text) > 1 && strings.HasSuffix(text, "-") {
			text = text[:len(text)-2] + "a"
		}
		return f.accepts(text)
	}, f.problem, f.remedy}
}

func atMostLong(most int, reason string) format {
	return format{func(text string) bool { return len(text) <= most }, "is too long: " + reason, fmt.Sprintf("Use at most %d characters.", most)}
}

// loosely is the format of an address that only the API server reads.
func loosely(f format) format {
	return format{func(text string) bool { return f.accepts(syntax.Loosely(text)) }, f.problem, f.remedy}
}

// Addresses and ports.
var (
	ipAddress      = format{parses(syntax.ParseIP), "is not an IP address", `Use an address such as "10.0.0.1" or "2001:db8::1".`}
	looseIPAddress = loosely(ipAddress)
	routableIP     = format{func(text string) bool {
		ip, _ := syntax.ParseIP(syntax.Loosely(text))
		return !ip.IsUnspecified() && !ip.IsLoopback() && !ip.IsLinkLocalUnicast() && !ip.IsLinkLocalMulticast()
	}, "is an unspecified, loopback or link-local address", "Use an address that other machines can reach."}
	cidr      = format{parses(syntax.ParseCIDR), "is not a CIDR range", `Use a range such as "10.0.0.0/16".`}
	looseCIDR = loosely(cidr)
	portName  = format{syntax.IsPortName, "is not a valid port name",
		`Use at most 15 lowercase letters, digits and single inner "-", with at least one letter.`}
	portOrName = format{func(text string) bool {
		if number, err := strconv.Atoi(text); err == nil {
			return number >= 1 && number <= math.MaxUint16
		}
		return portName.accepts(text)
	}, "is neither a port number nor a port name", `Use a number from 1 to 65535, or at most 15 lowercase letters, digits and single inner "-".`}
)

// Paths.
var (
	noBacksteps  = format{func(path string) bool { return !hasBackstep(path) }, `contains ".."`, `Write the path without "..".`}
	absolutePath = format{func(path string) bool { return strings.HasPrefix(path, "/") }, "is not an absolute path", `Start it with "/".`}
	innerPath    = format{func(path string) bool { return !strings.HasPrefix(path, "/") && !hasBackstep(path) },
		"leads out of its directory", `Use a relative path without "..".`}
	// The kubelet keeps its own files in a volume under names that start with "..".
	filePath = format{func(path string) bool { return innerPath.accepts(path) && !strings.HasPrefix(path, "..") },
		"is not a path inside the volume", `Use a relative path that neither starts with ".." nor has it as an element.`}
)

func hasBackstep(path string) bool {
	return strings.Contains(path, "..") && slices.Contains(strings.Split(path, "/"), "..")
}

// Numbers and data that are written as strings.
var (
	modeBits = format{func(text string) bool {
		mode, err := strconv.ParseUint(text, 8, 32)
		return err == nil && text[0] == '0' && mode <= 0o777
	}, "is not a file mode", `Use octal with a leading zero, from "0000" to "0777", such as "0644".`}
	quantity            = format{parses(syntax.ParseQuantity), "is not a quantity", `Use a number with an optional suffix: m, k, M, G, T, P, E, or Ki, Mi, Gi, Ti, Pi, Ei, as in "128Mi".`}
	notNegativeQuantity = quantityThat(func(q syntax.Quantity) bool { return q.Sign() >= 0 }, "is negative", "Use zero or more.")
	positiveQuantity    = quantityThat(func(q syntax.Quantity) bool { return q.Sign() > 0 }, "is not above zero", "Use a positive quantity.")
	countOrPercent      = format{func(text string) bool {
		digits, isPercent := strings.CutSuffix(text, "%")
		number, err := strconv.ParseInt(digits, 10, 32)
		return err == nil && number >= 0 && (!isPercent || number <= 100 && digits[0] >= '0')
	}, "is neither a count nor a percentage", `Use a whole number such as "1", or "0%" to "100%".`}
	base64Text = format{func(text string) bool {
		_, err := base64.StdEncoding.DecodeString(text)
		return err == nil
	}, "is not base64", "Encode it, for example with cdktf.Fn_Base64encode, or put plain text in the field for text."}
)

// quantityThat accepts what is no quantity at all, so that one fault gives one problem.
func quantityThat(holds func(syntax.Quantity) bool, problem, remedy string) format {
	return format{func(text string) bool {
		amount, ok := syntax.ParseQuantity(text)
		return !ok || holds(amount)
	}, problem, remedy}
}

func quantityOf(n *node) (amount syntax.Quantity, known bool) {
	if text, known := n.Text(); known {
		return syntax.ParseQuantity(text)
	}
	return amount, false
}

func integerText(least, most int64) format {
	return format{func(text string) bool {
		number, err := strconv.ParseInt(text, 10, 64)
		return err == nil && number >= least && number <= most
	}, "is not a whole number in range", fmt.Sprintf("Use a number from %d to %d.", least, most)}
}

var countText = integerText(0, math.MaxInt32)

// bounds is a range of numbers.
type bounds struct{ least, most float64 }

func numbers(least, most float64) bounds { return bounds{least, most} }

var (
	portNumbers = numbers(1, math.MaxUint16)
	notNegative = numbers(0, math.MaxInt32)
	positive    = numbers(1, math.MaxInt32)
)
