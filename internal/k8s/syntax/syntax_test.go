package syntax_test

import (
	"math"
	"math/rand/v2"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validation/path"
	"k8s.io/apimachinery/pkg/util/validation"
	netutils "k8s.io/utils/net"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

// texts returns seeded texts, each with a choice from every list of pieces in turn.
func texts(count int, pieces ...[]string) (all []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		var text strings.Builder
		for _, choices := range pieces {
			text.WriteString(choices[random.IntN(len(choices))])
		}
		all = append(all, text.String())
	}
	return all
}

func passes(validate func(string) []string) func(string) bool {
	return func(text string) bool { return len(validate(text)) == 0 }
}

func TestNamesAgreeWithKubernetes(t *testing.T) {
	word := []string{"", "", "a", "a", "web", "7", "Z", strings.Repeat("b", 14), strings.Repeat("c", 62), strings.Repeat("d", 125)}
	joint := append(strings.Split("- - . . . _ / / -- .. *. % = é ~ : \n \x7f", " "), " ", "", "", "", "", "", "", "", "")
	samples := append(texts(20000, joint, word, joint, word, joint, word), texts(5000, joint, word, joint)...)
	for name, sides := range map[string][2]func(string) bool{
		"label":    {syntax.IsDNSLabel, passes(validation.IsDNS1123Label)},
		"service":  {syntax.IsServiceName, passes(validation.IsDNS1035Label)},
		"name":     {syntax.IsDNSName, passes(validation.IsDNS1123Subdomain)},
		"search":   {syntax.IsSearchDomain, passes(validation.IsDNS1123SubdomainWithUnderscore)},
		"key":      {syntax.IsQualifiedName, passes(validation.IsQualifiedName)},
		"value":    {syntax.IsLabelValue, passes(validation.IsValidLabelValue)},
		"data key": {syntax.IsDataKey, passes(validation.IsConfigMapKey)},
		"segment":  {syntax.IsPathSegment, passes(path.IsValidPathSegmentName)},
		"port":     {syntax.IsPortName, passes(validation.IsValidPortName)},
		"header":   {syntax.IsHeaderName, passes(validation.IsHTTPHeaderName)},
		"env":      {syntax.IsEnvName, passes(validation.IsRelaxedEnvVarName)},
		"wildcard": {syntax.IsWildcardName, passes(validation.IsWildcardDNS1123Subdomain)},
		"full":     {syntax.IsFullDomainName, func(text string) bool { return len(validation.IsFullyQualifiedDomainName(nil, text)) == 0 }},
		"path":     {syntax.IsDomainAndPath, func(text string) bool { return len(validation.IsDomainPrefixedPath(nil, text)) == 0 }},
	} {
		accepted := 0
		for _, text := range samples {
			verdict := sides[1](text)
			require.Equal(t, verdict, sides[0](text), "%s %q", name, text)
			if verdict {
				accepted++
			}
		}
		assert.True(t, accepted > 50 && accepted < len(samples)-50, "the samples do not try both verdicts of %s", name)
	}
}

func TestAddressesAgreeWithKubernetes(t *testing.T) {
	start := []string{"", "", "", "::", "::ffff:", "2001:db8::", "00fe80::", "1:2:3:4:5:6:", "00000:", " "}
	octet := []string{"0.", "10.", "127.", "010.", "0000255.", "256.", "a.", "1:", ""}
	last := []string{"0", "1", "001", "255", "ff", "0ffff", "1%eth0", ""}
	length := []string{"", "", "", "", "/0", "/8", "/024", "/32", "/33", "/128", "/129", "/+8", "/"}
	valid := 0
	for _, text := range texts(30000, start, octet, octet, octet, last, length) {
		_, isIP := syntax.ParseIP(text)
		require.Equal(t, net.ParseIP(text) != nil, isIP, text)
		ip, isIP := syntax.ParseIP(syntax.Loosely(text))
		if want := netutils.ParseIPSloppy(text); assert.Equal(t, want != nil, isIP, text) && isIP {
			require.Equal(t, want.String(), ip.String(), text)
			valid++
		}
		_, isRange := syntax.ParseCIDR(text)
		_, _, err := net.ParseCIDR(text)
		require.Equal(t, err == nil, isRange, text)
		prefix, isRange := syntax.ParseCIDR(syntax.Loosely(text))
		if _, want, err := netutils.ParseCIDRSloppy(text); assert.Equal(t, err == nil, isRange, text) && isRange && !prefix.Addr().Is4In6() {
			require.Equal(t, want.String(), prefix.String(), text)
		}
	}
	assert.Greater(t, valid, 300)
}

func TestQuantitiesAgreeWithKubernetes(t *testing.T) {
	samples := texts(30000,
		[]string{"", "", "", "", "-", "+", " "},
		[]string{"", "0", "1", "3", "007", "12", "512", "1000", "1024", "1536", "999999", "123456789012", "9223372036854775807"},
		[]string{"", "", "", "", ".", ".0", ".5", ".25", ".500", ".001", ".0000000001", ".."},
		strings.Split(",,,,n,u,m,k,M,G,T,P,E,Ki,Mi,Gi,Ti,Pi,Ei,K,mi,Gb,e,e0,e3,E6,e+2,e-1,e-9,e-10,e20,e1.5,m3", ","))
	var earlier syntax.Quantity
	var wantEarlier resource.Quantity
	for _, text := range samples {
		want, err := resource.ParseQuantity(text)
		got, ok := syntax.ParseQuantity(text)
		require.Equal(t, err == nil, ok, text)
		if !ok {
			continue
		}
		require.Equal(t, want.Cmp(wantEarlier), got.Cmp(earlier), "%s against %v", text, earlier)
		// Beyond the largest suffix Kubernetes loses the exponent, and its integers overflow sooner.
		if size := math.Abs(want.AsApproximateFloat64()); size < 1e21 {
			require.Equal(t, want.String(), got.String(), text)
			if size < 1e12 && want.Sign() >= 0 {
				require.Equal(t, float64(want.MilliValue()), got.Thousandths(), text)
				require.Equal(t, want.MilliValue()%1000 == 0, got.IsWhole(), text)
				require.Equal(t, want.Value()%512 == 0, got.IsMultipleOf(syntax.Count(512)), text)
			}
		}
		wantSum := want.DeepCopy()
		wantSum.Mul(3)
		wantSum.Add(wantEarlier)
		if math.Abs(wantSum.AsApproximateFloat64()) < 1e18 {
			require.Zero(t, wantSum.Cmp(resource.MustParse(got.Times(3).Plus(earlier).String())), "3 times %s plus %v", text, earlier)
		}
		earlier, wantEarlier = got, want
	}
}

func TestAHugeExponentIsBounded(t *testing.T) {
	huge, ok := syntax.ParseQuantity("1e999999999")
	require.True(t, ok)
	assert.Positive(t, huge.Plus(syntax.Count(1)).Cmp(syntax.Count(math.MaxInt64)))
}
